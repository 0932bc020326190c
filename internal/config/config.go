// Package config finds, reads and edits settings, custom checks and team policies.
//
// A mistake in a file is reported with its line, and costs nothing but itself:
// whatever was sound stays in force. A team policy may be a stranger's, so it
// can only tighten, runs nothing, and is read within fixed limits.
package config

import (
	"path/filepath"
	"runtime"

	"go.yaml.in/yaml/v3"

	"shellfirm/internal/host"
	"shellfirm/internal/policy"
	"shellfirm/internal/rule"
)

// Config is what the files in force add up to.
type Config struct {
	Settings policy.Settings
	// Custom holds the custom checks in the structured form.
	Custom []*rule.File
	// Files lists the files that were found, sound or not.
	Files []File
	// Unused lists the settings that are accepted and have no effect.
	Unused []string
	// Errors lists every mistake. [Load] returns the first.
	Errors []*Problem

	mentions []mention
}

// File is a file in force.
type File struct {
	Kind Kind
	Path string
}

// Kind is what a file is for.
type Kind string

// The kinds of file.
const (
	SettingsFile Kind = "settings"
	ChecksFile   Kind = "custom checks"
	PolicyFile   Kind = "team policy"
)

// Dir returns the folder of the user's files, or "" if the host has no home.
func Dir(h host.Host) string { return dirOn(runtime.GOOS, h) }

func dirOn(system string, h host.Host) string {
	base := h.Getenv("XDG_CONFIG_HOME")
	if !filepath.IsAbs(base) {
		if h.Home() == "" {
			return ""
		}
		base = filepath.Join(h.Home(), ".config")
	}
	dir := filepath.Join(base, "shellfirm")
	if system == "darwin" && !exists(dir) {
		if upstream := filepath.Join(h.Home(), "Library", "Application Support", "shellfirm"); exists(upstream) {
			return upstream
		}
	}
	return dir
}

// SettingsPath returns where the settings are or would be, or "" if the host has no home.
func SettingsPath(h host.Host) string {
	dir := Dir(h)
	if dir == "" {
		return ""
	}
	return filepath.Join(dir, "settings.yaml")
}

// Load reads the files that apply on a host. The Config is usable even beside
// an error, which is a [*Problem].
func Load(h host.Host) (Config, error) {
	c := Config{Settings: policy.Defaults()}
	if path := SettingsPath(h); exists(path) {
		c.load(File{SettingsFile, path}, `correct it with "shellfirm config edit"`, (*reader).settings)
	}
	for _, path := range policyPaths(h.Dir) {
		c.load(File{PolicyFile, path}, `correct it, then run "shellfirm policy validate"`, (*reader).policy)
	}
	if len(c.Errors) > 0 {
		return c, c.Errors[0]
	}
	return c, nil
}

func (c *Config) load(file File, fix string, read func(*reader, *yaml.Node)) {
	c.Files = append(c.Files, file)
	r := &reader{Config: c, path: file.Path, fix: fix}
	text, err := readFile(file.Path)
	if err != nil {
		r.fail(&Problem{Message: err.Error()})
	} else if root := r.document(text); root != nil {
		read(r, root)
	}
}
