// Package config finds, reads and edits settings, custom checks and team policies.
//
// A mistake in a file is reported with its line, and the valid values around it
// still apply. What it may have cost becomes a [policy.Fault]. A team policy is
// untrusted input: it can only tighten settings, runs nothing, and is read within
// fixed limits.
package config

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	"shellfirm/internal/effect"
	"shellfirm/internal/policy"
	"shellfirm/internal/rule"
	"shellfirm/internal/sys/host"
	"shellfirm/internal/sys/paths"
)

// SettingsName is the name of the settings file in [Dir]. It is read under its other spelling too.
const (
	SettingsName      = "settings.yaml"
	otherSettingsName = "settings.yml"
)

// Config is what the files in force add up to.
type Config struct {
	Settings policy.Settings
	// Custom holds the custom checks in the structured form.
	Custom []*rule.File
	// Regexes holds those in the regex form.
	Regexes []*rule.Regex
	// Checks lists the custom checks of both forms.
	Checks []Check
	// Bans lists the teams' bans with their examples.
	Bans []Ban
	// Files lists the files that were found, valid or not.
	Files []File
	// Unused lists the settings that are accepted and have no effect.
	Unused []string
	// Errors lists every mistake. [Load] returns the first.
	Errors []*Problem
	// StrictWarnings are the warnings that fail "policy validate", such as a missing version.
	StrictWarnings []*Problem

	// home is where a person's relative paths start, and searched the real folder down to which all policies are loaded.
	home, searched       string
	sources              []source
	nameUses             []nameUse
	deadChecks           []*Problem
	userUsage, teamUsage usage
}

// File is a file in force.
type File struct {
	Kind Kind
	Path string
}

// Check is a custom check, and where it was written.
type Check struct {
	Rule *rule.Rule
	Source
}

// Kind is what a file is for.
type Kind string

// The kinds of file.
const (
	SettingsFile Kind = "settings"
	ChecksFile   Kind = "custom checks"
	PolicyFile   Kind = "team policy"
)

// fix says what to do about a mistake in this kind of file.
func (k Kind) fix() string {
	switch k {
	case SettingsFile:
		return `correct it with "shellfirm config edit"`
	case ChecksFile:
		return `correct it, then run "shellfirm config validate"`
	default:
		return `correct it, then run "shellfirm policy validate"`
	}
}

// Dir returns the folder of the user's files, or "" if the host has no home.
func Dir(h host.Host) string {
	base := h.Getenv("XDG_CONFIG_HOME")
	if !filepath.IsAbs(base) {
		if h.Home() == "" {
			return ""
		}
		base = filepath.Join(h.Home(), ".config")
	}
	return orUpstreamDir(h, filepath.Join(base, "shellfirm"))
}

// SettingsPath returns where the settings are or would be, or "" if the host has no home.
func SettingsPath(h host.Host) string {
	dir := Dir(h)
	if dir == "" {
		return ""
	}
	return append(existing(dir, SettingsName, otherSettingsName), filepath.Join(dir, SettingsName))[0]
}

// existing returns the paths of those names that are in a folder.
func existing(dir string, names ...string) (found []string) {
	for _, name := range names {
		if path := filepath.Join(dir, name); host.Exists(path) {
			found = append(found, path)
		}
	}
	return found
}

// Load reads the files that apply on a host. The Config is usable even when
// there is an error, which is a [*Problem].
func Load(h host.Host) (Config, error) {
	resolver := new(paths.Resolver)
	c := LoadPersonal(h).Reaching(resolver, h.Dir)
	if filepath.IsAbs(h.Dir) {
		c.searched = resolver.Locate(h.Dir + "/").Path
	}
	if len(c.Errors) > 0 {
		return c, c.Errors[0]
	}
	return c, nil
}

// LoadPersonal reads the user's own files, and no team policy.
func LoadPersonal(h host.Host) Config {
	c := Config{Settings: policy.Defaults(), home: h.Home()}
	dir := Dir(h)
	if dir == "" {
		return c
	}
	// The file that commands edit is read last, so that its values win.
	for _, path := range existing(dir, otherSettingsName, SettingsName) {
		c.load(File{SettingsFile, path})
	}
	if path := filepath.Join(dir, "checks"); host.Exists(path) {
		c.loadChecks(path)
	}
	return c
}

// LoadPolicy reads one team policy together with the policies above
// it, whose checks it may name. It returns the path by which the
// Config knows the policy, or an error if the file cannot be opened.
func LoadPolicy(h host.Host, path string) (Config, string, error) {
	if !filepath.IsAbs(path) {
		path = filepath.Join(h.Dir, path)
	}
	if _, err := host.ReadSmall(path, maxFileBytes); errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) || errors.Is(err, host.ErrIrregular) {
		return Config{}, "", &Problem{Path: path, Message: withoutPath(err).Error()}
	}
	dir := paths.Real(filepath.Dir(path))
	path = filepath.Join(dir, filepath.Base(path))
	// A teammate has none of this user's files, so they are not loaded.
	c := Config{Settings: policy.Defaults()}
	others := c.policyPaths(new(paths.Resolver), filepath.Dir(dir))
	if beside := PoliciesIn(dir); slices.Contains(beside, path) {
		others = append(others, beside...)
	}
	for _, outer := range others {
		if outer != path {
			c.load(File{PolicyFile, outer})
		}
	}
	c.load(File{PolicyFile, path})
	return c, path, nil
}

func (c *Config) load(file File) {
	c.Files = append(c.Files, file)
	r := &reader{Config: c, File: file, mayHaveChecks: true}
	text, err := host.ReadSmall(file.Path, maxFileBytes)
	if err == nil && file.Kind == PolicyFile {
		if total := c.teamUsage.bytes + len(text); total <= maxFileBytes {
			c.teamUsage.bytes = total
		} else {
			err = fmt.Errorf("this policy and those above it are past the limit of %d KiB", maxFileBytes>>10)
		}
	}
	if err != nil {
		r.fail(&Problem{Message: withoutPath(err).Error()})
		return
	}
	r.mayHaveChecks = mentionsChecks(text)
	if root, problem := parse(text); problem != nil {
		r.fail(problem)
	} else {
		r.document(root)
	}
}

// Protected lists the files in force, and those that would be if they existed.
func (c Config) Protected(h host.Host) []policy.Protected {
	protected := []policy.Protected{{Asset: effect.Policy, Path: PolicyName}, {Asset: effect.Policy, Path: otherPolicyName}}
	for _, file := range c.Files {
		asset := effect.Settings
		if file.Kind == PolicyFile {
			asset = effect.Policy
		}
		protected = append(protected, policy.Protected{Asset: asset, Path: file.Path})
	}
	if dir := Dir(h); dir != "" {
		protected = append(protected, policy.Protected{Asset: effect.Settings, Path: dir}, policy.Protected{Asset: effect.AuditLog, Path: dir + "/audit.log"})
	}
	return protected
}

// Problem is something wrong with a file, and where.
type Problem struct {
	Path string
	// Line is zero when the problem is with the file as a whole.
	Line    int
	Message string
	// Fix says what to do about it.
	Fix string
}

func (p *Problem) Error() string {
	if p.Path == "" {
		return p.Message
	}
	return p.place() + ": " + p.Message
}

func (p *Problem) place() string {
	if p.Line == 0 {
		return p.Path
	}
	return fmt.Sprintf("%s:%d", p.Path, p.Line)
}

// Hint says what to do next.
func (p *Problem) Hint() string { return p.Fix }
