package repo_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"shellfirm/internal/front/report"
	"shellfirm/internal/sandbox"
)

// drawRemotes returns a repository whose branches, and those of its remotes
// origin and fork, point anywhere in a tree of commits.
func drawRemotes(t *rapid.T) *sandbox.Sandbox {
	s := sandbox.New(t)
	s.Git("init", "-q", "-b", "main", "--template=")
	const commits = 8
	node := func(below int, label string) string {
		return fmt.Sprint("refs/nodes/", rapid.IntRange(0, below-1).Draw(t, label))
	}
	stream := commit("refs/nodes/0", "0", "", "")
	for n := 1; n < commits; n++ {
		stream += commit(fmt.Sprint("refs/nodes/", n), fmt.Sprint(n), node(n, "parent"), "")
	}
	for _, branch := range []string{"main", "topic", "fresh"} {
		stream += "reset refs/heads/" + branch + "\nfrom " + node(commits, branch) + "\n"
	}
	fastImport(t, s, stream)

	settings := ""
	for _, remote := range []string{"origin", "fork"} {
		settings += fmt.Sprintf("[remote %q]\nurl = ../%[1]s\nfetch = +refs/heads/*:refs/remotes/%[1]s/*\n", remote)
		s.Git("init", "-q", "--bare", "--template=", "-b", "unborn", "../"+remote)
	}
	s.Write(".git/config", settings)
	for _, remote := range []string{"origin", "fork"} {
		s.Git("push", remote, node(commits, "their main")+":refs/heads/main", node(commits, "their topic")+":refs/heads/topic")
	}
	s.Git("symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/main")
	s.Write(".git/config", settings+"[branch \"main\"]\nremote = origin\nmerge = refs/heads/"+pick(t, "upstream", "main", "topic")+"\n"+
		pick(t, "pushRemote", "", "pushRemote = fork\n", "[remote]\npushDefault = fork\n")+
		pick(t, "setting", "", "[push]\ndefault = current\n", "[push]\ndefault = upstream\n", "[push]\ndefault = matching\n",
			"[remote \"origin\"]\npush = refs/heads/main:refs/heads/review\n"))
	return s
}

func TestPushAgainstGit(t *testing.T) {
	t.Parallel()
	var covered coverage
	rapid.Check(t, func(t *rapid.T) {
		s := drawRemotes(t)
		args := drawCommand(t,
			"push -f origin?", "push fork --force main?", "push -uf origin HEAD", "push -f origin main topic fresh?",
			"push origin +topic main", "push origin +main:topic fresh?", "push -f origin HEAD:refs/heads/new", "push -f --all fork?",
			"push -f origin main~1:main", "push origin +refs/heads/*:refs/heads/*", "push -f origin fresh", "push -f origin heads/main:new",
			"push origin +:", "push origin --delete topic main?", "push fork :topic")
		said := measure(t, s, "git", args)
		if !covered.count(said) {
			return
		}
		held := func() (commits []string) {
			for _, remote := range []string{"origin", "fork"} {
				for id := range strings.FieldsSeq(s.Git("-C", "../"+remote, "rev-list", "--all")) {
					commits = append(commits, remote+id)
				}
			}
			return commits
		}
		missing := func(from, in []string) int {
			return len(slices.DeleteFunc(slices.Clone(from), func(id string) bool { return slices.Contains(in, id) }))
		}
		before := held()
		output := attempt(s, args...)
		after := held()

		sent, dropped := missing(after, before), missing(before, after)
		if (said.Loss == report.Recoverable) || *said.Impact.Unrecoverable != dropped || said.Impact.Unit == "commits" && said.Impact.Count != sent {
			t.Fatalf("git %q: %s\nsaid %q, %q; sent %d and dropped %d", args, output, said.Detail, said.Loss, sent, dropped)
		}
	})
	covered.require(t)
}
