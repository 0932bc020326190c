package shellrc

import (
	"maps"
	"reflect"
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

func TestReadRequestWithASession(t *testing.T) {
	got, err := ReadRequest(strings.NewReader("l\x00-o=dotglob \ton\nglob off\x00D=a=b\x00L+=x\x00L+=\x00f()=f() { a=b; }\x00nuke\x00A=1 rm"))
	want := shell.Session{
		Options:   map[string]bool{"dotglob": true, "glob": false},
		Variables: map[string]shell.Value{"D": {Text: "a=b"}, "L": {List: []string{"x", ""}}},
		Functions: map[string]string{"f": "f() { a=b; }"},
	}
	if err != nil || !reflect.DeepEqual(got.Session, want) || !maps.Equal(got.Aliases, map[string]string{"nuke": "A=1 rm"}) {
		t.Errorf("got %+v, %v", got, err)
	}
}
