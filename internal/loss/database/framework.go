package database

import (
	"cmp"
	"context"
	"net/url"
	"path"
	"slices"
	"strings"

	"shellfirm/internal/lang/argv"
	"shellfirm/internal/lang/shell"
	"shellfirm/internal/loss"
	"shellfirm/internal/sys/dotenv"
	"shellfirm/internal/sys/host"
	"shellfirm/internal/sys/paths"
)

// configured is the database that a framework's settings point at. Those are code, which is never loaded.
type configured struct {
	connection
	// adapter names the engine, in any framework's spelling. SQLite's database is an absolute path.
	adapter string
	// source is the file or variable that says so.
	source string
}

// measureReset names the database of a framework, and sums it up if it may be reached.
func (c client) measureReset(ctx context.Context) (*loss.Entry, error) {
	// Other wrappers, such as "dotenv" and "sudo", bring an environment of their own.
	isPlain := func(wrapper string) bool {
		return slices.Contains(strings.Fields("npx pnpx pnpm yarn bunx bun npm bundle python python3 uv poetry env time sh bash"), wrapper)
	}
	read := map[string]func() configured{"prisma": c.prisma, "rails": c.rails, "rake": c.rails, "manage.py": c.django}[c.Program()]
	if read == nil || c.Dir == "" || slices.ContainsFunc(c.Via, func(wrapper string) bool { return !isPlain(wrapper) }) {
		return nil, loss.ErrUnmeasurable
	}
	to := read()
	if to.database == "" || strings.ContainsAny(to.host+to.port+to.database, "$"+unknownMark) {
		return nil, loss.ErrUnmeasurable
	}
	entry := &loss.Entry{Database: &loss.DatabaseDetails{Server: to.host, Database: to.database}}
	if e, err := c.reach(ctx, to); err == nil {
		if counted, err := measureWhole(ctx, e, []change{{act: loss.DropDatabase, names: []name{{table: to.database}}}}); err == nil {
			entry = counted
		}
	}
	entry.Database.Act, entry.Database.Source = loss.ResetDatabase, to.source
	return entry, nil
}

func (c client) reach(ctx context.Context, to configured) (engine, error) {
	switch {
	case strings.Contains(to.adapter, "sqlite"):
		return openSQLite(c.host, to.database)
	case strings.HasPrefix(to.adapter, "postg") && c.mayReachPostgres(to.host):
		return postgres{connection: to.connection, runner: c.host}, nil
	case strings.HasPrefix(to.adapter, "mysql") || to.adapter == "trilogy":
		return c.checked(ctx, mysql{connection: to.connection, runner: c.host, program: "mysql"})
	}
	return nil, loss.ErrUnmeasurable
}

// unknownMark stands for text that only the running program knows.
const unknownMark = "\uFFFD"

// variable returns a value and where it comes from: the line, the environment, or the first file that has it.
func (c client) variable(name string, files ...string) (value, source string) {
	if word, assigned := c.Env.Lookup(name); assigned && !word.Known() {
		return unknownMark, name
	} else if assigned {
		return word.Text, name
	}
	if value, isSet := c.host.LookupEnv(name); isSet {
		return value, name
	}
	for _, file := range files {
		if values, _ := dotenv.Read(c.Dir + "/" + file); values[name] != "" { // Most projects have only some of the files.
			return values[name], file
		}
	}
	return "", ""
}

// text returns a file of the project, or "".
func (c client) text(file string) string {
	text, _ := host.ReadSmall(c.Path(shell.Literal(file)), maxScript)
	return string(text)
}

// hasOnly reports whether the command has no flag but some, since another may name other settings.
func (c client) hasOnly(flags ...string) bool {
	return argv.Grammar{}.Parse(c.Args()).Only(flags...)
}

// fromURL reads a database URL. A relative SQLite file is in dir.
func fromURL(text, source, dir string) configured {
	address, err := url.Parse(text)
	switch {
	case err != nil || address.Query().Has("host") || address.Query().Has("socket") || address.Query().Has("dbname"):
		return configured{}
	case address.Scheme == "file" || address.Scheme == "sqlite3":
		return fromFile(cmp.Or(address.Opaque, address.Path), source, dir)
	case address.Host == "" && !strings.HasPrefix(address.Scheme, "postg"):
		return configured{}
	}
	return configured{connectionIn(address), address.Scheme, source}
}

func fromFile(file, source, dir string) configured {
	if file == "" {
		return configured{}
	}
	if !path.IsAbs(file) {
		file = dir + "/" + file
	}
	return configured{connection{database: paths.Real(path.Clean(file))}, "sqlite", source}
}
