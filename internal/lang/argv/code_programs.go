package argv

import (
	"path"
	"slices"
	"strings"

	"shellfirm/internal/lang/inline"
	"shellfirm/internal/lang/shell"
)

// databaseClients describes the programs that do nothing but run statements.
// Other flags with a value are listed where they could be taken for an operand
// or, glued to their value as in -uecho, for a flag that holds code.
var databaseClients = table[codeReader]{
	{"psql pgcli usql ysqlsh vsql", codeReader{
		flags: "-c --command", files: "-f --file", valued: "-d -h -p -U -v -o -L -F -P -R -T", grammar: Grammar{Abbreviated: true},
	}},
	{"mysql mariadb mycli mysqlsh", codeReader{
		language: inline.MySQL, flags: "-e --execute", initFlags: "--init-command", valued: "-u -h -P -D -S", grammar: Grammar{Attached: []string{"-p"}},
	}},
	{"sqlite3 sqlite duckdb sqlcipher", codeReader{
		flags: "-c -s", initFlags: "-cmd", files: "-f", operands: codeAfterDatabase, embedded: true,
		valued: "-init -separator -newline -nullvalue -vfs -mmap -maxsize -escape -nonce", grammar: Grammar{SingleDash: true},
	}},
	{"litecli", codeReader{flags: "-e --execute"}},
	{"clickhouse-client", codeReader{flags: "-q --query", files: "--queries-file", valued: "-h -u -d -f -C"}},
	{"sqlcmd osql", codeReader{flags: "-Q --query", initFlags: "-q --initial-query", files: "-i --input-file", valued: "-S -U -P -d -H -o -v"}},
	{"sqlplus", codeReader{}},
	{"cqlsh ycqlsh", codeReader{flags: "-e --execute", files: "-f --file", valued: "-u -p -k"}},
	{"snowsql impala-shell", codeReader{flags: "-q --query", files: "-f --filename --query_file", valued: "-a -u -d -s -r -w -c -o -D"}},
	{"trino presto", codeReader{flags: "-e --execute", files: "-f --file"}},
	{"hive beeline spark-sql", codeReader{flags: "-e", files: "-f", grammar: Grammar{SingleDash: true}}},
	{"influx", codeReader{flags: "-execute", grammar: Grammar{SingleDash: true}}},
	{"redis-cli valkey-cli keydb-cli iredis", codeReader{
		language: inline.Redis, files: "--eval", operands: redisOperands, grammar: Grammar{InOrder: true},
		valued: "-h -p -s -a -u -r -i -n -d -D -X -t --user --pass --url --name --sni " +
			"--cacert --cacertdir --cert --key --tls-ciphers --tls-ciphersuites --pattern --count --rdb --cluster --pipe-timeout --show-pushes",
	}},
	{"nc ncat netcat telnet", codeReader{language: inline.Redis, operands: inputToRedisPort}},
	{"mongo mongosh", codeReader{language: inline.Mongo, flags: "--eval", files: "-f --file", valued: "-u -p"}},
}

// codeSubcommands describes the tools that run code in some of their subcommands.
var codeSubcommands = table[codeReader]{
	{"deno", codeReader{language: inline.JavaScript, subcommand: "eval", operands: codeOperand, valued: "--ext -c --config"}},
	{"deno", codeReader{language: inline.JavaScript, subcommand: "run", scripted: true}},
	{"rails", codeReader{language: inline.Ruby, subcommand: "runner|r", operands: codeOperand, valued: "-e --environment"}},
	{"rails", codeReader{language: inline.Ruby, subcommand: "console|c", idle: "-s --sandbox", valued: "-e --environment"}},
	{"rails", codeReader{subcommand: "dbconsole|db", valued: "-e --environment"}},
	{"manage.py django-admin flask", codeReader{language: inline.Python, subcommand: "shell|shell_plus", flags: "-c --command"}},
	{"manage.py django-admin flask", codeReader{subcommand: "dbshell", operands: passedToClient}},
	{"artisan", codeReader{language: inline.PHP, subcommand: "tinker", flags: "--execute"}},
	{"artisan", codeReader{subcommand: "db"}},
	{"console", codeReader{subcommand: "dbal:run-sql|doctrine:query:sql", operands: codeInWords}},
	{"wp", codeReader{language: inline.MySQL, subcommand: "db query", operands: codeOperand}},
	{"wp", codeReader{language: inline.PHP, subcommand: "eval", operands: codeOperand}},
	{"drush", codeReader{language: inline.MySQL, subcommand: "sql:query|sql-query|sqlq", operands: codeOperand}},
	{"prisma", codeReader{subcommand: "db execute", files: "--file"}},
	{"cockroach", codeReader{subcommand: "sql", flags: "-e --execute", files: "-f --file"}},
	{"clickhouse", codeReader{subcommand: "client", flags: "-q --query", files: "--queries-file", valued: "-h -u -d -f -C"}},
	{"snow dolt", codeReader{subcommand: "sql", flags: "-q --query", files: "-f --file --filename"}},
	{"bq", codeReader{
		subcommand: "query", operands: codeInWords, idle: "--dry_run",
		valued: "--project_id --dataset_id --location --format --parameter --destination_table --label -n --max_rows",
	}},
	{"wrangler", codeReader{subcommand: "d1 execute", flags: "--command", files: "--file"}},
	{"turso", codeReader{subcommand: "db shell", operands: codeAfterDatabase, valued: "--instance --location --proxy"}},
	{"supabase", codeReader{subcommand: "db query", operands: codeOperand, files: "-f --file", valued: "--db-url --workdir -o --output"}},
	{"sqlite-utils", codeReader{subcommand: "query", operands: codeAfterDatabase}},
	{"fly flyctl", codeReader{subcommand: "postgres|pg|mpg connect"}},
	{"railway", codeReader{subcommand: "connect"}},
	{"pscale", codeReader{language: inline.MySQL, subcommand: "shell"}},
	{"heroku", codeReader{subcommand: "pg:psql|psql", flags: "-c --command", files: "-f --file"}},
	{"heroku", codeReader{language: inline.Redis, subcommand: "redis:cli"}},
	{"aws", codeReader{subcommand: "athena|rds-data|redshift-data start-query-execution|execute-statement", flags: "--query-string --sql"}},
	{"gcloud", codeReader{subcommand: "spanner databases execute-sql", flags: "--sql"}},
	{"gcloud", codeReader{subcommand: "sql connect"}},
}

func inputToRedisPort(args Args) ([]shell.Word, bool) {
	return nil, after(args.Operands, "6379") != nil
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

func interpreter(program string) (codeReader, bool) {
	r := codeReader{scripted: true}
	switch strings.TrimRight(program, "0123456789.") { // python3.12, php8.3
	case "python", "py", "pypy", "ipython":
		r.language, r.flags, r.files = inline.Python, "-c", "-m"
		r.grammar = Grammar{Valued: list("-W -X --check-hash-based-pycs"), final: list("-c -m")}
	case "node", "nodejs", "tsx", "ts-node", "bun":
		r.language, r.flags, r.idle, r.operands, r.chdir = inline.JavaScript, "-e --eval", "--check", printedCode, "--cwd"
		r.grammar = Valued("-r --require --import --loader --input-type --env-file -C --conditions --tsconfig -P --project -O --compilerOptions --preload")
	case "ruby", "jruby":
		r.language, r.flags, r.idle, r.chdir = inline.Ruby, "-e", "-c", "-C"
		r.grammar = Grammar{Valued: list("-r -I -E"), Attached: list("-i -F -x -W -K")}
	case "perl":
		r.language, r.flags, r.idle = inline.Perl, "-e -E", "-c"
		r.grammar = Grammar{Valued: list("-I"), Attached: list("-i -F -x -M -m -C -D -V")}
	case "php":
		r.language, r.flags, r.files, r.idle = inline.PHP, "-r --run -B -R -E", "-f --file -F", "-l --syntax-check"
		r.grammar = Valued("-d --define -c --php-ini -z -S -t")
	case "awk", "gawk", "mawk", "nawk":
		r = codeReader{language: inline.Awk, flags: "-e --source", files: "-f --file", operands: codeOperand}
		r.grammar = Valued("-F --field-separator -v --assign -i --include")
	default:
		return r, false
	}
	r.grammar.InOrder = true
	return r, true
}

// printedCode returns the operand of node's -p, which is code only when there is no -e.
func printedCode(args Args) ([]shell.Word, bool) {
	if args.Has("-p", "--print") {
		return codeOperand(args)
	}
	return nil, true
}

// scriptLanguage returns the language that a file's name stands for, or "".
func scriptLanguage(name string) inline.Language {
	switch path.Ext(name) {
	case ".py":
		return inline.Python
	case ".js", ".mjs", ".cjs", ".ts", ".mts":
		return inline.JavaScript
	case ".rb":
		return inline.Ruby
	case ".pl":
		return inline.Perl
	case ".php":
		return inline.PHP
	}
	return ""
}
