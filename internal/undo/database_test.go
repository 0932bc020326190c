//go:build integration

package undo_test

import (
	"fmt"
	"strings"
	"testing"

	"shellfirm/internal/policy"
)

const database = `sqlite3 app.db 'PRAGMA journal_mode = WAL' 'CREATE TABLE a (n)' 'INSERT INTO a VALUES (1), (2), (3)'; `

func (p *project) expectRows(want string) {
	p.t.Helper()
	if got := strings.Fields(p.sh(`sqlite3 -cmd '.timeout 9000' app.db 'SELECT count(*) FROM a' 'PRAGMA journal_mode' 'PRAGMA integrity_check'`)); fmt.Sprint(got) != "["+want+" wal ok]" {
		p.t.Errorf("got %q, want %s rows", got, want)
	}
}

func TestDatabaseComesBack(t *testing.T) {
	p := newProject(t, database+"echo 'DROP TABLE a;' >drop.sql")
	for _, line := range []string{"sqlite3 app.db 'DELETE FROM a WHERE n = 1'", "sqlite3 app.db <drop.sql"} {
		p.run(line)
		p.end(line)
		p.undo()
		p.expectRows("3")
	}

	const line = "sqlite3 app.db 'DELETE FROM a'"
	if !p.check(line).Verdict.Saves {
		t.Error("the verdict does not say that it is saved")
	}
	p.run(line)
	p.end(line)
	p.sh("sleep 0.05; sqlite3 app.db 'INSERT INTO a VALUES (9)'")
	p.restore(request(), 1)
	p.expectRows("3")
	p.restore(redo, 0)
	p.expectRows("1")
}

func TestDatabaseThatIsOpen(t *testing.T) {
	p := newProject(t, repository+database)
	p.caller = policy.Agent
	writer := p.Command("sqlite3", "app.db")
	input, err := writer.StdinPipe()
	p.must(err)
	p.must(writer.Start())
	fmt.Fprintln(input, "INSERT INTO a VALUES (4);\n.shell touch written")
	p.sh("until test -e written; do sleep 0.05; done")

	const line = "sqlite3 app.db 'DELETE FROM a WHERE n > 0'"
	p.run(line)
	p.end(line)
	p.expectRows("0")
	p.undo()
	p.expectRows("4")

	fmt.Fprintln(input, "INSERT INTO a VALUES (5);")
	p.must(input.Close())
	p.must(writer.Wait())
	p.expectRows("5")
}

func TestDatabaseThatHasGone(t *testing.T) {
	p := newProject(t, database)
	const line = "sqlite3 app.db 'DROP TABLE a'"
	p.run(line)
	p.end(line)
	p.sh("mv app.db app.db-wal")
	if _, err := p.plan(request()).Apply(t.Context()); err == nil || !strings.Contains(err.Error(), "replayed") {
		t.Errorf("beside a stale log: %v", err)
	}
	p.sh("rm app.db-wal")
	p.undo()
	p.expectRows("3")
}

func TestDatabaseThatIsTooLarge(t *testing.T) {
	p := newProject(t, database)
	p.limits.MaxSave = 1000
	if p.check("sqlite3 app.db 'DROP TABLE a'").Verdict.UnsavedBecause == "" {
		t.Error("a table goes unsaved, and nothing says so")
	}
	p.save("sqlite3 app.db 'DELETE FROM a WHERE n = 1'")
}
