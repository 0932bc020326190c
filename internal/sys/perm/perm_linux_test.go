package perm

import (
	"os"
	"syscall"
	"testing"

	"pgregory.net/rapid"

	"shellfirm/internal/sandbox"
)

func TestMain(m *testing.M) {
	sandbox.Seed()
	os.Exit(m.Run())
}

func TestModesAgreeWithChmod(t *testing.T) {
	const clause = `[ugoa]{0,2}([-+=]([rwxXst]{0,3}|[ugo])){1,2}`
	modes := rapid.OneOf(rapid.StringMatching(`[-+=0]?[0-7]{1,4}`), rapid.StringMatching(clause+`(,`+clause+`)?`))
	box := sandbox.New(t)
	box.Files("file")
	if err := os.Mkdir(box.Path("folder"), 0o755); err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, func(t *rapid.T) {
		text, old := modes.Draw(t, "mode"), rapid.Uint32Range(0, 0o7777).Draw(t, "old")
		mode, ok := ParseMode(text, 0o022)
		if !ok {
			t.Fatal("not understood")
		}
		for _, name := range []string{"file", "folder"} {
			if err := syscall.Chmod(box.Path(name), old); err != nil {
				t.Fatal(err)
			}
		}
		// chmod exits 1 when the umask held something back, and still does the rest.
		_ = box.Command("bash", "-c", `umask 022; chmod -- "$0" file folder`, text).Run()
		for _, name := range []string{"file", "folder"} {
			var stat syscall.Stat_t
			if err := syscall.Stat(box.Path(name), &stat); err != nil {
				t.Fatal(err)
			}
			if got, want := mode(old, name == "folder"), stat.Mode&0o7777; got != want {
				t.Fatalf("%s: got %04o, chmod made %04o", name, got, want)
			}
		}
	})
}

func TestBadModesAreRefused(t *testing.T) {
	for _, text := range []string{"", "u", "888", "17777", "u+z", "u+x,", "$MODE", "u=gw"} {
		if _, ok := ParseMode(text, 0); ok {
			t.Errorf("%q was accepted", text)
		}
	}
}
