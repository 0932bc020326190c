package policy

import (
	"slices"
	"strings"
	"time"

	"shellfirm/internal/rule"
	"shellfirm/internal/sys/paths"
)

// Settings is all that a user and their teams have chosen. Start from [Defaults].
// Ids and group names compare in any letter case.
type Settings struct {
	Mode

	EnabledGroups  []string
	DisabledGroups []string
	Ignored        []string
	Denied         []string
	Exceptions     []Exception

	// GroupFloors and CheckFloors are the weakest challenges for a group and for an id.
	GroupFloors []Floor
	CheckFloors []Floor

	AuditEnabled bool
	BlastRadius  bool
	// RebuildableFolders adds to the folders whose ignored files count as recoverable.
	RebuildableFolders []string
	// ScratchPaths adds to the temporary folders. Each is absolute, starts with "~", or lies in the project.
	ScratchPaths []string
	// Precious adds to the files that have no other copy. Teams add to it too.
	Precious paths.Patterns
	// DatabaseHosts may be connected to for a count, beside this machine and those that the environment names.
	DatabaseHosts []string

	Undo    UndoSettings
	Context ContextSettings
	Agent   AgentSettings
	Team    Team
	// Faults stand in for what the files failed to say.
	Faults []Fault
	// Origins tells custom rules from built-in ones, which it leaves out.
	Origins map[*rule.Rule]Origin
}

// Mode holds the settings that may differ between people and agents.
type Mode struct {
	Challenge Challenge
	// MinSeverity is zero when every match counts.
	MinSeverity    rule.Severity
	SeverityFloors SeverityFloors
	Relief         Relief
}

// Relief is the setting allow_recoverable.
type Relief int

// Its values.
const (
	// ByLoss, when it is unset, lets the hooks go by what is lost. Checks go by rule.
	ByLoss Relief = iota
	// RecoverableToo, for true, also passes whatever is proven to lose nothing, in checks too.
	RecoverableToo
	// NoRelief, for false, keeps a stop on every match.
	NoRelief
)

func (r Relief) String() string { return [...]string{"(unset)", "true", "false"}[r] }

// UndoSettings says whether the hooks save what a line destroys, and within which limits.
type UndoSettings struct {
	Enabled bool
	Limits  UndoLimits
}

// UndoLimits bound the undo store. Sizes are in bytes.
type UndoLimits struct {
	MaxSave, MaxTotal, MinFree int64
	MaxAge, Timeout            time.Duration
}

// SeverityFloors are the weakest challenges for each severity. Zero sets no floor.
type SeverityFloors struct {
	// Off also lifts the built-in floor for a Critical match of wide scope.
	Off bool
	For [rule.Critical + 1]Challenge
}

// Floor is the weakest challenge for the group or the id that it names.
type Floor struct {
	Name      string
	Challenge Challenge
	// OnBranches, if not empty, limits the floor to those branches.
	OnBranches Branches
}

// AgentSettings applies to agents. What is zero or nil is inherited.
type AgentSettings struct {
	AutoDenySeverity     rule.Severity
	RequireHumanApproval bool
	// Relief is never inherited: trusting oneself is not trusting an agent.
	Relief Relief

	Challenge      Challenge
	MinSeverity    *rule.Severity
	SeverityFloors *SeverityFloors
}

// ContextSettings says which surroundings raise the stakes, and how far.
type ContextSettings struct {
	ProtectedBranches Branches
	// ProductionClusters are parts of the name of a Kubernetes context.
	ProductionClusters  []string
	ProductionVariables []Variable
	SensitivePaths      []string
	// Floors is the weakest challenge at each level.
	Floors [Critical + 1]Challenge
}

// Variable is an environment variable with a particular value.
type Variable struct{ Name, Value string }

// Team is the sum of the team policies in force. It has no way to loosen anything.
type Team struct {
	Bans      []Ban
	Overrides []Floor
}

// Origin is who wrote a rule.
type Origin int

// The origins.
const (
	FromCatalogue Origin = iota
	FromUser
	FromTeam
)

// Defaults returns the settings of a user who has no files.
func Defaults() Settings {
	return Settings{
		Mode:         Mode{Challenge: Math},
		AuditEnabled: true,
		BlastRadius:  true,
		Undo:         UndoSettings{true, UndoLimits{MaxSave: 256e6, MaxTotal: 2e9, MinFree: 1e9, MaxAge: 7 * 24 * time.Hour, Timeout: 10 * time.Second}},
		Context: ContextSettings{
			ProtectedBranches:  Branches{"main", "master", "production", "release/*"},
			ProductionClusters: []string{"prod", "production", "prd", "live"},
			ProductionVariables: []Variable{
				{"ENVIRONMENT", "production"}, {"NODE_ENV", "production"}, {"RAILS_ENV", "production"},
			},
			Floors: [...]Challenge{Elevated: Yes, Critical: Yes},
		},
		Agent: AgentSettings{AutoDenySeverity: rule.High},
	}
}

// For returns the mode that a caller gets.
func (s Settings) For(caller Caller) Mode {
	mode := s.Mode
	if caller == Person {
		return mode
	}
	mode.Relief = s.Agent.Relief
	if s.Agent.Challenge != 0 {
		mode.Challenge = s.Agent.Challenge
	}
	if s.Agent.MinSeverity != nil {
		mode.MinSeverity = *s.Agent.MinSeverity
	}
	if s.Agent.SeverityFloors != nil {
		mode.SeverityFloors = *s.Agent.SeverityFloors
	}
	return mode
}

// AllowsRecoverable reports whether a measurement can change the verdict of a check.
func (s Settings) AllowsRecoverable() bool {
	return s.Relief == RecoverableToo || s.Agent.Relief == RecoverableToo
}

// Active reports whether the group and ignore lists let a rule be reported.
func (s Settings) Active(r *rule.Rule) bool { return s.Denies(r.ID) || s.dismissal(r) == "" }

// dismissal says why the lists switch a rule off, or is empty if they do not.
func (s Settings) dismissal(r *rule.Rule) string {
	switch {
	case s.Origins[r] == FromTeam:
		return ""
	case containsName(s.Ignored, r.ID):
		return "it is in ignores_patterns_ids"
	case !s.groupOn(r):
		return "its group " + r.Group + " is off"
	}
	return ""
}

func (s Settings) groupOn(r *rule.Rule) bool {
	if slices.ContainsFunc(s.DisabledGroups, func(name string) bool { return InGroup(r, name) }) {
		return false
	}
	optIn := r.Group == "shell" || strings.HasSuffix(r.Group, strictSuffix)
	return !optIn || s.Origins[r] == FromUser || containsName(s.EnabledGroups, r.Group)
}

// Denies reports whether the user's or a team's deny list has an id. A ban that is
// limited to branches counts only once [Team.ForLine] has put it in force.
func (s Settings) Denies(id string) bool {
	return containsName(s.Denied, id) || slices.ContainsFunc(s.Team.Bans, func(b Ban) bool { return b.forbids(id) })
}

const strictSuffix = "-strict"

// InGroup reports whether a rule is in a group or in that group's strict twin.
func InGroup(r *rule.Rule, group string) bool {
	return strings.EqualFold(r.Group, group) || strings.EqualFold(strings.TrimSuffix(r.Group, strictSuffix), group)
}

func containsName(names []string, name string) bool {
	return slices.ContainsFunc(names, func(other string) bool { return strings.EqualFold(other, name) })
}
