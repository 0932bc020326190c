package database

import (
	"cmp"
	"context"
	_ "embed"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"shellfirm/internal/lang/argv"
	"shellfirm/internal/loss"
	"shellfirm/internal/sys/host"
)

var (
	//go:embed queries/postgres-catalogue.sql
	postgresCatalogue string
	//go:embed queries/postgres-summary.sql
	postgresSummary string
)

// postgresSession is sent as statements, since the options of a service would override those of the environment.
// Row security would run a policy's functions, and another search path a user's operators.
const postgresSession = `BEGIN READ ONLY;
SET LOCAL statement_timeout = %d; SET LOCAL lock_timeout = 500; SET LOCAL row_security = off;
SELECT pg_catalog.array_to_json(pg_catalog.current_schemas(false)) AS path \gset
SET LOCAL search_path = pg_catalog;
`

const postgresFlags = "-h --host -p --port -U --username "

type postgres struct {
	connection
	runner  host.Host
	sslMode string
}

func (c client) psql() (engine, error) {
	args, err := c.arguments(argv.Valued(postgresFlags+"-d --dbname -c --command -f --file -v --set --variable -P --pset -F"),
		"-X --no-psqlrc -q --quiet -A --no-align -t --tuples-only -w --no-password -W --password -1 --single-transaction -a -b -e -E -x --echo-all --csv")
	if err != nil {
		return nil, err
	}
	// The start-up file is not run, and must not have led the user's own session elsewhere. Nor may a variable change a name.
	startup, _ := host.ReadSmall(cmp.Or(c.host.Getenv("PSQLRC"), c.host.Home()+"/.psqlrc"), maxScript)
	isLedAway := slices.ContainsFunc([]string{"search_path", `\c `, `\connect`, `\i`, "set role"}, func(word string) bool {
		return strings.Contains(strings.ToLower(string(startup)), word)
	})
	if args.Has("-d", "--dbname") {
		args.operands = slices.Insert(args.operands, 0, args.text("-d", "--dbname"))
	}
	if isLedAway && !args.Has("-X", "--no-psqlrc") {
		return nil, loss.ErrUnmeasurable
	}
	return c.postgres(args, args.operand(0), args.operand(1))
}

func (c client) dropdb() (engine, []change, error) {
	args, err := c.arguments(argv.Valued(postgresFlags), "-e --echo -f --force -i --interactive --if-exists -w --no-password -W --password")
	if err != nil || len(args.operands) != 1 {
		return nil, nil, loss.ErrUnmeasurable
	}
	e, err := c.postgres(args, "", "")
	return e, []change{{act: loss.DropDatabase, names: []name{{table: args.operands[0]}}}}, err
}

// postgres takes a database that may be a name, a URL or a list of settings, which outrank the flags.
func (c client) postgres(args arguments, database, user string) (engine, error) {
	env, err := c.assigned("PG", "PGHOST", "PGPORT", "PGUSER", "PGPASSWORD", "PGDATABASE", "PGSSLMODE")
	if err != nil {
		return nil, err
	}
	named, settings, err := splitDatabase(database)
	for key := range settings {
		if !slices.Contains([]string{"host", "port", "user", "password", "dbname", "sslmode", "connect_timeout", "application_name"}, key) {
			err = loss.ErrUnmeasurable
		}
	}
	p := postgres{runner: c.host, sslMode: cmp.Or(settings.Get("sslmode"), env[5])}
	p.connection = connection{settings.Get("host"), settings.Get("port"), settings.Get("user"), settings.Get("password"), settings.Get("dbname")}.over(named).
		over(connection{host: args.text("-h", "--host"), port: args.text("-p", "--port"), user: cmp.Or(args.text("-U", "--username"), user)}).
		over(connection{env[0], env[1], env[2], env[3], env[4]})
	if err != nil || !c.mayReachPostgres(p.host) {
		return nil, loss.ErrUnmeasurable
	}
	return p, nil
}

func splitDatabase(text string) (connection, url.Values, error) {
	settings := url.Values{}
	switch {
	case strings.HasPrefix(text, "postgres://") || strings.HasPrefix(text, "postgresql://"):
		// To the client, a "#" or "?" before the "@" is part of the password, and the host comes after it.
		address, err := url.Parse(text)
		if err != nil || strings.Contains(text, "#") || address.Path == "" && strings.Contains(address.RawQuery, "@") {
			return connection{}, nil, loss.ErrUnmeasurable
		}
		settings, err = url.ParseQuery(address.RawQuery)
		return connectionIn(address), settings, err
	case !strings.Contains(text, "="):
		return connection{database: text}, nil, nil
	case strings.ContainsAny(text, `'\`):
		return connection{}, nil, loss.ErrUnmeasurable
	}
	for setting := range strings.FieldsSeq(text) {
		key, value, _ := strings.Cut(setting, "=")
		settings.Set(key, value)
	}
	return connection{}, settings, nil
}

// mayReachPostgres adds what only this client takes: a socket's folder as the host, and a list of hosts.
func (c client) mayReachPostgres(name string) bool {
	return strings.HasPrefix(name, "/") && !strings.Contains(name, ",") || c.mayReach(name) || c.hasPasswordFor(name)
}

// hasPasswordFor reports whether the user's password file names a host. Its wildcard names none.
func (c client) hasPasswordFor(name string) bool {
	file, _ := host.ReadSmall(cmp.Or(c.host.Getenv("PGPASSFILE"), c.host.Home()+"/.pgpass"), maxScript)
	return name != "*" && !strings.ContainsAny(name, ":\n") && strings.Contains("\n"+string(file), "\n"+name+":")
}

func (postgres) dialect() dialect  { return postgresDialect }
func (postgres) catalogue() string { return postgresCatalogue }

func (p postgres) locate(details *loss.DatabaseDetails) {
	details.Dump = append([]string{"pg_dump"}, pairs("--host", p.host, "--port", p.port, "--username", p.user, "--dbname", details.Database)...)
}

func (p postgres) summary(ctx context.Context, act loss.DatabaseAct, named string) ([]byte, error) {
	if act == loss.DropDatabase { // A database's tables are seen only from inside it.
		p.database = named
	}
	return p.ask(ctx, fmt.Sprintf("\\set whole %t\n%s", act == loss.DropDatabase, postgresSummary))
}

func (p postgres) ask(ctx context.Context, statements string) ([]byte, error) {
	if strings.ContainsAny(p.database, "=:") { // The client would read settings in it.
		return nil, loss.ErrUnmeasurable
	}
	return p.runner.Run(ctx, host.Call{
		Program: "psql",
		Args: append([]string{"--no-psqlrc", "--no-password", "--quiet", "--no-align", "--tuples-only", "--set=ON_ERROR_STOP=1"},
			pairs("--host", p.host, "--port", p.port, "--username", p.user, "--dbname", p.database)...),
		Env:   pairs("PGPASSWORD", p.password, "PGSSLMODE", p.sslMode, "PGAPPNAME", "shellfirm", "PGCLIENTENCODING", "UTF8"),
		Stdin: strings.NewReader(fmt.Sprintf(postgresSession, timeout(ctx).Milliseconds()) + statements),
	})
}
