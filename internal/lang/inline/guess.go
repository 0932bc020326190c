package inline

import (
	"slices"
	"strings"
)

// Guess recognises a typed line that is a database statement and not, or not
// only, a shell command. It looks at the first few words and allocates nothing.
func Guess(line string) (Language, bool) {
	first, rest := cutField(line)
	second, afterSecond := cutField(rest)
	switch {
	case isAnyOf(first, "flushall", "flushdb"), first == "SHUTDOWN",
		isAnyOf(first, "shutdown") && isAnyOf(second, "nosave", "save"):
		return Redis, true
	case hasAnyPrefix(first, "db.", "db[") && strings.Contains(line, "("):
		return Mongo, true
	case opensSQL(first, second, afterSecond):
		return SQL, true
	}
	return "", false
}

func opensSQL(first, second, rest string) bool {
	switch {
	case isAnyOf(first, "drop", "alter"):
		return isAnyOf(second, "table", "database", "schema", "keyspace", "index", "view", "materialized", "role", "user",
			"owned", "tablespace", "sequence", "type", "function", "procedure", "trigger", "extension")
	case isAnyOf(first, "delete"):
		return isAnyOf(second, "from")
	case isAnyOf(first, "update"):
		third, _ := cutField(rest)
		return isAnyOf(third, "set")
	case isAnyOf(first, "truncate"):
		// The program of that name does nothing without a flag, which a variable may hold.
		return isAnyOf(second, "table") || second != "" && !strings.ContainsAny(second, "-$`/") && !strings.ContainsAny(rest, "-$`/")
	}
	// These only matter for what may follow them, and in lower case some are shell.
	return slices.Contains([]string{"BEGIN", "START", "USE", "SET", "WITH", "DO", "SELECT", "INSERT", "CREATE", "EXPLAIN"}, first)
}

// looksLikeSQL tells a statement from other text, even from a sentence that starts like one.
func looksLikeSQL(s string) bool {
	l := newLexer(&standardSyntax, s)
	verb := nextSQL(l)
	if verb.isWord("begin", "start", "use", "set", "pragma", "vacuum", "with", "do", "select", "insert", "create", "explain") {
		return true
	}
	if language, _ := Guess(s[verb.start:]); language != SQL && !verb.isWord("truncate") {
		return false
	}
	if !verb.isWord("delete", "truncate") {
		return true
	}
	names, t := 0, nextSQL(l)
	for ; t.kind == word && !t.isWord("where", "using", "returning", "restart", "continue"); t = nextSQL(l) {
		if !t.isWord("from", "table", "only", "as", "cascade") {
			names++
		}
	}
	return names <= 2 && !t.is("-") // A table and its alias, and no flag.
}

// cutField returns the first word of s, which a blank or a semicolon ends.
func cutField(s string) (field, rest string) {
	s = strings.TrimLeft(s, " \t\r\n")
	if i := strings.IndexAny(s, " \t\r\n;"); i >= 0 {
		return s[:i], s[i:]
	}
	return s, ""
}

// isAnyOf ignores letter case.
func isAnyOf(field string, keywords ...string) bool {
	return slices.ContainsFunc(keywords, func(keyword string) bool { return len(field) == len(keyword) && strings.EqualFold(field, keyword) })
}
