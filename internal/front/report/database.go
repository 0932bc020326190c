package report

import (
	"fmt"
	"strings"

	"shellfirm/internal/lang/shell"
	"shellfirm/internal/loss"
	"shellfirm/internal/sys/paths"
	"shellfirm/internal/sys/printable"
)

func ofDatabase(dir string, e *loss.Entry) (m Measurement) {
	d, database := e.Database, strings.TrimPrefix(e.Database.Database, paths.Real(dir)+"/")
	on := ""
	if d.Server != "" && !strings.HasPrefix(d.Server, "/") {
		on = " on " + d.Server
	}
	if e.Touched == nil {
		return Measurement{Detail: "Resets database " + database + on + ", going by " + d.Source}
	}
	touched := *e.Touched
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
	case loss.DropDatabase, loss.DropSchema, loss.ResetDatabase:
		what, source := "Deletes database "+database, ""
		if d.Schema != "" {
			what = "Deletes schema " + d.Schema + " in " + database
		} else if d.Source != "" {
			what, source = "Resets database "+database, ", going by "+d.Source
		}
		m.Detail = fmt.Sprintf("%s%s with %s (%s)%s", what, on, printable.Count(touched.N, "table"), printable.Size(touched.Bytes), source)
		m.Impact.Unit, m.Impact.Bytes = "tables", &touched.Bytes
	default:
		where := names[0]
		if m.Impact.Sample = sample(names); len(names) > 1 {
			where, m.Notes = printable.Count(len(names), map[bool]string{true: "column", false: "table"}[d.Act == loss.DropColumn]), listed("Of these: ", shares)
		}
		if d.Database != "" {
			where += " in " + database
		}
		m.Detail = ofRows(d, touched, where+on)
		if d.Act == loss.DropColumn {
			m.Impact.Unit = "values"
		}
	}
	m.Notes = append(append(m.Notes, databaseNotes(d, touched)...), keeping(dir, d))
	return m
}

func ofRows(d *loss.DatabaseDetails, touched loss.Count, where string) string {
	bound := atLeast(touched)
	if d.UpTo {
		bound = "up to "
	}
	switch d.Act {
	case loss.UpdateRows:
		return "Updates " + bound + printable.Count(touched.N, "row") + " of " + where
	case loss.DropColumn:
		return "Deletes " + bound + printable.Count(touched.N, "value") + " from " + where
	default:
		return "Deletes " + bound + printable.Count(touched.N, "row") + " from " + where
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
	if d.RefusedInPart {
		notes = append(notes, "The server will refuse a part of this, since other objects depend on it. The rest may still run.")
	}
	return notes
}

// keeping says how to keep a copy. Undo saves only the file that sqlite3 itself is given.
func keeping(dir string, d *loss.DatabaseDetails) string {
	var sentences, words []string
	if !d.IsFile || d.Act == loss.ResetDatabase {
		sentences = []string{"Nothing is saved for undo."}
	}
	for _, word := range d.Dump {
		words = append(words, shell.Quote(word))
	}
	if file := freeName(dir, ".dump"); len(words) > 0 && file != "" {
		sentences = append(sentences, "To keep a copy: "+strings.Join(words, " ")+" > "+file)
	}
	return strings.Join(sentences, " ")
}
