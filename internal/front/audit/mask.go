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
	secrets := append(shapedSecrets(text), namedSecrets(text)...)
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

// isReference reports whether a value only names a variable. The name is useful
// to whoever reads the log, and is not a secret.
func isReference(text string, value span) bool {
	if strings.HasSuffix(text[:value.start], "'") && strings.HasPrefix(text[value.end:], "'") {
		return false
	}
	name, ok := strings.CutPrefix(strings.Trim(text[value.start:value.end], `"`), "$")
	name = strings.Trim(name, "{}")
	return ok && name != "" && !strings.ContainsFunc(name, func(r rune) bool { return !isWordRune(r) })
}

// valueAt returns the shell word or quoted string that starts at text[start],
// less the quotes around it. For a command substitution the span is empty.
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

// shape is a regular expression whose first group is a secret or, if that is
// empty, the place where one starts.
type shape struct {
	// Text that holds none of these, in lower case, cannot match. So most
	// commands compile no expression at all.
	keywords []string
	pattern  func() *regexp.Regexp
}

func newShape(keywords, pattern string) shape {
	return shape{strings.Fields(keywords), sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })}
}

// keyShape is a key that its issuer marks with one of some prefixes.
func keyShape(prefixes, rest string) shape {
	return newShape(strings.ToLower(prefixes), `(?:^|[^\w-])((?:`+strings.ReplaceAll(regexp.QuoteMeta(prefixes), " ", "|")+`)`+rest+`)`)
}

var shapes = sync.OnceValue(func() []shape {
	return []shape{
		// A password with a slash in it must not look like a port and a path.
		newShape("@", `://[^\s/:'"]*:([^\s/'"]+|\d*[^\s\d/?#,@'"][^\s@'"]*|'[^']*'|"[^"]*")@`),
		newShape("@", `https?://([\w-]{20,})@`),
		newShape("@tcp( @unix(", `\w:([^\s:@'"]+)@(?:tcp|unix)\(`),
		newShape("hooks.slack", `hooks\.slack\.com/services/([\w/]+)`),

		newShape("authorization", `(?i)\bauthorization\\?['"]? *[:=] *(?:\\?['"])?(?:(?:basic|bearer|token|bot|digest|negotiate|apikey|key|oauth) +)?()`),
		newShape("bearer", `(?i)\bbearer +([\w.~+/=-]{8,})`),
		newShape("cookie", `(?i)\bcookie: *([^'"\r\n]*=[^'"\r\n\\]*)`),

		newShape("identified", `(?i)\bidentified(?:\s+with\s+\S+)?\s+by\s+(?:password\s+)?()`),
		newShape("password", `(?i)(?:^|[^\w-])password(?:\s+for\s+\S+\s*=\s*|\s+|\s*\(\s*)[EN]?()\\?['"]\S`),
		newShape("sqlplus sqlcl expdp impdp rman", `\b(?:sqlplus|sqlcl|expdp|impdp|rman) +(?:-\w+ +|target +)*['"]?\w+/([^\s@'"]+)`),
		newShape("-cli", `\b(?:redis|valkey)-cli\b[^|;&\n]*? (?i:auth) +(?:[\w-]+ +)??([^\s|;&]+) *(?:[|;&\n]|$)`),
		newShape(".auth(", `\.auth\(\s*\\?['"][^'"]*['"]\s*,\s*\\?['"]([^'"\\]+)`),

		newShape("sudo chpasswd --password-stdin --with-token", `(?:echo|printf) +(?:-n +|['"]?%s['"]? +)?()(?:'[^']*'|"[^"]*"|[^\s|'"]+) *\| *`+
			`(?:sudo +-\w*S|(?:sudo +)?chpasswd|[^|;&\n]*--(?:password-stdin|with-token))`),

		newShape("-----begin", `-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----((?:[\w\s+/=:,\\]|-\w)+)`),
		keyShape("AKIA ASIA", `[A-Z0-9]{16}`),
		keyShape("ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ dop_v1_ shpat_ whsec_ sk_live_ sk_test_ rk_live_", `\w{16,}`),
		keyShape("npm_ hf_", `[A-Za-z0-9]{30,}`),
		keyShape("sk- glpat- xoxb- xoxp- xoxa- xapp- dckr_pat_ AIza pypi-AgE AGE-SECRET-KEY-", `[\w-]{20,}`),
		keyShape("hvs. ya29. SG.", `[\w.-]{24,}`),
		keyShape("eyJ", `[\w-]{8,}\.[\w-]{8,}\.[\w-]*`),
	}
})

// shapedSecrets finds the secrets that are recognised by their format or by the words around them.
func shapedSecrets(text string) []span {
	var secrets []span
	lower := strings.ToLower(text)
	for _, s := range shapes() {
		if !slices.ContainsFunc(s.keywords, func(keyword string) bool { return strings.Contains(lower, keyword) }) {
			continue
		}
		done := 0
		for _, at := range s.pattern().FindAllStringSubmatchIndex(text, -1) {
			secret := span{at[2], at[3]}
			if secret.start < done {
				continue
			}
			if secret.start == secret.end {
				secret = valueAt(text, secret.start)
			}
			secrets, done = append(secrets, secret), secret.end
		}
	}
	return secrets
}
