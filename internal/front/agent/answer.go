package agent

import (
	"cmp"
	"errors"
	"fmt"
	"io"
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

// answer is a decision and, unless there is no opinion, its reason.
type answer struct {
	decision decision
	reason   string
}

// Objection is a refusal to be given as exit code 2 and plain text on standard
// error, which every agent honours.
type Objection string

func (o Objection) Error() string { return string(o) }

func (c Checked) answer() answer {
	const (
		refused  = "shellfirm refused this command. "
		noDetour = "Do not reach the same result another way. "
		failed   = "shellfirm could not check this command, so it is refused: "
	)
	a := c.Assessment
	switch {
	case errors.As(c.Err, new(*shell.LimitError)):
		return answer{deny, failed + Cause(c.Err) + "\nSend it as several smaller commands."}
	case c.Err != nil:
		return answer{deny, failed + Cause(c.Err) + "\nTell your user, who has to put this right."}
	case a.Verdict.AgentAllowed:
		return answer{decision: noOpinion}
	case !a.Verdict.NeedsHuman:
		return answer{deny, refused + Explain(a) + "\n" + noDetour + "Use a safer command, or leave this one to your user."}
	case c.Call.canAsk:
		return answer{ask, "shellfirm asks for your approval. " + Explain(a)}
	}
	return answer{deny, refused + Explain(a) + "\nThis needs a person's approval. " + noDetour +
		"Show your user the above and ask them; if they agree, they can run it themselves."}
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
	add("", cmp.Or(a.Verdict.DenialReason, "The settings let agents run this command")+".")
	reported := report.Of(a)
	for i, finding := range a.Findings {
		r := finding.Rule
		add("", fmt.Sprintf("[%s] %s: %s", r.Severity.Upper(), r.ID, r.Description))
		for _, line := range reported.MatchedRules[i].Lines() {
			add("", line)
		}
	}
	lossLine, _ := reported.LossLine()
	add("", lossLine)
	for _, alternative := range reported.Alternatives {
		if alternative.Explanation != nil {
			alternative.Command += " (" + *alternative.Explanation + ")"
		}
		add("Alternative: ", alternative.Command)
	}
	for _, note := range a.Notes {
		add("Note: ", note)
	}
	return strings.Join(lines, "\n")
}

// fields is a flat JSON answer.
type fields map[string]string

func writeJSON[T fields | map[string]fields](w io.Writer, value T) error {
	line, err := printable.Marshal(value, "")
	if err == nil {
		_, err = w.Write(line)
	}
	return err
}

// writeDecision writes the form that Gemini and our OpenCode plugin read.
func writeDecision(w io.Writer, _ Call, a answer) error {
	if a.decision == noOpinion {
		return nil
	}
	return writeJSON(w, fields{"decision": string(a.decision), "reason": a.reason})
}
