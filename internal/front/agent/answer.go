package agent

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"shellfirm/internal/front/report"
	"shellfirm/internal/guard"
	"shellfirm/internal/lang/shell"
	"shellfirm/internal/sys/printable"
)

// decision is what a hook tells an agent. There is no "allow": finding nothing
// is no reason to skip the agent's own permission prompt.
type decision string

const (
	noOpinion decision = "none"
	ask       decision = "ask"
	deny      decision = "deny"
)

// answer is a decision and, unless there is no opinion, its reason. Any answer may carry a notice.
type answer struct {
	decision decision
	reason   string
	notice   notice
}

// notice is news that blocks nothing. Either text may be empty, and both must
// be printable. A text is dropped where the agent has no channel for it.
type notice struct{ person, model string }

// Objection is a refusal to be given as exit code 2 and plain text on standard error.
type Objection string

func (o Objection) Error() string { return string(o) }

func (c Checked) answer() answer {
	const failed = "shellfirm could not check this command, so it is refused: "
	a := c.Assessment
	switch {
	case errors.As(c.Err, new(*shell.LimitError)):
		return refuse(failed+Cause(c.Err), "Send it as several smaller commands.")
	case c.Err != nil:
		return refuse(failed+Cause(c.Err), "Tell your user, who has to put this right.")
	case a.Verdict.AgentAllowed:
		return answer{decision: noOpinion, notice: c.notice}
	case a.Verdict.NeedsHuman && c.Call.canAsk:
		return answer{decision: ask, reason: "shellfirm asks for your approval. " + report.Headline(a) + "\n" + Explain(a)}
	}
	return c.refusal()
}

// refusal has the loss and the way forward on its first line, which is all that some agents show.
func (c Checked) refusal() answer {
	a := c.Assessment
	first := "shellfirm refused this command. " + report.Headline(a)
	next := "Do not reach the same result another way. Use a safer command, or "
	told := first
	switch {
	case c.code != "":
		command := "shellfirm allow " + c.code
		told += " To let it through once, run in a terminal: " + command
		first += " Your user can let it through once: " + command
		next += "show your user the above and ask them. If they agree, they run the line below in their own terminal " +
			"(you cannot), and you then send the same command again, unchanged.\n" + command
	case a.Verdict.NeedsHuman:
		told += " You can run it yourself."
		first += " It needs your user's approval."
		next += "show your user the above and ask them; if they agree, they can run it themselves."
	case a.Verdict.Approvable:
		told += " You can run it yourself."
		first += " Leave it to your user."
		next += "leave this one to your user."
	default:
		first += " " + report.Sentence(a.Verdict.DenialReason)
		told = first
		next += "tell your user. No approval can let this one through."
	}
	return answer{decision: deny, reason: first + "\n" + Explain(a) + "\n" + next, notice: notice{person: told}}
}

// refuse tells the cause to both, since some agents show the person nothing of a reason.
func refuse(cause, next string) answer {
	return answer{decision: deny, reason: cause + "\n" + next, notice: notice{person: cause}}
}

// Cause words an error on one line, with its hint if it has one.
func Cause(err error) string {
	text := err.Error()
	var hinted interface{ Hint() string }
	if errors.As(err, &hinted) && hinted.Hint() != "" {
		text += " (" + hinted.Hint() + ")"
	}
	return printable.Brief(text)
}

// Explain words an assessment for a model or its user: the verdict, then each
// rule with its blast radius, the loss, and the alternatives.
func Explain(a guard.Assessment) string {
	var lines []string
	add := func(label, text string) {
		if text != "" {
			lines = append(lines, label+printable.Brief(text))
		}
	}
	add("", report.Sentence(cmp.Or(a.Verdict.DenialReason, "The settings let agents run this command")))
	for i, line := range report.BanLines(a.Verdict) {
		if !strings.HasSuffix(a.Verdict.DenialReason, a.Verdict.Bans[i].String()) {
			add("", line)
		}
	}
	a = report.WorstFirst(a)
	reported := report.Detailed(a)
	for i, finding := range a.Findings {
		r := finding.Rule
		add("", fmt.Sprintf("[%s] %s: %s", r.Severity.Upper(), r.ID, r.Description))
		for _, line := range reported.MatchedRules[i].Lines() {
			add("", line)
		}
	}
	lossLine, _ := reported.LossLine()
	add("", lossLine)
	for _, line := range reported.LossDetails {
		add("  ", line)
	}
	add("", report.Saving(a))
	for _, alternative := range reported.Alternatives {
		if add("Alternative: ", alternative.Advice()); alternative.Advice() != "" && alternative.Explanation != nil {
			add("", "("+*alternative.Explanation+")")
		}
	}
	if hooks := reported.Hooks; hooks != nil {
		add("If you run it here and now: ", hooks.Agent.String()+".")
	}
	for _, note := range a.Notes {
		add("Note: ", note)
	}
	return strings.Join(lines, "\n")
}
