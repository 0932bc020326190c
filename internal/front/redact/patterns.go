package redact

import (
	"regexp"
	"strings"
	"sync"
)

// pattern is a regular expression that is compiled on first use, so that a safe line pays nothing.
type pattern struct {
	source   string
	once     sync.Once
	compiled *regexp.Regexp
}

func (p *pattern) get() *regexp.Regexp {
	p.once.Do(func() { p.compiled = regexp.MustCompile(p.source) })
	return p.compiled
}

var (
	regexEscape = pattern{source: `\\[A-Za-z]|\[[^\]]*\]`}
	longFlag    = pattern{source: `^--[A-Za-z][\w.-]*(=|$)|^--$|^-[a-oq-z][a-z.-]+=`}
	assignment  = pattern{source: `^[A-Za-z_][\w.]*\+?=[^=]`}
	reference   = pattern{source: `^\$\{[#!]?\w*(\[[@*\d]\])?(:?[-=?+]|[%#/]+)?`}
	braceList   = pattern{source: `\{([^{}]*,[^{}]*)\}`}
	codeWord    = pattern{source: `[\pL\pN_./~-]+`}
	atom        = pattern{source: `[\pL\pN]+`}
	maskedRun   = pattern{source: `\*\*\*([^\pL\pN\s,()']*\*\*\*)+`}

	urlStart = pattern{source: `^[a-z][a-z0-9+:]*://`}
	urlHost  = pattern{source: `^[a-z][a-z0-9+:]*://(\*\*\*@)?[\w.-]*(:\d+\b)?`}
	// A password may hold any character, so credentials run to the last "@".
	urlLogin   = pattern{source: `(?s)(://).*@`}
	plainLogin = pattern{source: `(?s)^(['"]?[\w.-]*[:%]).*@`}
	urlValue   = pattern{source: `([?&;#,][\w.-]+=)[^&]*[^&'"]|([?#])[^=&]*[^=&'"]=*(['"]?)$`}
)

// assignedName returns the start of an assignment, or "". Most lines have none, and compile nothing.
func assignedName(text string) string {
	if !strings.Contains(text, "=") {
		return ""
	}
	return assignment.get().FindString(text)
}

// withoutCredentials masks what may be secret inside a word that is kept: a
// login, the values of a URL's query, and any long random string.
func withoutCredentials(text string) string {
	isURL := strings.Contains(text, "://")
	if isURL {
		text = urlLogin.get().ReplaceAllString(text, "${1}"+masked+"@")
		text = urlValue.get().ReplaceAllString(text, "${1}${2}"+masked+"${3}")
	} else if strings.Contains(text, "@") {
		text = plainLogin.get().ReplaceAllString(text, "${1}"+masked+"@")
	}
	const shortestKey = 16
	if len(text) < shortestKey || !strings.ContainsAny(text, "0123456789") {
		return text
	}
	return atom.get().ReplaceAllStringFunc(text, func(run string) string {
		// Outside a URL, one without capitals is a commit or the id of a resource.
		if len(run) >= shortestKey && strings.ContainsAny(run, "0123456789") && (isURL || run != strings.ToLower(run)) {
			return masked
		}
		return run
	})
}
