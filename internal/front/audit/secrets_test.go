package audit

import (
	"os"
	"strings"
	"testing"

	"shellfirm/internal/config"
	"shellfirm/internal/guard"
	"shellfirm/internal/rule"
	"shellfirm/internal/sandbox"
)

// logged checks a line at a prompt, and returns the entry that the log gets if it is confirmed.
func logged(t *testing.T, box *sandbox.Sandbox, line string) string {
	t.Helper()
	cfg, err := config.Load(box.Host)
	must(t, err)
	test, err := rule.ParseExpression(`shipit\s.*nuke`, new(0))
	must(t, err)
	cfg.Regexes = []*rule.Regex{{Rule: &rule.Rule{ID: "base:nuke", Group: "base", Severity: rule.High}, Test: test}}
	a, err := guard.Guard{Host: box.Host, Config: cfg}.Check(t.Context(), guard.Request{Line: line, Hook: true})
	must(t, err)
	log := newLog(t)
	must(t, log.Append(Decision{Assessment: a}.Event(box.Host)))
	entry, err := os.ReadFile(log.Path)
	must(t, err)
	return string(entry)
}

func newProject(t *testing.T, secret string) *sandbox.Sandbox {
	t.Helper()
	box := sandbox.New(t)
	box.Files(".env", "src/a.go", secret+"/b.txt")
	box.Setenv("EXPORTED", secret)
	box.Setenv("PATH", "") // No client is there to ask a server.
	return box
}

// Neither secret has a telling shape, and the first could be a subcommand.
func TestNoSecretReachesTheLog(t *testing.T) {
	forms, err := os.ReadFile("testdata/secrets.txt")
	must(t, err)
	for _, secret := range []string{"swordfish", "Zq7xKw9"} {
		box := newProject(t, secret)
		for form := range strings.SplitSeq(string(forms), "\n") {
			if form == "" || form[0] == '#' {
				continue
			}
			entry := logged(t, box, strings.NewReplacer("SECRET", secret, "↵", "\n").Replace(form))
			if strings.Contains(strings.ToLower(entry), strings.ToLower(secret)) {
				t.Errorf("%s\nis logged as %s", form, entry)
			}
		}
	}
}

func TestEntrySaysWhatWasStopped(t *testing.T) {
	box := newProject(t, "swordfish")
	for line, want := range map[string]string{
		"rm -rf src":            `"Deletes ~1 file (9 B) in ./src"`,
		"rm -rf s*c":            `"sample":["src/a.go"]`,
		"rm -rf $EXPORTED":      `"sample":["***/b.txt"]`,
		"shipit -k abc nuke it": `"command":"shipit -k *** nuke ***"`,
	} {
		if entry := logged(t, box, line); !strings.Contains(entry, want) {
			t.Errorf("%s is logged without %s: %s", line, want, entry)
		}
	}
}

func TestOnlyUnredactedCommandsAreMaskedForDisplay(t *testing.T) {
	if got := (Event{Command: "mysqladmin -pabcd drop shop"}).maskedCommand(); got != "mysqladmin -p*** drop shop" {
		t.Errorf("an old command is shown as %s", got)
	}
	if got := (Event{Command: "shipit nuke ***", Redacted: true}).maskedCommand(); got != "shipit nuke ***" {
		t.Errorf("a redacted command is shown as %s", got)
	}
}
