package argv

import (
	"slices"

	"shellfirm/internal/lang/inline"
	"shellfirm/internal/lang/shell"
)

// databaseClient describes the programs that do nothing but run statements.
// Other flags with a value are listed where they could be taken for an operand
// or, glued to their value as in -uecho, for a flag that holds code.
func databaseClient(program string) (codeReader, bool) {
	r := codeReader{language: inline.SQL}
	switch program {
	case "psql", "pgcli", "usql", "ysqlsh", "vsql":
		r.flags, r.files = list("-c --command"), list("-f --file")
		r.grammar = Grammar{Abbreviated: true, Valued: list("-d -h -p -U -v -o -L -F -P -R -T")}
	case "mysql", "mariadb", "mycli", "mysqlsh":
		r.language, r.flags, r.initFlags = inline.MySQL, list("-e --execute"), list("--init-command")
		r.grammar = Grammar{Valued: list("-u -h -P -D -S"), Attached: list("-p")}
	case "sqlite3", "sqlite", "duckdb", "sqlcipher":
		r.flags, r.initFlags, r.files, r.operands = list("-c -s"), list("-cmd"), list("-f"), codeAfterDatabase
		r.embedded = true
		r.grammar = Grammar{SingleDash: true, Valued: list("-init -separator -newline -nullvalue -vfs -mmap -maxsize -escape -nonce")}
	case "litecli":
		r.flags = list("-e --execute")
	case "clickhouse-client":
		r.flags, r.files = list("-q --query"), list("--queries-file")
		r.grammar.Valued = list("-h -u -d -f -C")
	case "sqlcmd", "osql":
		r.flags, r.initFlags, r.files = list("-Q --query"), list("-q --initial-query"), list("-i --input-file")
		r.grammar.Valued = list("-S -U -P -d -H -o -v")
	case "sqlplus":
	case "cqlsh", "ycqlsh":
		r.flags, r.files = list("-e --execute"), list("-f --file")
		r.grammar.Valued = list("-u -p -k")
	case "snowsql", "impala-shell":
		r.flags, r.files = list("-q --query"), list("-f --filename --query_file")
		r.grammar.Valued = list("-a -u -d -s -r -w -c -o -D")
	case "trino", "presto":
		r.flags, r.files = list("-e --execute"), list("-f --file")
	case "hive", "beeline", "spark-sql":
		r.flags, r.files, r.grammar.SingleDash = list("-e"), list("-f"), true
	case "influx":
		r.flags, r.grammar.SingleDash = list("-execute"), true
	case "redis-cli", "valkey-cli", "keydb-cli", "iredis":
		r.language, r.files, r.operands = inline.Redis, list("--eval"), redisOperands
		r.grammar = Grammar{InOrder: true, Valued: list("-h -p -s -a -u -r -i -n -d -D -X -t --user --pass --url --name --sni " +
			"--cacert --cacertdir --cert --key --tls-ciphers --tls-ciphersuites --pattern --count --rdb --cluster --pipe-timeout --show-pushes")}
	case "nc", "ncat", "netcat", "telnet":
		r.language, r.operands = inline.Redis, func(args Args) ([]shell.Word, bool) { return nil, after(args.Operands, "6379") != nil }
	case "mongo", "mongosh":
		r.language, r.flags, r.files = inline.Mongo, list("--eval"), list("-f --file")
		r.grammar.Valued = list("-u -p")
	default:
		return r, false
	}
	return r, true
}

// codeSubcommands describes the tools that run code in some of their subcommands.
func codeSubcommands(program string) []codeReader {
	switch program {
	case "deno":
		return []codeReader{
			{language: inline.JavaScript, subcommand: "eval", operands: codeOperand, grammar: Grammar{Valued: list("--ext -c --config")}},
			{language: inline.JavaScript, subcommand: "run", scripted: true},
		}
	case "rails":
		grammar := Grammar{Valued: list("-e --environment")}
		return []codeReader{
			{language: inline.Ruby, subcommand: "runner|r", operands: codeOperand, grammar: grammar},
			{language: inline.Ruby, subcommand: "console|c", idle: list("-s --sandbox"), grammar: grammar},
			{language: inline.SQL, subcommand: "dbconsole|db", grammar: grammar},
		}
	case "manage.py", "django-admin", "flask":
		return []codeReader{
			{language: inline.Python, subcommand: "shell|shell_plus", flags: list("-c --command")},
			{language: inline.SQL, subcommand: "dbshell", operands: passedToClient},
		}
	case "artisan":
		return []codeReader{{language: inline.PHP, subcommand: "tinker", flags: list("--execute")}, {language: inline.SQL, subcommand: "db"}}
	case "console":
		return []codeReader{{language: inline.SQL, subcommand: "dbal:run-sql|doctrine:query:sql", operands: codeInWords}}
	case "wp":
		return []codeReader{
			{language: inline.MySQL, subcommand: "db query", operands: codeOperand},
			{language: inline.PHP, subcommand: "eval", operands: codeOperand},
		}
	case "drush":
		return []codeReader{{language: inline.MySQL, subcommand: "sql:query|sql-query|sqlq", operands: codeOperand}}
	case "prisma":
		return []codeReader{{language: inline.SQL, subcommand: "db execute", files: list("--file")}}
	}
	return platformSubcommands(program)
}

func platformSubcommands(program string) []codeReader {
	r := codeReader{language: inline.SQL}
	switch program {
	case "cockroach":
		r.subcommand, r.flags, r.files = "sql", list("-e --execute"), list("-f --file")
	case "clickhouse":
		r, _ = databaseClient("clickhouse-client")
		r.subcommand = "client"
	case "snow", "dolt":
		r.subcommand, r.flags, r.files = "sql", list("-q --query"), list("-f --file --filename")
	case "bq":
		r.subcommand, r.operands, r.idle = "query", codeInWords, list("--dry_run")
		r.grammar.Valued = list("--project_id --dataset_id --location --format --parameter --destination_table --label -n --max_rows")
	case "wrangler":
		r.subcommand, r.flags, r.files = "d1 execute", list("--command"), list("--file")
	case "turso":
		r.subcommand, r.operands, r.grammar.Valued = "db shell", codeAfterDatabase, list("--instance --location --proxy")
	case "supabase":
		r.subcommand, r.operands, r.files = "db query", codeOperand, list("-f --file")
		r.grammar.Valued = list("--db-url --workdir -o --output")
	case "sqlite-utils":
		r.subcommand, r.operands = "query", codeAfterDatabase
	case "fly", "flyctl":
		r.subcommand = "postgres|pg|mpg connect"
	case "railway":
		r.subcommand = "connect"
	case "pscale":
		r.language, r.subcommand = inline.MySQL, "shell"
	case "heroku":
		r.subcommand, r.flags, r.files = "pg:psql|psql", list("-c --command"), list("-f --file")
		return []codeReader{r, {language: inline.Redis, subcommand: "redis:cli"}}
	case "aws":
		r.subcommand, r.flags = "athena|rds-data|redshift-data start-query-execution|execute-statement", list("--query-string --sql")
	case "gcloud":
		r.subcommand, r.flags = "spanner databases execute-sql", list("--sql")
		return []codeReader{r, {language: inline.SQL, subcommand: "sql connect"}}
	default:
		return nil
	}
	return []codeReader{r}
}

// passedToClient reads what dbshell hands on to psql, mysql or sqlite3 after "--".
func passedToClient(args Args) ([]shell.Word, bool) {
	if args.Dashes < 0 {
		return nil, true
	}
	flags := list("-c --command -e --execute")
	passed := Grammar{Valued: flags}.Parse(args.Operands[args.Dashes:])
	code := slices.Concat(passed.Values(flags...), passed.Operands)
	return code, len(code) == 0
}

// redisOperands writes the operands as the line that the client would be typed.
func redisOperands(args Args) ([]shell.Word, bool) {
	operands := args.Operands
	if mode, ok := args.Value("--cluster"); ok {
		if !mode.Is("call") || len(operands) < 2 {
			return nil, false
		}
		operands = operands[1:] // After the address of a node.
	}
	if len(operands) == 0 {
		return nil, true
	}
	quote := shell.Literal(`"`)
	words := make([]shell.Word, len(operands))
	for i, word := range operands {
		if feed := word.Feed(); feed != nil && feed.Split != shell.Whole {
			word = shell.Literal(inline.ManyKeys)
		}
		escaped := word.Replace(`\`, shell.Literal(`\\`)).Replace(`"`, shell.Literal(`\"`))
		words[i] = shell.Join([]shell.Word{quote, escaped, quote}, "")
	}
	return []shell.Word{shell.Join(words, " ")}, false
}
