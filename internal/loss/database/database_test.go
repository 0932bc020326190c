package database_test

import (
	"os"
	"strings"
	"testing"

	"shellfirm/internal/loss/server/servertest"
	"shellfirm/internal/sandbox"
)

// clients returns a sandbox whose clients record how they are called, and answer nothing.
func clients(t *testing.T) *sandbox.Sandbox {
	t.Helper()
	box := sandbox.New(t)
	for _, client := range []string{"psql", "mysql", "redis-cli"} {
		servertest.StandIn(box, client, `[ "$1" = --print-defaults ] || { cat; echo "$PGPASSWORD$MYSQL_PWD$REDISCLI_AUTH"; } >>"$HOME/sent"`)
	}
	box.Setenv("DATABASE_URL", "postgres://app@db.internal/shop")
	box.Write("../.pgpass", "*:*:*:app:x\nsaved.example:5432:*:app:x\n")
	return box
}

func TestWhichServersAreAsked(t *testing.T) {
	for line, asks := range map[string]bool{
		"psql -c 'DROP TABLE a'":                                           true,
		"psql -h ::1 -c 'DROP TABLE a'":                                    true,
		"psql \"$DATABASE_URL\" -c 'DROP TABLE a'":                         true,
		"psql -h DB.internal -c 'DROP TABLE a'":                            true,
		"dropdb -h saved.example a":                                        true,
		"mysql -h 127.0.0.1 -e 'DROP TABLE a'":                             true,
		"redis-cli -u redis://localhost/2 flushdb":                         true,
		"psql -h other.example -c 'DROP TABLE a'":                          false,
		"psql -h '*' -c 'DROP TABLE a'":                                    false,
		"psql -h /run,other.example -c 'DROP TABLE a'":                     false,
		"psql -h localhost 'host=other.example' -c 'DROP TABLE a'":         false,
		"psql 'postgres://localhost/a?host=other.example' -c 'TRUNCATE a'": false,
		"psql 'postgres://localhost/a?hostaddr=192.0.2.1' -c 'TRUNCATE a'": false,
		"psql 'postgres://localhost/host%3Dother.example' -c 'TRUNCATE a'": false,
		"psql 'postgres://localhost:1#x@other.example/a' -c 'TRUNCATE a'":  false,
		"psql 'service=other' -c 'DROP TABLE a'":                           false,
		"dropdb host=other.example":                                        false,
		"PGHOST=other.example psql -c 'DROP TABLE a'":                      false,
		"PGHOSTADDR=192.0.2.1 psql -c 'DROP TABLE a'":                      false,
		"export PGSERVICE=other; psql -c 'DROP TABLE a'":                   false,
		"psql -h \"$(cat host)\" -c 'DROP TABLE a'":                        false,
		"sudo -u postgres psql -c 'DROP TABLE a'":                          false,
		"docker exec db psql -c 'DROP TABLE a'":                            false,
		"./psql -c 'DROP TABLE a'":                                         false,
		"./migrate; psql -c 'DROP TABLE a'":                                false,
		"mysql -h /other.example -e 'DROP TABLE a'":                        false,
		"redis-cli -h /other.example flushall":                             false,
		"psql -c 'SELECT refill(); DROP TABLE a'":                          false,
		"psql -c 'CREATE TABLE a (id int); DROP TABLE a'":                  false,
		"psql -c 'DELETE FROM a; DELETE FROM ONLY b'":                      false,
		"psql -c 'ALTER TABLE a DROP x; ALTER TABLE b ADD y int, DROP z'":  false,
		"mysql -e 'TRUNCATE a; USE b; TRUNCATE a'":                         false,
		"psql -c 'SET ROLE b; DROP TABLE a'":                               false,
		"psql -c 'INSERT INTO a VALUES (1); TRUNCATE a'":                   false,
		`psql -c '\c other' -c 'DROP TABLE a'`:                             false,
		"mysql -h other.example -e 'DROP TABLE a'":                         false,
		"mysql --defaults-file=x.cnf -e 'DROP TABLE a'":                    false,
		"mysql -e '/*! USE b */; DROP TABLE a'":                            false,
		"MYSQL_HOST=other.example mysql -e 'DROP TABLE a'":                 false,
		"redis-cli -h other.example flushall":                              false,
		"redis-cli -u redis://localhost -h other.example flushall":         false,
		"printf 'select 2\\nflushdb\\n' | redis-cli":                       false,
	} {
		box := clients(t)
		servertest.Expect(t, box, line, "")
		if _, err := os.Stat(box.Path("../sent")); (err == nil) != asks {
			t.Errorf("%s: asked is %t", line, !asks)
		}
	}
}

func TestWhatAClientIsGiven(t *testing.T) {
	for _, line := range []string{
		"psql postgres://app:hunter2@localhost/shop -c 'DELETE FROM marker WHERE 1=1'",
		"PGPASSWORD=hunter2 psql -c 'DROP TABLE marker'",
		"mysql -phunter2 shop -e 'DROP TABLE marker'",
		"redis-cli -a hunter2 flushall",
		"redis-cli -u redis://:hunter2@localhost flushall",
	} {
		box := clients(t)
		servertest.Expect(t, box, line, "")
		sent, _ := os.ReadFile(box.Path("../sent"))
		if calls := strings.Join(servertest.Calls(t, box), "\n"); strings.Contains(calls, "hunter2") || strings.Contains(calls+string(sent), "marker") {
			t.Errorf("%s: the client got %q and %q", line, calls, sent)
		}
		if !strings.HasSuffix(string(sent), "hunter2\n") {
			t.Errorf("%s: the password was not in the environment", line)
		}
	}
}
