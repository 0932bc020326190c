package mcp

import (
	"context"
	"fmt"
	"os"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"shellfirm/internal/config"
	"shellfirm/internal/front/agent"
	"shellfirm/internal/front/report"
	"shellfirm/internal/policy"
	"shellfirm/internal/sys/host"
)

type placeInput struct {
	Cwd string `json:"cwd,omitempty" jsonschema:"The absolute directory that the command will run in. Always give it: the default is where the server started, which does not follow your cd. It decides what is measured and which team policy applies."`
}

type commandInput struct {
	Command string `json:"command" jsonschema:"The whole shell command line. It is never run."`
	placeInput
}

type alternativeInput struct {
	commandInput
	Goal string `json:"goal,omitempty" jsonschema:"What the command is meant to do. It does not change the answer."`
}

// place returns the host for a call. A directory that is not there is an
// error, since measuring in it would find nothing at stake.
func (s Server) place(in placeInput) (host.Host, error) {
	h := agent.Call{Dir: in.Cwd}.Host(s.Host)
	if info, err := os.Stat(h.Dir); in.Cwd != "" && (err != nil || !info.IsDir()) {
		return h, fmt.Errorf("cwd %s is not a directory", h.Dir)
	}
	return h, nil
}

func (s Server) check(ctx context.Context, request *sdk.CallToolRequest, in commandInput) agent.Checked {
	call := agent.Call{Command: in.Command, Agent: "mcp", Session: s.session}
	if client := request.ClientInfo(); client != nil && client.Name != "" {
		call.Agent = client.Name
	}
	h, err := s.place(in.placeInput)
	if err != nil {
		return agent.Checked{Call: call, Err: err}
	}
	return agent.Check(ctx, h, call)
}

// placeOutput says where a command was measured.
type placeOutput struct {
	MeasuredIn string `json:"measured_in" jsonschema:"The directory that the answer holds for."`
	CwdHint    string `json:"cwd_hint,omitempty" jsonschema:"Set when no cwd was given."`
}

func (s Server) measuredIn(in placeInput) placeOutput {
	out := placeOutput{MeasuredIn: agent.Call{Dir: in.Cwd}.Host(s.Host).Dir}
	if in.Cwd == "" {
		out.CwdHint = "This was measured where the server started. If the command will run elsewhere, ask again with cwd."
	}
	return out
}

type checkResult struct {
	report.Report
	placeOutput
}

func (s Server) checkCommand(ctx context.Context, request *sdk.CallToolRequest, in commandInput) (checkResult, error) {
	checked := s.check(ctx, request, in)
	if ctx.Err() != nil {
		return checkResult{}, ctx.Err() // The client withdrew the call, so nothing was decided.
	}
	if err := checked.Record(ctx, s.Host); err != nil {
		s.Warn(err)
	}
	return checkResult{report.Detailed(checked.Assessment), s.measuredIn(in.placeInput)}, checked.Err
}

type suggestion struct {
	Command      string               `json:"command"`
	Alternatives []report.Alternative `json:"alternatives"`
	Message      string               `json:"message,omitempty" jsonschema:"Why there are no alternatives."`
}

func (s Server) suggestAlternative(ctx context.Context, request *sdk.CallToolRequest, in alternativeInput) (suggestion, error) {
	checked := s.check(ctx, request, in.commandInput)
	out := suggestion{Command: in.Command, Alternatives: report.Detailed(checked.Assessment).Alternatives}
	switch {
	case len(checked.Assessment.Findings) == 0:
		out.Message = "No rule matches this command, so it needs no alternative."
	case len(out.Alternatives) == 0:
		out.Message = "This command is risky, and no safer form of it is known."
	}
	return out, checked.Err
}

type explanation struct {
	Command     string `json:"command"`
	Risky       bool   `json:"risky" jsonschema:"Whether any rule matches. A risky command may still be allowed."`
	Explanation string `json:"explanation"`
	checkResult
}

func (s Server) explainRisk(ctx context.Context, request *sdk.CallToolRequest, in commandInput) (explanation, error) {
	checked := s.check(ctx, request, in)
	a := checked.Assessment
	out := explanation{in.Command, len(a.Findings) > 0, "No rule matches this command.", checkResult{report.Detailed(a), s.measuredIn(in.placeInput)}}
	if out.Risky {
		out.Explanation = agent.Explain(a)
	}
	return out, checked.Err
}

type policyReport struct {
	Challenge    string       `json:"challenge"`
	ActiveGroups []string     `json:"active_groups"`
	ActiveChecks int          `json:"active_checks_count"`
	MinSeverity  *string      `json:"min_severity" jsonschema:"Milder matches pass. Null means that all count."`
	AuditEnabled bool         `json:"audit_enabled"`
	Agent        agentPolicy  `json:"agent_config"`
	SessionID    string       `json:"session_id" jsonschema:"The agent_session_id of this server's lines in the audit log."`
	Denied       []string     `json:"deny_patterns_ids" jsonschema:"Rules that are always refused, by the user or a team policy."`
	Bans         []report.Ban `json:"bans,omitempty" jsonschema:"The bans of team policies, with their messages and the branches that they are limited to."`
	TeamPolicies []string     `json:"team_policies" jsonschema:"The policy files in force."`
}

type agentPolicy struct {
	AutoDenySeverity     string `json:"auto_deny_severity" jsonschema:"Commands are refused from this severity up."`
	RequireHumanApproval bool   `json:"require_human_approval"`
	AllowRecoverable     bool   `json:"allow_recoverable" jsonschema:"Whether a command passes when it is proven to lose nothing."`
}

func (s Server) getPolicy(_ context.Context, _ *sdk.CallToolRequest, in placeInput) (policyReport, error) {
	h, err := s.place(in)
	if err != nil {
		return policyReport{}, err
	}
	cfg, err := config.Load(h)
	if err != nil {
		return policyReport{}, err
	}
	settings, mode := cfg.Settings, cfg.Settings.For(policy.Agent)
	out := policyReport{
		Challenge:    mode.Challenge.String(),
		ActiveGroups: []string{},
		AuditEnabled: settings.AuditEnabled,
		Agent:        agentPolicy{settings.Agent.AutoDenySeverity.String(), settings.Agent.RequireHumanApproval, mode.Relief == policy.RecoverableToo},
		SessionID:    s.session,
		Denied:       append([]string{}, settings.Denied...),
		Bans:         report.Bans(settings.Team.Bans),
		TeamPolicies: []string{},
	}
	for _, ban := range settings.Team.Bans {
		if len(ban.OnBranches) == 0 {
			out.Denied = append(out.Denied, ban.ID)
		}
	}
	if mode.MinSeverity != 0 {
		out.MinSeverity = new(mode.MinSeverity.String())
	}
	for _, group := range cfg.Groups() {
		if group.Active > 0 {
			out.ActiveGroups = append(out.ActiveGroups, group.Name)
			out.ActiveChecks += group.Active
		}
	}
	for _, file := range cfg.Files {
		if file.Kind == config.PolicyFile {
			out.TeamPolicies = append(out.TeamPolicies, file.Path)
		}
	}
	return out, nil
}
