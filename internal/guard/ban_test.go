package guard_test

import (
	"strings"
	"testing"

	"shellfirm/internal/config"
	"shellfirm/internal/guard"
	"shellfirm/internal/policy"
	"shellfirm/internal/sandbox"
)

const limitedBans = `version: 1
deny:
  - {id: git:force_push, on_branches: &kept [main, release/*]}
  - {id: git:push_mirror, on_branches: *kept}
  - {id: git:reset, on_branches: *kept}
  - {id: git:force_delete_branch, on_branches: *kept}
  - {id: git:overwrite_branch, on_branches: *kept}
  - {id: fs:recursively_delete, on_branches: *kept}
`

func verdictOn(t *testing.T, box *sandbox.Sandbox, line string) policy.Verdict {
	t.Helper()
	cfg, _ := config.Load(box.Host) // Some policies here have mistakes on purpose.
	a, err := guard.Guard{Host: box.Host, Config: cfg}.Check(t.Context(), guard.Request{Line: line, VerdictOnly: true})
	if err != nil {
		t.Fatalf("%s: %v", line, err)
	}
	return a.Verdict
}

func TestABanLimitedToBranches(t *testing.T) {
	const main, unknown = "branch main", "a branch that may be main or release/*"
	box := sandbox.New(t)
	box.Write(config.PolicyName, limitedBans)
	box.Git("init", "-q", "-b", "main")
	box.Git("commit", "-q", "--allow-empty", "-m", "first")
	box.Git("switch", "-q", "-c", "topic")
	box.Git("worktree", "add", "-q", "on-main", "main")
	box.Git("worktree", "add", "-q", "--detach", "detached")
	box.Git("worktree", "add", "-q", "--detach", "rebasing")
	box.Write(".git/worktrees/rebasing/rebase-merge/head-name", "refs/heads/topic\n")
	box.Git("config", "remote.live.url", "../live")
	box.Git("config", "remote.live.push", "refs/heads/topic:refs/heads/main")
	for line, want := range map[string]string{
		"git push -f":                                                    "",
		"git push -f origin topic":                                       "",
		"git push -f origin HEAD":                                        "",
		"git push -f origin main:topic":                                  "",
		`git push -f "$REMOTE" topic`:                                    "",
		`git push -f origin "$(git branch --show-current)"`:              "",
		"git push origin main; git reset --hard":                         "",
		"git reset --hard; git switch main":                              "",
		"git switch main && git pull && git switch topic && git push -f": "",
		"git rebase main && git push -f":                                 "",
		"git rebase --onto main old && git push -f":                      "",
		"gh repo view co && git reset --hard":                            "",
		"gh pr create --title checkout && git push -f":                   "",
		"git branch -D old":                                              "",
		"git -C rebasing reset --hard":                                   "",
		"git -C detached push -f origin HEAD:topic":                      "",
		"ssh host.invalid rm -r /srv/app":                                "",
		"rm -r src":                                                      "",

		"git push -f origin main":                                               main,
		"git push origin +HEAD:refs/heads/main":                                 main,
		"git push -f origin topic HEAD:heads/main":                              main,
		"git switch main || git switch master; git reset --hard":                main,
		"git switch main; git switch tpoic; git reset --hard":                   main,
		"if pick; then git switch main; else git switch topic; fi; git push -f": main,
		"git switch main && git -C detached switch other && git reset --hard":   main,
		"git rebase topic main && git push -f":                                  main,
		"git branch -m main && git push -f origin HEAD":                         main,
		"git push -f live":                                           main,
		"git push -f --all":                                          main,
		"git switch main && git reset --hard":                        main,
		"git checkout -t origin/main && git reset --hard":            main,
		"git -C on-main reset --hard":                                main,
		"git --git-dir=.git/worktrees/on-main reset --hard":          main,
		"git branch -D old main":                                     main,
		"git checkout -B main topic":                                 main,
		"git symbolic-ref HEAD refs/heads/main && git reset --hard":  main,
		"rm -r on-main/src":                                          main,
		"cd on-main && git -C .. status && git push -f origin topic": main,
		"git push -f origin release/2":                               "branch release/2",

		`git push -f origin "$BRANCH"`:                     unknown,
		`git push -f origin "HEAD:$(pick)"`:                unknown,
		`git push -f origin "$(cut -d: -f1 list)"`:         unknown,
		"pick | xargs git push -f origin":                  unknown,
		"git push -f $WHERE":                               unknown,
		"git push -f origin 'refs/heads/x*:refs/heads/*'":  unknown,
		"git push -f origin :":                             unknown,
		"gh co 7 && git reset --hard":                      unknown,
		"gh -R shop/app pr checkout 7 && git reset --hard": unknown,
		"gh pr -R shop/app checkout 7 && git reset --hard": unknown,
		"gh pr checkout 7 && git reset --hard":             unknown,
		"glab mr checkout 7 && git reset --hard":           unknown,
		"git switch - && git reset --hard":                 unknown,
		`git switch "$(pick)" && git reset --hard`:         unknown,
		"git -C detached reset --hard":                     unknown,
		`cd "$(pick)" && git reset --hard`:                 unknown,
		"git clone ../x new && cd new && git reset --hard": unknown,
		"ssh host.invalid git reset --hard":                unknown,
		"git branch --merged | xargs git branch -D":        unknown,
		"git -C rebasing push --mirror ../x":               main,
	} {
		v, got := verdictOn(t, box, line), ""
		if len(v.Bans) > 0 {
			got = v.Bans[0].Met
		}
		if got != want || (v.Action == policy.Deny) != (want != "") {
			t.Errorf("%s: got %q and action %v, want %q", line, got, v.Action, want)
		}
	}
}

func TestNothingNarrowsABan(t *testing.T) {
	for name, policies := range map[string][2]string{
		"a nested limit":      {"deny: [git:reset]", "deny: [{id: git:reset, on_branches: [main]}]"},
		"an outer limit":      {"deny: [{id: git:reset, on_branches: [main]}]", "deny: [git:reset]"},
		"a misspelt key":      {"", "deny: [{id: git:reset, on_branch: [main]}]"},
		"an empty list":       {"", "deny: [{id: git:reset, on_branches: []}]"},
		"no list":             {"", "deny: [{id: git:reset, on_branches: main}]"},
		"a bad item":          {"", "deny: [{id: git:reset, on_branches: [main, [x]]}]"},
		"a key set twice":     {"", "deny: [{id: git:reset, on_branches: [topic], on_branches: [main]}]"},
		"a wildcard in front": {"", "deny: [{id: git:reset, on_branches: [main, '*-live']}]"},
	} {
		box := sandbox.New(t)
		box.Git("init", "-q", "-b", "topic")
		box.Write("../"+config.PolicyName, policies[0])
		box.Write(config.PolicyName, policies[1])
		if v := verdictOn(t, box, "git reset --hard"); v.Action != policy.Deny {
			t.Errorf("%s: got %+v", name, v)
		}
		cfg, err := config.Load(box.Host)
		if dead, _ := cfg.DeadBans(); (err != nil || len(dead) > 0) != (policies[0] == "") {
			t.Errorf("%s: got the error %v and the warnings %v", name, err, dead)
		}
	}
}

func TestABansMessageIsBoundedText(t *testing.T) {
	box := sandbox.New(t)
	box.Write(config.PolicyName, "deny:\n- git:reset\n"+`- {id: git:reset, message: "Ask\n first\e[2J\u202e."}`+"\n"+
		strings.Repeat("- {id: git:reset, message: "+strings.Repeat("x", 5000)+"}\n", 9))
	v := verdictOn(t, box, "git reset --hard")
	want := "Command matches a deny-listed pattern: git:reset is banned by " + box.Path(config.PolicyName) + `:3, which says: Ask first\x1b[2J\u202e.`
	if v.DenialReason != want || len(v.Bans) != 3 || len([]rune(v.Bans[1].Message)) != 500 {
		t.Errorf("got %+v", v)
	}
}
