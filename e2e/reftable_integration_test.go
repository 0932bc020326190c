//go:build integration

package e2e

import (
	"encoding/json"
	"os/exec"
	"slices"
	"testing"

	"shellfirm/internal/front/report"
	"shellfirm/internal/sandbox"
)

// The same history must get the same answers in both ref formats. The git of
// Debian 12 has no reftable, so .ci/run installs a later one as git-reftable.
func TestRefFormats(t *testing.T) {
	git, err := exec.LookPath("git-reftable")
	if err != nil {
		t.Fatal(err)
	}
	for _, format := range []string{"files", "reftable"} {
		t.Run(format, func(t *testing.T) {
			box := sandbox.New(t)
			box.StandIn("git", "exec '"+git+`' "$@"`)
			box.Files("a.txt", "b.txt")
			mustPrint(t, box, "sh", "-ec", `
				git init -q --ref-format=$0 -b main
				git init -q --ref-format=$0 --bare ../origin.git
				git remote add origin ../origin.git
				git add .; git commit -qm start
				for n in 1 2 3; do git commit -q --allow-empty -m "pushed $n"; done
				git push -qu origin main
				git reset -q --hard HEAD~3
				git switch -qc topic
				for n in 1 2; do git commit -q --allow-empty -m "local $n"; done
				git switch -q main
				git worktree add -qb side ../side
				echo edit | tee -a a.txt b.txt ../side/a.txt
				test "$(git rev-parse --show-ref-format)" = $0`, format)

			for _, c := range []struct {
				line, rule string
				lost       int
				protected  bool
			}{
				{"git reset --hard", "git:reset", 2, true},
				{"git -C ../side reset --hard", "git:reset", 1, false},
				{"git push --force", "git:force_push", 3, true},
				{"git push --force-with-lease origin side:main", "git:force_push", 3, true},
				{"git branch -D topic", "git:force_delete_branch", 2, true},
			} {
				out, _ := box.Command("shellfirm", "check", "--json", "--command", c.line).Output() // A risky line exits 1.
				var got report.Report
				if err := json.Unmarshal(out, &got); err != nil || len(got.MatchedRules) == 0 || got.Impact == nil || got.Impact.Unrecoverable == nil {
					t.Errorf("%s: got %s (%v)", c.line, out, err)
					continue
				}
				if got.MatchedRules[0].ID != c.rule || *got.Impact.Unrecoverable != c.lost || slices.Contains(got.Context.Labels, "branch=main") != c.protected {
					t.Errorf("%s: got %s, want %+v", c.line, out, c)
				}
			}
		})
	}
}
