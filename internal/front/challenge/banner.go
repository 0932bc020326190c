package challenge

import (
	"fmt"
	"slices"
	"strings"

	"shellfirm/internal/front/report"
	"shellfirm/internal/guard"
	"shellfirm/internal/policy"
	"shellfirm/internal/rule"
	"shellfirm/internal/sys/printable"
)

// The most that a banner shows of the line, and of one command on it, so that a
// pasted script does not push the warning off the screen.
const (
	commandWidth = 240
	matchedWidth = 120
)

// findingsShown is how many findings a banner describes. It only names the rest.
const findingsShown = 3

// Banner is the warning about a line.
type Banner struct {
	guard.Assessment
	// ShowCommand is set for a shell's hook. It repeats the line, which the shell may have wiped from the screen.
	ShowCommand bool
}

// style is the parameters of an ANSI "select graphic rendition" sequence.
type style string

const (
	plain  style = ""
	bold   style = "1"
	faint  style = "2"
	red    style = "1;31"
	green  style = "32"
	yellow style = "33"
)

// page collects lines. Each is made printable, and has one style from end to
// end so that its text stays searchable.
type page struct {
	text    strings.Builder
	colored bool
}

func (p *page) add(s style, format string, args ...any) {
	line := printable.Brief(fmt.Sprintf(format, args...))
	if p.colored && s != plain {
		line = "\x1b[" + string(s) + "m" + line + "\x1b[0m"
	}
	p.text.WriteString(line + "\n")
}

// render writes these parts in this order, and leaves out those that do not apply:
//
//  1. the heading, the command and the highest severity;
//  2. the description and the blast radius of each of the worst findings, then the ids of the rest;
//  3. what the whole line loses, and whether that is saved;
//  4. the context, what raised the challenge, and the bans;
//  5. the alternatives, the tip on allow_recoverable, and the notes.
func (b Banner) render(colored bool) string {
	p := &page{colored: colored}
	if b.ShowCommand {
		p.add(plain, "") // The cursor may still be at the end of the typed line.
	}
	if b.Verdict.Action == policy.Deny {
		p.add(red, "============ COMMAND DENIED ============")
	} else {
		p.add(red, "============ RISKY COMMAND DETECTED ============")
	}
	if b.ShowCommand {
		p.add(plain, "Command: %s", printable.Short(b.Line, commandWidth))
	}
	if severity := b.Severity(); severity >= rule.High {
		p.add(red, "Severity: %s", severity.Upper())
	} else if severity != 0 {
		p.add(yellow, "Severity: %s", severity.Upper())
	}
	b.Assessment = report.WorstFirst(b.Assessment)
	reported := report.Detailed(b.Assessment)
	shown := b.Findings[:min(len(b.Findings), findingsShown)]
	for i, finding := range shown {
		p.add(plain, "%s", strings.TrimSpace(finding.Rule.Description))
		if len(b.Plan.Steps) > 1 && len(b.Line) > commandWidth {
			p.addMatched(finding.Matches)
		}
		lineStyle := bold
		for _, line := range reported.MatchedRules[i].Lines() {
			p.add(lineStyle, "%s", line)
			lineStyle = plain
		}
	}
	p.addOthers(b.Findings[len(shown):])
	b.addLoss(p, reported)
	b.addStakes(p)
	for _, alternative := range reported.Alternatives {
		if slices.ContainsFunc(shown, func(f policy.Finding) bool { return f.Rule.Alternative == alternative.Command }) {
			b.addAlternative(p, alternative)
		}
	}
	if b.Verdict.OffersSkip && !b.ShowCommand {
		p.add(faint, `Tip: "allow_recoverable: true" in settings.yaml lets a command pass when nothing would be lost.`)
	}
	for _, note := range b.Notes {
		p.add(plain, "Note: %s", note)
	}
	return p.text.String()
}

func (p *page) addOthers(findings []policy.Finding) {
	var ids []string
	for _, finding := range findings {
		ids = append(ids, finding.Rule.ID)
	}
	if len(ids) > 0 {
		p.add(plain, "Also matches: %s", strings.Join(ids, ", "))
	}
}

// addLoss says what the whole line loses, and whether that is saved.
func (b Banner) addLoss(p *page, reported report.Report) {
	if line, recoverable := reported.LossLine(); recoverable {
		p.add(green, "%s", line)
	} else if line != "" {
		p.add(yellow, "%s", line)
	}
	for _, line := range reported.LossDetails {
		p.add(plain, "  %s", line)
	}
	if line := report.Saving(b.Assessment); b.Verdict.UnsavedBecause != "" {
		p.add(red, "%s", line)
	} else if line != "" {
		p.add(green, "%s", line)
	}
}

// addAlternative gives a shell's user only what can be used there. "check" keeps the rule's own words, which scripts may look for.
func (b Banner) addAlternative(p *page, alternative report.Alternative) {
	command := alternative.Command
	if b.ShowCommand {
		command = alternative.Advice()
	}
	if command == "" {
		return
	}
	p.add(green, "Alternative: %s", command)
	if alternative.Explanation != nil && len(b.Findings) == 1 {
		p.add(faint, "(%s)", strings.TrimSpace(*alternative.Explanation))
	}
	if alternative.Runnable != "" && alternative.Runnable != command {
		p.add(green, "To run it here: %s", alternative.Runnable)
	}
}

// addMatched picks the matched command out of a line that is too long to take in.
func (p *page) addMatched(matches []rule.Match) {
	if len(matches) == 0 || len(matches[0].Step.Command.Words) == 0 {
		return
	}
	others := ""
	if len(matches) > 1 {
		others = " (and " + printable.Count(len(matches)-1, "other") + ")"
	}
	p.add(plain, "Found in: %s%s", printable.Short(matches[0].Step.Command.String(), matchedWidth), others)
}

// addStakes says why the line gets more than the usual challenge.
func (b Banner) addStakes(p *page) {
	if b.Context.Level != policy.Normal && len(b.Context.Labels) > 0 {
		p.add(yellow, "Context: %s", strings.Join(b.Context.Labels, ", "))
	}
	if b.Verdict.Action == policy.Ask && len(b.Verdict.RaisedBy) > 0 {
		p.add(yellow, "Challenge raised to %s by: %s", b.Verdict.Challenge, strings.Join(b.Verdict.RaisedBy, ", "))
	}
	var denied []string
	for _, finding := range b.Findings {
		if finding.DenyListed && !slices.Contains(denied, finding.Rule.ID) {
			denied = append(denied, finding.Rule.ID)
		}
	}
	if len(denied) > 0 {
		p.add(red, "On a deny list: %s", strings.Join(denied, ", "))
	}
	for _, line := range report.BanLines(b.Verdict) {
		p.add(bold, "%s", line)
	}
}
