package report

import (
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"shellfirm/internal/config"
	"shellfirm/internal/lang/shell"
	"shellfirm/internal/policy"
	"shellfirm/internal/rule"
	"shellfirm/internal/sys/printable"
)

// maxExamples keeps a rule with many examples on one screen.
const maxExamples = 5

// CheckIDs returns every id that [ExplainCheck] knows.
func CheckIDs(cfg config.Config) config.Names {
	ids := cfg.IDs()
	for _, r := range append(policy.AssetRules(), policy.UnreadableChecks()) {
		ids.All = append(ids.All, r.ID)
	}
	slices.Sort(ids.All)
	return ids
}

// ExplainCheck describes each rule that has an id, and what the settings in force make of it.
func ExplainCheck(cfg config.Config, id string) string {
	var text strings.Builder
	for _, r := range slices.Concat(cfg.Rules(), policy.AssetRules(), []*rule.Rule{policy.UnreadableChecks()}) {
		if !strings.EqualFold(r.ID, id) {
			continue
		}
		if text.Len() > 0 {
			text.WriteString("\n")
		}
		fmt.Fprintf(&text, "%s: %s\n\n", printable.Brief(r.ID), printable.Brief(strings.TrimSpace(r.Description)))
		page := checkPage{cfg, r, tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)}
		page.write()
		page.table.Flush()
	}
	return text.String()
}

// checkPage is the table about one rule.
type checkPage struct {
	cfg   config.Config
	rule  *rule.Rule
	table *tabwriter.Writer
}

// add gives each value that is not empty a row, and only the first one the label.
func (p checkPage) add(label string, values ...string) {
	label += ":"
	for _, value := range values {
		if value != "" {
			fmt.Fprintf(p.table, "  %s\t%s\n", label, printable.Brief(value))
			label = ""
		}
	}
}

func (p checkPage) write() {
	r := p.rule
	p.add("Severity", r.Severity.String())
	p.add("Group", r.Group)
	at := slices.IndexFunc(p.cfg.Checks, func(check config.Check) bool { return check.Rule == r })
	switch {
	case at >= 0 && p.cfg.Settings.Origins[r] == policy.FromTeam:
		p.add("From", fmt.Sprintf("the team policy at %s:%d", p.cfg.Checks[at].Path, p.cfg.Checks[at].Line))
	case at >= 0:
		p.add("From", fmt.Sprintf("your custom check at %s:%d", p.cfg.Checks[at].Path, p.cfg.Checks[at].Line))
	case r.ID == policy.UnreadableChecks().ID:
		p.add("From", "shellfirm itself")
		p.add("Active", "only while a file of checks, or a policy, has a mistake that may have cost a check")
		p.add("To quiet it", `correct the mistake that "shellfirm status" names`)
		return
	case r.Group == policy.UnreadableChecks().Group:
		p.add("From", "shellfirm itself")
		p.add("Active", "always for agents, which are refused; never for a person")
		p.add("To quiet it", "no setting or approval can; run the command yourself")
		return
	default:
		p.add("From", "the built-in catalogue")
	}
	p.add("Active", p.activity())
	p.addSettings()
	p.add("Alternative", r.Alternative, r.AlternativeInfo)
	p.add("Matches", r.Match[:min(len(r.Match), maxExamples)]...)
	p.add("Does not match", r.NoMatch[:min(len(r.NoMatch), maxExamples)]...)
	p.add("To quiet it", p.quieting()...)
	p.add("To switch it on", p.switchingOn()...)
}

func (p checkPage) activity() string {
	settings := p.cfg.Settings
	person, agent := settings.WhyUnreported(p.rule, policy.Person), settings.WhyUnreported(p.rule, policy.Agent)
	switch threshold := settings.Agent.AutoDenySeverity; {
	case settings.Denies(p.rule.ID):
		return "yes, and a match is refused to everyone"
	case person != "" && p.isBannedOnBranches():
		return "only where it is banned, because " + person
	case person != "" && agent != "":
		return "no, because " + person
	case person != "":
		return "only for agents, because for you " + person
	case agent != "":
		return "only for you, because for agents " + agent
	case p.rule.Severity < threshold:
		return "yes; agents are not refused, because it is under agent.auto_deny_severity, " + threshold.String()
	}
	return "yes, for you and for agents"
}

func (p checkPage) isThis(id string) bool { return strings.EqualFold(id, p.rule.ID) }

// addSettings lists the bans, floors and exceptions that name the rule or its group.
func (p checkPage) addSettings() {
	settings := p.cfg.Settings
	var bans, floors, exceptions []string
	if slices.ContainsFunc(settings.Denied, p.isThis) {
		bans = append(bans, "by your "+config.KeyDenied)
	}
	for _, ban := range settings.Team.Bans {
		if !p.isThis(ban.ID) {
			continue
		}
		text := "by the team policy at " + ban.Place + onBranches(ban.OnBranches)
		if ban.Message != "" {
			text += ", which says: " + ban.Message
		}
		bans = append(bans, text)
	}
	addFloors := func(source string, list []policy.Floor, applies func(name string) bool) {
		for _, floor := range list {
			if applies(floor.Name) && floor.Challenge != 0 {
				floors = append(floors, fmt.Sprintf("at least %s%s, by %s", floor.Challenge, onBranches(floor.OnBranches), source))
			}
		}
	}
	addFloors("a team policy", settings.Team.Overrides, p.isThis)
	addFloors("check_escalation", settings.CheckFloors, p.isThis)
	addFloors("group_escalation", settings.GroupFloors, func(group string) bool { return policy.InGroup(p.rule, group) })
	if floor := settings.SeverityFloors.For[p.rule.Severity]; floor != 0 && !settings.SeverityFloors.Off {
		floors = append(floors, fmt.Sprintf("at least %s, by severity_escalation", floor))
	}
	for _, exception := range settings.Exceptions {
		if p.isThis(exception.Check) {
			exceptions = append(exceptions, exception.String())
		}
	}
	p.add("Banned", bans...)
	p.add("Challenge", floors...)
	p.add("Exceptions", exceptions...)
}

func onBranches(branches policy.Branches) string {
	if len(branches) == 0 {
		return ""
	}
	return " on " + branches.String()
}

func (p checkPage) quieting() (ways []string) {
	settings, r := p.cfg.Settings, p.rule
	personal := settings
	personal.Denied = nil
	switch {
	case settings.Origins[r] == policy.FromTeam, personal.Denies(r.ID):
		return []string{"only a change to the team policy can"}
	case settings.Denies(r.ID):
		return []string{"lift the ban first: shellfirm config deny --remove " + shell.Quote(r.ID)}
	case !settings.Active(r):
		return nil
	case !settings.Imposes(r) && isAboutLocalWork(r):
		ways = append(ways, "in one project: shellfirm config exceptions --add "+shell.Quote(r.ID)+" --project .")
	}
	everywhere := "everywhere"
	if p.isBannedOnBranches() {
		everywhere = "wherever it is not banned"
	}
	return append(ways, "for a while: shellfirm pause 15m", everywhere+", for agents too: shellfirm config ignore "+shell.Quote(r.ID))
}

// isAboutLocalWork reports whether a rule measures files or a working tree, which is what an exception covers.
func isAboutLocalWork(r *rule.Rule) bool {
	return r.Probe != "" && (policy.InGroup(r, "fs") || policy.InGroup(r, "git")) && !strings.Contains(r.Probe, "push")
}

func (p checkPage) isBannedOnBranches() bool {
	return slices.ContainsFunc(p.cfg.Settings.Team.Bans, func(ban policy.Ban) bool { return p.isThis(ban.ID) && len(ban.OnBranches) > 0 })
}

func (p checkPage) switchingOn() (steps []string) {
	settings, r := p.cfg.Settings, p.rule
	if settings.WhyUnreported(r, policy.Person) == "" {
		return nil
	}
	if slices.ContainsFunc(settings.Ignored, p.isThis) {
		steps = append(steps, "shellfirm config ignore --remove "+shell.Quote(r.ID))
	}
	if settings.Ignored = nil; !settings.Active(r) {
		groups := slices.DeleteFunc(slices.Clone(settings.DisabledGroups), func(group string) bool { return !policy.InGroup(r, group) })
		for _, group := range slices.Compact(append(groups, r.Group)) {
			steps = append(steps, "shellfirm config groups --enable "+shell.Quote(group))
		}
	}
	if r.Severity < settings.MinSeverity {
		steps = append(steps, "shellfirm config severity "+r.Severity.String())
	}
	return steps
}
