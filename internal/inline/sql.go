package inline

import (
	"slices"
	"strings"
)

// maxSQLDepth is how deep DO blocks and dynamic statements are read as texts of
// their own. Deeper dollar quotes are read as if they were not there.
const maxSQLDepth = 8

// sqlReader cuts a text into statements and finds the ones that will run.
type sqlReader struct {
	effects []Effect
	// begun is the index of the first effect in the open transaction, or -1.
	begun int
	// temporary holds the temporary tables that the text itself made.
	temporary map[string]bool
	depth     int
}

func readSQL(s *syntax, source string) []Effect {
	r := sqlReader{begun: -1, temporary: map[string]bool{}}
	r.read(s, source)
	return r.effects
}

func (r *sqlReader) read(s *syntax, source string) {
	if r.depth++; r.depth > maxSQLDepth {
		flat := *s
		flat.dollarQuotes = false
		s = &flat
	}
	defer func() { r.depth-- }()

	var pending []token
	for l := newLexer(s, source); ; {
		t := nextSQL(l)
		switch {
		case t.kind == clientCommand && strings.HasPrefix(t.text, `\gexec`):
			r.dynamic(s, pending)
		case t.kind == clientCommand:
			r.statement(s, pending)
			r.clientCommand(t.text)
		case t.isWord("begin") && definesRoutine(pending):
			skipBlock(l)
			fallthrough
		case t.kind == end, t.is(";"), t.startsLine && t.isWord("go"):
			r.statement(s, pending)
		case startsAnother(pending, t):
			r.statement(s, pending)
			pending = append(pending[:0], t)
			continue
		case len(pending) > 0 || t.kind == word:
			pending = append(pending, t)
			continue
		}
		if pending = pending[:0]; t.kind == end {
			return
		}
	}
}

// nextSQL returns the next token, in lower case if it is a word.
func nextSQL(l *lexer) token {
	t := l.next()
	if t.kind == word {
		t.text = strings.ToLower(t.text)
	}
	return t
}

// startsAnother finds the end of a statement in Transact-SQL, which needs no semicolon.
func startsAnother(pending []token, t token) bool {
	if len(pending) < 2 || !t.startsLine || !t.isWord("drop", "truncate", "delete") {
		return false
	}
	last := pending[len(pending)-1]
	return pending[0].isWord("select", "insert", "update", "delete", "drop", "truncate") && (last.kind != symbol || last.is(")"))
}

// definesRoutine reports whether a BEGIN would open a body that is stored, not run.
func definesRoutine(pending []token) bool {
	const longestOpening = 12 // CREATE OR REPLACE DEFINER = a@b PROCEDURE
	return len(pending) > 0 && pending[0].isWord("create", "alter", "delimiter") &&
		slices.ContainsFunc(pending[:min(len(pending), longestOpening)], func(t token) bool {
			return t.isWord("trigger", "procedure", "proc", "function", "event")
		})
}

// skipBlock passes the END that closes a BEGIN.
func skipBlock(l *lexer) {
	afterEnd := false
	for depth := 1; depth > 0; {
		t := nextSQL(l)
		switch {
		case t.kind == end:
			return
		case t.isWord("end"):
			if ahead := *l; !nextSQL(&ahead).isWord("if", "loop", "while", "repeat") {
				depth--
			}
		case t.isWord("begin", "case") && !afterEnd:
			depth++
		}
		afterEnd = t.isWord("end")
	}
}

func (r *sqlReader) clientCommand(line string) {
	for _, escape := range []string{`\!`, "!!", "!", ".shell ", ".system ", "system ", "host ", "HOST "} {
		if script, ok := strings.CutPrefix(line, escape); ok {
			r.effects = append(r.effects, Effect{Script: strings.TrimSpace(script)})
			return
		}
	}
	r.effects = append(r.effects, statement(SQL, strings.Fields(strings.ToLower(line))...))
}

func (r *sqlReader) statement(s *syntax, tokens []token) {
	if len(tokens) == 0 || tokens[0].isWord("explain") && !analyzes(tokens) {
		return
	}
	r.followTransaction(tokens)
	r.modifyingSubqueries(tokens)
	switch tokens = fromVerb(tokens); {
	case len(tokens) == 0:
	case tokens[0].isWord("do", "execute", "exec", "prepare", "sp_executesql", "sp_msforeachtable"):
		r.dynamic(s, tokens)
	case len(tokens) > 2 && tokens[0].isWord("alter") && tokens[1].isWord("table"):
		for _, change := range cutAt(tokens[2:], ",") {
			r.add(sqlWords(slices.Concat(tokens[:2], change)))
		}
	default:
		r.add(sqlWords(tokens))
	}
}

// analyzes reports whether an EXPLAIN runs its statement.
func analyzes(tokens []token) bool {
	at := slices.IndexFunc(tokens, func(t token) bool { return t.isWord("analyze", "analyse") })
	return at >= 0 && at+1 < len(tokens) && !tokens[at+1].isWord("false", "off", "0")
}

// fromVerb drops what leads up to the statement proper: WITH, EXPLAIN ANALYZE,
// or the control flow of a procedural block.
func fromVerb(tokens []token) []token {
	query := tokens[0].isWord("with", "explain")
	if !query && !tokens[0].isWord("begin", "declare", "if", "elsif", "elseif", "else", "for", "foreach", "while", "loop",
		"exception", "when", "end", "use", "set", "print", "delimiter") {
		return tokens
	}
	for i, t := range topLevel(tokens) {
		isFunction := i+1 < len(tokens) && tokens[i+1].is("(")
		if query && t.isWord("select") || t.isWord("execute", "exec") ||
			!isFunction && t.isWord("drop", "delete", "update", "truncate", "alter", "create", "insert", "merge", "grant", "revoke") {
			return tokens[i:]
		}
	}
	return tokens
}

// modifyingSubqueries finds the DELETE in WITH gone AS (DELETE FROM t) SELECT 1.
func (r *sqlReader) modifyingSubqueries(tokens []token) {
	for i := 2; i < len(tokens); i++ {
		if tokens[i].isWord("delete", "update") && tokens[i-1].is("(") && tokens[i-2].isWord("as", "materialized", "copy") {
			stop := groupEnd(tokens, i-1)
			r.add(sqlWords(tokens[i:stop]))
			i = stop
		}
	}
}

// dynamic reads a statement that is put together from strings.
func (r *sqlReader) dynamic(s *syntax, tokens []token) {
	var source strings.Builder
	for _, t := range tokens {
		switch {
		case t.kind == text:
			source.WriteString(t.text)
		case t.kind == word && source.Len() > 0:
			source.WriteString(" computed ")
		}
	}
	r.read(s, source.String())
}

// followTransaction forgets the rows that are changed and then rolled back,
// which is how people rehearse a statement. Not every server can undo a DROP.
func (r *sqlReader) followTransaction(tokens []token) {
	alone := len(tokens) == 1 || len(tokens) == 2 && tokens[1].isWord("transaction", "tran", "work")
	switch head := tokens[0]; {
	case alone && head.isWord("begin", "start") && r.begun < 0:
		r.begun = len(r.effects)
	case alone && head.isWord("rollback") && r.begun >= 0:
		kept := slices.DeleteFunc(r.effects[r.begun:], func(e Effect) bool {
			return len(e.Statement) > 0 && (e.Statement[0] == "delete" || e.Statement[0] == "update")
		})
		r.effects, r.begun = r.effects[:r.begun+len(kept)], -1
	case head.isWord("commit", "end", "create", "alter", "drop", "truncate"): // MySQL commits at each of these.
		r.begun = -1
	}
}

// add records a statement, unless it only clears away a temporary table.
func (r *sqlReader) add(words []string) {
	names := slices.DeleteFunc(slices.Clone(words[1:]), func(w string) bool {
		return w == "table" || w == "from" || w == "if" || w == "not" || w == "exists"
	})
	switch words[0] {
	case "create":
		if len(names) > 1 && (names[0] == "temp" || names[0] == "temporary") {
			r.temporary[names[1]] = true
		}
	case "drop", "truncate", "delete":
		if len(names) == 1 && (r.temporary[names[0]] || strings.HasPrefix(names[0], "#")) {
			return
		}
	}
	r.effects = append(r.effects, statement(SQL, words...))
}
