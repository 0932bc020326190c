package scan

import (
	"regexp"
	"strings"
	"sync"

	"shellfirm/internal/lang/shell"
)

// variables is what a file says of the variables whose values cannot be known. It goes by the text, since a value
// may be set or tested in one language and used in another: in a Makefile and its recipe, or in YAML and its step.
type variables struct {
	// guarded holds those that the file sets, tests or gives a default.
	guarded map[string]bool
	// failsOnUnset is set by "set -u", and hasOthers by a file that is sourced or included, which may set any.
	failsOnUnset, hasOthers bool
}

type variablePatterns struct {
	comment, copied, failsOnUnset, hasOthers, use *regexp.Regexp
	// guards are tried one by one, since their matches overlap, as in dir=${1:-out}.
	guards []*regexp.Regexp
}

// patterns are compiled on first use, since the program starts before every command.
var patterns = sync.OnceValue(func() variablePatterns {
	const use = `\$+[{(]?(\w+)[})]?`
	return variablePatterns{
		comment: regexp.MustCompile(`(?m)^[ \t]*#[^!\n].*`),
		guards: compileEach(
			`\$\{(\w+)(?::?\?|:?[-=][^}])`,
			`(?:\[|test|!|&&|\|\||-[ao]) +-[nzde] +"?`+use,
			`\[ +"?x?`+use+`"? +(?:\]|[!=]?= +(?:""|''|"?x"? ))`,
			`\b(\w+)[ \t]*[:?+]*=[ \t]*(?:[^\s"';]|"[^"]|'[^'])`,
			`^[ \t]*([A-Z_][A-Z0-9_]*):[ \t]+[^\s"']|^[ \t]*(\w+):[ \t]+["'][^"']`,
			`\b(?:for|ifndef|ifdef) +(\w+)`,
			`\bifn?eq +\((?:\$\(strip )?`+use,
			`\bread +(?:-\w+ +)*(\w+)`,
			`\$(#)`,
		),
		copied:       regexp.MustCompile(`(?m)\b(\w+)="?\$+\{?(\w+)\}?"?(?:[ \t;]|$)`),
		failsOnUnset: regexp.MustCompile(`(?m)(?:\bset|^#!.*sh|SHELLFLAGS *:?=)(?: +[-+]?\w+)* +(?:-[a-zA-Z]*u[a-zA-Z]*|nounset)\b`),
		hasOthers:    regexp.MustCompile(`(?m)(?:^|[;&|])[ \t]*(?:source|\.|-?include)[ \t]+\S`),
		use:          regexp.MustCompile(`^(?:` + use + `|\$\{\{ env\.(\w+) \}\}|\{\{ *\.?(\w+) *\}\})$`),
	}
})

func compileEach(sources ...string) (all []*regexp.Regexp) {
	for _, source := range sources {
		all = append(all, regexp.MustCompile(`(?m)`+source))
	}
	return all
}

func readVariables(text string) variables {
	p := patterns()
	text = p.comment.ReplaceAllString(text, "")
	v := variables{map[string]bool{}, p.failsOnUnset.MatchString(text), p.hasOthers.MatchString(text)}
	// After "dir=$1" the gap is still $1, and is guarded if dir is. The copy itself guards neither.
	withoutCopies := p.copied.ReplaceAllString(text, " ")
	for _, guard := range p.guards {
		for _, groups := range guard.FindAllStringSubmatch(withoutCopies, -1) {
			v.guarded[strings.Join(groups[1:], "")] = true
		}
	}
	for _, groups := range p.copied.FindAllStringSubmatch(text, -1) {
		either := v.guarded[groups[1]] || v.guarded[groups[2]]
		v.guarded[groups[1]], v.guarded[groups[2]] = either, either
	}
	return v
}

// guards reports whether a gap is anything but a variable that whoever runs the file may leave unset.
func (v variables) guards(gap *shell.Gap) bool {
	if gap.From != nil || gap.Split != shell.Whole {
		return true
	}
	groups := patterns().use.FindStringSubmatch(gap.Source)
	if groups == nil {
		return !strings.Contains(gap.Source, "inputs.") && !strings.HasPrefix(gap.Source, "${{ vars.") && !strings.HasPrefix(gap.Source, "${{ secrets.")
	}
	name := strings.Join(groups[1:], "")
	isArgument := strings.Trim(name, "0123456789") == ""
	isProvided := name == "HOME" || name == "0" || name == "OLDPWD" ||
		strings.HasPrefix(name, "GITHUB_") || strings.HasPrefix(name, "RUNNER_") || strings.HasPrefix(name, "CI_")
	return v.guarded[name] || v.failsOnUnset || isProvided || isArgument && v.guarded["#"]
}
