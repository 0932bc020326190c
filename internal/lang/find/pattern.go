package find

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"mvdan.cc/sh/v3/pattern"
)

// compile turns one of find's patterns, which match a whole name, into Go's.
func compile(translate func(string) (string, bool), text string, ignoreCase bool) (*regexp.Regexp, bool) {
	translated, ok := translate(text)
	flags := "(?s)"
	if ignoreCase {
		flags = "(?is)"
	}
	compiled, err := regexp.Compile(flags + "^(?:" + translated + ")$")
	return compiled, ok && err == nil
}

// translateGlob translates as fnmatch reads: "*" also matches a slash or a first dot.
func translateGlob(glob string) (string, bool) {
	translated, err := pattern.Regexp(glob, 0)
	return widenClasses(translated), err == nil && hasPortableSets(glob)
}

// hasPortableSets reports whether every version of find reads the sets in a glob alike.
func hasPortableSets(glob string) bool {
	for glob != "" {
		var char string
		if char, glob = firstChar(glob); char == `\` {
			_, glob = firstChar(glob)
		} else if char == "[" && strings.Contains(glob, "]") {
			if char, glob = bracket(strings.TrimPrefix(glob, "!")); char == "" {
				return false
			}
		}
	}
	return true
}

// bracket translates a set of characters, starting after its "[". It returns
// "" for the forms that dialects disagree on.
func bracket(text string) (set, rest string) {
	set = "["
	if strings.HasPrefix(text, "^") {
		set, text = "[^", text[1:]
	}
	for first := true; text != ""; first = false {
		char, rest := firstChar(text)
		switch {
		case char == "]" && !first:
			return set + "]", rest
		case char == `\`, strings.HasPrefix(text, "[."), strings.HasPrefix(text, "[="):
			return "", ""
		case strings.HasPrefix(text, "[:"):
			var name string
			name, rest, _ = strings.Cut(text[len("[:"):], ":]")
			set += widenClasses("[:" + name + ":]")
		default:
			set += regexp.QuoteMeta(char)
		}
		text = rest
	}
	return "", ""
}

// widenClasses widens the classes of letters, which in Go are ASCII only.
func widenClasses(text string) string {
	return strings.NewReplacer("[:alpha:]", `\pL`, "[:alnum:]", `\pL0-9`, "[:upper:]", `\p{Lu}`, "[:lower:]", `\p{Ll}`).Replace(text)
}

// syntax is a dialect of regular expressions.
type syntax int

const (
	emacs syntax = iota
	basic
	extended
	otherSyntax
)

func syntaxNamed(name string) syntax {
	switch name {
	case "emacs", "findutils-default":
		return emacs
	case "posix-basic", "sed", "ed", "grep":
		return basic
	case "posix-extended", "posix-egrep", "egrep":
		return extended
	}
	return otherSyntax
}

// operators returns the characters that are operators as they stand, and those
// that a backslash makes operators.
func (s syntax) operators() (bare, escaped string) {
	switch s {
	case emacs:
		return ".*+?^$", "()|"
	case basic:
		return ".*^$", "()|+?{}"
	default:
		return ".*+?^$()|{}", ""
	}
}

func (s syntax) translate(text string) (string, bool) {
	if s == otherSyntax || s == emacs && (strings.Contains(text, "[:") || strings.Contains(text, `\{`)) {
		return "", false // Versions of find disagree on classes and intervals in Emacs syntax.
	}
	var out strings.Builder
	for previous := "("; text != ""; {
		var part string
		if part, text = s.token(text); part == "" {
			return "", false
		}
		// Outside the extended syntax an anchor is one only at the edge of a branch: "A$1.class" is a name.
		ends := text == "" || strings.HasPrefix(text, `\)`) || strings.HasPrefix(text, `\|`)
		if s != extended && (part == "^" && previous != "(" && previous != "|" || part == "$" && !ends) {
			part = regexp.QuoteMeta(part)
		}
		out.WriteString(part)
		previous = part
	}
	otherwiseInGo := []string{"(?", "{,", "+?", "}?"}
	return out.String(), !slices.ContainsFunc(otherwiseInGo, func(form string) bool { return strings.Contains(out.String(), form) })
}

// token translates the start of text, or gives "" if Go has nothing like it.
func (s syntax) token(text string) (part, rest string) {
	bare, escaped := s.operators()
	char, rest := firstChar(text)
	switch {
	case char == "[":
		return bracket(rest)
	case char == "." && s == emacs:
		return `[^\n]`, rest
	case strings.Contains(bare, char):
		return char, rest
	case char != `\`:
		return regexp.QuoteMeta(char), rest
	}
	char, rest = firstChar(rest)
	switch {
	case char == "w":
		return `[\pL0-9_]`, rest
	case char == "W":
		return `[^\pL0-9_]`, rest
	case strings.Contains(escaped, char):
		return char, rest
	case strings.ContainsAny(char, `.*+?^$()|{}[]\/-_ `):
		return regexp.QuoteMeta(char), rest
	}
	return "", ""
}

func firstChar(text string) (char, rest string) {
	_, size := utf8.DecodeRuneInString(text)
	return text[:size], text[size:]
}
