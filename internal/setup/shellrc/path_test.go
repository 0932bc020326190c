package shellrc

import (
	"strings"
	"testing"

	"shellfirm/internal/sandbox"
)

func TestAFolderStaysTextInAPathLine(t *testing.T) {
	box := sandbox.New(t)
	box.Setenv("PATH", "/nowhere")
	folder := box.Path("it's \"$HOME\" `echo a` $(echo b) (echo c) \\n !! *")
	for _, shell := range Installed(sandbox.New(t).Host) {
		out, err := box.Command(shell.Name, "-c", shell.PathLine(box.Host, folder+"/shellfirm")+`; printf %s "$PATH"`).Output()
		if err != nil || !strings.HasSuffix(string(out), ":"+folder) {
			t.Errorf("%s: PATH is %q, %v", shell.Name, out, err)
		}
	}
}

func TestNeedsPathLine(t *testing.T) {
	h := sandbox.New(t).Host
	for binary, want := range map[string]bool{
		h.Home() + "/go/bin/shellfirm": true, "/opt/homebrew/bin/shellfirm": true,
		"/usr/bin/shellfirm": false, "/tmp/build/shellfirm": false, "/opt/a:b/shellfirm": false, "/opt/a\nb/shellfirm": false,
		"/opt/shellfirm-1.2": false, h.Home() + "/.cache/go-build/ab/abcd-d/shellfirm": false,
	} {
		if got := NeedsPathLine(h, binary); got != want {
			t.Errorf("%q: got %v", binary, got)
		}
	}
}
