package database

import (
	"cmp"
	"context"
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"shellfirm/internal/lang/argv"
	"shellfirm/internal/loss"
	"shellfirm/internal/sys/host"
)

var (
	//go:embed queries/mysql-catalogue.sql
	mysqlCatalogue string
	//go:embed queries/mysql-summary.sql
	mysqlSummary string
)

// mysqlSession has a timeout for MariaDB and one for MySQL, each in a comment that only that server runs.
// A read-only transaction would not do: a DROP ends it, and then runs.
const mysqlSession = `SET SESSION TRANSACTION READ ONLY;
SET SESSION lock_wait_timeout = 1 /*M!100101 , max_statement_time = %.3f */ /*!50708 , max_execution_time = %d */;
`

const mysqlFlags = "-h --host -P --port -S --socket -u --user --protocol "

// plainOptions are the ones that an option file may set. Others, such as "init-command" and "tee", run or write things.
const plainOptions = "user password host port socket database protocol default-character-set character-sets-dir prompt pager " +
	"auto-rehash no-auto-rehash skip-auto-rehash no-beep max-allowed-packet connect-timeout compress"

type mysql struct {
	connection
	runner                    host.Host
	program, socket, protocol string
}

func (c client) mysql(ctx context.Context) (engine, error) {
	args, err := c.mysqlArguments("-D --database -e --execute --default-character-set", "-A -B --batch -N --skip-column-names -r --raw -t --table -E")
	if err != nil || len(args.operands) > 1 {
		return nil, loss.ErrUnmeasurable
	}
	return c.openMySQL(ctx, c.Program(), args, cmp.Or(args.operand(0), args.text("-D", "--database")))
}

func (c client) mysqladmin(ctx context.Context) (engine, []change, error) {
	args, err := c.mysqlArguments("", "")
	if err != nil || len(args.operands) != 2 {
		return nil, nil, loss.ErrUnmeasurable
	}
	e, err := c.openMySQL(ctx, strings.TrimSuffix(strings.TrimSuffix(c.Program(), "admin"), "-"), args, "")
	return e, []change{{act: loss.DropDatabase, names: []name{{table: args.operands[1]}}}}, err
}

func (c client) mysqlArguments(valued, switches string) (arguments, error) {
	grammar := argv.Valued(mysqlFlags + valued)
	grammar.Attached = []string{"-p"}
	return c.arguments(grammar, "--password -f --force -s --silent -v --verbose "+switches)
}

func (c client) openMySQL(ctx context.Context, program string, args arguments, database string) (engine, error) {
	env, err := c.assigned("MYSQL_", "MYSQL_PWD")
	if _, other := c.assigned("MARIADB_"); err != nil || other != nil {
		return nil, loss.ErrUnmeasurable
	}
	m := mysql{runner: c.host, program: program, socket: args.text("-S", "--socket"), protocol: args.text("--protocol")}
	m.connection = connection{args.text("-h", "--host"), args.text("-P", "--port"), args.text("-u", "--user"), cmp.Or(args.text("-p", "--password"), env[0]), database}
	return c.checked(ctx, m)
}

// checked returns a client if its option files are harmless, and its host may be reached.
func (c client) checked(ctx context.Context, m mysql) (engine, error) {
	printed, err := c.host.Run(ctx, host.Call{Program: m.program, Args: []string{"--print-defaults"}})
	options := strings.Fields(string(printed))
	if err != nil || slices.ContainsFunc(options, isActiveOption) || !c.mayReach(m.host) && !slices.Contains(options, "--host="+m.host) {
		return nil, loss.ErrUnmeasurable
	}
	return m, nil
}

func isActiveOption(word string) bool {
	option, isOption := strings.CutPrefix(strings.ReplaceAll(word, "_", "-"), "--")
	option, _, _ = strings.Cut(strings.TrimPrefix(option, "loose-"), "=")
	return isOption && !strings.HasPrefix(option, "ssl") && !slices.Contains(strings.Fields(plainOptions), option)
}

func (mysql) dialect() dialect  { return mysqlDialect }
func (mysql) catalogue() string { return mysqlCatalogue }

func (m mysql) locate(details *loss.DatabaseDetails) {
	details.Server = m.host
	if program := map[string]string{"mysql": "mysqldump", "mariadb": "mariadb-dump"}[m.program]; details.Database != "" {
		details.Dump = slices.Concat([]string{program}, m.flags(), []string{"--single-transaction", "--routines", "--events", "--", details.Database})
	}
}

func (m mysql) flags() []string {
	return pairs("--host", m.host, "--port", m.port, "--socket", m.socket, "--protocol", m.protocol, "--user", m.user)
}

func (m mysql) summary(ctx context.Context, _ loss.DatabaseAct, _ string) ([]byte, error) {
	return m.ask(ctx, mysqlSummary)
}

func (m mysql) ask(ctx context.Context, statements string) ([]byte, error) {
	limit := timeout(ctx)
	return m.runner.Run(ctx, host.Call{
		Program: m.program,
		Args: slices.Concat([]string{"--batch", "--raw", "--binary-mode", "--skip-column-names", "--skip-reconnect", "--default-character-set=utf8mb4"},
			m.flags(), pairs("--database", m.database)),
		Env:   pairs("MYSQL_PWD", m.password),
		Stdin: strings.NewReader(fmt.Sprintf(mysqlSession, limit.Seconds(), limit.Milliseconds()) + statements),
	})
}
