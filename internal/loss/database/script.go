package database

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"shellfirm/internal/loss"
)

// plainSettings change neither what a name means nor which rows a statement takes.
const plainSettings = "names client_encoding client_min_messages statement_timeout lock_timeout idle_in_transaction_session_timeout " +
	"check_function_bodies timezone time_zone sql_safe_updates unique_checks"

// script is what some statements destroy, and what they have done to their session so far.
type script struct {
	changes []change
	// database is the one that USE selects.
	database string
	session
	// created holds the new tables, in lower case.
	created []string
}

// session is what earlier statements mean for a change.
type session struct {
	// path is the search path, if one was set.
	path                   []string
	skipsKeys, droppedView bool
}

// tokens matches only what the three dialects cut in the same way. A backslash, a dollar
// quote, "#" and a comment that MySQL runs or PostgreSQL nests all fall to the last choice.
var tokens = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(\s+|--(?:[ \t\r][^\n]*)?(?:\n|$)|/\*\s[^*/]*\*/)|('(?:[^'\\]|'')*'|"(?:[^"\\]|"")+"|` + "`[^`\\\\]+`" + `|[\pL\d_]+|--|/\*|[-+*/%=<>!|:.,;()])|(?s:.)`)
})

// parse fails if a change follows anything that could alter what that one finds, such as an
// INSERT or a client's own command, or if a count would leave out a statement that destroys as much.
func parse(d dialect, text string) (s script, err error) {
	var words []string
	unsure := false
	for _, match := range tokens().FindAllStringSubmatch(text+"\n;", -1) {
		switch blank, token := match[1], match[2]; {
		case blank != "":
		case token == "" || token == "--" || token == "/*":
			return script{}, loss.ErrUnmeasurable
		case token != ";":
			words = append(words, token)
		case len(words) > 0:
			found, understood := (&parser{d, words}).statement()
			understood = understood || s.prepare(&parser{d, words})
			if unsure && len(found) > 0 || slices.ContainsFunc(found, s.takesCreated) || !understood && mayDestroy(words) {
				return script{}, loss.ErrUnmeasurable
			}
			for _, c := range found {
				c.session = s.session
				s.changes = append(s.changes, c)
			}
			unsure, words = unsure || !understood, nil
		}
	}
	return s, nil
}

// mayDestroy reports whether a statement that was not understood may take a whole table or column, or take a change back.
func mayDestroy(words []string) bool {
	switch strings.ToLower(words[0]) {
	case "delete", "update":
		return takesEveryRow(strings.Join(words, " "))
	case "alter":
		for i, word := range words[:len(words)-1] {
			if isOneOf(word, "drop") && !isOneOf(words[i+1], "constraint", "default", "not", "index", "key", "foreign", "primary", "check") {
				return true
			}
		}
	}
	return isOneOf(words[0], "drop", "truncate", "with", "rollback")
}

// takesCreated reports whether a change may reach a table that the catalogue does not have yet.
func (s *script) takesCreated(c change) bool {
	isWhole := c.act == loss.DropSchema || c.act == loss.DropDatabase
	return isWhole && len(s.created) > 0 || slices.ContainsFunc(c.names, func(n name) bool { return slices.Contains(s.created, strings.ToLower(n.table)) })
}

// prepare notes a statement that leaves the rows of all present tables alone, and reports whether it is one.
func (s *script) prepare(p *parser) bool {
	switch {
	case p.take("use"):
		database := p.identifier()
		if p.dialect != mysqlDialect || database == "" || len(p.words)+len(s.changes) > 0 {
			return false
		}
		s.database = database
		return true
	case p.take("set"):
		return s.set(p)
	case p.take("select"):
		return onlyReads(p.words)
	case p.take("create", "table"):
		_, names := p.take("if", "not", "exists"), p.names()
		for _, n := range names {
			s.created = append(s.created, strings.ToLower(n.table))
		}
		return len(names) == 1 && !slices.ContainsFunc(p.words, func(word string) bool { return isOneOf(word, "inherits", "select") })
	case p.take("drop", "view"):
		s.droppedView = true
		return true
	case p.take("pragma", "foreign_keys", "="):
		return p.take("off") || p.take("0")
	}
	return p.take("create", "index") || p.take("create", "unique", "index") || p.take("drop", "index")
}

func (s *script) set(p *parser) bool {
	_ = p.take("session")
	switch {
	case p.take("foreign_key_checks", "="):
		s.skipsKeys = p.take("0") || p.take("off")
		return (s.skipsKeys || p.take("1") || p.take("on")) && len(p.words) == 0
	case p.take("search_path", "to"), p.take("search_path", "="):
		s.path = nil
		for _, n := range p.names() {
			s.path = append(s.path, n.table)
		}
		return len(s.path) > 0 && len(p.words) == 0 && !slices.Contains(s.path, "$user") && !slices.Contains(s.path, "default")
	}
	return len(p.words) > 0 && isOneOf(p.words[0], strings.Fields(plainSettings)...) && !slices.Contains(p.words, ",") && !slices.Contains(p.words, "(")
}

// onlyReads reports whether a SELECT stores nothing, and calls nothing that could change a table.
func onlyReads(words []string) bool {
	for i, word := range words {
		if isOneOf(word, "into") || word == "(" && i > 0 && !isOneOf(words[i-1], "count", "in", "pg_terminate_backend", "pg_backend_pid") {
			return false
		}
	}
	return true
}
