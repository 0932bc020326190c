package report

import (
	"cmp"
	"strings"

	"shellfirm/internal/guard"
	"shellfirm/internal/policy"
)

// Hooks is what each kind of hook would do with a line.
type Hooks struct {
	Person HookAnswer `json:"person" jsonschema:"What a shell's hook would do."`
	Agent  HookAnswer `json:"agent" jsonschema:"What an agent's hook would do."`
}

// HookAction is what a hook does.
type HookAction string

// The actions.
const (
	Passes     HookAction = "pass"
	Challenges HookAction = "challenge"
	Refuses    HookAction = "refuse"
)

// HookAnswer is one hook's action, and why.
type HookAnswer struct {
	Action HookAction `json:"action" jsonschema:"pass, challenge or refuse."`
	Reason string     `json:"reason" jsonschema:"Why."`
	Saves  bool       `json:"saves" jsonschema:"Whether work that the command destroys is first saved for undo."`
}

// silent is the answer for a line with which a hook has nothing to do.
var silent = HookAnswer{Action: Passes, Reason: "no rule matches"}

func hookAnswer(v policy.Verdict, caller policy.Caller) HookAnswer {
	answer := HookAnswer{Action: Refuses, Saves: v.Saves}
	switch {
	case !v.Stops(caller):
		answer.Action, answer.Reason = Passes, passReason(v)
	case caller == policy.Agent:
		if answer.Reason = v.DenialReason; v.NeedsHuman {
			answer.Action = Challenges
		}
	case v.Action == policy.Deny:
		answer.Reason = "it is on a deny list"
	default:
		answer.Action, answer.Reason = Challenges, "the "+v.Challenge.String()+" challenge"
		if len(v.RaisedBy) > 0 {
			answer.Reason += ", raised by " + strings.Join(v.RaisedBy, ", ")
		}
	}
	if v.UnsavedBecause != "" {
		answer.Reason += "; what it destroys cannot be saved: " + v.UnsavedBecause
	}
	answer.Saves = answer.Saves && answer.Action != Refuses
	return answer
}

func passReason(v policy.Verdict) string {
	switch {
	case v.Saves:
		return string(cmp.Or(v.SkipReason, policy.SavedForUndo))
	case v.Action == policy.Ask:
		return "it is under the agent's threshold"
	}
	return cmp.Or(string(v.SkipReason), silent.Reason)
}

// String words the answer for "explain".
func (h HookAnswer) String() string {
	switch {
	case h == silent:
		return "the line runs"
	case h.Action == Passes:
		return "the line runs (" + h.Reason + ")"
	case h.Action == Refuses:
		return "refused (" + h.Reason + ")"
	case h.Saves:
		return h.Reason + "; what it destroys is then saved for undo"
	}
	return h.Reason
}

// hooksOf returns nil unless a preview was asked for.
func hooksOf(a guard.Assessment) *Hooks {
	if a.Hooks == nil {
		return nil
	}
	hooks := &Hooks{hookAnswer(a.Hooks.Person, policy.Person), hookAnswer(a.Hooks.Agent, policy.Agent)}
	if a.Hooks.PassesIfOwn {
		hooks.Agent.Reason += "; it passes if all that is lost is the agent's own work in this conversation"
	}
	return hooks
}

// hookLines says what the hooks would do, and how a check by rule differs.
func hookLines(a guard.Assessment) []string {
	hooks := hooksOf(a)
	if hooks == nil {
		return nil
	}
	lines := []string{"For a person: " + hooks.Person.String(), "For an agent: " + hooks.Agent.String()}
	if a.Verdict.Action.Stops() && hooks.Person.Action == Passes {
		lines = append(lines, `For "shellfirm check": risky, since that goes by rule and not by what is here`)
	}
	return lines
}
