package rule

import (
	"strings"
	"testing"

	"shellfirm/internal/sandbox"
	"shellfirm/internal/sys/disk"
	"shellfirm/internal/trace"
)

func TestTraits(t *testing.T) {
	box := sandbox.New(t)
	box.Files("notes.txt", ".env", "data/app.db")
	box.Write("blank.txt", "")
	box.Link("settings", ".env")
	for line, want := range map[string]string{
		"date > notes.txt":                             "filled",
		"date > blank.txt":                             "",
		"date > settings":                              "precious filled",
		"rm -r .":                                      "wide",
		"rm *.txt":                                     "filled many",
		"find . -delete":                               "unseen many found",
		"dd of=/dev/stick":                             "device",
		"date > /dev/nul":                              "",
		"mv a /etc/crypttab.7731":                      "",
		"mv a /boot/vmlinuz-7731":                      "vital",
		"mv notes.txt old; date > notes.txt":           "",
		"mv -n notes.txt a; date > notes.txt":          "filled",
		"y && mv notes.txt a; date > notes.txt":        "filled",
		"mv .env a; mv a .env; date > .env":            "precious filled",
		"for f in data/*.db; do [ $f ] && >$f; done":   "precious filled unseen many",
		"for f in data/*.db; do [ $f ] && >$f.x; done": "unseen many",
	} {
		plan, err := trace.Plan(t.Context(), disk.NewView(box.Host), trace.Line{Text: line})
		if err != nil {
			t.Fatal(err)
		}
		ops := plan.Steps[len(plan.Steps)-1].Files
		var got []string
		for name := range strings.FieldsSeq("precious device vital filled unseen remote wide many found") {
			if traitNamed(name)(ops[len(ops)-1]) {
				got = append(got, name)
			}
		}
		if got := strings.Join(got, " "); got != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}
