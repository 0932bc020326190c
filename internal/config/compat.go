package config

import (
	"path/filepath"

	"go.yaml.in/yaml/v3"

	"shellfirm/internal/policy"
	"shellfirm/internal/sys/host"
)

// orUpstreamDir returns dir, unless only the Rust shellfirm's folder on macOS exists.
func orUpstreamDir(h host.Host, dir string) string {
	upstream := filepath.Join(h.Home(), "Library", "Application Support", "shellfirm")
	if h.System == host.MacOS && !host.Exists(dir) && host.Exists(upstream) {
		return upstream
	}
	return dir
}

// unused accepts a key of the Rust shellfirm that has no counterpart here.
func (r *reader) unused(key string) read {
	return func(node *yaml.Node) {
		r.note(node, func(s *Shape) { s.IsUnused = true })
		if !isNull(node) {
			r.Unused = append(r.Unused, key)
		}
	}
}

// unusedChallenge validates the challenge of a regex check and drops it. The
// Rust shellfirm accepts the key, and does not act on it either.
func (r *reader) unusedChallenge() read {
	return r.described(r.choice(new(policy.Challenge)), func(s *Shape) { s.IsUnused = true })
}
