package report

import (
	"fmt"
	"strings"

	"shellfirm/internal/loss"
	"shellfirm/internal/sys/paths"
	"shellfirm/internal/sys/printable"
)

func ofDatabase(dir string, e *loss.Entry) (m Measurement) {
	d, touched := e.Database, *e.Touched
	on := ""
	if d.Server != "" && !strings.HasPrefix(d.Server, "/") {
		on = " on " + d.Server
	}
	var names, shares []string
	for _, t := range d.Tables {
		name := strings.TrimSuffix(t.Name+"."+t.Column, ".")
		names, shares = append(names, name), append(shares, printable.Count(t.Rows, "row")+" of "+name)
	}
	m.Impact = &Impact{Count: touched.N, Unit: "rows", AtLeast: touched.AtLeast}
	switch d.Act {
	case loss.FlushAll:
		m.Detail, m.Impact.Unit = "Deletes "+printable.Count(touched.N, "key")+" from "+printable.Count(len(d.Tables), "database")+on, "keys"
	case loss.FlushDatabase:
		m.Detail, m.Impact.Unit = "Deletes "+printable.Count(touched.N, "key")+" from database "+d.Database+on, "keys"
	case loss.DropDatabase, loss.DropSchema:
		what := "database " + d.Database
		if d.Schema != "" {
			what = "schema " + d.Schema + " in " + d.Database
		}
		m.Detail = fmt.Sprintf("Deletes %s%s with %s (%s)", what, on, printable.Count(touched.N, "table"), printable.Size(touched.Bytes))
		m.Impact.Unit, m.Impact.Bytes = "tables", &touched.Bytes
	default:
		where := names[0]
		if m.Impact.Sample = sample(names); len(names) > 1 {
			where, m.Notes = printable.Count(len(names), map[bool]string{true: "column", false: "table"}[d.Act == loss.DropColumn]), listed("Of these: ", shares)
		}
		if d.Database != "" {
			where += " in " + strings.TrimPrefix(d.Database, paths.Real(dir)+"/")
		}
		m.Detail = ofRows(d.Act, touched, where+on)
		if d.Act == loss.DropColumn {
			m.Impact.Unit = "values"
		}
	}
	m.Notes = append(append(m.Notes, databaseNotes(d, touched)...), unsaved(dir, d.Dump))
	return m
}

func ofRows(act loss.DatabaseAct, touched loss.Count, where string) string {
	switch act {
	case loss.UpdateRows:
		return "Updates " + atLeast(touched) + printable.Count(touched.N, "row") + " of " + where
	case loss.DropColumn:
		return "Deletes " + atLeast(touched) + printable.Count(touched.N, "value") + " from " + where
	default:
		return "Deletes " + atLeast(touched) + printable.Count(touched.N, "row") + " from " + where
	}
}

func databaseNotes(d *loss.DatabaseDetails, touched loss.Count) (notes []string) {
	if d.Estimate > touched.N {
		notes = append(notes, "The planner expects about "+printable.Count(d.Estimate, "row")+".")
	}
	notes = append(notes, listed("Cascades to rows of: ", d.Cascaded)...)
	notes = append(notes, listed("Referred to by: ", d.Referring)...)
	notes = append(notes, listed("Views that depend on it: ", d.Views)...)
	notes = append(notes, listed("Triggers may change more, on: ", d.Triggered)...)
	if d.Connections > 0 {
		notes = append(notes, "In use: "+printable.Count(d.Connections, "open connection"))
	}
	if d.Refused {
		notes = append(notes, "The server will refuse this as it stands, since other objects depend on it.")
	}
	return notes
}

// unsaved says how to keep the copy that undo does not.
func unsaved(dir string, dump []string) string {
	const plain = "Nothing is saved for undo."
	file := freeName(dir, ".dump")
	if len(dump) == 0 || file == "" {
		return plain
	}
	var words []string
	for _, word := range dump {
		words = append(words, quote(word))
	}
	return plain + " To keep a copy: " + strings.Join(words, " ") + " > " + file
}
