package audit

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Masking reads text, not a syntax tree: a secret is as likely to sit in a
// quoted ssh command, a JSON body or an SQL statement as in a word of the line
// itself, and the line may not parse at all. It finds a secret by its shape or
// by the name before it, in time proportional to the length of the text.

const masked = "***"

// span is the place of a secret in a text.
type span struct{ start, end int }

// mask returns text with its secrets replaced, and all else as it was.
func mask(text string) string {
	if text == "" {
		return ""
	}
	secrets := slices.Concat(shapedSecrets(text), introducedSecrets(text), namedSecrets(text))
	slices.SortFunc(secrets, func(a, b span) int { return a.start - b.start })

	var out strings.Builder
	done := 0
	for _, secret := range secrets {
		if secret.start == secret.end || isReference(text, secret) {
			continue
		}
		if secret.start > done || out.Len() == 0 {
			out.WriteString(text[done:secret.start] + masked)
		}
		done = max(done, secret.end)
	}
	return out.String() + text[done:]
}

// In each of shapes, the first group is the secret.
var shapes = compileLazily(
	// A password in a URL. One with a slash in it must not look like a port and a path.
	`://[^\s/:'"]*:([^\s/'"]+|\d*[^\s\d/?#,@'"][^\s@'"]*|'[^']*'|"[^"]*")@`,
	`https?://([\w-]{20,})@`,
	`\w:([^\s:@'"]+)@(?:tcp|unix)\(`,
	`hooks\.slack\.com/services/([\w/]+)`,

	`(?i)\b(?:set-)?cookie: *([^'"\r\n]*=[^'"\r\n\\]*)`,
	`(?i)\bbearer +([\w.~+/=-]{8,})`,
	`(?:echo|printf) +(?:-n +|['"]?%s['"]? +)?('[^']*'|"[^"]*"|[^\s|'"]+) *\| *(?:sudo +-\w*S|(?:sudo +)?chpasswd|[^|;&\n]*--(?:password-stdin|with-token))`,

	`-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----((?:[\w\s+/=:,\\]|-\w)+)`,
	`(?:^|[^\w-])(`+strings.Join([]string{
		`(?:AKIA|ASIA)[A-Z0-9]{16}`,
		`(?:gh[pousr]|github_pat|hf|dop_v1|shpat|whsec|[sr]k_live|[sr]k_test)_\w{16,}`,
		`npm_[A-Za-z0-9]{30,}`,
		`(?:sk|glpat|xox[a-z]|xapp|dckr_pat|AGE-SECRET-KEY)[-_][\w-]{16,}`,
		`(?:AIza|pypi-AgE)[\w-]{30,}`,
		`(?:hvs|ya29|SG)\.[\w.-]{24,}`,
		`eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*`,
	}, "|")+`)`,
)

func shapedSecrets(text string) []span {
	var secrets []span
	for _, shape := range shapes() {
		for _, at := range shape.FindAllStringSubmatchIndex(text, -1) {
			secrets = append(secrets, span{at[2], at[3]})
		}
	}
	return secrets
}

// Each of introductions is followed by a secret, which starts at the empty group.
var introductions = compileLazily(
	`(?i)\bauthorization\\?['"]? *[:=] *(?:\\?['"])?(?:(?:basic|bearer|token|bot|digest|negotiate|apikey|key|oauth) +)?()`,
	`(?i)\bidentified(?:\s+with\s+\S+)?\s+by\s+(?:password\s+)?()`,
	`(?i)(?:^|[^\w-])password(?:\s+for\s+\S+\s*=\s*|\s+|\s*\(\s*)[EN]?()\\?['"]\S`,
)

func introducedSecrets(text string) []span {
	var secrets []span
	for _, introduction := range introductions() {
		done := 0
		for _, at := range introduction.FindAllStringSubmatchIndex(text, -1) {
			if at[2] >= done {
				secret := valueAt(text, at[2])
				secrets, done = append(secrets, secret), secret.end
			}
		}
	}
	return secrets
}

func compileLazily(patterns ...string) func() []*regexp.Regexp {
	return sync.OnceValue(func() []*regexp.Regexp {
		compiled := make([]*regexp.Regexp, len(patterns))
		for i, pattern := range patterns {
			compiled[i] = regexp.MustCompile(pattern)
		}
		return compiled
	})
}

// isReference reports whether a value only names a variable, which tells an
// investigator something and a thief nothing.
func isReference(text string, value span) bool {
	if strings.HasSuffix(text[:value.start], "'") && strings.HasPrefix(text[value.end:], "'") {
		return false
	}
	name, ok := strings.CutPrefix(strings.Trim(text[value.start:value.end], `"`), "$")
	name = strings.Trim(name, "{}")
	return ok && name != "" && !strings.ContainsFunc(name, func(r rune) bool { return !isWordRune(r) })
}

// valueAt returns the shell word or quoted string that starts at text[start],
// less the quotes around it. A command substitution is code, and no value.
func valueAt(text string, start int) span {
	if rest := strings.TrimPrefix(text[start:], `"`); strings.HasPrefix(rest, "$(") || strings.HasPrefix(rest, "`") {
		return span{start, start}
	}
	at := start
	for at < len(text) {
		quote := quoteAt(text, at)
		switch {
		case quote != "":
			inside := at + len(quote)
			// The quote may instead close a string that the whole value is in.
			length := closingQuote(text[inside:], quote, at == start)
			if length < 0 && at == start && startsWord(text[inside:]) {
				start, at = inside, inside
				continue
			}
			if length < 0 {
				return span{start, at}
			}
			after := inside + length + len(quote)
			if at == start && !continuesWord(text[after:]) {
				return span{inside, inside + length}
			}
			at = after
		case text[at] == '\\':
			at = min(at+2, len(text))
		case !startsWord(text[at:]):
			return span{start, at}
		default:
			at++
		}
	}
	return span{start, at}
}

// quoteAt returns the quote at text[at], if any. An escaped one belongs to a
// string inside another.
func quoteAt(text string, at int) string {
	for _, quote := range []string{`'`, `"`, `\"`} {
		if strings.HasPrefix(text[at:], quote) {
			return quote
		}
	}
	return ""
}

// closingQuote returns the length of the string that a quote before rest opens,
// or -1 if it opens none. Only a value's first character may open a string
// that starts with punctuation.
func closingQuote(rest, quote string, first bool) int {
	if rest == "" || isSpace(rest[0]) || !first && (!startsWord(rest) || strings.IndexByte(",}]", rest[0]) >= 0) {
		return -1
	}
	for at := 0; at < len(rest); at++ {
		if strings.HasPrefix(rest[at:], quote) {
			return at
		}
		if rest[at] == '\\' && quote == `"` {
			at++
		}
	}
	return -1
}

func startsWord(rest string) bool {
	return rest != "" && !isSpace(rest[0]) && strings.IndexByte(";&|)<>`", rest[0]) < 0
}

// continuesWord reports whether more of a value follows a closing quote, as in
// the spellings of a quote inside quotes.
func continuesWord(rest string) bool {
	rest = strings.TrimLeft(rest, `'"\`)
	return rest != "" && isWordRune(rune(rest[0]))
}

func isSpace(c byte) bool { return c == ' ' || c == '\t' || c == '\n' || c == '\r' }

func isWordRune(r rune) bool {
	return r == '_' || 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9'
}
