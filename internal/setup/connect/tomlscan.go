package connect

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// statement is one line of TOML, or all the lines of one value. TOML libraries
// drop comments when they write, so the file is edited as these pieces of text.
type statement struct {
	text string
	// path is the full name of the table or key, and nil for a comment or a blank.
	path []string
	// header marks [table], and repeats [[table]] as well.
	header, repeats bool
	// text[valueStart:valueEnd] is the value of a key.
	valueStart, valueEnd int
}

type tomlTokens struct{ blank, gap, lineEnd, key, scalar *regexp.Regexp }

var tokens = sync.OnceValue(func() tomlTokens {
	const quoted = `"(?:[^"\\\n]|\\.)*"|'[^'\n]*'`
	token := func(pattern string) *regexp.Regexp { return regexp.MustCompile(`^(?:` + pattern + `)`) }
	return tomlTokens{
		blank:   token(`[ \t]*`),
		gap:     token(`(?:\s|#.*)*`),
		lineEnd: token(`[ \t]*(?:#.*)?(?:\r?\n|$)`),
		key:     token(`[\w-]+|` + quoted),
		scalar: token(`(?s:"""(?:[^\\]|\\.)*?"{3,5}|'''.*?'{3,5})|` + quoted +
			`|true|false|[+-]?(?:inf|nan|\d[\w.:+-]*(?: \d\d:[\w.:+-]+)?)`),
	}
})

// tomlScanner checks the syntax of TOML and finds where each statement ends.
type tomlScanner struct {
	tomlTokens
	rest  string
	table []string
}

func scanTOML(text string) ([]statement, error) {
	s := tomlScanner{tomlTokens: tokens(), rest: text}
	var statements []statement
	if s.skip(byteOrderMark) {
		statements = append(statements, statement{text: byteOrderMark})
	}
	for s.rest != "" {
		before := text[:len(text)-len(s.rest)]
		next, ok := s.statement()
		if !ok {
			return nil, fmt.Errorf("line %d: not valid TOML", strings.Count(before, "\n")+1)
		}
		statements = append(statements, next)
	}
	return statements, nil
}

func (s *tomlScanner) statement() (next statement, ok bool) {
	start := s.rest
	offset := func() int { return len(start) - len(s.rest) }
	s.take(s.blank)
	switch {
	case s.lineEnd.MatchString(s.rest):
		ok = true
	case s.skip("["):
		next.header, next.repeats = true, s.skip("[")
		s.table = s.dottedKey()
		next.path = s.table
		ok = next.path != nil && s.skip("]") && (!next.repeats || s.skip("]"))
	default:
		key := s.assignment()
		next.path, next.valueStart = slices.Concat(s.table, key), offset()
		ok = key != nil && s.value()
		next.valueEnd = offset()
	}
	_, ended := s.take(s.lineEnd)
	next.text = start[:offset()]
	return next, ok && ended
}

// dottedKey reads a.b."c", and returns nil if there is none.
func (s *tomlScanner) dottedKey() []string {
	var path []string
	for more := true; more; more = s.skip(".") {
		s.take(s.blank)
		key, ok := s.take(s.key)
		if !ok {
			return nil
		}
		if unquoted, err := strconv.Unquote(key); err == nil {
			key = unquoted
		}
		path = append(path, strings.Trim(key, "'"))
		s.take(s.blank)
	}
	return path
}

// assignment reads "key = ", and returns nil if there is none.
func (s *tomlScanner) assignment() []string {
	key := s.dottedKey()
	if !s.skip("=") {
		return nil
	}
	s.take(s.blank)
	return key
}

func (s *tomlScanner) value() bool {
	switch {
	case s.skip("["):
		return s.list("]", s.value)
	case s.skip("{"):
		return s.list("}", func() bool { return s.assignment() != nil && s.value() })
	}
	_, ok := s.take(s.scalar)
	return ok
}

func (s *tomlScanner) list(closing string, item func() bool) bool {
	for {
		s.take(s.gap)
		if s.skip(closing) {
			return true
		}
		if !item() {
			return false
		}
		s.take(s.gap)
		if !s.skip(",") {
			return s.skip(closing)
		}
	}
}

func (s *tomlScanner) skip(prefix string) (ok bool) {
	s.rest, ok = strings.CutPrefix(s.rest, prefix)
	return ok
}

func (s *tomlScanner) take(token *regexp.Regexp) (string, bool) {
	span := token.FindStringIndex(s.rest)
	if span == nil {
		return "", false
	}
	text := s.rest[:span[1]]
	s.rest = s.rest[span[1]:]
	return text, true
}
