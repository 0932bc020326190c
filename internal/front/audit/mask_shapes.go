package audit

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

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
