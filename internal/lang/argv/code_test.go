package argv_test

import (
	"fmt"
	"strings"
	"testing"

	"shellfirm/internal/lang/argv"
	"shellfirm/internal/lang/shell"
)

// withInput returns a command, written with "|" between its words, that is fed INPUT.
func withInput(words string) *shell.Command {
	input := shell.Literal("INPUT")
	return &shell.Command{Words: shell.Literals(strings.Split(words, "|")...), Stdin: shell.Input{Text: &input}}
}

func describeCodes(cmd *shell.Command) string {
	var codes []string
	for _, code := range argv.Codes(cmd) {
		codes = append(codes, string(code.Language)+": "+code.Text.Text)
	}
	return strings.Join(codes, ", ")
}

var codeExamples = map[string]string{
	"cat":                                  "",
	"psql|shop":                            "sql: INPUT",
	"psql|-Uclerk|-Atc|A|shop|--command=B": "sql: A\n;\nB",
	"psql|-f|a.sql":                        "",
	"psql|-c|A|-f|-":                       "sql: A\n;\nINPUT",
	"psql|--help":                          "",
	"/usr/bin/mysql|-psecret|-uelf|-Ne|A":  "mysql: A",
	"mysql|-p|shop":                        "mysql: INPUT",
	"sqlite3|-separator|,|a.db":            "sql: INPUT",
	"sqlite3|-cmd|A|-csv|a.db|B":           "sql: A\n;\nB",
	"sqlite3|:memory:|A":                   "",
	"sqlite3|:memory:|.open a.db|A":        "sql: .open a.db\n;\nA",
	"duckdb|a.db|-c|A":                     "sql: A",
	"sqlcmd|-S|db|-Q|A":                    "sql: A",
	"clickhouse|client|--query|A":          "sql: A",
	"cockroach|--host|db|sql|-e|A":         "sql: A",
	"cockroach|start":                      "",
	"bq|query|--nouse_legacy_sql|A|B":      "sql: A B",
	"bq|query|--dry_run|A":                 "",
	"influx|-execute|A":                    "sql: A",
	"wrangler|d1|execute|db|--command|A":   "sql: A",
	"turso|db|shell|shop|A":                "sql: A",
	"prisma|db|execute|--stdin":            "sql: INPUT",
	"heroku|pg:psql|-a|app|-c|A":           "sql: A",
	"heroku|redis:cli":                     "redis: INPUT",
	"rails|runner|-e|production|A":         "ruby: A",
	"rails|console|--sandbox":              "",
	"rails|dbconsole":                      "sql: INPUT",
	"manage.py|shell|-c|A":                 "python: A",
	"manage.py|dbshell|--|-c|A":            "sql: A",
	"manage.py|migrate":                    "",
	"artisan|tinker|--execute=A":           "php: A",
	"redis-cli|-n|2|-a|flushall":           "redis: INPUT",
	`redis-cli|-h|db|set|k|a "b"|-1`:       `redis: "set" "k" "a \"b\"" "-1"`,
	"redis-cli|--cluster|call|db:1|A":      `redis: "A"`,
	"redis-cli|--eval|a.lua|flushall":      "",
	"mongosh|shop|--quiet|--eval|A":        "mongo: A",
	"python3.12|-uc|A|argument":            "python: A",
	"python3|-W|ignore|-|argument":         "python: INPUT",
	"python|script.py|-c|A":                "",
	"python|-m|json.tool":                  "",
	"node|-r|dotenv/config|-pe|A":          "javascript: A",
	"node|-p|A":                            "javascript: A",
	"node|app.js":                          "",
	"bun|run|-":                            "javascript: INPUT",
	"bun|install":                          "",
	"deno|eval|A":                          "javascript: A",
	"deno|run|-A|-":                        "javascript: INPUT",
	"ruby|-rfileutils|-e|A|-e|B":           "ruby: A\nB",
	"perl|-MFile::Path=rmtree|-lne|A":      "perl: A",
	"perl|-pi.here|-e|A|file":              "perl: A",
	"perl|-c":                              "",
	"php|-d|a=b|-r|A":                      "php: A",
	"awk|-F|:|A|file":                      "awk: A",
	"awk|-f|a.awk|file":                    "",
}

func TestCodes(t *testing.T) {
	for words, want := range codeExamples {
		if got := describeCodes(withInput(words)); got != want {
			t.Errorf("%s: got %q, want %q", words, got, want)
		}
	}
}

func TestCodeFiles(t *testing.T) {
	for words, want := range map[string]string{
		"psql|-f|a.sql|--file=b.sql": "sql [a.sql b.sql]",
		"python3|-u|a.py|b.py":       "python [a.py]",
		"bun|run|a.ts":               "javascript [a.ts]",
		"perl|-w|a|b":                "perl [a]",
		"perl|-e|A|b":                "perl []",
		"ruby|-c|a.rb":               " []",
		"cat|a.py":                   " []",
	} {
		language, files := argv.CodeFiles(argv.Peel(withInput(words)))
		if got := fmt.Sprint(language, " ", shell.Texts(files)); got != want {
			t.Errorf("%s: got %q, want %q", words, got, want)
		}
	}
}

func TestCodesMarksKeysFromASearch(t *testing.T) {
	for split, want := range map[shell.Split]string{shell.AtBlanks: `redis: "del" "<many>"`, shell.Whole: `redis: "del" "$(keys)"`} {
		cmd := withInput("redis-cli|del")
		cmd.Words = append(cmd.Words, shell.Unknown(shell.Gap{Source: "$(keys)", From: withInput("keys"), Split: split}))
		if got := describeCodes(cmd); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func FuzzCodes(f *testing.F) {
	for words := range codeExamples {
		f.Add(words)
	}
	f.Fuzz(func(t *testing.T, words string) {
		cmd := withInput(words)
		before := cmd.String()
		argv.Codes(cmd)
		if after := cmd.String(); after != before {
			t.Errorf("Codes changed %q to %q", before, after)
		}
	})
}
