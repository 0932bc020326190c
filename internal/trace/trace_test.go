package trace

import (
	"strings"
	"testing"

	"shellfirm/internal/effect"
	"shellfirm/internal/sandbox"
	"shellfirm/internal/sys/disk"
)

func tree(t *testing.T) *sandbox.Sandbox {
	t.Helper()
	box := sandbox.New(t)
	box.Files("notes.txt", ".env", "data/app.db")
	box.Write("blank.txt", "")
	box.Link("settings", ".env")
	return box
}

// lastFiles returns the operations of a line's last command.
func lastFiles(t *testing.T, box *sandbox.Sandbox, line string) []effect.File {
	t.Helper()
	plan, err := Plan(t.Context(), disk.NewView(box.Host), Line{Text: line})
	if err != nil {
		t.Fatalf("%s: %v", line, err)
	}
	return plan.Steps[len(plan.Steps)-1].Files
}

func TestOperationsOnFiles(t *testing.T) {
	box := tree(t)
	for line, want := range map[string]string{
		"rm a -r -- -b":              "remove-tree a, remove-tree -b",
		"grm --recur a ''":           "remove-tree a",
		"rm --help a":                "",
		"find . -name a -delete":     "remove {}",
		"mv a b data":                "move-away a, move-away b, replace data/a, replace data/b",
		"mv -T a data":               "move-away a, replace data",
		"mv a /dev/null":             "discard a",
		"cp -n a b":                  "edit b",
		"cp /dev/null a":             "empty a",
		"ln -s a b":                  "edit b",
		"scp host:dir/a data/":       "replace data/a",
		"date > a 2>> b":             "overwrite a, edit b",
		"echo a > a":                 "overwrite a",
		"sort a | uniq > ./a":        "empty ./a",
		"sort < a | tee a b":         "empty a, replace b",
		"tee a < /dev/null":          "empty a",
		"dd if=/dev/null of=a":       "empty a",
		"dd if=/dev/null of=a seek=": "replace a",
		"tar cfz a.tgz b":            "replace a.tgz",
		"tar xf a.tgz":               "",
		"truncate -s +1M a":          "edit a",
		"chmod -R -w a":              "chmod-tree a",
		"rsync -T /tmp a b":          "replace b",
		"rsync -a a/ data":           "replace data/.",
		"git mv -f a b":              "move-away a, replace b",
		"sed -i.old -e s/a/b/ c":     "edit c, replace c.old",
		"mkdir b; mv a b":            "move-away a, replace b/a",
		"ln -sfn a b":                "replace b",
		"chown me a":                 "chown a",
	} {
		ops := lastFiles(t, box, line)
		var got []string
		for _, op := range ops {
			got = append(got, string(op.Act)+" "+op.Target.Text)
		}
		if got := strings.Join(got, ", "); got != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}

func TestScratch(t *testing.T) {
	box := tree(t)
	for line, want := range map[string]bool{
		"t=$(mktemp -d); rm -r $t":                                                      true,
		"t=$(mktemp -d); mv data $t; rm -r $t":                                          false,
		"t=$(mktemp -d); ln -s $PWD/data $t/l; rm -r $t":                                true,
		"t=$(mktemp -d); ln -s $PWD/data $t/l; rm $t/*/*":                               false,
		"t=$(mktemp -d); ln -s $PWD/data $t/l; find -L $t -delete":                      false,
		"t=$(mktemp -d); ln -s $PWD/data $t/l; mv $t /tmp/u-7731; rm -r /tmp/u-7731/l/": false,
		"rm -r /tmp/job-7731-$$":                                                        true,
		"rm -r /tmp/job-7731-$NAME":                                                     false,
		"rm -r /tmp/job-7731-$(date)":                                                   false,
		"rm -r /tmp/$$":                                                                 false,
		"rm -r data/job-$$":                                                             false,
		"mkdir stage; cp -r data stage; rm -r stage":                                    true,
		"mkdir stage; ./collect stage; rm -r stage":                                     false,
		"cp .env .env.test; rm .env.test":                                               true,
		"mv .env .env.test; rm .env.test":                                               false,
		"date > .env; rm .env":                                                          false,
		"sed -i.old s/a/b/ .env; rm .env.old":                                           true,
		"dd of=/dev/sdz9; dd of=/dev/sdz9":                                              false,
	} {
		if lastFiles(t, box, line)[0].Scratch != want {
			t.Errorf("%s: scratch = %v", line, !want)
		}
	}
}
