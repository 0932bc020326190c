package undo_test

import (
	"strings"
	"testing"
	"time"

	"shellfirm/internal/policy"
)

func TestAnAgentMayDestroyOnlyItsOwnWork(t *testing.T) {
	const script = `printf '#!/bin/sh\n%s\n' 'mkdir -p out data ../far; echo 1 >out/a; echo 1 >data/x.db; echo 1 >../far/a' >../make; echo data >>.git/info/exclude
printf '#!/bin/sh\n%s\n' 'sed -i s/e/E/ notes; echo more >>src/a' >../edit; chmod +x ../make ../edit`
	// Each story is lines that the agent runs, or the person after "!". The last line is only checked.
	for story, passes := range map[string]bool{
		"mkdir r && echo x >r/a ;; rm -rf r":                                                                        true,
		"mkdir r && echo x >r/a ;; ! echo y >r/b ;; rm -rf r":                                                       false,
		"mkdir r && echo x >r/a ;; ! echo y >>r/a ;; rm -rf r":                                                      false,
		"mkdir r; echo x >r/a ;; ! echo y >>r/a ;; echo z >>r/a ;; rm -rf r":                                        false,
		"mkdir r ;; mv notes r ;; rm -rf r":                                                                         false,
		"mkdir r ;; cp -p notes r ;; rm -rf r":                                                                      true,
		"../make ;; rm -rf out data ../far":                                                                         true,
		"../make ;; rm data/x.db":                                                                                   true,
		"! ../make ;; rm -rf out":                                                                                   false,
		"echo more >>src/a ;; git checkout src/a":                                                                   true,
		"echo more >>src/a ;; sed -i s/more/most/ src/a ;; git checkout src/a":                                      true,
		"echo more >>src/a ;; git reset --hard":                                                                     false,
		"sed -i s/e/E/ b ;; git checkout b":                                                                         false,
		"../edit ;; git checkout src/a":                                                                             true,
		"../edit ;; git clean -f":                                                                                   false,
		"! echo mine >>src/a ;; ../edit ;; git checkout src/a":                                                      false,
		"! echo mine >>src/a ;; git stash -q; git stash pop -q ;; git checkout src/a":                               false,
		"! echo mine >>src/a ;; git stash -q ;; git stash pop -q ;; git checkout src/a":                             false,
		"! echo mine >>src/a; git stash -q ;; git stash pop -q ;; git checkout src/a":                               false,
		"echo more >>src/a ;; git stash -q ;; git stash pop -q ;; git checkout src/a":                               true,
		"! echo mine >>src/a; git add src ;; echo more >>src/a ;; git checkout HEAD src":                            false,
		"git init -q r; git -C r commit -q --allow-empty -m Try ;; rm -rf r":                                        true,
		"mkdir r ;; cp notes r ;; rm notes ;; rm -rf r":                                                             false,
		"mkdir r ;; cp notes r ;; cp -r r s ;; rm notes r/notes ;; rm -rf s":                                        false,
		"mkdir r; tar czf r/a.tgz notes ;; rm -rf r":                                                                true,
		"mkdir r; tar czf r/a.tgz notes ;; rm notes ;; rm -rf r":                                                    false,
		"mkdir r; tar czf r/a.tgz src/a ;; rm src/a ;; rm -rf r":                                                    true,
		"mkdir r; echo x >x ;; tar cf r/a.tar x ;; rm x ;; rm -rf r":                                                true,
		"! echo x >src/new ;; mkdir r; tar cf r/a.tar -C src . ;; rm src/new ;; rm -rf r":                           false,
		"mkdir r; tar cf r/a.tar src ;; rm src/a ;; rm -rf r":                                                       true,
		"mkdir r; tar cf - notes | gzip >r/a.tgz ;; rm notes ;; rm -rf r":                                           false,
		"mkdir r; tar cf a.tar --remove-files notes && gzip a.tar && mv a.tar.gz r ;; rm -rf r":                     false,
		"gzip notes ;; mkdir r; mv notes.gz r ;; gunzip r/notes.gz ;; rm -rf r":                                     false,
		"mkdir r; cp notes r ;; tar cf a.tar r ;; rm notes r/notes ;; git clean -f a.tar":                           false,
		"mkdir r; cat notes b >r/both ;; rm notes ;; rm -rf r":                                                      false,
		"mkdir r; dd if=notes of=r/n ;; rm notes ;; rm -rf r":                                                       false,
		"mkdir r; base64 <notes >>r/n ;; rm notes ;; rm -rf r":                                                      false,
		"mkdir r; echo notes >r/n ;; rm notes ;; rm -rf r":                                                          true,
		"cp -r src r ;; rm src/a ;; echo x >r/new ;; rm -rf r":                                                      true,
		"echo more >>src/a ;; git add src ;; git reset HEAD src/a && git checkout src/a":                            true,
		"echo more >>src/a ;; git add src ;; echo most >>src/a ;; git checkout HEAD src":                            true,
		"! echo mine >>src/a; git add src ;; echo more >>src/a ;; git add src ;; git checkout HEAD src":             false,
		"! echo mine >>src/a; git add src ;; echo more >>src/a ;; git reset -q ;; git checkout src":                 false,
		"! echo mine >>src/a; git add src ;; echo more >>src/a ;; git reset -q && git checkout src":                 false,
		"! git checkout -q HEAD b ;; echo more >>src/a ;; git commit -qam Try ;; git reset --hard HEAD~1":           true,
		"! git checkout -q HEAD b ;; echo more >>src/a ;; git commit -qa --amend -m Try ;; git reset --hard HEAD~1": false,
		"! git checkout -q HEAD b ;; git add -A; git commit -qm Try ;; git reset --hard HEAD~1":                     false,
		"! git checkout -q HEAD b ;; echo more >>src/a ;; git stash -q ;; git stash drop":                           true,
		"! git reset -q ;; echo more >>src/a ;; git stash -q ;; git stash drop":                                     false,
		"git commit -qam Mixed ;; git reset --hard HEAD~1":                                                          false,
	} {
		t.Run(story, func(t *testing.T) {
			p := newProject(t, repository+script)
			p.caller = policy.Agent
			lines := strings.Split(story, " ;; ")
			for _, line := range lines[:len(lines)-1] {
				time.Sleep(30 * time.Millisecond) // The times of files are coarse.
				if own, isPerson := strings.CutPrefix(line, "! "); isPerson {
					p.sh(own)
				} else {
					p.run(line)
					p.end(line)
				}
			}
			if v := p.check(lines[len(lines)-1]).Verdict; v.AgentAllowed != passes || passes && !v.Saves {
				t.Errorf("got %+v", v)
			}
		})
	}
}

func TestWorkIsNotOwnWithoutTheSameConversationAndAnEnd(t *testing.T) {
	const line = "mkdir r && echo x >r/a"
	p := newProject(t, repository)
	p.caller = policy.Agent
	p.run(line)
	if p.check("rm -rf r").Verdict.AgentAllowed {
		t.Error("a call that never ended made the folder the agent's own")
	}
	p.end(line)
	if ledger := p.check("rm -rf r").Ledger; !p.store().Conversation("ours").Owns(ledger) || p.store().Conversation("theirs").Owns(ledger) {
		t.Error("the folder does not belong to its conversation alone")
	}
}

func TestWorkThatAnAgentMovedAsideIsNotScratch(t *testing.T) {
	p := newProject(t, repository+"mkdir ../../aside")
	p.caller = policy.Agent
	p.Setenv("TMPDIR", p.Path("../../aside"))
	for _, c := range []struct {
		line   string
		passes bool
	}{{`cp notes "$TMPDIR/n"`, true}, {`mv notes "$TMPDIR/n"`, false}, {`cp "$TMPDIR/n" notes`, true}} {
		p.run(c.line)
		p.end(c.line)
		if got := p.check(`rm -rf "$TMPDIR/n"`).Verdict.AgentAllowed; got != c.passes {
			t.Errorf("after %s: passes is %t", c.line, got)
		}
	}
}

func TestAnEditByAFileToolIsTheAgentsOwn(t *testing.T) {
	p := newProject(t, repository)
	p.caller = policy.Agent
	time.Sleep(30 * time.Millisecond) // The times of files are coarse.
	for file, passes := range map[string]bool{"src/a": true, "b": false} {
		p.save("edit_file " + file)
		p.sh("echo more >>" + file)
		p.end("edit_file " + file)
		if got := p.check("git checkout " + file).Verdict.AgentAllowed; got != passes {
			t.Errorf("%s: got %t", file, got)
		}
	}
}
