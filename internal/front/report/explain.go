package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"shellfirm/internal/effect"
	"shellfirm/internal/guard"
	"shellfirm/internal/lang/shell"
	"shellfirm/internal/rule"
	"shellfirm/internal/sys/printable"
)

// width shortens a command, which a glob can make very long.
const width = 160

// Explain shows how a line was judged: the commands found on it, what matched each, and why it passed or not.
func Explain(a guard.Assessment) string {
	var text strings.Builder
	reasons := reasonsByStep(a)
	for i, step := range a.Plan.Steps {
		fmt.Fprintf(&text, "%d. %s\n", i+1, printable.Short(spell(step.Command), width))
		judged := reasons[step]
		if slices.ContainsFunc(step.Files, func(file effect.File) bool { return file.Scratch && file.Act.Removes() }) {
			judged = append(judged, "passes: a temporary path, or one that this line made, holds nothing to lose")
		}
		judged = append(judged, prefixed("passes: ", a.Excuses[step])...)
		if len(judged) == 0 {
			judged = []string{"passes: no rule matches"}
		}
		for _, line := range slices.Concat(circumstances(step, a.Dir), slices.Compact(judged)) {
			fmt.Fprintf(&text, "   %s\n", printable.Short(line, width))
		}
	}
	if len(a.Plan.Steps) == 0 {
		text.WriteString("The line runs no command.\n")
	}
	text.WriteString("\n")
	for _, line := range slices.Concat(findings(a), BanLines(a.Verdict), prefixed("Note: ", a.Notes), hookLines(a)) {
		text.WriteString(printable.Line(line) + "\n")
	}
	return text.String()
}

// spell shows a command with the bounds of its words plain to see.
func spell(cmd *shell.Command) string {
	show := func(word shell.Word) string {
		if word.Known() && (word.Text == "" || strings.ContainsAny(word.Text, " \t\n\"'")) {
			return strconv.Quote(word.Text)
		}
		return word.Text
	}
	var words []string
	for _, word := range cmd.Words {
		words = append(words, show(word))
	}
	for _, write := range cmd.Writes {
		operator := ">"
		if write.Append {
			operator = ">>"
		}
		words = append(words, operator, show(write.Target))
	}
	if len(words) == 0 {
		return "(the line as a database statement)"
	}
	return strings.Join(words, " ")
}

func circumstances(step *effect.Step, dir string) []string {
	cmd := step.Command
	var lines, unknown []string
	if len(cmd.Via) > 0 {
		lines = append(lines, "through: "+strings.Join(cmd.Via, ", "))
	}
	if cmd.Supposed {
		lines = append(lines, "read with: one of the values that its variables may have")
	}
	switch {
	case cmd.Elsewhere != "":
		lines = append(lines, "runs: elsewhere, so it is not measured")
	case cmd.Dir == "":
		lines = append(lines, "in: an unknown folder")
	case cmd.Dir != dir:
		lines = append(lines, "in: "+cmd.Dir)
	}
	for _, word := range cmd.Words {
		for _, gap := range word.Gaps() {
			unknown = append(unknown, gap.Source)
		}
	}
	if len(unknown) > 0 {
		lines = append(lines, "unknown: "+strings.Join(slices.Compact(unknown), ", "))
	}
	for _, statement := range step.Statements {
		lines = append(lines, "statement: "+strings.Join(statement.Words, " "))
	}
	return lines
}

func reasonsByStep(a guard.Assessment) map[*effect.Step][]string {
	reasons := map[*effect.Step][]string{}
	add := func(match rule.Match, reason string) { reasons[match.Step] = append(reasons[match.Step], reason) }
	for _, finding := range a.Findings {
		for _, match := range finding.Matches {
			add(match, "MATCHES: "+match.Rule.ID)
		}
	}
	for _, finding := range a.Minor {
		for _, match := range finding.Matches {
			add(match, "not reported: "+match.Rule.ID+", because it is under min_severity")
		}
	}
	for _, dismissal := range a.Dismissed {
		add(dismissal.Match, "not reported: "+dismissal.Match.Rule.ID+", because "+dismissal.Reason)
	}
	return reasons
}

func findings(a guard.Assessment) []string {
	var lines []string
	report := Of(a)
	for i, finding := range a.Findings {
		r := finding.Rule
		lines = append(lines, fmt.Sprintf("%s (%s): %s", r.ID, r.Severity, r.Description))
		lines = append(lines, prefixed("   ", report.MatchedRules[i].Lines())...)
		if hasAlternative(a.Plan, finding) {
			lines = append(lines, "   Alternative: "+r.Alternative)
		}
	}
	lossLine, _ := report.LossLine()
	return append(lines, prefixed("", []string{lossLine})...)
}

// prefixed leaves out the empty lines.
func prefixed(prefix string, lines []string) []string {
	var result []string
	for _, line := range lines {
		if line != "" {
			result = append(result, prefix+line)
		}
	}
	return result
}
