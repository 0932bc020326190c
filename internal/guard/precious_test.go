package guard_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"shellfirm/internal/config"
	"shellfirm/internal/guard"
	"shellfirm/internal/policy"
	"shellfirm/internal/sandbox"
	"shellfirm/internal/sys/host"
	"shellfirm/internal/undo"
)

func TestListedPathsArePrecious(t *testing.T) {
	box := sandbox.New(t)
	box.Write("../.config/shellfirm/settings.yaml", "precious_paths: [~/photos]\nscratch_paths: [~/app/repo/tmp]")
	box.Write("repo/"+config.PolicyName, "precious_paths: [data, '*.ckpt', logs/audit.log, tmp/kept, mounted]")
	box.Write("repo/.gitignore", "build/\n*.log\n")
	box.Files("../photos/a.jpg", "../disk/x", "repo/package.json", "repo/notes.txt", "repo/data/x", "repo/logs/audit.log", "repo/logs/debug.log",
		"repo/build/a.js", "repo/build/z.ckpt", "repo/tmp/kept", "repo/tmp/other", "repo/runs/.env", "repo/runs/z.ckpt")
	box.Link("alias", "repo/data/x")
	box.Link("repo/mounted", "../../disk")
	box.Git("init", "-q", "repo")
	cfg, err := config.Load(box.Host)
	if err != nil {
		t.Fatal(err)
	}
	// Each line is typed beside the repository. It gives the rule, and then the work that is lost, in the order of a banner.
	for line, want := range map[string]string{
		"rm repo/data/x":               "fs:delete_precious repo/data/x",
		"date > repo/data/x":           "fs:overwrite_precious repo/data/x",
		"date > alias":                 "fs:overwrite_precious repo/data/x",
		"cp alias repo/runs/z.ckpt":    "fs:overwrite_precious repo/runs/z.ckpt",
		"rm ~/photos/a.jpg":            "fs:delete_precious ../photos/a.jpg",
		"cd repo && rm mounted/x":      "fs:delete_precious ../disk/x",
		"rm -r repo/build":             "fs:recursively_delete repo/build/z.ckpt",
		"rm -r repo/logs":              "fs:recursively_delete repo/logs/audit.log",
		"rm -r repo/tmp":               "fs:recursively_delete repo/tmp/kept",
		"rm -r repo/runs":              "fs:recursively_delete repo/runs/z.ckpt repo/runs/.env",
		"git -C repo clean -fdx build": "git:clean_force repo/build/z.ckpt",
		"rm -r repo":                   "fs:recursively_delete repo/build/z.ckpt repo/data/x repo/logs/audit.log repo/runs/z.ckpt",
		"rm repo/notes.txt":            "repo/notes.txt",
		"rm alias":                     "alias",
		"date >> repo/data/x":          "",
		"date > repo/data/new":         "",
	} {
		a, err := guard.Guard{Host: box.Host, Config: cfg}.Check(t.Context(), guard.Request{Line: line, Hook: true})
		var got []string
		for _, finding := range a.Findings {
			got = append(got, finding.Rule.ID)
		}
		for _, item := range a.Ledger.Lost().Files.Sample {
			if name, _ := filepath.Rel(box.Host.Dir, item.Path()); item.IsWork() && name != "repo/mounted" {
				got = append(got, name)
			}
		}
		if err != nil || strings.Join(got, " ") != want || (a.Verdict.Action == policy.Ask) != strings.Contains(want, ":") {
			t.Errorf("%s: got %q, action %v, %v; want %q", line, got, a.Verdict.Action, err, want)
		}
	}
}

func TestAPolicyFarBelowListsPreciousPaths(t *testing.T) {
	box := sandbox.New(t)
	box.Write(".gitignore", "build/\n")
	box.Write("services/api/"+config.PolicyName, "precious_paths: [build/uploads]")
	box.Files("services/api/package.json", "services/web/package.json")
	box.Git("init", "-q")
	box.Git("add", "-A")
	box.Git("commit", "-qm", "first")
	const listed = "services/api/build/uploads/a.js"
	box.Files(listed, "services/api/build/b.js", "services/web/build/uploads/c.js")
	cfg, err := config.Load(box.Host)
	if err != nil {
		t.Fatal(err)
	}
	cfg.Settings.Undo.Limits.MinFree = 0
	g := guard.Guard{Host: box.Host, Config: cfg, Installed: func(host.Host) []policy.Protected { return nil }}
	for _, line := range []string{"git clean -fdx", "git clean -fdX services", "rm -r services", "find . -name build -prune -exec rm -r {} +", "find services -name '*.js' -delete"} {
		a, err := g.Check(t.Context(), guard.Request{Line: line, Hook: true})
		if lost := a.Ledger.Lost().Files; err != nil || lost.Work != 1 || lost.Sample[0].Path() != box.Path(listed) || a.Verdict.Action != policy.Ask {
			t.Errorf("%s: loses %+v, with the action %v, %v", line, lost, a.Verdict.Action, err)
		}
	}

	a, err := g.Check(t.Context(), guard.Request{Line: "some-tool --clean", Hook: true, Caller: policy.Agent})
	if err != nil {
		t.Fatal(err)
	}
	if _, err := a.Admit(t.Context(), undo.Call{Key: "key"}, nil); err != nil {
		t.Fatal(err)
	}
	if err := os.RemoveAll(box.Path("services/api")); err != nil {
		t.Fatal(err)
	}
	if _, err := g.Store().End(t.Context(), "key"); err != nil {
		t.Fatal(err)
	}
	plan, _, err := g.Store().Choose(t.Context(), undo.Request{})
	if err != nil {
		t.Fatal(err)
	}
	if _, err := plan.Apply(t.Context()); err != nil || !host.Exists(box.Path(listed)) || host.Exists(box.Path("services/api/build/b.js")) {
		t.Errorf("the checkpoint did not bring back just the listed file: %v", err)
	}
}
