package undo_test

import (
	"maps"
	"slices"
	"testing"

	"shellfirm/internal/policy"
	"shellfirm/internal/sys/host"
	"shellfirm/internal/undo"
)

// script stands for a program whose effects cannot be seen.
const script = "./script"

func newAgentProject(t *testing.T, setup string) *project {
	t.Helper()
	p := newProject(t, setup)
	p.caller = policy.Agent
	return p
}

func TestCheckpointRoundTrip(t *testing.T) {
	for _, does := range []string{"rm notes .env b", "echo new >notes; echo new >src/a", "git reset -q --hard HEAD~1; git clean -qfdx", "git branch -qD topic"} {
		for name, ends := range map[string]bool{"with the after hook": true, "without it": false} {
			t.Run(does+" "+name, func(t *testing.T) {
				p := newAgentProject(t, topic)
				show := "cat notes .env b src/a; git ls-files -s; git for-each-ref"
				before, untouched := p.sh(show), tree(p.Host.Dir)
				if p.save(script); !maps.Equal(tree(p.Host.Dir), untouched) {
					t.Error("the checkpoint wrote into the project")
				}
				if p.sh(does); ends {
					p.end(script)
					p.sh(prune)
				}
				if p.undo(); p.sh(show) != before {
					t.Errorf("got\n%s\nwant\n%s", p.sh(show), before)
				}
			})
		}
	}
}

func TestCheckpointStoresOnlyChanges(t *testing.T) {
	p := newAgentProject(t, repository+"echo unchanged >same; echo doomed >old; touch -t 202001020304 same")
	p.Setenv("XDG_STATE_HOME", p.Path("state")) // Not even a store in the repository is copied.
	p.save(script)
	first := p.stored("unchanged")
	if p.end(script); p.entries() != nil {
		t.Errorf("a call that changed nothing left %q", p.entries())
	}
	p.save(script)
	p.sh("rm old")
	if r := p.end(script); !slices.Equal(r.Files, []undo.Path{undo.Path(p.Path("old"))}) || r.ID == "" {
		t.Errorf("got %+v", r)
	}
	p.save(script)
	if now := p.stored("unchanged"); len(first) != 1 || !slices.Equal(now, first) || len(p.stored("doomed")) != 1 {
		t.Errorf("the copies were %q, and are %q and %q", first, now, p.stored("doomed"))
	}
}

func TestNoCheckpoint(t *testing.T) {
	for name, setup := range map[string]string{"outside a repository": files, "in a home folder": files + "git init -q ~", "for a person": repository} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t, setup)
			if name != "for a person" {
				p.caller = policy.Agent
			}
			if p.save(script); host.Exists(undo.Dir(p.Host)+"/checkpoints") || len(p.entries()) > 0 || name == "for a person" && host.Exists(undo.Dir(p.Host)) {
				t.Errorf("saved %q", p.stored(""))
			}
		})
	}
}

func TestCheckpointOutlastsAFailedEntry(t *testing.T) {
	p := newAgentProject(t, repository)
	p.save(script)
	p.sh("rm notes; cd ~/.local/state/shellfirm/*; : >entries")
	if r, err := p.store().End(t.Context(), script); err == nil || r.ID != "" {
		t.Errorf("got %+v, %v", r, err)
	}
	p.save(script)
	p.sh("rm ~/.local/state/shellfirm/*/entries")
	p.undo()
	p.prints("cat notes", "notes")
}

func TestUndoLeavesARunningCallCovered(t *testing.T) {
	p := newAgentProject(t, repository)
	p.run("rm .env")
	p.save(script)
	p.undo()
	p.sh("rm notes")
	p.end(script)
	p.undo()
	p.prints("cat .env notes", "KEY=1 notes")
}

func TestWhatAnAgentMayDo(t *testing.T) {
	p := newProject(t, files)
	theirs := p.run("rm a").ID
	p.caller = policy.Agent
	if p.check("shellfirm undo --yes").Verdict.AgentAllowed {
		t.Error("it may undo a person's command")
	}
	own := p.run("rm b").ID
	for line, allowed := range map[string]bool{
		"shellfirm undo --list --json": true, "shellfirm undo --yes": true, "shellfirm undo --yes " + own: true, "shellfirm undo -y b": true,
		"shellfirm undo --yes " + theirs: false, "shellfirm undo -y a": false, "shellfirm undo -y; shellfirm undo -y": false, "shellfirm undo -y --force": false,
		"shellfirm undo --forget " + own: false, "shellfirm undo --forget --all": false, "shred a": false, "srm a": false,
		"rm -r ~/.local/state/shellfirm": false, "mv ~/.local/state/shellfirm ~/x": false, "mv ~/.local ~/x": false,
		"echo 'undo: {enabled: false}' > ~/.config/shellfirm/settings.yaml": false,
	} {
		if got := p.check(line).Verdict.AgentAllowed; got != allowed {
			t.Errorf("%s: allowed is %v", line, got)
		}
	}
}
