package shellrc

import (
	"os"
	"path/filepath"
	"testing"

	"pgregory.net/rapid"

	"shellfirm/internal/sandbox"
)

func TestMain(m *testing.M) {
	sandbox.Seed()
	os.Exit(m.Run())
}

func bashrc(text string) StartupFile { return StartupFile{loader: All()[0].Loader, text: text} }

func TestUninstallUndoesInstall(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"\n", "\r\n", "\r", "\ufeff", "\xff", "alias l=ls", "# shellfirm init bash", " "})
	rapid.Check(t, func(t *rapid.T) {
		var text string
		for _, piece := range rapid.SliceOf(pieces).Draw(t, "pieces") {
			text += piece
		}
		before := bashrc(text)
		before.absent = text == "" && rapid.Bool().Draw(t, "absent")
		pathLines := rapid.SampledFrom([]string{"", unlessFound + `export PATH="$PATH:$HOME/go/bin"`, unlessFound + `export PATH="$PATH:/a\$1"`})
		installed := before.WithHook(pathLines.Draw(t, "path"))
		if installed.LoaderLine() == 0 || installed.WithHook("") != installed {
			t.Fatalf("not installed exactly once: %q", installed.text)
		}
		moved := pathLines.Draw(t, "later path")
		if got, want := installed.WithPath(moved), before.WithHook(moved); got != want {
			t.Fatalf("with a new path it is %q, want %q", got.text, want.text)
		}
		if got := installed.WithoutHook(); got != before {
			t.Fatalf("%+v became %+v", before, got)
		}
	})
}

func TestWithoutHook(t *testing.T) {
	const loader = `eval "$(shellfirm init bash)"`
	for name, c := range map[string]struct{ before, after string }{
		"between lines":       {"a\n\n" + marker + "\n" + loader + "\nb\n", "a\nb\n"},
		"no blank line":       {"a\n" + marker + "\n" + loader + "\nb\n", "a\nb\n"},
		"saved with CRLF":     {"a\r\n\r\n" + marker + "\r\n" + loader + "\r\nb\r\n", "a\r\nb\r\n"},
		"first, after a BOM":  {"\ufeff" + marker + "\n" + loader + "\nb\n", "\ufeffb\n"},
		"no final newline":    {"a\n\n" + marker + "\n" + loader, "a\n"},
		"twice":               {"\n" + marker + "\n" + loader + "\n\n" + marker + "\n" + loader + "\n", ""},
		"alone in an if":      {"if a; then\n\n" + marker + "\n" + loader + "\n# b\nfi\n", "if a; then\n\n:\n# b\nfi\n"},
		"alone in a function": {"f() { # a\n" + marker + "\n" + loader + "\n}", "f() { # a\n:\n}"},
		"first in an if":      {"if a; then\n" + marker + "\n" + loader + "\nfind\nfi\n", "if a; then\nfind\nfi\n"},
		"not marked":          {loader + "\n", loader + "\n"},
		"changed by the user": {marker + "\n" + loader + " && b\n", marker + "\n" + loader + " && b\n"},
	} {
		if got := bashrc(c.before).WithoutHook().text; got != c.after {
			t.Errorf("%s: got %q, want %q", name, got, c.after)
		}
	}
}

func TestStartupFileFollowsTheEnvironment(t *testing.T) {
	box := sandbox.New(t)
	box.Setenv("ZDOTDIR", box.Path("z"))
	box.Setenv("XDG_CONFIG_HOME", box.Path("x"))
	want := []string{filepath.Join(box.Host.Home(), ".bashrc"), box.Path("z/.zshrc"), box.Path("x/fish/config.fish")}
	for i, shell := range All() {
		if file, err := shell.StartupFile(box.Host); err != nil || file.Path != want[i] {
			t.Errorf("%s: got %q, %v; want %q", shell.Name, file.Path, err, want[i])
		}
	}
}
