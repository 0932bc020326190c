package rule

import (
	"strings"
	"testing"

	"shellfirm/internal/lang/shell"
)

func TestASafeCommandReadsNoRules(t *testing.T) {
	for line, want := range map[string]int{"git status": 0, "ls -la": 0, "docker ps": 0, "git push": 1} {
		catalogue, words := catalogue{map[string][]indexEntry{}, map[string]*File{}}, shell.Literals(strings.Fields(line)...)
		catalogue.filesFor(words[0].Text, words[1:])
		if len(catalogue.loaded) != want {
			t.Errorf("%s read %d files, want %d", line, len(catalogue.loaded), want)
		}
	}
}

func TestWildcards(t *testing.T) {
	for _, c := range []struct {
		pattern, text string
		want          bool
	}{
		{"delete-*|rm", "delete-bucket", true},
		{"delete-*|rm", "rmdir", false},
		{"s3://*", "s3://a/b", true},
		{"*a*b", "aab-ab", true},
		{"*a*b", "aab-a", false},
		{"[?]", "[a]", true},
		{"*", "", true},
	} {
		if got := matchesWord(c.pattern, c.text, false); got != c.want {
			t.Errorf("%q fits %q = %v", c.text, c.pattern, got)
		}
	}
}
