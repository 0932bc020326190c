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
		field{KeyChallenge, r.choice(&s.Challenge), "What you answer to go on, weakest first: Enter, Math or Yes. The strictest that any setting or policy asks for is used."},
		field{KeyMinSeverity, r.choice((*Threshold)(&s.MinSeverity)), "Matches under this severity pass unmeasured, and are audited as Skipped."},
		field{KeyEnabledGroups, r.names(groupName, &s.EnabledGroups), "Switches on the shell group, or one that ends in -strict. All others are on."},
		field{KeyDisabledGroups, r.names(groupName, &s.DisabledGroups), "Switches groups off, and wins over enabled_groups. A group takes its -strict twin with it."},
		field{KeyIgnored, r.names(checkName, &s.Ignored), "Checks that are switched off. A more general check may then report the same command."},
		field{KeyDenied, r.names(checkName, &s.Denied), "Checks that are refused with no challenge, whatever the other keys say."},
		field{keyExceptions, r.exceptions(&s.Exceptions), "Places where a shell's hook passes one check."},
		field{"audit_enabled", r.boolean(&s.AuditEnabled), "Whether to write the audit log."},
		field{"blast_radius", r.boolean(&s.BlastRadius), "Whether to measure what a matched command would touch. allow_recoverable and exceptions need it; undo does not."},
		field{KeyAllowRecoverable, r.relief(&s.Relief), "Unset, the hooks go by what is lost. true also passes a Critical match, and a match in the check command, if it is measured to lose nothing. false stops every match."},
		field{"rebuildable_folders", r.texts(&s.RebuildableFolders), "Folder names, beside node_modules and the like, whose ignored files can be rebuilt."},
		field{"scratch_paths", r.texts(&s.ScratchPaths), "Folders whose files are nobody's work. Each is absolute, starts with ~/, or starts at the top of the repository."},
		field{keyPrecious, r.list(r.precious), "Files, folders and globs with no other copy, guarded as .env is. A relative one starts at your home folder."},
		field{"database_hosts", r.texts(&s.DatabaseHosts), "Other machines whose databases may be asked for a count."},
		field{"severity_escalation", r.severityFloors(&s.SeverityFloors), "The weakest challenge for each severity."},
		field{"group_escalation", r.floors(groupName, &s.GroupFloors), "The weakest challenge for a group, by its name: {kubernetes: Yes}."},
		field{"check_escalation", r.floors(checkName, &s.CheckFloors), "The weakest challenge for a check, by its id: {git:reset: Yes}."},
		field{"undo", r.undo(&s.Undo), "What the hooks save before a line destroys it."},
		field{"context", r.context(&s.Context), "Surroundings that raise the challenge. A list here replaces its default."},
		field{"agent", r.agent(&s.Agent), "The settings for AI agents."},
		field{"llm", r.unused("llm"), "A key of the Rust shellfirm, which has no effect."},
		field{"wrappers", r.unused("wrappers"), "A key of the Rust shellfirm, which has no effect."},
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
		r.note(node, func(s *Shape) { s.Default = nil }) // Unset is neither.
	})
}

func (r *reader) undo(u *policy.UndoSettings) read {
	return r.fields(
		field{"enabled", r.boolean(&u.Enabled), "Whether the hooks save what a line destroys, and make checkpoints."},
		field{"max_save", r.choice((*size)(&u.Limits.MaxSave)), "The most that is saved for one line or checkpoint, such as 256 MB or 2GiB."},
		field{"max_total", r.choice((*size)(&u.Limits.MaxTotal)), "The most that the store holds. The oldest entries go first."},
		field{"min_free", r.choice((*size)(&u.Limits.MinFree)), "The disk space that saving leaves free."},
		field{"max_age", r.choice((*Duration)(&u.Limits.MaxAge)), "How long an entry is kept, such as 12h or 7d."},
		field{"timeout", r.choice((*Duration)(&u.Limits.Timeout)), "How long saving for one line may take."},
	)
}

func (r *reader) context(c *policy.ContextSettings) read {
	return r.fields(
		field{"protected_branches", r.texts((*[]string)(&c.ProtectedBranches)), "Branches on which git checks get a harder challenge. A final * stands for any ending."},
		field{"production_k8s_patterns", r.texts(&c.ProductionClusters), "Whole words that mark a Kubernetes context as production, in its name, cluster, server, namespace or user. " +
			"prod is in eu-prod2 and myProdCluster, but not in product, nonprod or pre-prod."},
		field{"production_env_vars", r.variables(&c.ProductionVariables), "Variables, with the value that marks production, in any letter case. They count in the environment and on the line."},
		field{"sensitive_paths", r.texts(&c.SensitivePaths), "Files and folders in which any match gets a harder challenge. " +
			"In your own settings, a relative one starts at your home folder. A final /* or /** is dropped; there are no other wildcards, and no variables."},
		field{"escalation", r.fields(
			field{"elevated", r.choice(&c.Floors[policy.Elevated]), "In an SSH session: SSH_TTY or SSH_CONNECTION is set."},
			field{"critical", r.choice(&c.Floors[policy.Critical]), "In a root shell reached by sudo, doas or SSH, on a protected branch, in production or in a sensitive path."},
		), "The weakest challenge at each level of context."},
	)
}

func (r *reader) agent(a *policy.AgentSettings) read {
	return r.fields(
		field{"auto_deny_severity", r.choice(&a.AutoDenySeverity), "Agents are refused from this severity up."},
		field{"require_human_approval", r.boolean(&a.RequireHumanApproval), "Whether the agent asks its user in place of a refusal. A ban still refuses."},
		field{"allow_recoverable", r.relief(&a.Relief), "As the key of that name above, for agents. It is not inherited."},
		field{"challenge", r.unlessInherited(r.choice(&a.Challenge)), "Replaces challenge for an agent's lines. Agents are never prompted, so it can only make the challenge of shellfirm allow harder."},
		field{"min_severity", r.unlessInherited(func(node *yaml.Node) {
			a.MinSeverity = new(rule.Severity)
			r.choice((*Threshold)(a.MinSeverity))(node)
		}), "Replaces min_severity for agents."},
		field{"severity_escalation", r.unlessInherited(func(node *yaml.Node) {
			a.SeverityFloors = new(policy.SeverityFloors)
			r.severityFloors(a.SeverityFloors)(node)
		}), "Replaces severity_escalation for an agent's lines."},
	)
}

func (r *reader) unlessInherited(own read) read {
	const inherit = "inherit"
	isInherited := func(node *yaml.Node) bool { return strings.EqualFold(node.Value, inherit) }
	return r.described(r.either(isInherited, r.oneOf(func(*yaml.Node) {}, inherit), own), func(s *Shape) { s.Default = inherit })
}

func (r *reader) severityFloors(floors *policy.SeverityFloors) read {
	fields := []field{{"enabled", func(node *yaml.Node) {
		enabled := true
		r.boolean(&enabled)(node)
		floors.Off = !enabled
	}, "With false, these floors and the built-in one for a wide Critical match are lifted."}}
	for severity := rule.Info; severity <= rule.Critical; severity++ {
		fields = append(fields, field{strings.ToLower(severity.String()), r.choice(&floors.For[severity]), "The weakest challenge for this severity."})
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
		r.note(node, func(s *Shape) {
			defaults := map[string]string{}
			for _, variable := range *into {
				defaults[variable.Name], s.Default = variable.Value, defaults
			}
		})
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
