// Package patch tells which files a patch changes.
//
// It reads only headers. Hunks that a model wrote often have wrong counts, so
// a line that looks like a header counts as one wherever it stands. That may
// give a name too many, but never one too few.
package patch

import (
	"slices"
	"strconv"
	"strings"

	"github.com/sourcegraph/go-diff/diff"
)

// Files returns the names of the files that a unified, context or git diff, or
// the text of Codex's apply_patch, changes. Each name also comes without its
// first folder, which is most often "a/" or "b/". No name comes twice.
func Files(text string) []string {
	var files []string
	seen := map[string]bool{"": true}
	lines := strings.Split(strings.ReplaceAll(strings.TrimPrefix(text, "\ufeff"), "\r\n", "\n"), "\n")
	for len(lines) > 0 {
		names, length := diffHeader(lines)
		if length == 0 {
			names, length = []string{markedName(lines[0])}, 1
		}
		lines = lines[length:]
		for _, name := range names {
			_, stripped, _ := strings.Cut(name, "/")
			for _, file := range []string{name, stripped} {
				if !seen[file] && name != "/dev/null" {
					seen[file] = true
					files = append(files, file)
				}
			}
		}
	}
	return files
}

// diffHeader reads the header of a git or unified diff that the lines start
// with. The length is 0 if they start with none that is well formed.
func diffHeader(lines []string) (names []string, length int) {
	switch {
	case strings.HasPrefix(lines[0], "diff --git "):
		length = 1
		for length < len(lines) && isGitHeader(lines[length]) {
			length++
		}
	case len(lines) > 1 && strings.HasPrefix(lines[0], "--- ") && strings.HasPrefix(lines[1], "+++ "):
		length = 2
	default:
		return nil, 0
	}
	file, err := diff.ParseFileDiff([]byte(strings.Join(lines[:length], "\n") + "\n"))
	switch {
	case err != nil || file.NewName == "":
		return nil, 0
	case slices.ContainsFunc(file.Extended, func(line string) bool { return strings.HasPrefix(line, "copy from ") }):
		return []string{file.NewName}, length
	}
	return []string{strings.TrimSpace(file.OrigName), strings.TrimSpace(file.NewName)}, length
}

// isGitHeader reports whether a line is one of those that git puts between "diff --git" and "---".
func isGitHeader(line string) bool {
	first, _, _ := strings.Cut(line, " ")
	return slices.Contains([]string{
		"old", "new", "deleted", "copy", "rename", "similarity", "dissimilarity", "index", "Binary", "GIT", "literal", "delta",
	}, first)
}

// markedName returns the file that one line names, or "". It covers
// apply_patch, context diffs, and the lines of a malformed header.
func markedName(line string) string {
	line = strings.TrimRight(line, " \r")
	isRange := strings.HasSuffix(line, " ****") || strings.HasSuffix(line, " ----")
	if isRange || slices.Contains([]string{"*** Begin Patch", "*** End Patch", "*** End of File"}, line) {
		return ""
	}
	for _, mark := range []string{
		"*** Update File: ", "*** Add File: ", "*** Delete File: ", "*** Move to: ",
		"*** ", "--- ", "+++ ", "rename from ", "rename to ", "copy to ",
	} {
		if rest, ok := strings.CutPrefix(line, mark); ok {
			name, _, _ := strings.Cut(rest, "\t") // A time may follow.
			if unquoted, err := strconv.Unquote(name); err == nil {
				return unquoted
			}
			return strings.Trim(name, `" `)
		}
	}
	return ""
}
