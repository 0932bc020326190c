// Package paths compares paths, follows the links in them, and knows which
// names are precious.
package paths

import (
	"path"
	"strings"
)

// Within reports whether file is folder or lies below it. It compares text, so
// both must be clean, apart from a final slash on folder.
func Within(file, folder string) bool {
	rest, ok := strings.CutPrefix(file, strings.TrimSuffix(folder, "/"))
	return ok && (rest == "" || rest[0] == '/')
}

// Overlap reports whether one of two clean paths is within the other.
func Overlap(a, b string) bool { return Within(a, b) || Within(b, a) }

// Upward yields a clean, absolute path and then each folder above it.
func Upward(file string) func(yield func(string) bool) {
	return func(yield func(string) bool) {
		for yield(file) && len(file) > 1 {
			file = path.Dir(file)
		}
	}
}

// IsStream reports whether a write to a clean path goes to no file at all, or
// only to where the command's output goes anyway.
func IsStream(file string) bool {
	name, inDev := strings.CutPrefix(file, "/dev/")
	return inDev && (name == "null" || name == "tty" || strings.HasPrefix(name, "std") || strings.HasPrefix(name, "fd/"))
}
