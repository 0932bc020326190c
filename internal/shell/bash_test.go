package shell

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"shellfirm/internal/sandbox"
)

func TestMain(m *testing.M) {
	sandbox.Seed()
	m.Run()
}

// TestWordsAgreeWithBash has real bash expand generated words for printf.
func TestWordsAgreeWithBash(t *testing.T) {
	box := tree(t)
	setup := rapid.SampledFrom([]string{
		"cd docs", "cd link", "cd missing", "cd ..", "(cd docs)", "v='a.log *.md'", "v=docs/", "v=", "w=$v$v",
		"shopt -s dotglob", "shopt -s nullglob", "set -- p 'q r'", "for v in a b; do w=$v; done", "cd docs && v=api",
	})
	part := rapid.SampledFrom([]string{
		"a", "docs/", "../", "*", "?", ".log", "[ab]", "'*'", `"my "`, `\*`, "{a,b}", "{docs,link}/", "$v", `"$v"`,
		"${w}", "${v%/}", "${w:-z}", `"$@"`, "$1", "$(echo a  b)", `"$(echo 'a  b')"`, "$((2*3))",
	})
	word := rapid.Map(rapid.SliceOfN(part, 1, 3), func(parts []string) string { return strings.Join(parts, "") })
	rapid.Check(t, func(rt *rapid.T) {
		statements := append([]string{"v=docs w= va= vdocs=", "set -- one"}, rapid.SliceOfN(setup, 0, 3).Draw(rt, "setup")...)
		words := strings.Join(rapid.SliceOfN(word, 1, 3).Draw(rt, "words"), " ")
		line := strings.Join(statements, "; ") + `; printf '%s\0' start ` + words
		printed, err := box.Command("bash", "-c", line).Output()
		if err != nil {
			rt.Fatalf("bash: %v", err)
		}
		commands, _, err := readAll(t, box, line, Options{})
		if err != nil {
			rt.Fatalf("%s: %v", line, err)
		}
		got, want := Texts(commands[len(commands)-1].Words[2:]), strings.Split(strings.TrimSuffix(string(printed), "\x00"), "\x00")
		if !slices.Equal(got, want) {
			rt.Fatalf("%s\n got %q\nwant %q", line, got, want)
		}
	})
}
