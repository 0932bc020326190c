package guard_test

import (
	"os"
	"strings"
	"testing"
	"time"

	"shellfirm/internal/loss/losstest"
	"shellfirm/internal/sandbox"
	"shellfirm/internal/sys/host"
)

// mac returns a project on a Mac whose disk ignores letter case.
func mac(t *testing.T) *sandbox.Sandbox {
	t.Helper()
	box := sandbox.New(t)
	box.Host.System, box.Host.IgnoresCase = host.MacOS, func(string) bool { return true }
	box.Files("src/a.go", "src/util/b.go", "src/util/c.go", ".env", "seed/.env")
	box.Write("src/large", strings.Repeat("x", 1500))
	return box
}

// expectDetails compares the start of each line's measurement. "" stands for a line that passes, and "?" for no number.
func expectDetails(t *testing.T, box *sandbox.Sandbox, wanted map[string]string) {
	t.Helper()
	for line, want := range wanted {
		got := ""
		if findings := losstest.Findings(losstest.Assess(t, box, line)); len(findings) > 0 {
			if got = "?"; findings[0].Radius != nil {
				got = findings[0].Radius.Detail
			}
		}
		if !strings.HasPrefix(got, want) || want == "" && got != "" {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}

func TestBSDFind(t *testing.T) {
	box := mac(t)
	now := time.Now()
	box.Host.Now = func() time.Time { return now }
	if err := os.Chtimes(box.Path("src/a.go"), time.Time{}, now.Add(-2*time.Hour)); err != nil {
		t.Fatal(err)
	}
	expectDetails(t, box, map[string]string{
		"find src -type f -size -1M -delete":           "Deletes ~4 files",
		"gfind src -type f -size -1M -delete":          "Deletes 0 files",
		"find src -type f -size 2k -delete":            "Deletes 0 files",
		"find src -type f -size 3 -delete":             "Deletes ~1 file",
		"find src -type f -size +3 -size -1k -delete":  "Deletes ~3 files",
		"find -d src -name '*.go' -delete":             "Deletes ~3 files",
		"find -f src/util -type f -delete":             "Deletes ~2 files",
		"find -dsfsrc/util seed -type f -delete":       "Deletes ~3 files",
		"find -Ex src -regex '.*/(a|b)[.]go' -delete":  "Deletes ~2 files",
		"find src -type f -depth 2 -delete":            "Deletes ~2 files",
		"find src -type f -depth -2 -size -1k -delete": "Deletes ~1 file",
		"find src -depth -type f -delete":              "Deletes ~4 files",
		"find src -type f -mtime +1h30m -delete":       "Deletes ~1 file",
		"find src -type f -mtime -1w -delete":          "Deletes ~4 files",
		"find src -type f -size 1w -delete":            "?",
		"find src -daystart -type f -delete":           "?",
	})
}

func TestBSDOptionsEndAtTheFirstOperand(t *testing.T) {
	box := mac(t)
	expectDetails(t, box, map[string]string{
		"rm -rf src --help":            "Deletes ~4 files",
		"sudo rm -rf src --version":    "Deletes ~4 files",
		"chmod -R 700 src --help":      "Changes permissions of ~4 files",
		"echo x | tee .env -a":         "Overwrites ~1 file",
		"rm --help -rf src":            "",
		"grm -rf src --help":           "",
		"ssh box rm -rf src --help":    "",
		"git reset --hard HEAD --help": "",
	})
	if a := losstest.Assess(t, box, "rm .env -i"); a.Plan.Steps[0].Files[0].Reach.Maybe {
		t.Error("rm is taken to ask first")
	}
	if got := losstest.Assess(t, box, "cp -R seed/ src").Plan.Steps[0].Files[0].Real; got != box.Path("src") {
		t.Errorf("cp puts what the folder holds in %s", got)
	}
	box.StandIn("rm", "exit 1") // As GNU's is, when it is first on the PATH.
	expectDetails(t, box, map[string]string{"rm src -rf": "Deletes ~4 files", "/bin/rm -rf src --help": "Deletes ~4 files"})
}

func TestADiskThatIgnoresCase(t *testing.T) {
	box := mac(t)
	expectDetails(t, box, map[string]string{
		"RM -rf src":                           "Deletes ~4 files",
		"SUDO /BIN/Rm -rf src":                 "Deletes ~4 files",
		"rm -rf SRC src/Util":                  "Deletes ~4 files",
		"rm .ENV":                              "Deletes 1 file",
		"mv .env .ENV":                         "",
		"CD seed; rm -rf src":                  "Deletes ~4 files",
		"VBoxManage unregistervm box --delete": "?",
	})
	box.Git("init", "-q")
	box.Git("config", "core.ignorecase", "true")
	box.Git("add", "src")
	box.Git("commit", "-qm", "first")
	expectLost := func(line string, want int) {
		t.Helper()
		if got := losstest.Findings(losstest.Assess(t, box, line))[0].Radius.Impact; got.Count == 0 || got.Unrecoverable == nil || *got.Unrecoverable != want {
			t.Errorf("%s: got %+v, want %d lost", line, got, want)
		}
	}
	expectLost("rm -rf SRC", 0)
	if err := os.Rename(box.Path("src/large"), box.Path("src/Large")); err != nil { // The index keeps the old spelling.
		t.Fatal(err)
	}
	expectLost("rm -rf src", 0)
	box.Write("src/a.go", "edited")
	expectLost("rm -rf Src", 1)

	box.Host.IgnoresCase = func(string) bool { return false }
	expectDetails(t, box, map[string]string{"rm -rf SRC": "Deletes 0 files"})
	box.Host.System = host.Linux
	expectDetails(t, box, map[string]string{"RM -rf src": ""})
}

func TestPrivateFolders(t *testing.T) {
	box := mac(t)
	for _, form := range []string{"rm /etc/passwd", "mv /etc /etc.old", "rm -rf /var/db", "rm -rf /tmp", "rm -rf /tmp/shellfirm-absent"} {
		plain, private := losstest.Assess(t, box, form), losstest.Assess(t, box, strings.ReplaceAll(form, " /", " /private/"))
		if len(plain.Findings) != len(private.Findings) ||
			len(plain.Findings) > 0 && (plain.Findings[0].Rule.ID != private.Findings[0].Rule.ID || plain.Findings[0].Scope != private.Findings[0].Scope) {
			t.Errorf("%s: got %+v in /private, want %+v", form, private.Findings, plain.Findings)
		}
	}
}

func TestOsascript(t *testing.T) {
	expectDetails(t, mac(t), map[string]string{
		`osascript -e 'do shell script "rm -rf src" with administrator privileges'`:           "Deletes ~4 files",
		`osascript -e 'Do Shell Script "cd \"src\"\nrm -rf " & "util"'`:                       "Deletes ~2 files",
		`osascript -e 'set d to "src"' -e 'do shell script ("rm -rf " & quoted form of d)'`:   "Deletes ~4 files",
		"osascript <<END\n-- it's \"odd\nset r to do shell script \"rm -rf src\"\nEND":        "Deletes ~4 files",
		`osascript -l JavaScript -e "app.doShellScript('rm -rf ' + 'src')"`:                   "Deletes ~4 files",
		`osascript -e 'tell application "Terminal" to do script "rm -rf src"'`:                "?",
		`osascript -e 'do shell script "git reset --hard " & (item 1 of argv)'`:               "?",
		`osascript -e 'display dialog "do shell script \"rm -rf src\""'`:                      "",
		`osascript -e '(* do shell script "rm -rf src" *) do shell script "echo rm -rf src"'`: "",
		`osascript -e 'do shell script "ls \'`:                                                "",
	})
}
