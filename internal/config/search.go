package config

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"shellfirm/internal/sys/host"
)

// policyPaths lists the policies from the root down to each of dirs, once each.
// Outer files come first, so that a nested one cannot use up the limits that they share.
func policyPaths(dirs ...string) []string {
	s := search{entered: map[string]string{}, visited: map[string]bool{}}
	for _, dir := range dirs {
		if filepath.IsAbs(dir) {
			s.visit(s.existingPart(dir))
		}
	}
	return s.found
}

// search looks at each folder once, since a glob can name very many that share their parents.
type search struct {
	// entered maps a path to where it leads, or to "" if nothing is there.
	entered map[string]string
	visited map[string]bool
	found   []string
}

// existingPart returns the longest prefix of dir that exists. It follows links,
// so that a link into a repository cannot bypass that repository's policy.
func (s *search) existingPart(dir string) string {
	part := "/"
	for name := range strings.SplitSeq(dir, "/") {
		next := s.enter(filepath.Join(part, name))
		if next == "" {
			break
		}
		part = next
	}
	return part
}

// enter resolves the last element of a path, or returns "" if it does not exist.
// The parent folder must be resolved already.
func (s *search) enter(path string) string {
	target, seen := s.entered[path]
	if seen {
		return target
	}
	switch info, err := os.Lstat(path); {
	case err != nil:
	case info.Mode()&fs.ModeSymlink != 0:
		target = host.Physical(path)
	default:
		target = path
	}
	s.entered[path] = target
	return target
}

func (s *search) visit(dir string) {
	if s.visited[dir] {
		return
	}
	s.visited[dir] = true
	s.visit(filepath.Dir(dir))
	if path := filepath.Join(dir, PolicyName); host.Exists(path) {
		s.found = append(s.found, path)
	}
}
