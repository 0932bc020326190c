package config

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"shellfirm/internal/policy"
	"shellfirm/internal/rule"
	"shellfirm/internal/sys/printable"
)

// source is where a key was set. A key inside a mapping has dots: "agent.challenge".
type source struct {
	key, path string
	line      int
}

// Setting is a key with the value in force.
type Setting struct {
	Key, Value string
	// From lists the places that set it, as "path:line". It is empty for a default.
	From []string
	// items are the parts of Value.
	items []string
}

// Summary returns every setting, and what team policies add.
func (c Config) Summary() []Setting {
	s := c.Settings
	agent := s.For(policy.Agent)
	summary := []Setting{
		c.setting(KeyChallenge, s.Challenge.String()),
		c.setting(KeyMinSeverity, Threshold(s.MinSeverity).String()),
		c.setting("allow_recoverable", s.Relief.String()),
		c.setting("rebuildable_folders", s.RebuildableFolders...),
		c.setting("scratch_paths", s.ScratchPaths...),
		c.setting(keyPrecious, preciousPaths(s.Precious)...),
		c.setting("database_hosts", s.DatabaseHosts...),
		c.setting("blast_radius", strconv.FormatBool(s.BlastRadius)),
		c.setting("audit_enabled", strconv.FormatBool(s.AuditEnabled)),
		c.setting("undo.enabled", strconv.FormatBool(s.Undo.Enabled)),
		c.setting("undo.max_save", printable.Size(s.Undo.Limits.MaxSave)),
		c.setting("undo.max_total", printable.Size(s.Undo.Limits.MaxTotal)),
		c.setting("undo.min_free", printable.Size(s.Undo.Limits.MinFree)),
		c.setting("undo.max_age", Duration(s.Undo.Limits.MaxAge).String()),
		c.setting("undo.timeout", Duration(s.Undo.Limits.Timeout).String()),
		c.setting(KeyEnabledGroups, s.EnabledGroups...),
		c.setting(KeyDisabledGroups, s.DisabledGroups...),
		c.setting(KeyIgnored, s.Ignored...),
		c.setting(KeyDenied, s.Denied...),
		c.setting(keyExceptions, exceptions(s.Exceptions)...),
		c.setting("severity_escalation", severityFloors(s.SeverityFloors)...),
		c.setting("group_escalation", floors(s.GroupFloors)...),
		c.setting("check_escalation", floors(s.CheckFloors)...),
		c.setting("context.protected_branches", s.Context.ProtectedBranches...),
		c.setting("context.production_k8s_patterns", s.Context.ProductionClusters...),
		c.setting("context.production_env_vars", variables(s.Context.ProductionVariables)...),
		c.setting("context.sensitive_paths", s.Context.SensitivePaths...),
		c.setting("context.escalation.elevated", s.Context.Floors[policy.Elevated].String()),
		c.setting("context.escalation.critical", s.Context.Floors[policy.Critical].String()),
		c.setting("agent.auto_deny_severity", s.Agent.AutoDenySeverity.String()),
		c.setting("agent.require_human_approval", strconv.FormatBool(s.Agent.RequireHumanApproval)),
		c.setting("agent.allow_recoverable", agent.Relief.String()),
		c.setting("agent.challenge", agent.Challenge.String()),
		c.setting("agent.min_severity", Threshold(agent.MinSeverity).String()),
		c.setting("agent.severity_escalation", severityFloors(agent.SeverityFloors)...),
	}
	for _, key := range c.Unused {
		summary = append(summary, c.setting(key, "(unused)"))
	}
	if slices.ContainsFunc(c.Files, func(file File) bool { return file.Kind == PolicyFile }) {
		summary = append(summary, c.setting("deny", s.Team.Denied()...), c.setting("overrides", floors(s.Team.Overrides)...))
	}
	return summary
}

// DenyListPlaces returns where the user's own deny list is written, as "path:line".
func (c Config) DenyListPlaces() []string { return c.setting(KeyDenied).From }

func (c Config) setting(key string, values ...string) Setting {
	setting := Setting{Key: key, items: values, Value: cmp.Or(strings.Join(values, ", "), "(none)")}
	for _, s := range c.sources {
		if s.key == key {
			setting.From = append(setting.From, fmt.Sprintf("%s:%d", s.path, s.line))
		}
	}
	return setting
}

func severityFloors(table policy.SeverityFloors) []string {
	if table.Off {
		return []string{"off"}
	}
	var texts []string
	for severity := rule.Critical; severity >= rule.Info; severity-- {
		if floor := table.For[severity]; floor != 0 {
			texts = append(texts, fmt.Sprintf("%s=%s", severity, floor))
		}
	}
	return texts
}

func floors(list []policy.Floor) []string {
	var texts []string
	for _, floor := range list {
		text := floor.Name + "=" + cmp.Or(floor.Challenge.String(), "(none)")
		if len(floor.OnBranches) > 0 {
			text += " on " + floor.OnBranches.String()
		}
		texts = append(texts, text)
	}
	return texts
}

func exceptions(list []policy.Exception) []string {
	var texts []string
	for _, exception := range list {
		texts = append(texts, exception.String())
	}
	return texts
}

func variables(list []policy.Variable) []string {
	var texts []string
	for _, variable := range list {
		texts = append(texts, variable.Name+"="+variable.Value)
	}
	return texts
}
