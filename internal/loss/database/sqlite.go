package database

import (
	"context"
	_ "embed"
	"net/url"
	"os"
	"strings"

	"shellfirm/internal/lang/argv"
	"shellfirm/internal/loss"
	"shellfirm/internal/sys/host"
	"shellfirm/internal/sys/paths"
)

//go:embed queries/sqlite-catalogue.sql
var sqliteCatalogue string

type sqlite struct {
	runner host.Host
	// file is a real path, beside which the journals are.
	file string
}

func (c client) sqlite() (engine, error) {
	args, err := c.arguments(argv.Grammar{SingleDash: true}, "-bail -batch -box -column -csv -echo -header -json -line -list -noheader -table")
	if err != nil || len(args.operands) == 0 || c.Path(args.Operands[0]) == "" {
		return nil, loss.ErrUnmeasurable
	}
	file := paths.Real(c.Path(args.Operands[0]))
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() {
		return nil, loss.ErrUnmeasurable
	}
	return sqlite{c.host, file}, nil
}

func (sqlite) dialect() dialect  { return sqliteDialect }
func (sqlite) catalogue() string { return sqliteCatalogue }

func (s sqlite) locate(details *loss.DatabaseDetails) {
	details.Dump = []string{"sqlite3", s.file, ".dump"}
}

func (sqlite) summary(context.Context, loss.DatabaseAct, string) ([]byte, error) {
	return nil, loss.ErrUnmeasurable
}

func (s sqlite) ask(ctx context.Context, statements string) ([]byte, error) {
	// Even a reader makes the files of a write-ahead log. Where there is no journal, the database is whole without one.
	address := url.URL{Scheme: "file", Path: s.file, RawQuery: "immutable=1"}
	if host.Exists(s.file+"-wal") || host.Exists(s.file+"-journal") {
		address.RawQuery = ""
	}
	return s.runner.Run(ctx, host.Call{
		Program: "sqlite3",
		Args:    []string{"-readonly", "-safe", "-batch", "-bail", "-init", os.DevNull, address.String()},
		Stdin:   strings.NewReader(statements),
	})
}
