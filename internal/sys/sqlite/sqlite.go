// Package sqlite reads, copies and restores a database through the user's own sqlite3, which takes the
// locks that other programs expect. The start-up file is never read, since it can run commands.
package sqlite

import (
	"context"
	"errors"
	"io"
	"net/url"
	"os"
	"path"
	"strings"

	"shellfirm/internal/sys/host"
)

// Program is the client. It must be version 3.37 or later, which has -safe.
const Program = "sqlite3"

// Suffixes end the names of the files that belong to a database.
var Suffixes = []string{"-wal", "-shm", "-journal"}

const (
	magic = "SQLite format 3\x00"
	// modeAt is where the header's two bytes are that say whether there is a write-ahead log.
	modeAt = 18
)

func header(file string) []byte {
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	source, err := os.Open(file)
	if err != nil {
		return nil
	}
	defer source.Close()
	start := make([]byte, modeAt+2)
	if _, err := io.ReadFull(source, start); err != nil || !strings.HasPrefix(string(start), magic) {
		return nil
	}
	return start
}

// IsDatabase reports whether a file starts as one does. An encrypted one does not.
func IsDatabase(file string) bool { return header(file) != nil }

func run(ctx context.Context, h host.Host, dir, statements string, args ...string) ([]byte, error) {
	args = append([]string{"-batch", "-bail", "-init", os.DevNull}, args...)
	return h.Run(ctx, host.Call{Program: Program, Args: args, Dir: dir, Stdin: strings.NewReader(".timeout 1000\n" + statements + "\n")})
}

// Query runs statements that can change nothing, on a database at a real path.
func Query(ctx context.Context, h host.Host, file, statements string) ([]byte, error) {
	// Even a reader makes the files of a write-ahead log. Where there is no journal, the database is whole without one.
	address := url.URL{Scheme: "file", Path: file, RawQuery: "immutable=1"}
	if host.Exists(file+"-wal") || host.Exists(file+"-journal") {
		address.RawQuery = ""
	}
	return run(ctx, h, "", statements, "-readonly", "-safe", address.String())
}

// Snapshot writes all that is committed into an empty file, whose own name must need no quotes.
// Unlike a backup, it does not start again whenever another program writes.
func Snapshot(ctx context.Context, h host.Host, file string, to *os.File) error {
	start := header(file)
	if start == nil {
		return errors.New("it is not a database")
	}
	if _, err := run(ctx, h, path.Dir(to.Name()), "VACUUM INTO '"+path.Base(to.Name())+"';", "-readonly", file); err != nil {
		return err
	}
	_, err := to.WriteAt(start[modeAt:], modeAt) // The copy would otherwise lose the journal mode.
	return err
}

// Restore gives a database the content of a snapshot, whose own name must need no quotes. That is one
// transaction, so open connections see it, and no earlier write-ahead log can be replayed over it.
func Restore(ctx context.Context, h host.Host, file, snapshot string) error {
	_, err := run(ctx, h, path.Dir(snapshot), ".restore "+path.Base(snapshot), file)
	return err
}
