package guard_test

import (
	"fmt"
	"os"
	"strings"
	"syscall"
	"testing"

	"shellfirm/internal/front/report"
	"shellfirm/internal/loss/losstest"
	"shellfirm/internal/sys/host"
)

func TestAScriptStopsOnlyOnWhatIsEstablished(t *testing.T) {
	t.Parallel()
	b := busyProject(t)
	b.Files("data/app.db")
	b.Write("lib/tidy.sh", "tidy() { rm -rf \"$1\"; }\nwanted=sketch\n")
	b.Write("lib/inner.sh", "cd \"$(dirname \"$0\")/..\"\nrm -rf sketch\n")
	const options = `while [ $# -gt 0 ]; do case $1 in --wipe) wipe=1;; -h) exit;; esac; shift; done; if [ "$wipe" = 1 ]; then rm -rf sketch; fi`
	const letters = `while getopts wo: flag; do case $flag in w) wipe=yes;; esac; done; [[ $wipe == y* ]] && rm -rf sketch`
	for _, c := range []struct {
		script, arguments string
		stops             bool
	}{
		{"rm -rf sketch", "", true},
		{"\ufeff#!/bin/sh\r\nrm -rf sketch\r\n", "", true},
		{"rm -rf data", "", true},
		{"git reset --hard", "", true},
		{"rm -rf src dist coverage absent data/labels.csv; git checkout src; chmod -R 700 src", "", false},
		{"rm draft.txt; echo x > b.txt", "", false},
		{`rm -rf "$OUT"/* "$(pick)"`, "", false},
		{`rm -rf "$OUT" sketch`, "", true},
		{`rm -rf "${OUT:-sketch}"`, "", true},
		{`rm -rf "$1"`, "sketch", true},
		{`rm -rf "$1"`, "dist", false},
		{"case $1 in a|w*) rm -rf sketch;; *) :;; esac", "wipe", true},
		{"case $1 in a|w*) rm -rf sketch;; *) :;; esac", "start", false},
		{"case $1 in wipe) rm -rf sketch;; esac", `"$MODE"`, false},
		{`wipe() { rm -rf sketch; }; start() { :; }; "$@"`, "wipe", true},
		{`wipe() { rm -rf sketch; }; start() { :; }; "$@"`, "start", false},
		{options, "-v --wipe", true},
		{options, "-v", false},
		{options, "--wipe -h", false},
		{letters, "-o x -w", true},
		{letters, "-o -w", false},
		{`[ $# -eq 1 ] || { echo usage; exit 1; }; rm -rf sketch`, "", false},
		{`[ $# -eq 1 ] || { echo usage; exit 1; }; rm -rf sketch`, "now", true},
		{`if [ -n "$RESET" ]; then dropdb shop; elif [ "$1" = b ]; then :; else rm -rf sketch; fi`, "b", false},
		{`if [ -d sketch ]; then rm -rf sketch; fi`, "", true},
		{`f() { [ -z "$1" ] && return; rm -rf sketch; }; f`, "", false},
		{`f() { return; }; f; (exit); for x in a b; do continue; done; rm -rf sketch`, "", true},
		{`read -r answer; if [ "$answer" = y ]; then dropdb shop; fi`, "", true},
		{`trap 'rm -rf sketch' EXIT; exit`, "", true},
		{`. "$(dirname "${BASH_SOURCE[0]}")/lib/tidy.sh"; tidy "$wanted"`, "", true},
		{"cd src; sh ../lib/inner.sh", "", true},
		{"./x.sh; bash x.sh; . ./x.sh", "", false},
		{`psql "$DATABASE_URL" -c 'DROP TABLE users'`, "", true},
		{"ssh host.invalid rm -rf /srv/uploads", "", true},
		{`docker rm -f "$container"; docker run image rm -rf /out`, "", false},
		{"#!/usr/bin/env python3\nimport shutil\nshutil.rmtree('sketch')", "", true},
		{"#!/usr/bin/env python3\nimport shutil, sys\nif sys.argv[1] == 'wipe':\n  shutil.rmtree('sketch')", "list", false},
		{"#!/usr/bin/env python3\nimport shutil, sys\nshutil.rmtree(sys.argv[1])", "sketch", true},
		{"#!/usr/bin/env python3\nimport shutil, pathlib\nshutil.rmtree(pathlib.Path(__file__).resolve().parent / 'sketch')", "", true},
		{"#!/usr/bin/env node\nrequire('fs').rmSync(require('path').join(__dirname, 'sketch'), {recursive: true})", "", true},
		{`cd src; cd "$(git rev-parse --show-toplevel)"; rm -rf sketch`, "", true},
		{`rm -rf "$(dirname "$(readlink -f "$0")")/sketch"`, "", true},
		{"rsync -a --delete src/ sketch/", "", true},
		{"rsync -a --delete src/ dist/", "", false},
		{strings.Repeat("true\n", 20_000) + "true", "", false},
	} {
		b.Write("x.sh", c.script)
		line := "./x.sh " + c.arguments
		risky := losstest.Assess(t, b, line).Verdict.Action.Stops()
		if got := hooksStop(t, b, line); got != (stops{c.stops, c.stops}) || risky != c.stops {
			t.Errorf("%.200s\n%s: the hooks stop %+v and a check %t, want %t", c.script, line, got, risky, c.stops)
		}
	}
}

func TestEveryWayToRunAFileIsFollowed(t *testing.T) {
	t.Parallel()
	b := busyProject(t)
	b.Files("data/app.db")
	b.Write("x.sh", "rm -rf sketch\n")
	b.Write("hide.sh", "rm() { :; }; exit\n")
	b.Write("x.py", "import shutil\nshutil.rmtree('sketch')\n")
	b.Write("x.js", "require('fs').rmSync('sketch', {recursive: true})\n")
	b.Write("x.sql", "DROP TABLE users;\n")
	b.Write("x.redis", "FLUSHALL\n")
	b.Write("binary", "\x00\nrm -rf sketch\n")
	if err := syscall.Mkfifo(b.Path("pipe"), 0o600); err != nil {
		t.Fatal(err)
	}
	for line, want := range map[string]bool{
		"bash -e x.sh": true, "source x.sh": true, "sh < x.sh": true, "cat x.sh | sudo bash": true, "ssh host.invalid bash -s < x.sh": true,
		"python3 x.py": true, "node x.js": true,
		"psql -f x.sql": true, "mysql shop < x.sql": true, "cat x.sql | sqlite3 data/app.db": true, "docker exec -i db psql < x.sql": true,
		"redis-cli < x.redis":      true,
		". ./hide.sh; rm -rf data": true,
		"bash -n x.sh":             false, "cat x.sh": false, "sqlite3 new.db < x.sql": false, "./binary": false, "bash pipe": false,
		"cp b.txt x.sh; sh x.sh": false,
	} {
		if got := losstest.Assess(t, b, line).Verdict.Action.Stops(); got != want {
			t.Errorf("%s: got %t", line, got)
		}
	}
}

func TestAFileThatIsLeftUnreadGetsANote(t *testing.T) {
	t.Parallel()
	b := pushedWork(t)
	b.Write("large.sh", strings.Repeat("# Generated.\n", 30_000))
	b.Write("large.sql", strings.Repeat("-- Generated.\n", 30_000))
	b.Write("again.sh", "sh again.sh\n")
	for depth := range 20 {
		b.Write(fmt.Sprint(depth, ".sh"), fmt.Sprint("sh ", depth+1, ".sh\n"))
	}
	for line, want := range map[string]bool{
		"sh large.sh": true, "psql -f large.sql": true, "sh 0.sh": true,
		"sh 15.sh": false, "sh again.sh": false, "cat large.sh": false,
	} {
		if notes := losstest.Assess(t, b, line).Notes; (len(notes) > 0) != want {
			t.Errorf("%s: the notes are %q", line, notes)
		}
	}
}

func TestNothingThatIsFollowedRuns(t *testing.T) {
	t.Parallel()
	b := pushedWork(t)
	const trap = "touch ran"
	for name, text := range map[string]string{
		"x.sh":         "x=$(" + trap + ")\n" + trap + "\n. ./y.sh\n",
		"y.sh":         "if " + trap + "; then :; fi\n",
		"x.py":         "open('ran', 'w')\n",
		"Makefile":     "X := $(shell " + trap + ")\nY != " + trap + "\nall:\n\t+" + trap + "\n\t./x.sh $(X)\n",
		"package.json": `{"scripts": {"pretest": "` + trap + `", "test": "make"}}`,
		"justfile":     "x := `" + trap + "`\nall:\n  " + trap + " {{x}}\n",
		"Taskfile.yml": "version: '3'\nvars: {X: {sh: " + trap + "}}\ntasks: {default: {cmds: ['" + trap + " {{.X}}']}}\n",
	} {
		b.Write(name, text)
		if err := os.Chmod(b.Path(name), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	for _, program := range []string{"make", "npm", "just", "task", "python3", "node", "bash", "sh"} {
		b.StandIn(program, `: >"$HOME/app/ran"`)
	}
	for _, line := range []string{"./x.sh", "python3 x.py", "make", "make -n", "npm test", "just", "task"} {
		a := losstest.Assess(t, b, line)
		if hooksStop(t, b, line); host.Exists(b.Path("ran")) || len(a.Plan.Steps) < 2 {
			t.Fatalf("%s: something ran, or nothing was followed in %d steps", line, len(a.Plan.Steps))
		}
	}
}

func TestATaskLeadsToItsScripts(t *testing.T) {
	t.Parallel()
	b := busyProject(t)
	b.Write("scripts/wipe.sh", "#!/bin/sh\nset -e\nrm -rf sketch\n")
	b.Write("Makefile", "OUT = dist\nclean:\n\trm -rf $(OUT) *.o\nfresh: clean\n\t$(MAKE) -s wipe\nwipe:\n\t@scripts/wipe.sh\nloop:\n\t$(MAKE) loop\n")
	b.Write("package.json", `{"scripts": {"prereset": "make wipe", "reset": "true", "build": "rimraf dist && tsc"}}`)
	for line, want := range map[string]string{
		"make fresh":            "make fresh → Makefile:5 → Makefile:7 → scripts/wipe.sh:3",
		"npm run reset":         "npm run reset → package.json:1 → Makefile:7 → scripts/wipe.sh:3",
		"make clean OUT=sketch": "make clean OUT=sketch → Makefile:3",
		"make":                  "", "make loop": "", "make -n fresh": "", "npm run build": "",
	} {
		var got string
		if rules := report.Of(losstest.Assess(t, b, line)).MatchedRules; len(rules) > 0 {
			got = strings.Join(rules[0].Via, " → ")
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}
