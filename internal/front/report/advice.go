package report

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"shellfirm/internal/effect"
	"shellfirm/internal/guard"
	"shellfirm/internal/policy"
	"shellfirm/internal/rule"
	"shellfirm/internal/sys/printable"
)

// Advice for more commands than this, or any longer, is too much to read before pasting it.
const (
	maxAdvised      = 8
	maxAdviceLength = 400
)

// Alternative is a safer command.
type Alternative struct {
	Command     string  `json:"command" jsonschema:"The safer command, which may have placeholders."`
	Explanation *string `json:"explanation" jsonschema:"Why it is safer, or null."`
	Source      string  `json:"source" jsonschema:"Always regex-pattern."`
	Runnable    string  `json:"runnable,omitempty" jsonschema:"The command with this line's operands and flags and an installed program, ready to run. It is absent when it cannot be worked out."`

	// usable is Command with a program that is installed, or "" if there is none.
	usable string
}

// Advice returns the form of a [Detailed] report's alternative that is of most use here, or "" if none is.
func (alt Alternative) Advice() string { return cmp.Or(alt.Runnable, alt.usable) }

// hasAlternative reports whether the rule has advice that the line does not follow already.
func hasAlternative(plan effect.Plan, finding policy.Finding) bool {
	const lease = "--force-with-lease"
	leased := func(m rule.Match) bool { return m.Args.Has(lease) && !m.Args.Has("-f", "--force") }
	unstashed := func(m rule.Match) bool { return !followsStash(plan, m.Step) }
	switch alternative := finding.Rule.Alternative; {
	case strings.HasSuffix(alternative, lease):
		return !slices.ContainsFunc(finding.Matches, leased)
	case alternative == "git stash", strings.HasPrefix(alternative, "git stash push"):
		return slices.ContainsFunc(finding.Matches, unstashed)
	default:
		return alternative != ""
	}
}

// followsStash reports whether the last use of the stash before a step put all changes aside.
func followsStash(plan effect.Plan, step *effect.Step) bool {
	for _, earlier := range slices.Backward(plan.Before(step)) {
		if g := earlier.Git; g != nil && step.Git != nil && g.At == step.Git.At && strings.HasPrefix(string(g.Verb), "stash") {
			return g.Verb == "stash save" || (g.Verb == "stash" || g.Verb == "stash push") && len(g.Args.Operands) == 0
		}
	}
	return false
}

// adapt fits an alternative to the commands that it is offered for.
func (alt *Alternative) adapt(ctx context.Context, a guard.Assessment) {
	alt.usable = alt.Command
	var matches []rule.Match
	for _, finding := range a.Findings {
		// A custom check's advice may be prose, so it stays as it was written.
		if finding.Rule.Alternative == alt.Command && a.Origins[finding.Rule] == policy.FromCatalogue {
			matches = append(matches, finding.Matches...)
		}
	}
	isElsewhere := func(m rule.Match) bool { return m.Step.Command.Elsewhere != "" }
	if len(matches) == 0 || slices.ContainsFunc(matches, isElsewhere) {
		return
	}
	if alt.usable = withInstalledProgram(a, matches[0], alt.Command); alt.usable == "" || a.WrongValues || len(matches) > maxAdvised {
		return
	}
	var commands []string
	for _, m := range matches {
		command, ok := fill(a, m, alt.usable)
		// The user's other flags may undo the advice, as "--no-dry-run" does.
		if !ok || len(command) > maxAdviceLength || a.MayMatch(ctx, command, m.Rule) {
			return
		}
		commands = appendNew(commands, command)
	}
	changesDir := func(command string) bool { return strings.HasPrefix(command, "cd ") }
	line := strings.Join(commands, " && ")
	if len(line) <= maxAdviceLength && printable.Line(line) == line && !slices.ContainsFunc(commands[:len(commands)-1], changesDir) {
		alt.Runnable = line
	}
}

// withInstalledProgram returns a template whose program is on this machine, or "".
func withInstalledProgram(a guard.Assessment, m rule.Match, template string) string {
	program, _, _ := strings.Cut(template, " ")
	// SQL, a cmdlet and a project's own script are not on the PATH.
	if isName := regexp.MustCompile(`^[a-z][a-z0-9_-]*$`).MatchString(program); !isName || runsProgram(m, program) {
		return template
	}
	equivalents := map[string][]string{"trash": {"trash-put", "gio trash"}, "trash-list": {"gio trash --list"}}
	for _, choice := range append([]string{program}, equivalents[program]...) {
		name, _, _ := strings.Cut(choice, " ")
		if _, err := a.View.Host.LookPath(name); err == nil {
			return choice + template[len(program):]
		}
	}
	return ""
}

// runsProgram reports whether the matched command is, or is run by, a program.
func runsProgram(m rule.Match, program string) bool {
	return m.Step.Command.Program() == program || slices.Contains(m.Step.Command.Via, program)
}
