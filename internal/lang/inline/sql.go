package inline

import (
	"slices"
	"strings"
)

// sqlReader cuts a text into statements and finds the ones that will run.
type sqlReader struct {
	*budget
	syntax *syntax
	// effects holds a zero value in place of each statement that a later one undid.
	effects []Effect
	// begun is the index of the first effect in the open transaction, or -1.
	begun int
	// temporary holds the temporary tables that the text itself made.
	temporary map[string]bool
	// dropped holds the index of each effect that drops a definition, by its kind and name.
	dropped map[[2]string]int
	// variables holds the strings that a dynamic statement may be made of.
	variables map[string]string
}

func newSQLReader(b *budget, s *syntax) *sqlReader {
	return &sqlReader{
		budget: b, syntax: s, begun: -1,
		temporary: map[string]bool{}, dropped: map[[2]string]int{}, variables: map[string]string{},
	}
}

func readSQL(s *syntax, source string) []Effect {
	r := newSQLReader(&budget{}, s)
	r.read(source)
	return r.close(r.result())
}

func (r *sqlReader) result() []Effect {
	return slices.DeleteFunc(r.effects, func(e Effect) bool { return e.Statement == nil && e.Script == "" })
}

// reread reads a text that was passed once already, as a string.
func (r *sqlReader) reread(source string) {
	if r.depth++; r.spend(len(source)) {
		r.read(source)
	}
	r.depth--
}

func (r *sqlReader) read(source string) {
	var pending, previous []token
	for l := newLexer(r.syntax, source); r.exceeded == nil; {
		t := nextSQL(l)
		switch {
		case t.kind == clientCommand && strings.HasPrefix(t.text, `\gexec`):
			if len(pending) == 0 {
				pending = previous
			}
			r.reread(r.dynamicText(pending))
			pending, previous = nil, nil
		case t.kind == clientCommand:
			r.statement(pending)
			r.clientCommand(t.text)
			skipCopyData(l, t.text)
		case t.isWord("begin") && definesRoutine(pending):
			skipBlock(l)
			fallthrough
		case t.kind == end, t.is(";"), t.startsLine && t.isWord("go"):
			r.statement(pending)
			if len(pending) > 0 && pending[0].isWord("copy") {
				skipCopyData(l, source[pending[0].start:t.start])
			}
		case startsAnother(pending, t):
			r.statement(pending)
			pending = append(pending[:0], t)
			continue
		case len(pending) == 0 && t.startsLine && hasAnyPrefix(source[t.start:], "--", "//", "#"): // The comments of other dialects.
			l.restOfLine()
			continue
		case len(pending) > 0 || t.kind == word:
			pending = append(pending, t)
			continue
		}
		if previous, pending = pending, previous[:0]; t.kind == end {
			return
		}
	}
}

// skipCopyData passes the rows that follow COPY … FROM STDIN, which are not SQL.
func skipCopyData(l *lexer, statement string) {
	statement = strings.ToLower(statement)
	if l.lacksCopyEnd || !hasAnyPrefix(statement, "copy ", `\copy `) || !strings.Contains(statement, " from stdin") {
		return
	}
	const copyEnd = "\n\\."
	if l.lacksCopyEnd = !strings.Contains(l.rest(), copyEnd); !l.lacksCopyEnd {
		l.through(copyEnd)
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
	takesNone := pending[0].isWord("select", "insert", "update", "delete", "drop", "truncate") ||
		pending[0].isWord("alter") && pending[1].isWord("database")
	return takesNone && (last.kind != symbol || last.is(")"))
}

// definesRoutine reports whether a BEGIN would open a body that is stored, not run.
func definesRoutine(pending []token) bool {
	const longestOpening = 12 // CREATE OR REPLACE DEFINER = a@b PROCEDURE
	if len(pending) == 0 || !pending[0].isWord("create", "alter", "delimiter") {
		return false
	}
	for _, t := range pending[:min(len(pending), longestOpening)] {
		if t.isWord("trigger", "procedure", "proc", "function", "event", "table", "view") {
			return !t.isWord("table", "view")
		}
	}
	return false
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

func (r *sqlReader) statement(tokens []token) {
	if len(tokens) == 0 || tokens[0].isWord("explain") && !analyzes(tokens) {
		return
	}
	r.followTransaction(tokens)
	r.followAssignment(tokens)
	r.modifyingSubqueries(tokens)
	switch tokens = fromVerb(tokens); {
	case callsProcedure(tokens):
	case tokens[0].isWord("do", "execute", "exec", "prepare", "sp_executesql", "sp_msforeachtable"):
		r.reread(r.dynamicText(tokens))
	case len(tokens) > 2 && tokens[0].isWord("alter") && tokens[1].isWord("table"):
		head := alteredTable(tokens)
		for _, change := range cutAt(tokens[len(head):], ",") { // Each change is a statement of its own.
			r.add(sqlWords(slices.Concat(head, change)))
		}
	default:
		r.add(sqlWords(tokens))
	}
}

// alteredTable returns the start of an ALTER TABLE, up to the end of the table's name.
func alteredTable(tokens []token) []token {
	last := 2
	for last+1 < len(tokens) && (tokens[last].isWord("if", "exists", "only") || tokens[last].is(".") || tokens[last+1].is(".")) {
		last++
	}
	if tokens[last].isWord("drop", "add") { // The name is missing, as when its variable is empty.
		last--
	}
	return tokens[:last+1]
}

// analyzes reports whether an EXPLAIN runs its statement.
func analyzes(tokens []token) bool {
	at := slices.IndexFunc(tokens, func(t token) bool { return t.isWord("analyze", "analyse") })
	return at >= 0 && at+1 < len(tokens) && !tokens[at+1].isWord("false", "off", "0")
}

// fromVerb drops what leads up to the statement proper: WITH, EXPLAIN ANALYZE,
// or the control flow of a procedural block.
func fromVerb(tokens []token) []token {
	query := tokens[0].isWord("with", "explain") || tokens[0].isWord("prepare") && len(cutAt(tokens, "as")) > 1
	if !query && !tokens[0].isWord("begin", "declare", "if", "elsif", "elseif", "else", "for", "foreach", "while", "loop",
		"exception", "when", "end", "use", "set", "print", "delimiter", "whenever", "spool") {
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
