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

// Banner is the warning about a line.
type Banner struct {
	guard.Assessment
	// ShowCommand repeats the line, which a shell may have wiped from the screen.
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
	reported := report.Of(b.Assessment)
	for i, finding := range b.Findings {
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
	if line, recoverable := reported.LossLine(); recoverable {
		p.add(green, "%s", line)
	} else if line != "" {
		p.add(yellow, "%s", line)
	}
	if cause := b.Verdict.UnsavedBecause; cause != "" {
		p.add(red, "%s", report.Unsaved(cause))
	}
	b.addStakes(p)
	for _, alternative := range reported.Alternatives {
		p.add(green, "Alternative: %s", alternative.Command)
		if alternative.Explanation != nil {
			p.add(faint, "(%s)", strings.TrimSpace(*alternative.Explanation))
		}
	}
	if b.Verdict.OffersSkip {
		p.add(faint, `Tip: "allow_recoverable: true" in settings.yaml lets a command pass when nothing would be lost.`)
	}
	for _, note := range b.Notes {
		p.add(plain, "Note: %s", note)
	}
	return p.text.String()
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
}
