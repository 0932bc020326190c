package inline

import (
	"slices"
	"strings"
)

// dynamicText joins the strings and the variables among tokens into the text of a dynamic statement.
func (r *sqlReader) dynamicText(tokens []token) string {
	var source strings.Builder
	for _, t := range tokens {
		held, isVariable := r.variables[t.text]
		switch {
		case t.kind == text:
			source.WriteString(t.text)
		case t.kind == word && isVariable && r.spend(len(held)):
			source.WriteString(held)
		case t.kind == word && source.Len() > 0:
			source.WriteString(" computed ")
		}
	}
	return source.String()
}

// followAssignment remembers the strings in SET @q = …, q := … and SELECT … INTO @q.
func (r *sqlReader) followAssignment(tokens []token) {
	if len(tokens) < 3 {
		return
	}
	for i, t := range topLevel(tokens[:len(tokens)-1]) {
		switch {
		case t.is("=", ":=") && tokens[0].isWord("set", "declare"):
			r.variables[tokens[1].text] = r.dynamicText(tokens[i:])
		case t.is(":="):
			r.variables[tokens[i-1].text] = r.dynamicText(tokens[i:])
		case t.isWord("into") && tokens[0].isWord("select"):
			r.variables[tokens[i+1].text] = r.dynamicText(tokens[:i])
		default:
			continue
		}
		return
	}
}

// callsProcedure reports whether the strings after an EXECUTE are only arguments.
func callsProcedure(tokens []token) bool {
	return len(tokens) > 2 && tokens[0].isWord("execute", "exec") && tokens[1].kind == word && (tokens[2].kind == text || tokens[2].is("(")) &&
		!tokens[1].isWord("format", "concat", "replace", "immediate", "sp_executesql", "sp_msforeachtable")
}

// followTransaction forgets the rows that are changed and then rolled back,
// which is how people rehearse a statement. Not every server can undo a DROP.
func (r *sqlReader) followTransaction(tokens []token) {
	alone := len(tokens) == 1 || len(tokens) == 2 && tokens[1].isWord("transaction", "tran", "work", "immediate", "exclusive", "deferred")
	isolated := slices.ContainsFunc(tokens[:min(3, len(tokens))], func(t token) bool { return t.isWord("isolation") })
	switch head := tokens[0]; {
	case (alone || isolated) && head.isWord("begin", "start") && r.begun < 0:
		r.begun = len(r.effects)
	case alone && head.isWord("rollback") && r.begun >= 0:
		for i := r.begun; i < len(r.effects); i++ {
			if words := r.effects[i].Statement; len(words) > 0 && isAnyOf(words[0], "delete", "update") {
				r.effects[i] = Effect{}
			}
		}
		r.begun = -1
	case head.isWord("commit", "end", "create", "alter", "drop", "truncate"): // MySQL commits at each of these.
		r.begun = -1
	}
}

// add records a statement, unless it only changes temporary tables. A definition
// that is dropped and made again, as migrations do, was only replaced.
func (r *sqlReader) add(words []string) {
	names := slices.DeleteFunc(slices.Clone(words[1:]), func(w string) bool {
		return isAnyOf(w, "table", "from", "if", "not", "exists", "or", "replace", "unique", "concurrently")
	})
	isDefinition := len(names) > 1 && isAnyOf(names[0], "view", "trigger", "policy", "function", "procedure", "index")
	switch verb := words[0]; {
	case verb == "create" && len(names) > 1 && isAnyOf(names[0], "temp", "temporary"):
		r.temporary[names[1]] = true
	case verb == "create" && isDefinition:
		if at, ok := r.dropped[[2]string(names)]; ok {
			r.effects[at] = Effect{}
		}
	case verb == "drop" && isDefinition && (len(names) == 2 || names[2] == "on") && !slices.Contains(names, "cascade"):
		r.dropped[[2]string(names)] = len(r.effects)
	case verb == "update" && len(names) > 1 && names[1] == "set" && r.isTemporary(names[0]),
		isAnyOf(verb, "drop", "truncate", "delete") && len(names) > 0 && r.isTemporary(names[0]) && r.allTemporary(names[1:]):
		return
	}
	r.effects = append(r.effects, statement(SQL, words...))
}

func (r *sqlReader) isTemporary(table string) bool {
	return r.temporary[table] || strings.HasPrefix(table, "#")
}

// allTemporary reports whether the rest of a list of tables is. A lasting table cannot refer to one, so CASCADE adds none.
func (r *sqlReader) allTemporary(names []string) bool {
	return !slices.ContainsFunc(names, func(name string) bool { return name != "cascade" && !r.isTemporary(name) })
}
