package config

import (
	"fmt"
	"strings"

	"go.yaml.in/yaml/v3"

	"shellfirm/internal/policy"
	"shellfirm/internal/rule"
)

// The keys that commands edit.
const (
	KeyChallenge        = "challenge"
	KeyMinSeverity      = "min_severity"
	KeyEnabledGroups    = "enabled_groups"
	KeyDisabledGroups   = "disabled_groups"
	KeyIgnored          = "ignores_patterns_ids"
	KeyDenied           = "deny_patterns_ids"
	KeyAllowRecoverable = "allow_recoverable"
	keyExceptions       = "exceptions"
)

func (r *reader) settings(root *yaml.Node) {
	s := &r.Settings
	r.fields(
		field{KeyChallenge, r.choice(&s.Challenge)},
		field{KeyMinSeverity, r.choice((*Threshold)(&s.MinSeverity))},
		field{KeyEnabledGroups, r.names(groupName, &s.EnabledGroups)},
		field{KeyDisabledGroups, r.names(groupName, &s.DisabledGroups)},
		field{KeyIgnored, r.names(checkName, &s.Ignored)},
		field{KeyDenied, r.names(checkName, &s.Denied)},
		field{keyExceptions, r.exceptions(&s.Exceptions)},
		field{"audit_enabled", r.boolean(&s.AuditEnabled)},
		field{"blast_radius", r.boolean(&s.BlastRadius)},
		field{KeyAllowRecoverable, r.relief(&s.Relief)},
		field{"rebuildable_folders", r.texts(&s.RebuildableFolders)},
		field{"scratch_paths", r.texts(&s.ScratchPaths)},
		field{keyPrecious, r.list(r.precious)},
		field{"database_hosts", r.texts(&s.DatabaseHosts)},
		field{"severity_escalation", r.severityFloors(&s.SeverityFloors)},
		field{"group_escalation", r.floors(groupName, &s.GroupFloors)},
		field{"check_escalation", r.floors(checkName, &s.CheckFloors)},
		field{"undo", r.undo(&s.Undo)},
		field{"context", r.context(&s.Context)},
		field{"agent", r.agent(&s.Agent)},
		field{"llm", r.unused("llm")},
		field{"wrappers", r.unused("wrappers")},
	)(root)
}

func (r *reader) relief(into *policy.Relief) read {
	return r.scalar(func(node *yaml.Node) {
		var allowed bool // A value that cannot be read counts as the stricter one.
		if r.boolean(&allowed)(node); allowed {
			*into = policy.RecoverableToo
		} else {
			*into = policy.NoRelief
		}
	})
}

func (r *reader) undo(u *policy.UndoSettings) read {
	return r.fields(
		field{"enabled", r.boolean(&u.Enabled)},
		field{"max_save", r.choice((*size)(&u.Limits.MaxSave))},
		field{"max_total", r.choice((*size)(&u.Limits.MaxTotal))},
		field{"min_free", r.choice((*size)(&u.Limits.MinFree))},
		field{"max_age", r.choice((*Duration)(&u.Limits.MaxAge))},
		field{"timeout", r.choice((*Duration)(&u.Limits.Timeout))},
	)
}

func (r *reader) context(c *policy.ContextSettings) read {
	return r.fields(
		field{"protected_branches", r.texts((*[]string)(&c.ProtectedBranches))},
		field{"production_k8s_patterns", r.texts(&c.ProductionClusters)},
		field{"production_env_vars", r.variables(&c.ProductionVariables)},
		field{"sensitive_paths", r.texts(&c.SensitivePaths)},
		field{"escalation", r.fields(
			field{"elevated", r.choice(&c.Floors[policy.Elevated])},
			field{"critical", r.choice(&c.Floors[policy.Critical])},
		)},
	)
}

func (r *reader) agent(a *policy.AgentSettings) read {
	return r.fields(
		field{"auto_deny_severity", r.choice(&a.AutoDenySeverity)},
		field{"require_human_approval", r.boolean(&a.RequireHumanApproval)},
		field{"allow_recoverable", r.relief(&a.Relief)},
		field{"challenge", unlessInherited(r.choice(&a.Challenge))},
		field{"min_severity", unlessInherited(func(node *yaml.Node) {
			a.MinSeverity = new(rule.Severity)
			r.choice((*Threshold)(a.MinSeverity))(node)
		})},
		field{"severity_escalation", unlessInherited(func(node *yaml.Node) {
			a.SeverityFloors = new(policy.SeverityFloors)
			r.severityFloors(a.SeverityFloors)(node)
		})},
	)
}

func unlessInherited(own read) read {
	return func(node *yaml.Node) {
		if !strings.EqualFold(node.Value, "inherit") {
			own(node)
		}
	}
}

func (r *reader) severityFloors(floors *policy.SeverityFloors) read {
	fields := []field{{"enabled", func(node *yaml.Node) {
		enabled := true
		r.boolean(&enabled)(node)
		floors.Off = !enabled
	}}}
	for severity := rule.Info; severity <= rule.Critical; severity++ {
		fields = append(fields, field{strings.ToLower(severity.String()), r.choice(&floors.For[severity])})
	}
	return r.fields(fields...)
}

func (r *reader) floors(kind nameKind, into *[]policy.Floor) read {
	return r.entries(func(key, value *yaml.Node) {
		floor := policy.Floor{Name: r.name(kind, key)}
		r.choice(&floor.Challenge)(value)
		*into = append(*into, floor)
	})
}

// variables reads a mapping that replaces the default one.
func (r *reader) variables(into *[]policy.Variable) read {
	return func(node *yaml.Node) {
		if node.Kind == yaml.MappingNode {
			*into = nil
		}
		r.entries(func(key, value *yaml.Node) {
			if r.is(value, yaml.ScalarNode) {
				*into = append(*into, policy.Variable{Name: key.Value, Value: value.Value})
			}
		})(node)
	}
}

// Threshold is a value of min_severity: a severity, or zero for all of them.
type Threshold rule.Severity

func (t Threshold) String() string {
	if t == 0 {
		return "all"
	}
	return rule.Severity(t).String()
}

// UnmarshalText reads a name in any letter case.
func (t *Threshold) UnmarshalText(text []byte) error {
	if word := strings.ToLower(string(text)); word == "all" || word == "null" {
		*t = 0
		return nil
	}
	if (*rule.Severity)(t).UnmarshalText(text) != nil {
		return fmt.Errorf("unknown severity %q: use all, Info, Low, Medium, High or Critical", text)
	}
	return nil
}
