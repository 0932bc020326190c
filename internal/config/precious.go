package config

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"shellfirm/internal/policy"
	"shellfirm/internal/sys/paths"
)

const keyPrecious = "precious_paths"

// These bound what policies add to the work for each folder that a line destroys files in.
const (
	maxPreciousPaths     = 200
	maxPreciousPathBytes = 256
)

// precious adds an item of precious_paths. A policy's starts at its folder, and a person's at their home.
func (r *reader) precious(node *yaml.Node) {
	var text string
	if r.text(&text)(node); text == "" {
		return
	}
	dir, isTeam := r.home, r.Kind == PolicyFile
	if isTeam {
		dir = path.Dir(r.Path)
		r.teamUsage.preciousPaths++
	} else if rest, atHome := strings.CutPrefix(text, "~/"); atHome {
		text = "./" + rest
	}
	pattern, err := paths.NewPattern(dir, text)
	pattern.Text, pattern.Place = textOf(node), fmt.Sprintf("%s:%d", r.Path, node.Line)
	switch {
	case r.teamUsage.preciousPaths > maxPreciousPaths:
		if r.teamUsage.preciousPaths == maxPreciousPaths+1 {
			r.failf(node, "the precious paths are past the limit of %d entries", maxPreciousPaths)
		}
	case len(text) > maxPreciousPathBytes:
		r.failf(node, "the path is past the limit of %d bytes", maxPreciousPathBytes)
	case err != nil:
		r.failf(node, `%q is no glob: close its "[", or write "\[" for a plain one`, text)
	case isTeam && (strings.ContainsAny(text[:1], "/~") || !paths.Within(pattern.Start, dir)):
		r.deadCheck(node, fmt.Sprintf("the precious path %q is not in the policy's folder", text), `start it there, as in "data/uploads"`)
	case text[0] == '!', text[0] == '$', inCurlyQuotes(text), strings.Contains(text, "{") && strings.Contains(text, ","):
		r.deadCheck(node, fmt.Sprintf("the precious path %q would be taken literally", text), `list each path by itself, with no "!", variable, braces or curly quotes`)
	case path.IsAbs(pattern.Start):
		r.Settings.Precious = append(r.Settings.Precious, pattern)
	}
}

// Precious returns the precious paths in force, and those of each policy that a walk comes upon.
// Such a policy cannot forbid removing its own folder, but it still says what in there has no other copy.
func (c Config) Precious(resolver *paths.Resolver) *paths.Lists {
	return &paths.Lists{
		Known: c.Settings.Precious.Resolved(resolver),
		IsSource: func(name string) bool {
			return strings.EqualFold(name, PolicyName) || strings.EqualFold(name, otherPolicyName)
		},
		Read: func(dir string) paths.Patterns {
			if c.searched != "" && paths.Within(c.searched, dir) {
				return nil
			}
			var found paths.Patterns
			for _, file := range PoliciesIn(dir) {
				if !slices.Contains(c.Files, File{PolicyFile, file}) {
					met := Config{Settings: policy.Defaults()}
					met.load(File{PolicyFile, file})
					found = append(found, met.Settings.Precious.Resolved(resolver)...)
				}
			}
			return found
		},
	}
}

func preciousPaths(list paths.Patterns) []string {
	var texts []string
	for _, p := range list {
		texts = append(texts, p.Text)
	}
	return texts
}
