package shellrc

import (
	"maps"
	"strings"
	"testing"

	"shellfirm/internal/lang/shell"
)

func TestReadRequest(t *testing.T) {
	for input, want := range map[string]map[string]string{
		"l":                          {},
		"l\x00":                      {}, // printf does this when there are no aliases.
		"l\x00a\x00b\x00x 'y'\n\x00": {"a": "x 'y'\n", "b": ""},
	} {
		got, err := ReadRequest(strings.NewReader(input))
		if err != nil || got.Line != "l" || !maps.Equal(got.Aliases, want) {
			t.Errorf("%q gives %q, %q, %v", input, got.Line, got.Aliases, err)
		}
	}
}

func TestARequestThatIsCutOffIsPastTheLimit(t *testing.T) {
	got, err := ReadRequest(strings.NewReader("l\x00a\x00" + strings.Repeat("x", maxRequestBytes)))
	if err != nil || len(got.Line) <= shell.MaxLineBytes {
		t.Errorf("the line has %d bytes: %v", len(got.Line), err)
	}
}

func FuzzReadRequest(f *testing.F) {
	f.Add("nuke x", "\x00nuke\x00rm -rf")
	f.Fuzz(func(t *testing.T, line, aliases string) {
		line = strings.ReplaceAll(line, "\x00", "")
		if got, err := ReadRequest(strings.NewReader(line + "\x00" + aliases)); err != nil || got.Line != line {
			t.Errorf("%q became %q: %v", line, got.Line, err)
		}
	})
}
