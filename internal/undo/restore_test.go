package undo_test

import (
	"errors"
	"maps"
	"os"
	"os/exec"
	"strings"
	"testing"

	"shellfirm/internal/undo"
)

const (
	files = "mkdir -p d/empty e; echo first >a; echo second one >b; echo inner >d/c; echo other >e/c; touch -t 202001020304 a d/c; chmod 640 a; chmod 750 d; ln -s ../a d/link; "
	topic = repository + "git branch topic $(git commit-tree -p HEAD -m Topic HEAD~^{tree}); "
	prune = "git reflog expire --expire-unreachable=now --all; git gc -q --prune=now"
)

func TestRoundTrip(t *testing.T) {
	for i, c := range []struct{ setup, line string }{
		{files, "rm a"},
		{files, "rm -rf d"},
		{files + "chmod 2711 d/empty; chmod 4755 d/c", "rm -rf d e"},
		{`mkdir d; for n in $'new\nline' -rf ' ' '"\' '*' é; do echo odd >"d/$n"; done; echo x >d/$'\xff' || true`, "rm -r d"},
		{"head -c 3000000 /dev/urandom >large; : >empty", "rm large empty"},
		{files + "ln -s nowhere dangling; ln -s d folder", "rm dangling folder"},
		{files, "mv a b"},
		{files, "mv d moved"},
		{files, "mv a t; mv b a; mv t b"},
		{files, "mv a z; mv b a"},
		{files, "mv b z; mv a b"},
		{files, "mv d/c e"},
		{files, "ls d/c | xargs -I{} mv {} e"},
		{files, "cp a b"},
		{files, "install -m 755 a b"},
		{files, "ln -f a b"},
		{files, "ln -sf a b"},
		{files, "echo new > a"},
		{files, "echo new > d/link"},
		{files, "echo new | tee a b"},
		{files, "truncate -s 2 a"},
		{files, "dd if=a of=b"},
		{files, "sed -i.bak s/first/last/ a"},
		{files + "tar cf t.tar a d/c; echo later >a; echo later >d/c", "tar xf t.tar"},
		{files, "find . -name c -delete"},
		{files, "chmod -R 700 d"},
		{files, "rsync -a --delete e/ d/"},
		{files, "rsync -a --remove-source-files a e/"},
		{repository, "rm -rf src b notes .env"},
		{repository + "git config core.autocrlf true; rm src/a; git checkout -q src/a; grep -q $'\\r' src/a", "rm -r src"},
		{repository, "rm -rf .git"},
		{repository, "git reset --hard"},
		{repository, "git reset --hard HEAD~1"},
		{repository + "rm b", "git reset --hard"},
		{repository, "git checkout -- ."},
		{repository, "git restore -SW b"},
		{repository, "git rm -rf src b"},
		{repository, "git clean -fdx"},
		{topic, "git checkout -f topic"},
		{topic, "git branch -D topic"},
		{topic, "git branch -f topic main"},
		{repository + "git tag -am Release v1", "git tag -d v1"},
		{repository + "git stash -q; git stash -qum Second", "git stash clear"},
		{repository + "git stash -qm Only", "git stash drop"},
		{repository + "git worktree add -q tree; echo work >tree/new", "git worktree remove --force tree"},
	} {
		t.Run(c.line, func(t *testing.T) {
			if _, err := exec.LookPath(strings.Fields(c.line)[0]); err != nil {
				t.Skip(err)
			}
			p := newProject(t, c.setup)
			before, untouched := p.state(), tree(p.Host.Dir)
			if p.save(c.line); !maps.Equal(tree(p.Host.Dir), untouched) {
				t.Error("saving wrote into the project")
			}
			if p.sh(c.line); maps.Equal(p.state(), before) {
				t.Fatal("the line changed nothing")
			}
			if i%2 == 0 { // Undo must do with and without the hook after the line.
				p.end(c.line)
			}
			if strings.HasPrefix(c.line, "git") {
				p.sh(prune)
			}
			p.undo()
			p.hasAll(before)
		})
	}
}

func TestLaterChangesConflict(t *testing.T) {
	for _, c := range []struct{ setup, line, later, show, undone, redone string }{
		{files, "rm a", "echo later >a", "cat a", "first", "later"},
		{files, "echo new > a", "echo later >>a", "cat a", "first", "new later"},
		{files, "mv a z", "echo later >a", "cat a", "first", "later"},
		{files, "rm d/c", "rm -r d; ln -s e d", "cat d/c e/c", "inner other", ""},
		{files, "rm a", "ln -s b a", "cat a b", "first second one", "second one second one"},
		{files, "rm a", "mkdir a; echo later >a/f", "cat a a.undone-*/f", "first later", ""},
		{topic, "git branch -D topic", "git branch topic $(git commit-tree -m Later HEAD^{tree})", "git log -1 --format=%s topic", "Topic", "Later"},
		{repository, "git restore -S b", "git add b", "git show :b", "staged", "edited"},
	} {
		t.Run(c.line+"; "+c.later, func(t *testing.T) {
			p := newProject(t, c.setup)
			p.run(c.line)
			p.end(c.line)
			p.sh(c.later)
			p.restore(request(), 1)
			if p.prints(c.show, c.undone); c.redone != "" {
				p.restore(redo, 0)
				p.prints(c.show, c.redone)
			}
		})
	}
}

func TestChangesWhileAskingAreKept(t *testing.T) {
	for _, c := range []struct{ setup, line, meanwhile, show, want string }{
		{files, "rm a", "echo later >a", "cat a", "later"},
		{files, "rm -r d", "ln -s e d", "cat e/*", "other"},
		{topic, "git branch -D topic", "git branch topic", "git log -1 --format=%s topic", "Two"},
		{repository, "git restore -S b", "git add b", "git show :b", "edited"},
		{topic, "git checkout -f topic", "git checkout -qb third", "git branch --show-current", "third"},
		{files, "rm b", "rm -r ~/.local/state/shellfirm/*/entries/*", "ls ~/.local/state/shellfirm/*/entries", ""},
	} {
		t.Run(c.line, func(t *testing.T) {
			p := newProject(t, c.setup)
			p.run(c.line)
			plan := p.plan(request())
			p.sh(c.meanwhile)
			if _, err := plan.Apply(t.Context()); err == nil {
				t.Error("no error")
			}
			p.prints(c.show, c.want)
		})
	}
}

func TestAMoveIsFoundWhereItLanded(t *testing.T) {
	for line, setup := range map[string]string{
		"git reset --hard HEAD~1; mv notes doc": "mkdir doc; echo f >doc/f; git add doc; git commit -qm Doc doc",
		"git checkout src; mv notes src":        "rm -r src",
	} {
		t.Run(line, func(t *testing.T) {
			p := newProject(t, repository+setup)
			before := p.state()
			p.run(line)
			p.end(line)
			p.undo()
			p.hasAll(before)
		})
	}
}

func TestUnrelatedWorkStays(t *testing.T) {
	p := newProject(t, repository)
	p.run("git reset --hard")
	p.sh("echo later >src/a; echo new >src/new; git add src/new; git branch later")
	p.undo()
	p.prints("cat b src/a; git show :b :src/new; git branch --list later", "edited later staged new later")
}

func TestWalkingBackAndForth(t *testing.T) {
	p := newProject(t, files)
	p.run("echo 2 > a")
	p.run("echo 3 > a")
	p.save("rm b") // This one never runs.
	for _, step := range []struct {
		undo.Request
		want string
	}{{request(), "2"}, {request(), "first"}, {redo, "2"}, {redo, "3"}, {request(), "2"}, {request(), "first"}} {
		p.restore(step.Request, 0)
		p.prints("cat a", step.want)
	}
	if _, _, err := p.store().Choose(t.Context(), request()); !errors.Is(err, undo.ErrNothing) {
		t.Errorf("past the oldest entry: %v", err)
	}
}

func TestChoosing(t *testing.T) {
	p := newProject(t, files+"mkdir ../other ../real; ln -s real ../out; echo far >../other/f")
	first := p.run("rm -r a b d").ID
	p.run("rm e/c")
	here := p.Host.Dir
	p.Host.Dir = p.Path("../other")
	p.run("rm f")
	p.Host.Dir = here

	p.undo("d/c")
	p.prints("ls . d", ".: d e d: c")
	elsewhere := request(first)
	elsewhere.To = "../out"
	p.restore(elsewhere, 0)
	p.prints("cat ../real/a ../real/d/c; ls", "first inner d e")
	p.undo(first, "a")
	p.undo()
	p.prints("ls . e ../other", ".: a d e ../other: e: c")
}

// Git's version of such a file is not the file, so it must not be put in its place.
func TestFilteredFileIsNotReplacedByItsBlob(t *testing.T) {
	p := newProject(t, `git init -q; git config filter.f.clean 'echo pointer'; echo 'big filter=f' >.gitattributes
echo the real content of the file >big; touch -t 202001020304 big; git add .; git commit -qm One`)
	p.run("rm big")
	_, err := p.plan(request()).Apply(t.Context())
	if text, _ := os.ReadFile(p.Path("big")); err == nil && string(text) != "the real content of the file\n" || err != nil && text != nil {
		t.Errorf("got %q, %v", text, err)
	}
}

func TestTrappedRepositoryRunsNothing(t *testing.T) {
	const traps = `printf '#!/bin/sh\necho $0 >>~/fired\n' >~/trap; chmod +x ~/trap; echo '* filter=f' >.git/info/attributes; mkdir -p .git/hooks
for h in reference-transaction post-index-change post-checkout; do cp ~/trap .git/hooks/$h; done
for k in filter.f.clean filter.f.smudge core.fsmonitor; do git config $k ~/trap; done; touch src/a; : >~/fired`
	const line, untrapped = "git reset --hard HEAD~1; ./script", "git -c core.fsmonitor= -c core.hooksPath=/dev/null -c filter.f.clean= -c filter.f.smudge= "
	p := newAgentProject(t, repository+traps)
	p.save(line)
	p.sh(untrapped + "reset --hard HEAD~1; rm notes")
	p.end(line)
	p.undo()
	p.prints("cat ~/fired b notes src/a", "edited notes two")
	p.prints("git add src 2>/dev/null; git branch new; grep -c -m1 trap ~/fired; grep -c -m1 reference ~/fired", "1 1") // Plain git does run them.
}
