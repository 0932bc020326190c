package database

import (
	"context"
	_ "embed"

	"shellfirm/internal/lang/argv"
	"shellfirm/internal/loss"
	"shellfirm/internal/sys/host"
	"shellfirm/internal/sys/paths"
	"shellfirm/internal/sys/sqlite"
)

var (
	//go:embed queries/sqlite-catalogue.sql
	sqliteCatalogue string
	//go:embed queries/sqlite-summary.sql
	sqliteSummary string
)

type sqliteFile struct {
	runner host.Host
	// file is a real path, beside which the journals are.
	file string
}

func (c client) sqlite() (engine, error) {
	args, err := c.arguments(argv.Grammar{SingleDash: true}, "-bail -batch -box -column -csv -echo -header -json -line -list -noheader -table")
	if err != nil || len(args.operands) == 0 || c.Path(args.Operands[0]) == "" {
		return nil, loss.ErrUnmeasurable
	}
	return openSQLite(c.host, paths.Real(c.Path(args.Operands[0])))
}

func openSQLite(h host.Host, file string) (engine, error) {
	if !sqlite.IsDatabase(file) {
		return nil, loss.ErrUnmeasurable
	}
	return sqliteFile{h, file}, nil
}

func (sqliteFile) dialect() dialect  { return sqliteDialect }
func (sqliteFile) catalogue() string { return sqliteCatalogue }

func (s sqliteFile) locate(details *loss.DatabaseDetails) {
	details.IsFile, details.Dump = true, []string{sqlite.Program, s.file, ".dump"}
}

func (s sqliteFile) summary(ctx context.Context, _ loss.DatabaseAct, _ string) ([]byte, error) {
	return s.ask(ctx, sqliteSummary)
}

func (s sqliteFile) ask(ctx context.Context, statements string) ([]byte, error) {
	return sqlite.Query(ctx, s.runner, s.file, statements)
}
