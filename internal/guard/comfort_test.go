package guard_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"shellfirm/internal/front/report"
	"shellfirm/internal/loss/losstest"
	"shellfirm/internal/policy"
	"shellfirm/internal/sandbox"
)

type box = *sandbox.Sandbox

// situation is a line in a changed [pushedWork], with the rules that it must match and the names of what it loses.
type situation struct {
	name              string
	prepare           func(box)
	line, rules, lost string
}

func checkSituations(t *testing.T, situations []situation) {
	t.Helper()
	for _, c := range situations {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			b := pushedWork(t)
			c.prepare(b)
			a := losstest.Assess(t, b, c.line)
			var rules, lost []string
			for _, f := range a.Findings {
				rules = append(rules, f.Rule.ID)
			}
			losses := a.Ledger.Lost()
			for item := range losses.Files.Items.All() {
				lost = append(lost, strings.TrimPrefix(strings.TrimPrefix(item.Path(), b.Host.Dir+"/"), b.Host.Home()+"/"))
			}
			for _, commit := range slices.Concat(losses.Commits, losses.Overwritten) {
				lost = append(lost, commit.Subject)
			}
			slices.Sort(lost)
			if got := strings.Join(rules, " "); got != c.rules || c.rules != "" && strings.Join(lost, " ") != c.lost {
				t.Errorf("%s: got %q, losing %q; want %q, losing %q", c.line, got, lost, c.rules, c.lost)
			}
		})
	}
}

func commit(b box, message string, files ...string) {
	b.Files(files...)
	b.Git(append([]string{"add", "-f", ".gitignore"}, files...)...)
	b.Git("commit", "--allow-empty", "-m", message)
}

func ignoring(patterns string, files ...string) func(box) {
	return func(b box) {
		b.Write(".gitignore", patterns)
		commit(b, "Ignore")
		b.Files(files...)
	}
}

func TestAFolderIsRebuildableOnlyOnEvidence(t *testing.T) {
	const rule = "fs:recursively_delete"
	checkSituations(t, []situation{
		{"ignored by extension", ignoring("*.csv\n", "runs/target/labels.csv"), "rm -rf runs", rule, "runs/target/labels.csv"},
		{"everything ignored", ignoring("*\n", "build/plan.odt", "package.json"), "rm -rf build", rule, "build/plan.odt"},
		{"tracked sources in it", func(b box) {
			ignoring("build/\n", "package.json", "build/notes.txt")(b)
			commit(b, "Script", "build/release.sh")
		}, "rm -rf build", rule, "build/notes.txt"},
		{"precious files in it", ignoring("build/\n", "package.json", "build/app.js", "build/release.jks", "build/terraform.tfstate.backup", "build/shop.sql"),
			"rm -rf build", rule, "build/release.jks build/shop.sql build/terraform.tfstate.backup"},
		{"no builder in sight", ignoring("dist/\n", "dist/app.js.map", "dist/contract.docx"), "rm -rf dist", rule, "dist/contract.docx"},
		{"its builder beside it", ignoring("target/\n", "Cargo.toml", "target/debug/app"), "rm -rf target", rule, ""},
		{"one tool's own name", ignoring("node_modules\n", "node_modules/a/LICENSE"), "rm -rf node_modules", rule, ""},
	})
}

func TestGitLosesNothingUnseen(t *testing.T) {
	const remove, clean = "fs:recursively_delete", "git:clean_force"
	checkSituations(t, []situation{
		{"a version that is only staged", func(b box) {
			b.Write("b.txt", "staged")
			b.Git("add", "b.txt")
			b.Write("b.txt", "edited")
		}, "rm -rf .git", remove, "b.txt"},
		{"a pushed clone", func(b box) { b.Git("clone", "-b", "main", "../origin.git", "../copy") }, "rm -rf ../copy", remove, ""},
		{"a clone with a commit of its own", func(b box) {
			b.Git("clone", "-b", "main", "../origin.git", "../copy")
			b.Write("../copy/b.txt", "more")
			b.Git("-C", "../copy", "commit", "-am", "Local")
		}, "rm -rf ../copy", remove, "Local copy/b.txt"},
		{"clean inside an untracked folder", func(b box) { b.Files("new/a.txt", "new/deep/b.txt") }, "cd new && git clean -fd", clean, "new/a.txt new/deep/b.txt"},
		{"what a clean filter leaves out", func(b box) {
			b.Git("config", "filter.strip.clean", "grep -v output")
			b.Write(".git/info/attributes", "b.txt filter=strip\n")
			b.Write("b.txt", "code\noutput\n")
			b.Git("commit", "-am", "Notebook")
		}, "rm -r b.txt", remove, "b.txt"},
		{"a worktree's ignored files", func(b box) {
			b.Git("worktree", "add", "-b", "fix", "../fix")
			b.Files("../fix/.env")
		}, "git worktree remove ../fix", "git:force_remove_worktree", "fix/.env"},
		{"a worktree's detached commit", func(b box) {
			b.Git("worktree", "add", "--detach", "../fix")
			b.Git("-C", "../fix", "commit", "--allow-empty", "-m", "Loose")
		}, "git worktree remove ../fix", "git:force_remove_worktree", "Loose"},
		{"a clean worktree", func(b box) { b.Git("worktree", "add", "-b", "fix", "../fix") }, "git worktree remove ../fix", "", ""},
		{"ignored files left out", func(b box) { b.Files("src/.env") }, "git sparse-checkout set docs", "git:sparse_checkout_ignored", "src/.env"},
		{"a cancelled dry run", func(box) {}, "git clean -n --no-dry-run -f", clean, "draft.txt"},
	})
}

func TestAResetThatRevertsTheIgnoresGivesNoComfort(t *testing.T) {
	b := pushedWork(t)
	b.Write(".gitignore", ".env\ndraft.txt\n")
	b.Git("commit", "-am", "Ignore the draft")
	if top := report.Of(losstest.Assess(t, b, "git reset --hard HEAD~1 && git clean -fd")); top.Loss == report.Recoverable {
		t.Error("the line is called recoverable, though it deletes draft.txt")
	}
}

func TestAStoppedMergeIsJudgedByItsEdits(t *testing.T) {
	const rule = "git:discard_resolution"
	untouched := func(b box) { stoppedMerge(b, "../m") }
	edited := func(b box) {
		untouched(b)
		b.Write("../m/notes.txt", "both")
	}
	checkSituations(t, []situation{
		{"abort with edits", edited, "git -C ../m merge --abort", rule, "m/notes.txt"},
		{"abort without", untouched, "git -C ../m merge --abort", "", ""},
		{"a side with edits", edited, "git -C ../m checkout --theirs notes.txt", rule, "m/notes.txt"},
		{"a side without", untouched, "git -C ../m checkout --theirs notes.txt", "", ""},
	})
}

// fetchedOthers leaves a commit of someone else on origin/main.
func fetchedOthers(b box) {
	b.Git("clone", "-b", "main", "../origin.git", "../mate")
	b.Git("-C", "../mate", "commit", "--allow-empty", "-m", "Theirs")
	b.Git("-C", "../mate", "push")
	b.Git("fetch")
	commit(b, "Ours")
}

func configured(prepare func(box), settings ...string) func(box) {
	return func(b box) {
		prepare(b)
		for pair := range slices.Chunk(settings, 2) {
			b.Git("config", pair[0], pair[1])
		}
	}
}

func TestGitSettingsChangeTheCommand(t *testing.T) {
	const force = "git:force_push"
	amended := func(b box) { b.Git("commit", "--amend", "--allow-empty", "-m", "Reworded") }
	checkSituations(t, []situation{
		{"a lease on others' commits", fetchedOthers, "git push --force-with-lease", force, "Theirs"},
		{"a lease that git checks", fetchedOthers, "git push --force-with-lease --force-if-includes", "", ""},
		{"a lease on one's own", amended, "git push --force-with-lease", "", ""},
		{"a lease after a fetch", amended, "git fetch && git push --force-with-lease", force, ""},
		{"a forcing refspec", configured(fetchedOthers, "remote.origin.push", "+refs/heads/*:refs/heads/*"), "git push origin main", force, "Theirs"},
		{"a mirror", configured(amended, "remote.origin.mirror", "true"), "git push", "git:push_mirror", ""},
		{"an alias", configured(func(box) {}, "alias.wipe", "clean -fd"), "git wipe", "git:clean_force", "draft.txt"},
		{"an alias of an alias", configured(func(box) {}, "alias.a", "b -d", "alias.b", "clean -f"), "git a", "git:clean_force", "draft.txt"},
		{"a shell alias", configured(func(box) {}, "alias.nuke", "!git reset --hard"), "git nuke", "git:reset", ""},
		{"a harmless alias", configured(func(box) {}, "alias.st", "status", "alias.loop", "loop"), "git st; git loop", "", ""},
	})
}

func TestAnotherPushAddressGivesNoCount(t *testing.T) {
	b := pushedWork(t)
	b.Git("config", "remote.origin.pushurl", "../elsewhere.git")
	if top := report.Of(losstest.Assess(t, b, "git push -f")); top.Loss != "" || regexp.MustCompile(`\d`).MatchString(top.Detail) {
		t.Errorf("got %q and %q from the refs of another address", top.Detail, top.Loss)
	}
}

func TestEveryWayToAProtectedBranchEscalates(t *testing.T) {
	for line, setting := range map[string]string{"git push -f": "upstream", "git push -f --all": "simple"} {
		b := pushedWork(t)
		b.Git("switch", "-c", "topic", "--track", "origin/main")
		b.Git("config", "push.default", setting)
		if got := losstest.Assess(t, b, line).Context; got.Level != policy.Critical {
			t.Errorf("%s: got %+v", line, got)
		}
	}
}

func TestFilesAreNotLostInSilence(t *testing.T) {
	takes := func(b box) { b.Files("Take 1.mov", "Take 2.mov", "../.bashrc", "shop.dump") }
	checkSituations(t, []situation{
		{"one name for many", takes, `for f in *.mov; do if [ -f "$f" ]; then mv "$f" "${f%% *}.mov"; fi; done`, "fs:many_onto_one", "Take 1.mov"},
		{"a missing folder", takes, "mv draft.txt ../sorted && mv b.txt ../sorted", "fs:many_onto_one", "draft.txt"},
		{"listed onto one name", takes, "ls *.mov | xargs -I{} mv {} all", "fs:many_onto_one", ""},
		{"listed with one name twice", func(b box) { b.Files("x/n.txt", "y/n.txt") }, "ls */n.txt | xargs -I{} mv {} src", "fs:many_onto_one", ""},
		{"listed onto a precious file", func(b box) { b.Files("shop.db", "src/shop.db") }, "ls *.db | xargs mv -t src", "fs:overwrite_precious", "src/shop.db"},
		{"listed into a folder", takes, "ls *.txt | xargs mv -t src", "", ""},
		{"one or the other", takes, "if true; then mv draft.txt x; else mv b.txt x; fi", "", ""},
		{"a start-up file", takes, "echo 'alias l=ls' > ~/.bashrc", "fs:overwrite_start_up_file", ".bashrc"},
		{"a dump", takes, "rm shop.dump", "fs:delete_precious", "shop.dump"},
	})
}

func TestAMissingFolderGivesNoComfort(t *testing.T) {
	b := pushedWork(t)
	b.Host.Dir += "/absent"
	if top := report.Of(losstest.Assess(t, b, "rm -rf src")); top.Loss != "" {
		t.Errorf("got %q", top.Loss)
	}
}
