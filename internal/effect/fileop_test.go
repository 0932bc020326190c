package effect

import (
	"strings"
	"testing"

	"shellfirm/internal/lang/shell"
	"shellfirm/internal/sandbox"
)

func tree(t *testing.T) *sandbox.Sandbox {
	t.Helper()
	box := sandbox.New(t)
	box.Files("notes.txt", ".env", "data/app.db")
	box.Write("blank.txt", "")
	box.Link("settings", ".env")
	return box
}

// follow reads a line, and returns the operations of its last command and its scratch.
func follow(t *testing.T, box *sandbox.Sandbox, line string) ([]Op, *Scratch) {
	t.Helper()
	var ops []Op
	scratch := NewScratch(box.Host)
	err := shell.NewReader(t.Context(), shell.Options{
		Dir: box.Host.Dir, LookupEnv: box.Host.LookupEnv, WillExist: scratch.WillExist,
		Visit: func(cmd *shell.Command) (shell.Word, bool) {
			ops = Of(cmd)
			scratch.Vacate(cmd, ops)
			return scratch.Record(cmd, ops)
		},
	}).Read(line)
	if err != nil {
		t.Fatalf("%s: %v", line, err)
	}
	return ops, scratch
}

func TestOf(t *testing.T) {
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
		"chown me a":                 "chown a",
	} {
		ops, _ := follow(t, box, line)
		var got []string
		for _, op := range ops {
			got = append(got, string(op.Act)+" "+op.Target.Text)
		}
		if got := strings.Join(got, ", "); got != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}

func TestTraits(t *testing.T) {
	box := tree(t)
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
		ops, _ := follow(t, box, line)
		var got []string
		for name := range strings.FieldsSeq("precious device vital filled unseen remote wide many found") {
			if Trait(name)(ops[len(ops)-1]) {
				got = append(got, name)
			}
		}
		if got := strings.Join(got, " "); got != want {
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
		if ops, scratch := follow(t, box, line); scratch.Holds(ops[0]) != want {
			t.Errorf("%s: scratch = %v", line, !want)
		}
	}
}

func TestPrecious(t *testing.T) {
	for file := range strings.FieldsSeq(".env a/.env.local A/APP.DB app.db-wal .git/ a/.git/HEAD id_ed25519_work ~/.aws/credentials a.tfstate") {
		if !Precious(file) {
			t.Errorf("%s is not precious", file)
		}
	}
	for file := range strings.FieldsSeq(".env.example id_rsa.pub id_map Thumbs.db /etc/ssl/certs/a.pem cacert.pem .git/index.lock config credentials") {
		if Precious(file) {
			t.Errorf("%s is precious", file)
		}
	}
}
