package find

import (
	"strings"
	"testing"

	"shellfirm/internal/lang/shell"
)

func read(line string) Command {
	c, _ := Read(&shell.Command{Words: shell.Literals(strings.Fields(line)...)})
	return c
}

func TestRoots(t *testing.T) {
	for line, want := range map[string]string{
		"find":                           ".",
		"gfind -L ! -name a":             ".",
		"find -O3 -D tree a - b ( -true": "a - b",
		"grep a":                         "",
	} {
		if got := strings.Join(shell.Texts(read(line).Roots), " "); got != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}

func TestFindIsRewrittenToListWhatItDeletes(t *testing.T) {
	deleted := read("find -L -O3 -D tree a b -name -delete -print -o -exec test {} ; -delete -exec other {} ;").Deleted()
	const want = "find -L -O3 -D tree a b -depth -name -delete -true -o -exec test {} ; -print0 -true"
	if len(deleted) != 1 || deleted[0].Feed().From.String() != want {
		t.Errorf("got %+v", deleted)
	}
}

func TestNamePatterns(t *testing.T) {
	for _, test := range []struct {
		line, want string
		understood bool
	}{
		{"find -L . -type f ( -name a -o -iname b ) -print0", "a b", true},
		{"find . -name a -mtime +1", "a", false},
		{"find . -name a -not -name b", "", false},
	} {
		if got, understood := read(test.line).NamePatterns(); strings.Join(got, " ") != test.want || understood != test.understood {
			t.Errorf("%s: got %q, %t", test.line, got, understood)
		}
	}
}

func TestRefusesToDelete(t *testing.T) {
	for line, want := range map[string]bool{
		"find . -name a -prune -o -delete":        true,
		"find . -depth -name a -prune -o -delete": false,
		"rm -prune": false,
	} {
		if got := read(line).RefusesToDelete(); got != want {
			t.Errorf("%s: got %t", line, got)
		}
	}
}
