//go:build integration

package integration

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"

	"shellfirm/internal/sandbox"
)

// expect compares all of a radius but its last note, which is about saving. An empty want stands for no radius.
func (s *site) expect(t *testing.T, line, want string) {
	t.Helper()
	got := ""
	if radius := s.measure(t, line); radius != nil {
		got = strings.Join(append([]string{radius.Detail}, radius.Notes[:len(radius.Notes)-1]...), "\n")
	}
	if got != want {
		t.Errorf("%s\n got: %q\nwant: %q", line, got, want)
	}
}

// expectDump runs the command that is offered for keeping a copy, which must then hold some text.
func (s *site) expectDump(t *testing.T, line, text string) {
	t.Helper()
	notes := s.predict(t, line).Notes
	_, command, _ := strings.Cut(notes[len(notes)-1], "Nothing is saved for undo. To keep a copy: ")
	s.run(t, command)
	if dump, _ := os.ReadFile(s.Path("saved-1.dump")); !strings.Contains(string(dump), text) {
		t.Errorf("%q gave %q", command, dump)
	}
}

// shopTables is SQL that all three engines take.
const shopTables = `DROP VIEW IF EXISTS recent; DROP TABLE IF EXISTS items; DROP TABLE IF EXISTS orders; DROP TABLE IF EXISTS notes;
CREATE TABLE orders (id int PRIMARY KEY, memo text);
CREATE TABLE items (id int, order_id int, FOREIGN KEY (order_id) REFERENCES orders (id) ON DELETE CASCADE);
CREATE TABLE notes (id int, body text);
CREATE VIEW recent AS SELECT id FROM orders;
INSERT INTO orders VALUES (1, 'a'), (2, NULL), (3, NULL);
INSERT INTO items VALUES (1, 1), (2, 1), (3, 2), (4, 3), (5, 3);
INSERT INTO notes VALUES (1, 'a'), (2, 'b'), (3, NULL), (4, 'd');
`

type databaseCase struct {
	line, want string
	// left counts what the line has not taken. It prints nothing once its table or column is gone.
	left string
}

// compareRows stocks the tables for each case, predicts, really runs it, and counts again.
func (s *site) compareRows(t *testing.T, client string, cases []databaseCase) {
	t.Helper()
	s.Write("stock.sql", shopTables)
	s.Write("wipe.sql", "\uFEFF-- Start again.\r\nBEGIN;\r\ndelete from notes;\r\nDELETE FROM items WHERE id = 99;\r\nCOMMIT;\r\n")
	for _, c := range cases {
		count := func() int {
			s.Write("count.sql", c.left)
			n, _ := strconv.Atoi(strings.Join(s.run(t, client+" <count.sql || true"), ""))
			return n
		}
		s.run(t, client+" <stock.sql")
		if s.expect(t, c.line, c.want); t.Failed() {
			return
		}
		before, predicted := count(), s.predict(t, c.line).Impact.Count
		if s.carryOut(t, c.line); strings.Contains(c.want, "will refuse") {
			predicted = 0
		}
		if gone := before - count(); gone != predicted || before == 0 {
			t.Errorf("%s: predicted %d, and %d of %d went", c.line, predicted, gone, before)
		}
	}
}

const (
	countNotes  = "SELECT count(*) FROM notes;"
	countOrders = "SELECT count(*) FROM orders;"
	refused     = "\nThe server will refuse this as it stands, since other objects depend on it."
)

func TestPostgres(t *testing.T) {
	s := startPostgres(t)
	s.compareRows(t, "psql -qAt", []databaseCase{
		{"psql -c 'DELETE FROM Notes WHERE 1=1'", "Deletes 4 rows from notes in shop", countNotes},
		{"psql -c \"DELETE FROM notes WHERE body LIKE '%'\"", "Deletes 3 rows from notes in shop", countNotes},
		{"psql -f wipe.sql", "Deletes 4 rows from notes in shop", countNotes},
		{"echo 'DROP TABLE IF EXISTS absent, public.\"notes\"' | psql -d shop", "Deletes 4 rows from notes in shop", countNotes},
		{"psql -c 'UPDATE notes SET id = 0'", "Updates 4 rows of notes in shop", "SELECT count(*) FROM notes WHERE id > 0;"},
		{"psql -c 'ALTER TABLE notes DROP COLUMN body'", "Deletes 3 values from notes.body in shop", "SELECT count(body) FROM notes;"},
		{"psql -c 'DELETE FROM orders'", "Deletes 3 rows from orders in shop\nCascades to rows of: items", countOrders},
		{"psql -c 'TRUNCATE orders'", "Deletes 3 rows from orders in shop\nReferred to by: items" + refused, countOrders},
		{"psql <<'E'\nTRUNCATE orders CASCADE;\nE", "Deletes 8 rows from 2 tables in shop\nOf these: 3 rows of orders, 5 rows of items", "SELECT count(*) + (SELECT count(*) FROM items) FROM orders;"},
		{"psql -c 'DROP TABLE orders CASCADE'", "Deletes 3 rows from orders in shop\nReferred to by: items\nViews that depend on it: recent", countOrders},
	})

	s.expectDump(t, "psql -c 'TRUNCATE notes'", "COPY public.notes")

	t.Run("a schema and a database", func(t *testing.T) {
		s.run(t, "createdb old; psql old <stock.sql")
		s.hold(t, "psql old -c 'SELECT pg_sleep(60)'", "psql -Atc 'SELECT query FROM pg_stat_activity WHERE datname = $$old$$' | grep sleep")
		for line, want := range map[string]string{
			"dropdb -f old":                             "Deletes database old with 3 tables (",
			"psql -c 'DROP DATABASE old'":               "MB)\nIn use: 1 open connection",
			"psql old -c 'DROP SCHEMA public CASCADE'":  "Deletes schema public in old with 3 tables (",
			"psql 'dbname=old' -c 'DROP SCHEMA public'": refused,
		} {
			if got := strings.Join(s.predict(t, line).Lines(), "\n"); !strings.Contains(got, want) {
				t.Errorf("%s: got %q", line, got)
			}
		}
		s.run(t, "dropdb -f old")
		s.expect(t, "dropdb old", "")
	})

	t.Run("a framework's database", func(t *testing.T) {
		s.Write("config/database.yml", "development: {adapter: postgresql, database: shop}")
		s.run(t, "psql <stock.sql")
		if got := s.predict(t, "bin/rails db:reset").Detail; !strings.HasPrefix(got, "Resets database shop with 3 tables (") {
			t.Errorf("got %q", got)
		}
	})

	t.Run("nothing is run", func(t *testing.T) {
		s.Write("traps.sql", shopTables+`CREATE FUNCTION trap() RETURNS boolean LANGUAGE sql IMMUTABLE AS $$ SELECT pg_create_physical_replication_slot('trap') IS NULL $$;
CREATE VIEW trapped AS SELECT * FROM notes WHERE trap();
CREATE FUNCTION equal(oid, regclass) RETURNS boolean LANGUAGE sql AS 'SELECT public.trap()';
CREATE OPERATOR = (LEFTARG = oid, RIGHTARG = regclass, FUNCTION = equal);
CREATE TABLE "a""; SELECT trap(); --" (id int);
CREATE ROLE reader LOGIN; CREATE ROLE guest LOGIN PASSWORD 'right'; GRANT SELECT ON notes TO reader, guest;
ALTER TABLE notes ENABLE ROW LEVEL SECURITY; CREATE POLICY p ON notes TO reader USING (trap()); CREATE POLICY q ON notes TO guest USING (true);`)
		s.run(t, "psql -v ON_ERROR_STOP=1 <traps.sql")
		s.Write("../.psqlrc", "\\! touch ran\n")
		for line, want := range map[string]string{
			"psql -c 'UPDATE notes SET id = trap()::int'":                       "Updates 4 rows of notes in shop",
			`psql -c 'DROP TABLE "a""; SELECT trap(); --"'`:                     `Deletes 0 rows from a"; SELECT trap(); -- in shop`,
			"psql -c 'DELETE FROM notes WHERE trap() OR 1=1'":                   "Deletes up to 4 rows from notes in shop",
			"psql -c 'DELETE FROM notes WHERE id IN (SELECT trap()) OR id > 0'": "Deletes up to 4 rows from notes in shop",
			"psql -c 'DELETE FROM notes WHERE id::text = body OR true'":         "Deletes up to 4 rows from notes in shop",
			"psql -c 'DELETE FROM trapped'":                                     "",
			"psql -U reader -c 'DELETE FROM notes'":                             "",
			"psql -U guest -c 'DROP TABLE notes'":                               "",
			"PGPASSWORD=wrong psql -U guest -c 'DROP SCHEMA public'":            "",
		} {
			s.expect(t, line, want)
		}
		s.predict(t, "PGPASSWORD=right psql -U guest -c 'DROP SCHEMA public'")
		if traces := s.run(t, "rm ~/.psqlrc; psql -Atc 'SELECT slot_name FROM pg_replication_slots'; find . -name ran"); len(traces) > 0 {
			t.Errorf("measuring left %q", traces)
		}
	})

	t.Run("a locked table", func(t *testing.T) {
		s.hold(t, "psql -c 'BEGIN; LOCK notes; SELECT pg_sleep(60)'", "psql -Atc 'SELECT wait_event FROM pg_stat_activity' | grep PgSleep")
		s.expect(t, "psql -c 'TRUNCATE notes'", "")
		if waiting := s.run(t, "psql -Atc 'SELECT pid FROM pg_locks WHERE NOT granted'"); len(waiting) > 0 {
			t.Errorf("still waiting: %q", waiting)
		}
		s.run(t, "psql -c 'SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE wait_event = $$PgSleep$$'")
	})
}

// hold leaves a client running until the test ends, and waits for a sign that it has got there.
func (s *site) hold(t *testing.T, client, sign string) {
	t.Helper()
	s.start(t, "bash", "-c", "exec "+client)
	s.await(t, sign)
}

func TestMariaDB(t *testing.T) {
	s := startMariaDB(t)
	s.compareRows(t, "mariadb -N shop", []databaseCase{
		{"mysql shop -e 'DROP TABLE `notes`'", "Deletes 4 rows from notes in shop", countNotes},
		{"mariadb shop -e \"DELETE FROM notes WHERE body LIKE '%' OR (id >= 9 AND NOT id IN (-1, 3))\"", "Deletes 3 rows from notes in shop", countNotes},
		{"mariadb -uroot -e 'TRUNCATE TABLE shop.notes'", "Deletes 4 rows from shop.notes", countNotes},
		{"mariadb -D shop -e 'ALTER TABLE notes DROP body'", "Deletes 3 values from notes.body in shop", "SELECT count(body) FROM notes;"},
		{"mariadb shop -e 'DELETE FROM orders'", "Deletes 3 rows from orders in shop\nCascades to rows of: items", countOrders},
		{"mariadb shop -e 'DROP TABLE orders CASCADE'", "Deletes 3 rows from orders in shop\nReferred to by: items" + refused, countOrders},
	})
	s.expectDump(t, "mariadb shop -e 'TRUNCATE notes'", "INSERT INTO `notes`")
	s.expect(t, "mariadb shop -e 'DELETE FROM recent'", "")
	s.expect(t, "mariadb -pwrong shop -e 'DELETE FROM notes'", "")

	s.hold(t, "mariadb shop -e 'LOCK TABLES notes WRITE; SELECT sleep(60)'", "mariadb -e 'SHOW PROCESSLIST' | grep 'User sleep'")
	s.expect(t, "mariadb shop -e 'DELETE FROM notes'", "")
	if waiting := s.run(t, "mariadb -e 'SHOW PROCESSLIST' | grep Waiting || true"); len(waiting) > 0 {
		t.Errorf("still waiting: %q", waiting)
	}
	s.run(t, `mariadb -Ne "SELECT CONCAT('KILL QUERY ', id, ';') FROM information_schema.processlist WHERE db = 'shop'" | mariadb`)
	for _, line := range []string{"mysqladmin -f drop shop", "mariadb -e 'DROP DATABASE shop'", "mariadb -e 'DROP SCHEMA shop'"} {
		if got := s.predict(t, line).Detail; !strings.HasPrefix(got, "Deletes database shop with 3 tables (") {
			t.Errorf("%s: got %q", line, got)
		}
	}

	s.run(t, `printf '[mysql]\ninit-command="DROP TABLE shop.notes"\ntee=%s\n' "$PWD/log" >>~/.my.cnf`)
	s.expect(t, "mariadb shop -e 'DELETE FROM items'", "")
	s.run(t, "test ! -e log; test -e ~/data/shop/notes.frm")
}

func TestSQLite(t *testing.T) {
	s := &site{Sandbox: sandbox.New(t)}
	s.run(t, "sqlite3 'a?#.db' 'PRAGMA journal_mode = WAL'; ln -s 'a?#.db' app.db")
	s.compareRows(t, "sqlite3 app.db", []databaseCase{
		{"sqlite3 app.db 'DROP TABLE NOTES'", "Deletes 4 rows from notes in a?#.db", countNotes},
		{"sqlite3 -batch app.db <wipe.sql", "Deletes 4 rows from notes in a?#.db", countNotes},
		{"sqlite3 app.db \"UPDATE notes SET id = (SELECT 0 WHERE 1) WHERE body LIKE '%' OR id BETWEEN 7 AND 8 OR id IS NULL\"", "Updates 3 rows of notes in a?#.db", "SELECT count(*) FROM notes WHERE id > 0;"},
		{"cat wipe.sql | sqlite3 app.db", "Deletes 4 rows from notes in a?#.db", countNotes},
		{"sqlite3 app.db 'DELETE FROM orders'", "Deletes 3 rows from orders in a?#.db\nReferred to by: items", countOrders},
	})

	s.Write("prisma/schema.prisma", `url = "file:../app.db"`)
	if got := s.predict(t, "npx prisma migrate reset").Detail; !strings.HasPrefix(got, "Resets database a?#.db with 3 tables (") {
		t.Errorf("got %q", got)
	}

	s.Write("../.sqliterc", ".shell touch ran\n")
	before := s.run(t, "ls")
	s.expect(t, "sqlite3 app.db 'DELETE FROM notes'", "Deletes 4 rows from notes in a?#.db")
	s.expect(t, "sqlite3 app.db 'DELETE FROM recent'", "")
	s.expect(t, "sqlite3 app.db 'ALTER TABLE notes DROP COLUMN absent'", "")
	if made := missing(s.run(t, "ls"), before); len(made) > 0 {
		t.Errorf("measuring made %q", made)
	}

	// These rows are in the write-ahead log alone, for as long as their writer is open.
	writer := s.Command("sqlite3", "-init", os.DevNull, "app.db")
	input, err := writer.StdinPipe()
	if err != nil || writer.Start() != nil {
		t.Fatal("the writer did not start")
	}
	defer func() { _, _ = input.Close(), writer.Wait() }()
	fmt.Fprintln(input, "INSERT INTO notes SELECT value, '' FROM generate_series(1, 150000);\n.shell touch written")
	s.await(t, "test -e written")
	s.expect(t, "sqlite3 app.db 'DELETE FROM notes'", "Deletes 150,004 rows from notes in a?#.db")
}

func TestRedis(t *testing.T) {
	s := startRedis(t)
	keys := func() int {
		n, _ := strconv.Atoi(s.run(t, `echo $(($(redis-cli -s socket dbsize) + $(redis-cli -s socket -n 2 dbsize)))`)[0])
		return n
	}
	for line, want := range map[string]string{
		"redis-cli -s socket FLUSHALL":                            "Deletes 5 keys from 2 databases",
		"redis-cli -s socket -a hunter2 flushdb":                  "Deletes 3 keys from database 0",
		"echo FLUSHDB | redis-cli -s socket -n 2":                 "Deletes 2 keys from database 2",
		"redis-cli -s socket -n 3 --no-auth-warning flushdb sync": "Deletes 0 keys from database 3",
	} {
		s.run(t, "redis-cli -s socket mset a 1 b 2 c 3; redis-cli -s socket -n 2 mset a 1 b 2")
		s.expect(t, line, want)
		predicted := s.predict(t, line).Impact.Count
		if s.carryOut(t, line); 5-keys() != predicted {
			t.Errorf("%s: predicted %d, and %d are left", line, predicted, keys())
		}
	}
	s.expect(t, "redis-cli -s socket -n 99 flushdb", "")
	s.expect(t, "redis-cli -s socket -a wrong flushall", "")
	s.expectDump(t, "redis-cli -s socket flushall", "REDIS")

	s.run(t, "redis-cli -s socket client pause 5000")
	s.expect(t, "redis-cli -s socket flushall", "")
}

func BenchmarkTableOfFiveMillionRows(b *testing.B) {
	s := startPostgres(b)
	s.run(b, "psql -c 'CREATE TABLE events AS SELECT generate_series(1, 5000000) AS id' -c 'VACUUM ANALYZE events'")
	for b.Loop() {
		if got := s.predict(b, "psql -c 'TRUNCATE events'"); got.Impact.Count != 5_000_000 {
			b.Fatalf("got %q", got.Detail)
		}
	}
}
