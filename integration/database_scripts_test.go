//go:build integration

package integration

import (
	"fmt"
	"strings"
	"testing"

	"shellfirm/internal/sandbox"
)

// compareDumps restocks for each line, predicts, really runs it, and counts what the dump no longer has.
// A line that starts with "?" is expected to have no number.
func (s *site) compareDumps(t *testing.T, restock, dump string, lines ...string) {
	t.Helper()
	for _, line := range lines {
		line, isUnmeasured := strings.CutPrefix(line, "?")
		before := strings.Join(s.run(t, restock+" >/dev/null; "+dump), "\n")
		radius := s.measure(t, line)
		if (radius == nil) != isUnmeasured {
			t.Errorf("%s: got radius %v", line, radius)
		}
		if radius == nil {
			continue
		}
		s.carryOut(t, line)
		after, predicted := strings.Join(s.run(t, dump+" || true"), "\n"), radius.Impact.Count
		if strings.Contains(strings.Join(radius.Notes, "\n"), refused[1:]) {
			predicted = 0
		}
		mark := map[string]string{"rows": "INSERT INTO ", "tables": "CREATE TABLE "}[radius.Impact.Unit]
		if gone := strings.Count(before, mark) - strings.Count(after, mark); gone != predicted {
			t.Errorf("%s: %d went, against %q", line, gone, radius.Lines())
		}
	}
}

const migration = `-- 0007: start again
DROP TABLE IF EXISTS notes;
CREATE TABLE notes (id int PRIMARY KEY, body varchar(20) DEFAULT '');
CREATE INDEX notes_body ON notes (body);
DROP TABLE IF EXISTS items;
CREATE TABLE items (id int);
`

func TestPostgresScripts(t *testing.T) {
	s := startPostgres(t)
	s.Write("migration.sql", migration)
	s.Write("stock.sql", `DROP SCHEMA IF EXISTS public, audit CASCADE; CREATE SCHEMA public; CREATE SCHEMA audit;`+shopTables+`
CREATE TABLE "User" AS SELECT generate_series(1, 6) id; CREATE TABLE audit.notes AS SELECT generate_series(1, 7) id;
CREATE TABLE Ärger AS SELECT generate_series(1, 2) id; CREATE TABLE ärger AS SELECT generate_series(1, 9) id;
CREATE TABLE events (id int PRIMARY KEY) PARTITION BY RANGE (id);
CREATE TABLE events_1 PARTITION OF events FOR VALUES FROM (0) TO (5); CREATE TABLE events_2 PARTITION OF events FOR VALUES FROM (5) TO (99);
INSERT INTO events SELECT generate_series(1, 11); CREATE TABLE tags (id int REFERENCES events); INSERT INTO tags VALUES (1), (7);
CREATE TABLE logs (id int); CREATE TABLE old_logs () INHERITS (logs); INSERT INTO logs VALUES (1); INSERT INTO old_logs VALUES (2), (3);`)
	s.compareDumps(t, "createdb shop || true; psql -q <stock.sql", "pg_dump --inserts",
		`psql "postgresql:///shop?host=$PGHOST" -c 'TRUNCATE TABLE "User" RESTART IDENTITY CASCADE;'`,
		`psql -c 'DROP TABLE audit.notes'`,
		`psql -c 'DROP SCHEMA public CASCADE; CREATE SCHEMA public;'`,
		`?psql -c 'DROP SCHEMA public, audit CASCADE'`,
		`dropdb shop && createdb shop`,
		`psql postgres -c 'DROP DATABASE IF EXISTS shop' -c 'CREATE DATABASE shop'`,
		`psql postgres -c "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = 'shop'" -c 'DROP DATABASE shop'`,
		`psql -v ON_ERROR_STOP=1 -f migration.sql`,
		`psql -c 'TRUNCATE events CASCADE'`,
		`psql -c 'TRUNCATE events_1 CASCADE'`,
		`psql -c 'DROP TABLE events_2'`,
		`psql -c 'DROP TABLE logs'`,
		`psql -c 'DROP TABLE Ärger'`,
		`psql -c 'DELETE FROM items; DELETE FROM orders;'`,
		`psql -c 'DROP VIEW recent; DROP TABLE items; DROP TABLE orders'`,
		`psql -c 'DELETE FROM notes; SELECT count(*) FROM notes'`,
		"psql <<'SQL'\nSET client_min_messages = warning;\nSELECT count(*) FROM notes;\nTRUNCATE notes;\nSQL",
		`psql -c 'SET search_path TO audit; TRUNCATE notes'`,
		`?psql -c 'TRUNCATE notes' && psql -c 'TRUNCATE items'`,
	)

	t.Run("a hung server", func(t *testing.T) {
		const line, signal = "psql -c 'TRUNCATE items'", `kill -%s "$(head -1 "$PGHOST/data/postmaster.pid")"`
		s.predict(t, line)
		s.run(t, fmt.Sprintf(signal, "STOP"))
		defer s.run(t, fmt.Sprintf(signal, "CONT"))
		s.expect(t, line, "")
	})
}

func TestMariaDBScripts(t *testing.T) {
	s := startMariaDB(t)
	s.Write("migration.sql", migration)
	s.Write("stock.sql", "DROP DATABASE IF EXISTS shop; CREATE DATABASE shop; USE shop;"+shopTables)
	s.compareDumps(t, "mariadb <stock.sql", "mariadb-dump --skip-extended-insert --ignore-table=shop.recent shop",
		"mysql -e 'USE shop; TRUNCATE notes;'",
		"mysql -u root -e 'DROP DATABASE shop; CREATE DATABASE shop;'",
		"mysql -e 'DROP DATABASE IF EXISTS `shop`; CREATE DATABASE `shop` CHARACTER SET utf8mb4'",
		"mysql shop -e 'SET FOREIGN_KEY_CHECKS=0; TRUNCATE orders; TRUNCATE items; SET FOREIGN_KEY_CHECKS=1;'",
		"mysql shop -e 'SET FOREIGN_KEY_CHECKS = 0; DROP TABLE orders'",
		"mysql shop < migration.sql",
		"mysql shop -e 'DROP TABLE items, orders'",
		"mysql shop -e 'SET SQL_SAFE_UPDATES = 0; DELETE FROM notes'",
		"mysql --database=shop <<EOF\nSET NAMES utf8mb4;\nDELETE FROM notes;\nEOF",
		"mysql shop -Nse 'DELETE FROM shop.notes'",
		"mysql shop -e 'DELETE FROM notes; ALTER TABLE notes AUTO_INCREMENT = 1'",
	)

	for _, line := range []string{"mysql shop -e 'TRUNCATE items; TRUNCATE orders'", "mysql shop -e 'DROP TABLE notes, orders'"} {
		s.run(t, "mariadb <stock.sql")
		if got := strings.Join(s.predict(t, line).Notes, "\n"); !strings.Contains(got, "will refuse a part") {
			t.Errorf("%s: got %q", line, got)
		}
		s.carryOut(t, line)
		s.run(t, "test $(mariadb shop -Ne 'SELECT count(*) FROM orders') = 3")
	}
}

func TestSQLiteScripts(t *testing.T) {
	s := &site{Sandbox: sandbox.New(t)}
	s.Write("migration.sql", migration)
	s.Write("stock.sql", shopTables)
	s.compareDumps(t, "sqlite3 app.db <stock.sql", "sqlite3 app.db .dump",
		`sqlite3 app.db 'DELETE FROM notes; VACUUM;'`,
		`sqlite3 app.db <migration.sql`,
		`sqlite3 app.db 'PRAGMA foreign_keys=OFF; DROP TABLE orders;'`,
		`sqlite3 ./app.db 'DELETE FROM "notes"' 'DELETE FROM items'`,
		`sqlite3 app.db 'DELETE FROM notes AS n'`,
		`?sqlite3 app.db 'DROP TABLE [notes]'`,
		"sqlite3 app.db <<EOF\nBEGIN TRANSACTION;\nDROP TABLE main.notes;\nCOMMIT;\nEOF",
	)
}
