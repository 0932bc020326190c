package guard_test

import "testing"

func checkStops(t *testing.T, b box, want stops, lines ...string) {
	t.Helper()
	for _, line := range lines {
		if got := hooksStop(t, b, line); got != want {
			t.Errorf("%s: the hooks stop %+v, want %+v", line, got, want)
		}
	}
}

func TestEditsArePutAwayOnlyIfTheShellRequiresIt(t *testing.T) {
	t.Parallel()
	b := busyProject(t)
	for _, save := range []string{"git commit -am y", "git stash"} {
		const reset = "git reset --hard"
		checkStops(t, b, nobody,
			"x && "+save+" && "+reset,
			"x && { "+save+" && "+reset+"; }",
			"{ x; "+save+"; } && "+reset,
			save+" && ("+reset+")",
			save+" || exit 1; "+reset,
			"f() { "+save+" || return; "+reset+"; }; f",
			"if "+save+"; then "+reset+"; fi",
			"if ! "+save+"; then exit; fi; "+reset,
			"! "+save+" || "+reset,
		)
		checkStops(t, b, both,
			save+"; "+reset,
			"x && { "+save+"; "+reset+"; }",
			"x && ("+save+"; "+reset+")",
			"if x; then "+save+"; "+reset+"; fi",
			"f() { "+save+"; "+reset+"; }; x && f",
			"f() { x && return; "+save+"; }; f && "+reset,
			"x || "+save+" || "+reset,
			"x || "+save+" && "+reset,
			"! "+save+" && "+reset,
			"if ! "+save+"; then "+reset+"; fi",
			save+" || return; "+reset,
			"{ "+save+" & } && "+reset,
			save+" | cat && "+reset,
			"case $1 in a) "+save+"; "+reset+";; esac",
			`python3 -c 'import subprocess; subprocess.run("`+save+`".split())' && `+reset,
			"$DRY "+save+" && "+reset,
		)
	}
	b.Write("strict.sh", "set -e\ngit stash\ngit reset --hard")
	b.Write("lax.sh", "git stash\ngit reset --hard")
	b.Write("tested.sh", "set -e\nf() { git stash; git reset --hard; }\nf || true")
	checkStops(t, b, nobody, "sh strict.sh")
	checkStops(t, b, both, "sh lax.sh", "sh tested.sh")
}

func TestACommitIsHeldOnlyByARefThatIsSurelySet(t *testing.T) {
	t.Parallel()
	b := pushedWork(t)
	commit(b, "Unpushed")
	const reset = "git reset --hard HEAD~1"
	checkStops(t, b, nobody, "git branch kept; "+reset, "x && git tag kept && "+reset, "git push && "+reset)
	checkStops(t, b, both,
		"x && git branch kept; "+reset,
		"if x; then git tag kept; fi; "+reset,
		"f() { x && return; git branch kept; }; f; "+reset,
		"git push; "+reset,
		"git push || "+reset,
		"x && git switch -c try; "+reset,
	)
}

func TestAFileIsAsideOnlyIfTheMoveHasHappened(t *testing.T) {
	t.Parallel()
	b := busyProject(t)
	b.Files(".env")
	checkStops(t, b, nobody,
		"mv .env .env.old; cp b.txt .env",
		"for f in .env; do [ -f $f ] || continue; mv $f $f.old; done; make; mv .env.old .env",
		"cp .env .env.old && echo A=1 >>.env && make; mv .env.old .env",
	)
	checkStops(t, b, both,
		"mv .env .env.old & cp b.txt .env",
		"f() { x && return; mv .env .env.old; }; f; cp b.txt .env",
		"cp .env .env.old; rewrite .env.old; mv .env.old .env",
		"cp .env .env.old; echo >.env.old; mv .env.old .env",
		"cp b.txt .env.old; mv .env.old .env",
	)
}

func TestAScratchFolderIsLeftAsItWasEntered(t *testing.T) {
	t.Parallel()
	b := busyProject(t)
	checkStops(t, b, nobody,
		"mkdir s && cd s && x; cd .. && rm -rf s",
		"x; mkdir -p s/t && cd s/t && x; cd ../.. && rm -rf s",
		"mkdir s && pushd s && x; popd && rm -rf s",
		"rm -rf s && mkdir s && cd s && x; cd - && rm -rf s",
		"mkdir s && touch s/a && cp b.txt s && cd s && x; cd ..; rm -rf s",
		`cd "$(mktemp -d)" && git init -q && x && git reset --hard`,
		"mkdir s && cd s && git init -b main && x && git clean -fdx",
		"git clone --depth 1 ../origin.git && cd origin && git reset --hard HEAD~1",
		"git clone . s && cd s && rm -rf .git",
		"git clone . s; cd s; x; cd ..; rm -rf s",
		"git clone -b main . s && git -C s branch -D topic",
		"git worktree add -b try ../s && (cd ../s && x); git worktree remove --force ../s",
	)
	checkStops(t, b, both,
		"mkdir sketch && cd sketch && x; cd .. && rm -rf s",
		"mkdir -p sketch && cd sketch && x; cd .. && rm -rf sketch",
		"mkdir no/such && cd no/such; rm -rf *",
		"mkdir -p b.txt/s && cd b.txt/s; rm -rf *",
		"make; mkdir s && cd s; rm -rf *",
		"mkdir s; mkdir s && cd s; rm -rf *",
		"mkdir s && cp absent s && cd s; rm -rf *",
		"mkdir s && cd s && git reset --hard",
		"mkdir s; cd s; git init; git reset --hard",
		"git clone . s; cd s; git reset --hard",
		"git clone . s; cd s; rm -rf .git",
		"git clone . s && cd s && git push -f",
		"git clone . s && cd s && git --git-dir=../.git --work-tree=.. reset --hard",
		"git clone . s && mv draft.txt s && cd s && git clean -fd",
		"git worktree add ../s && cd ../s && git stash clear",
		"git worktree add ../s && mv draft.txt ../s; git worktree remove --force ../s",
		"mkdir s && mv draft.txt s && cd s && x; cd .. && rm -rf s",
	)
}
