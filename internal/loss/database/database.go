// Package database measures what a statement would take from PostgreSQL, MySQL, MariaDB, SQLite or Redis.
//
// It asks through the user's own client, whose arguments it makes itself. The session is
// read-only, and the server ends a query that runs too long. No text of the line is sent as it
// stands: a table is looked up in the server's catalogue and quoted, and a WHERE is printed anew.
//
// There is no number when several commands match one rule, when one names several
// schemas or databases, or when an earlier command may have changed the database.
package database

import (
	"context"
	"slices"
	"strings"

	"shellfirm/internal/effect"
	"shellfirm/internal/lang/argv"
	"shellfirm/internal/lang/shell"
	"shellfirm/internal/loss"
	"shellfirm/internal/loss/server"
	"shellfirm/internal/sys/disk"
	"shellfirm/internal/sys/host"
)

// maxScript bounds a file of statements.
const maxScript = 1 << 20

// Measurer measures what the rules about databases report.
var Measurer = loss.Measurer{Scope: scope, Server: measure}

func scope(_ disk.View, subject *loss.Subject) loss.Scope {
	switch loss.DatabaseAct(subject.Probe) {
	case loss.DropTable, loss.TruncateTable, loss.DeleteRows, loss.UpdateRows, loss.DropColumn:
		return loss.Resource
	case loss.DropSchema, loss.DropDatabase, loss.ResetDatabase, loss.FlushAll, loss.FlushDatabase:
		return loss.Project
	}
	return 0
}

func measure(ctx context.Context, line loss.Line, subject *loss.Subject) (*loss.Entry, error) {
	step, act := subject.Targets[0].Step, loss.DatabaseAct(subject.Probe)
	runner := step
	if len(step.Command.Words) == 0 && step.Carrier != nil { // The statements of a file are a step of their own.
		runner = step.Carrier
	}
	if slices.ContainsFunc(subject.Targets, func(t loss.Target) bool { return t.Step != step }) || len(runner.Command.Words) == 0 ||
		slices.ContainsFunc(server.Preceding(line.Plan, subject), func(earlier *effect.Step) bool { return earlier != runner }) {
		return nil, loss.ErrUnmeasurable
	}
	c := client{Command: runner.Command, host: line.Host, trusted: line.DatabaseHosts}
	switch {
	case act == loss.ResetDatabase:
		return c.measureReset(ctx)
	case !server.Same(line.Host, runner.Command):
		return nil, loss.ErrUnmeasurable
	case act == loss.FlushAll || act == loss.FlushDatabase:
		return c.measureRedis(ctx, act, step.Statements)
	}
	e, changes, err := c.read(ctx, step)
	if err != nil {
		return nil, err
	}
	return measureSQL(ctx, e, act, changes)
}

// read returns the database that a client reaches, and what a step has it do there.
func (c client) read(ctx context.Context, step *effect.Step) (engine, []change, error) {
	switch c.Program() {
	case "dropdb":
		return c.dropdb()
	case "mysqladmin", "mariadb-admin":
		return c.mysqladmin(ctx)
	}
	text, err := c.script(step)
	if err != nil {
		return nil, nil, err
	}
	var e engine
	switch c.Program() {
	case "psql":
		e, err = c.psql()
	case "mysql", "mariadb":
		e, err = c.mysql(ctx)
	case "sqlite3":
		e, err = c.sqlite()
	default:
		err = loss.ErrUnmeasurable
	}
	if err != nil {
		return nil, nil, err
	}
	parsed, err := parse(e.dialect(), text)
	if m, isMySQL := e.(mysql); isMySQL && parsed.database != "" {
		m.database = parsed.database
		e = m
	}
	return e, parsed.changes, err
}

// script returns all that a client runs, if that is either on the line or in one file.
func (c client) script(step *effect.Step) (string, error) {
	codes := argv.Codes(c.Command)
	_, files := argv.CodeFiles(c.Command)
	switch {
	case len(codes) == 1 && len(files) == 0 && codes[0].Text.Known():
		return codes[0].Text.Text, nil
	case len(codes) == 0 && len(files) == 1 && step.Command != c.Command:
		text, err := host.ReadSmall(step.Command.Source.File, maxScript)
		return strings.TrimPrefix(string(text), "\uFEFF"), err
	}
	return "", loss.ErrUnmeasurable
}

// client is a command that runs one, with what decides where it may be followed to.
type client struct {
	*shell.Command
	host    host.Host
	trusted []string
}
