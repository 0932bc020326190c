package undo_test

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"shellfirm/internal/config"
	"shellfirm/internal/effect"
	"shellfirm/internal/guard"
	"shellfirm/internal/policy"
	"shellfirm/internal/sandbox"
	"shellfirm/internal/sys/host"
	"shellfirm/internal/undo"
)

// repository has two commits, and work in every state.
const repository = `git init -qb main; mkdir src; echo one >src/a; echo b >b; echo .env >.gitignore; git add .; git commit -qm One
echo two >src/a; git commit -qam Two; echo staged >b; git add b; echo edited >b; echo notes >notes; echo KEY=1 >.env; `

// project is a sandbox in which lines really run, between the hooks of a person or an agent.
type project struct {
	*sandbox.Sandbox
	t      *testing.T
	caller policy.Caller
	limits policy.UndoLimits
}

func newProject(t *testing.T, setup string) *project {
	t.Helper()
	t.Parallel()
	p := &project{Sandbox: sandbox.New(t), t: t, limits: policy.Defaults().Undo.Limits}
	p.limits.MinFree, p.limits.Timeout = 0, p.limits.MaxAge
	p.sh(setup)
	return p
}

func (p *project) sh(script string) string {
	p.t.Helper()
	out, err := p.Command("bash", "-ec", script).CombinedOutput()
	if err != nil {
		p.t.Fatalf("%s: %v\n%s", script, err, out)
	}
	return string(out)
}

func guardOf(h host.Host, limits policy.UndoLimits) guard.Guard {
	g := guard.Guard{Host: h, Config: config.LoadPersonal(h), Installed: func(host.Host) []policy.Protected { return nil }}
	g.Config.Settings.Undo.Limits = limits
	return g
}

func (p *project) store() *undo.Store { return guardOf(p.Host, p.limits).Store() }

func (p *project) check(line string) (a guard.Assessment) {
	p.t.Helper()
	var err error
	sandbox.Timeless(p.t, func() {
		a, err = guardOf(p.Host, p.limits).Check(context.Background(), guard.Request{Line: line, Caller: p.caller, Hook: true, Conversation: "ours"})
	})
	p.must(err)
	return a
}

func (p *project) admit(a guard.Assessment) (undo.Receipt, error) {
	call := undo.Call{Origin: undo.Origin{Command: a.Line}, Key: a.Line}
	if p.caller == policy.Agent {
		call.Agent, call.Session = "agent", "ours"
	}
	return a.Admit(p.t.Context(), call, nil)
}

// save is the hook before a line, and run also runs the line.
func (p *project) save(line string) undo.Receipt {
	p.t.Helper()
	receipt, err := p.admit(p.check(line))
	p.must(err)
	return receipt
}

func (p *project) run(line string) undo.Receipt {
	p.t.Helper()
	receipt := p.save(line)
	p.sh(line)
	return receipt
}

// end is the hook after a line.
func (p *project) end(line string) undo.Receipt {
	p.t.Helper()
	receipt, err := p.store().End(p.t.Context(), line)
	p.must(err)
	return receipt
}

func request(operands ...string) undo.Request {
	return undo.Request{Restore: effect.Restore{Operands: operands}}
}

var redo = undo.Request{Restore: effect.Restore{Redo: true}}

func (p *project) plan(r undo.Request) *undo.Plan {
	p.t.Helper()
	p.must(p.store().Settle(p.t.Context()))
	plan, _, err := p.store().Choose(p.t.Context(), r)
	p.must(err)
	return plan
}

// restore carries out a plan that must have so many conflicts.
func (p *project) restore(r undo.Request, conflicts int) {
	p.t.Helper()
	plan := p.plan(r)
	if got := plan.Conflicts(); len(got) != conflicts {
		p.t.Fatalf("want %d conflicts, got %+v", conflicts, got)
	}
	_, err := plan.Apply(p.t.Context())
	p.must(err)
}

func (p *project) undo(operands ...string) {
	p.t.Helper()
	p.restore(request(operands...), 0)
}

func (p *project) entries() (commands []string) {
	p.t.Helper()
	for e, err := range p.store().Summaries() {
		p.must(err)
		commands = append(commands, e.Command)
	}
	return commands
}

// stored returns the files of the store that hold some text.
func (p *project) stored(text string) (files []string) {
	for name, state := range tree(undo.Dir(p.Host)) {
		if strings.Contains(state, text) && state[0] == '-' {
			files = append(files, undo.Dir(p.Host)+name)
		}
	}
	slices.Sort(files)
	return files
}

// tree describes all that is in a folder: the mode, and for a file or link its time and content.
func tree(root string) map[string]string {
	all := map[string]string{}
	_ = filepath.WalkDir(root, func(file string, _ fs.DirEntry, _ error) error { // What is missing shows in the comparison.
		info, err := os.Lstat(file)
		if err != nil {
			return err
		}
		state := info.Mode().String()
		if target, err := os.Readlink(file); err == nil {
			state += fmt.Sprint(" ", info.ModTime().UnixNano(), " ", target)
		} else if info.Mode().IsRegular() {
			text, _ := os.ReadFile(file)
			state += fmt.Sprint(" ", info.ModTime().UnixNano(), " ", string(text))
		}
		all[file[len(root):]] = state
		return nil
	})
	return all
}

// state is the project's files, with git's records in place of its folder.
func (p *project) state() map[string]string {
	all := tree(p.Host.Dir)
	maps.DeleteFunc(all, func(name, _ string) bool { return strings.Contains(name+"/", "/.git/") })
	if host.Exists(p.Path(".git")) {
		all["git"] = p.sh("git for-each-ref; cat .git/HEAD; git ls-files -s; git stash list --format='%H %gs'; git worktree list; git fsck --no-dangling --no-reflogs 2>&1")
	}
	return all
}

// hasAll fails unless everything is as it was. Undo deletes nothing, so there may be more.
func (p *project) hasAll(before map[string]string) {
	p.t.Helper()
	now := p.state()
	for name, was := range before {
		if now[name] != was {
			p.t.Errorf("%q is\n%.600s\nand was\n%.600s", name, now[name], was)
		}
	}
}

func (p *project) prints(script, want string) {
	p.t.Helper()
	if got := strings.Join(strings.Fields(p.sh(script)), " "); got != want {
		p.t.Errorf("%s prints %q, want %q", script, got, want)
	}
}

func (p *project) must(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatal(err)
	}
}
