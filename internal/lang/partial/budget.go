package partial

import (
	"path/filepath"
	"strings"
	"time"
)

const (
	maxDepth = 100
	maxBytes = 32 << 20
	maxTime  = time.Second
	// stepBytes is what a step costs beside its text, so that empty results run out too.
	stepBytes = 32
	// commandBytes is what a listed command costs beside its text, since the caller will read it.
	commandBytes = 4096
	// maxWildFolders is how many parts of a path may hold a wildcard.
	maxWildFolders = 3
)

// Budget bounds the depth, the text and the time of one reading. The zero value is full.
type Budget struct {
	depth, bytes, steps int
	start               time.Time
}

// Spend counts one step that makes so much text, and reports whether the work may go on.
func (b *Budget) Spend(bytes int) bool {
	if b.steps == 0 {
		b.start = time.Now()
	}
	b.steps++
	b.bytes += min(bytes, maxBytes) + stepBytes
	if b.steps%64 == 0 && time.Since(b.start) > maxTime {
		b.bytes += maxBytes
	}
	return b.bytes <= maxBytes
}

// SpendCommand is [Budget.Spend] for a command that goes into the result.
func (b *Budget) SpendCommand(text string) bool { return b.Spend(len(text) + commandBytes) }

// Enter goes one level deeper, if it may. [Budget.Leave] must follow a yes.
func (b *Budget) Enter() bool {
	if b.depth >= maxDepth || !b.Spend(0) {
		return false
	}
	b.depth++
	return true
}

// Leave ends what [Budget.Enter] began.
func (b *Budget) Leave() { b.depth-- }

// Glob returns the absolute paths that match a pattern in dir, or false if they cannot be listed.
func (b *Budget) Glob(dir, pattern string) ([]string, bool) {
	if !Known(pattern) || !b.Spend(len(pattern)) {
		return nil, false
	}
	if filepath.IsAbs(pattern) {
		dir = "/"
	}
	found, wild := []string{dir}, 0
	quote := strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`)
	for part := range strings.SplitSeq(pattern, "/") {
		if strings.ContainsAny(part, "*?[") {
			wild++
		}
		var next []string
		for _, parent := range found {
			matches, err := filepath.Glob(filepath.Join(quote.Replace(parent), part))
			if err != nil || wild > maxWildFolders || !b.Spend(len(matches)*(len(parent)+stepBytes)) {
				return nil, false
			}
			for _, match := range matches {
				// A wildcard does not match a leading dot.
				if part == "" || part[0] == '.' || !strings.HasPrefix(filepath.Base(match), ".") {
					next = append(next, match)
				}
			}
		}
		found = next
	}
	return found, true
}
