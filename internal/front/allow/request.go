// Package allow lets a person pass one command that an agent was refused.
//
// A refusal leaves a [Request] under a short code. The person approves it, and the
// agent's hook then spends the approval on that exact command, in that folder, once.
// Whatever goes wrong, nothing is approved.
package allow

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"shellfirm/internal/config"
	"shellfirm/internal/guard"
	"shellfirm/internal/lang/shell"
	"shellfirm/internal/policy"
	"shellfirm/internal/setup/connect"
	"shellfirm/internal/sys/git"
	"shellfirm/internal/sys/host"
	"shellfirm/internal/sys/paths"
	"shellfirm/internal/undo"
)

// Request is a refused command.
type Request struct {
	Code    string        `json:"code"`
	Command string        `json:"command"`
	Dialect shell.Dialect `json:"dialect"`
	// Dir is the folder as the agent named it, and RealDir is where its links led.
	Dir     undo.Path `json:"dir"`
	RealDir undo.Path `json:"real_dir"`
	Agent   string    `json:"agent"`
	Session string    `json:"session"`
	// Variables has a digest of each value that the command's meaning depends on. The value itself may be a secret.
	Variables map[string]string `json:"variables"`

	// Rules and UnsavedBecause are what stands against the command. An approval overrules these and nothing else.
	Rules          []string `json:"rules"`
	UnsavedBecause string   `json:"unsaved_because,omitempty"`

	Expires    time.Time `json:"expires"`
	IsApproved bool      `json:"approved,omitempty"`
	// SpentBy names the hooks that have used the approval.
	SpentBy []string `json:"spent_by,omitempty"`
}

// targetVariables choose what a command acts on without being named in it.
var targetVariables = []string{"HOME", "GIT_DIR", "GIT_WORK_TREE", "DOCKER_HOST", "DOCKER_CONTEXT", "KUBECONFIG"}

var variableUse = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$\{?([A-Za-z_]\w*)`) })

// NewRequest describes a refusal on a host. The caller adds the agent, its session and its dialect.
func NewRequest(h host.Host, a guard.Assessment) Request {
	r := Request{
		Command: a.Line, Dir: undo.Path(h.Dir), RealDir: undo.Path(paths.Real(h.Dir)),
		Variables: map[string]string{}, Rules: ruleIDs(a), UnsavedBecause: a.Verdict.UnsavedBecause,
	}
	names := slices.Clone(targetVariables)
	for _, use := range variableUse().FindAllStringSubmatch(a.Line, -1) {
		names = append(names, use[1])
	}
	for _, name := range names {
		r.Variables[name] = digest(h, name)
	}
	delete(r.Variables, "PWD") // It follows from the folder.
	return r
}

func digest(h host.Host, variable string) string {
	return string(git.HashText([]byte(variable+"="+h.Getenv(variable)), ""))
}

func ruleIDs(a guard.Assessment) (ids []string) {
	for _, finding := range a.Findings {
		ids = append(ids, finding.Rule.ID)
	}
	return ids
}

// Review checks a request as its agent's hook would now, on a host that is in its folder. The
// verdict has the challenge for the person, unless the agent may run the command or nobody may approve it.
// The request gains whatever else now stands against the command, since the person is shown that too.
func (r *Request) Review(ctx context.Context, h host.Host, measuring func() (done func())) (guard.Assessment, error) {
	if paths.Real(h.Dir) != string(r.RealDir) {
		return guard.Assessment{}, fmt.Errorf("%s is no longer the folder that the agent was in", r.Dir)
	}
	cfg, err := config.Load(h)
	if err != nil {
		return guard.Assessment{}, err
	}
	// With other values, the numbers would be those of another command.
	differing := r.differingVariables(h)
	isSame := len(differing) == 0
	cfg.Settings.BlastRadius = cfg.Settings.BlastRadius && isSame
	a, err := guard.Guard{Host: h, Config: cfg, Installed: connect.Protected}.Check(ctx, guard.Request{
		Line: r.Command, Dialect: r.Dialect, Caller: policy.Agent, Hook: isSame, Conversation: r.Session, Measuring: measuring,
	})
	if err != nil || !a.Verdict.Approvable {
		return a, err
	}
	// A save that failed under way cannot be foreseen, and may fail again.
	if r.UnsavedBecause = cmp.Or(a.Verdict.UnsavedBecause, r.UnsavedBecause); r.UnsavedBecause != "" {
		a.Verdict = a.Verdict.Unsaved(errors.New(r.UnsavedBecause))
	}
	if a.WrongValues = !isSame; a.WrongValues {
		a.Verdict.AgentAllowed, a.Verdict.Challenge, a.Verdict.RaisedBy = false, policy.Yes, []string{"a loss that cannot be measured here"}
		a.Notes = append(a.Notes, "The agent's "+strings.Join(differing, ", ")+" is not the same as this shell's. Set it here to see the loss.")
	}
	now := ruleIDs(a)
	if earlier := slices.DeleteFunc(r.Rules, func(id string) bool { return slices.Contains(now, id) }); len(earlier) > 0 {
		a.Notes = append(a.Notes, "When the agent was refused, it also matched "+strings.Join(earlier, ", ")+".")
		now = append(now, earlier...)
	}
	r.Rules = now
	a.Verdict.Action, a.Verdict.OffersSkip = policy.Ask, false
	a.Verdict.Challenge = max(a.Verdict.Challenge, cfg.Settings.For(policy.Person).Challenge)
	return a, nil
}

func (r Request) differingVariables(h host.Host) (names []string) {
	for name, recorded := range r.Variables {
		if digest(h, name) != recorded {
			names = append(names, "$"+name)
		}
	}
	slices.Sort(names)
	return names
}
