package database

import (
	"slices"
	"strings"
	"unicode"

	"shellfirm/internal/lang/inline"
	"shellfirm/internal/loss"
)

type dialect int

const (
	postgresDialect dialect = iota
	mysqlDialect
	sqliteDialect
)

// change is a statement that destroys all of what it names, or all but the odd row.
type change struct {
	act   loss.DatabaseAct
	names []name
	// column is set when one is dropped.
	column             string
	ifExists, cascades bool
	filter             filter
	session
}

// name is a table, or with no table a schema or database.
type name struct{ schema, table string }

type parser struct {
	dialect dialect
	words   []string
}

func isOneOf(word string, keywords ...string) bool {
	return slices.Contains(keywords, strings.ToLower(word))
}

// take passes some keywords, if they all come next.
func (p *parser) take(keywords ...string) bool {
	found := len(p.words) >= len(keywords) && slices.EqualFunc(p.words[:len(keywords)], keywords, strings.EqualFold)
	if found {
		p.words = p.words[len(keywords):]
	}
	return found
}

func (p *parser) statement() (changes []change, understood bool) {
	whole, c := strings.Join(p.words, " "), change{}
	switch {
	case p.take("begin"), p.take("start", "transaction"), p.take("commit"):
		return nil, p.take("transaction") && len(p.words) == 0 || len(p.words) == 0
	case p.take("alter", "table"):
		return p.droppedColumns()
	case p.take("delete", "from"):
		c.act, c.names = loss.DeleteRows, p.names()
		if p.take("as") {
			p.identifier()
		}
		understood = len(p.words) == 0 || isOneOf(p.words[0], "where", "returning")
		c.filter = p.filter()
		return only(c, understood && len(c.names) == 1 && takesEveryRow(whole))
	case p.take("update"):
		c.act, c.names = loss.UpdateRows, p.names()
		understood, c.filter = p.take("set"), p.filter()
		return only(c, understood && len(c.names) == 1 && takesEveryRow(whole))
	case p.take("truncate", "table"), p.take("truncate"):
		c.act = loss.TruncateTable
	case p.take("drop", "table"):
		c.act = loss.DropTable
	case p.take("drop", "database"):
		c.act = loss.DropDatabase
	case p.take("drop", "schema"):
		c.act = loss.DropSchema
	default:
		return nil, false
	}
	c.ifExists, c.names = p.take("if", "exists"), p.names()
	_ = p.take("restart", "identity") || p.take("continue", "identity") || p.take("with", "(", "force", ")") || p.take("(", "force", ")")
	c.cascades = !p.take("restrict") && p.take("cascade") && p.dialect == postgresDialect // MySQL takes the word, and ignores it.
	return only(c, len(c.names) > 0 && len(p.words) == 0)
}

func only(c change, understood bool) ([]change, bool) {
	if !understood {
		return nil, false
	}
	return []change{c}, true
}

// takesEveryRow asks the reader that the rules go by, which leaves out a WHERE that every row meets.
func takesEveryRow(statement string) bool {
	effects := inline.Read(inline.SQL, statement)
	return len(effects) == 1 && len(effects[0].Statement) >= 2 && !slices.ContainsFunc(effects[0].Statement[2:], func(word string) bool { return isOneOf(word, "where", "limit", "join") })
}

func (p *parser) droppedColumns() (changes []change, understood bool) {
	ifExists, names := p.take("if", "exists"), p.names()
	for more := len(names) == 1; more && p.take("drop"); more = p.take(",") {
		_, _ = p.take("column"), p.take("if", "exists")
		changes = append(changes, change{act: loss.DropColumn, names: names, column: p.identifier(), ifExists: ifExists})
		if _ = p.take("cascade") || p.take("restrict"); len(p.words) == 0 && changes[len(changes)-1].column != "" {
			return changes, true
		}
	}
	return nil, false
}

// names reads a list of them, and returns none if it is not one.
func (p *parser) names() (names []name) {
	for more := true; more; more = p.take(",") {
		n := name{table: p.identifier()}
		if p.take(".") {
			n = name{n.table, p.identifier()}
		}
		if n.table == "" {
			return nil
		}
		names = append(names, n)
	}
	return names
}

func (p *parser) identifier() string {
	if len(p.words) == 0 {
		return ""
	}
	word := p.words[0]
	p.words = p.words[1:]
	switch quote := word[:1]; {
	case quote == `"` && p.dialect != mysqlDialect, quote == "`" && p.dialect != postgresDialect:
		return strings.ReplaceAll(word[1:len(word)-1], quote+quote, quote)
	case strings.ContainsAny(quote, "'\"`-+*/%=<>!|:.,()"):
		return ""
	case p.dialect == postgresDialect:
		return strings.Map(lowerASCII, word)
	}
	return word
}

// lowerASCII folds a name as PostgreSQL does, which leaves other letters alone.
func lowerASCII(r rune) rune {
	if r > unicode.MaxASCII {
		return r
	}
	return unicode.ToLower(r)
}
