package database

import (
	"slices"
	"strings"

	"shellfirm/internal/loss"
)

// survey works out from a catalogue which tables some changes reach.
type survey struct {
	facts
	engine  engine
	session fact
	targets []target
	// refused is set when the server turns down any of the changes, and skipsKeys when one runs with its keys unchecked.
	refused, skipsKeys bool
}

// target is a table whose rows go, or whose values in one column do.
type target struct {
	fact
	column string
	filter filter
}

func (s *survey) add(c change) error {
	var named []name
	for _, n := range c.names {
		table, found := s.find(n, c.path)
		if !found && !c.ifExists {
			return loss.ErrUnmeasurable
		}
		if found {
			s.include(target{table, c.column, c.filter}, c.cascades && c.act == loss.TruncateTable)
			named = append(named, table.from())
		}
	}
	s.refused, s.skipsKeys = s.refused || s.refuses(c, named), s.skipsKeys || c.skipsKeys
	return nil
}

// refuses reports whether something still depends on the tables of the latest change. An emptied table does, and a dropped one does not.
func (s *survey) refuses(c change, named []name) bool {
	if c.cascades || c.skipsKeys || s.engine.dialect() == sqliteDialect {
		return false
	}
	var links []fact
	gone := slices.Clone(named)
	switch c.act {
	case loss.TruncateTable:
		links = s.facts["key"]
	case loss.DropTable:
		if links = slices.Concat(s.facts["key"], s.facts["child"]); !c.droppedView {
			links = append(links, s.facts["view"]...)
		}
		for _, t := range s.targets {
			gone = append(gone, t.from())
		}
	default:
		return false
	}
	return slices.ContainsFunc(links, func(link fact) bool { return slices.Contains(named, link.to()) && !slices.Contains(gone, link.from()) })
}

func (s *survey) include(t target, withReferrers bool) {
	if at := slices.IndexFunc(s.targets, func(known target) bool { return known.from() == t.from() && known.column == t.column }); at >= 0 {
		if known := &s.targets[at].filter; *known != t.filter {
			*known = filter{isUnknown: *known != filter{} && t.filter != filter{}}
		}
		return
	}
	s.targets = append(s.targets, t)
	for _, key := range s.facts["key"] {
		if withReferrers && key.to() == t.from() {
			table, _ := s.find(key.from(), nil)
			s.include(target{fact: table}, true)
		}
	}
}

// find looks a name up in some schemas, or else in those of the session.
func (s *survey) find(n name, schemas []string) (fact, bool) {
	if n.schema != "" {
		schemas = []string{n.schema}
	} else if schemas == nil {
		schemas = s.session.Path
	}
	for _, schema := range schemas {
		for _, table := range s.facts["table"] {
			if s.same(table.from(), name{schema, n.table}) {
				return table, true
			}
		}
	}
	return fact{}, false
}

func (s *survey) same(a, b name) bool {
	return a == b || s.engine.dialect() == sqliteDialect && strings.EqualFold(a.schema, b.schema) && strings.EqualFold(a.table, b.table)
}

func (s *survey) describe(act loss.DatabaseAct) *loss.DatabaseDetails {
	d := &loss.DatabaseDetails{Act: act, Server: s.session.Server, Database: s.session.Name}
	for _, t := range s.targets {
		if s.engine.dialect() == mysqlDialect && t.Schema != s.session.Name { // To MySQL, a schema is a database.
			d.Database = ""
		}
		d.UpTo = d.UpTo || t.filter.isUnknown
		d.Tables = append(d.Tables, loss.Table{Name: s.shown(t.from()), Column: t.column})
		if t.Triggers > 0 && (act == loss.DeleteRows || act == loss.UpdateRows) {
			d.Triggered = append(d.Triggered, s.shown(t.from()))
		}
	}
	if act == loss.UpdateRows || act == loss.DropColumn {
		return d
	}
	// SQLite's client does not enforce keys.
	if act == loss.DeleteRows && s.engine.dialect() != sqliteDialect && !s.skipsKeys {
		d.Cascaded = s.dependents("key", true, func(key fact) bool { return key.Cascades == 1 })
	}
	if act == loss.DropTable {
		d.Views = s.dependents("view", true, func(fact) bool { return true })
	}
	d.Referring = slices.DeleteFunc(s.dependents("key", false, func(fact) bool { return true }), func(n string) bool { return slices.Contains(d.Cascaded, n) })
	return d
}

// dependents names what the links of a kind tie to the targets, either directly or through each other.
func (s *survey) dependents(kind string, indirect bool, counts func(fact) bool) (names []string) {
	var reached []name
	for _, t := range s.targets {
		reached = append(reached, t.from())
	}
	for i := 0; i < len(reached) && (indirect || i < len(s.targets)); i++ {
		for _, link := range s.facts[kind] {
			if s.same(link.to(), reached[i]) && counts(link) && !slices.Contains(reached, link.from()) {
				reached, names = append(reached, link.from()), append(names, s.shown(link.from()))
			}
		}
	}
	slices.Sort(names)
	return names
}

// shown leaves out a schema that the name does not need.
func (s *survey) shown(n name) string {
	if len(s.session.Path) > 0 && n.schema == s.session.Path[0] {
		return n.table
	}
	return n.schema + "." + n.table
}
