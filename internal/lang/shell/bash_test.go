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

// TestExtendedGlobsAgreeWithBash allows a pattern to be unknown, but not most.
func TestExtendedGlobsAgreeWithBash(t *testing.T) {
	box := tree(t)
	part := rapid.SampledFrom([]string{"*", "?", "a", ".log", "o", "!(a)", "!(*.log|docs)", "@(a|b|d)", "+([a-l])", "*(o|c)", "?(my )"})
	known := 0
	rapid.Check(t, func(rt *rapid.T) {
		word := rapid.SampledFrom([]string{"", "docs/"}).Draw(rt, "folder") + strings.Join(rapid.SliceOfN(part, 1, 3).Draw(rt, "parts"), "")
		line := rapid.SampledFrom([]string{"", "shopt -s dotglob; "}).Draw(rt, "setup") + `printf '%s\0' ` + word
		commands, _, err := readAll(t, box, line, Options{})
		if err != nil {
			rt.Fatalf("%s: %v", line, err)
		}
		words := commands[len(commands)-1].Words[2:]
		if !words[0].Known() {
			return
		}
		known++
		printed, err := box.Command("bash", "-O", "extglob", "-c", line).Output()
		if got := strings.Join(Texts(words), "\x00") + "\x00"; err != nil || got != string(printed) {
			rt.Fatalf("%s\n got %q\nwant %q (%v)", line, got, printed, err)
		}
	})
	if known < 50 {
		t.Errorf("only %d patterns were worked out", known)
	}
}
