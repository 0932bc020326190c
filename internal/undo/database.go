package undo

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"shellfirm/internal/effect"
	"shellfirm/internal/sys/host"
	"shellfirm/internal/sys/sqlite"
)

// maxQuietDatabase is the largest database that is saved before a statement that changes only some rows. More would be felt.
const maxQuietDatabase = 16 << 20

func changesDatabase(step *effect.Step) bool {
	return step.Database != "" && slices.ContainsFunc(step.Statements, func(s effect.Statement) bool {
		return slices.Contains([]string{"drop", "delete", "update", "replace"}, s.Words[0]) || emptiesTable(s)
	})
}

func emptiesTable(s effect.Statement) bool {
	switch s.Words[0] {
	case "delete", "update":
		return !slices.Contains(s.Words, "where")
	case "drop":
		return slices.Contains(s.Words, "table")
	case "alter":
		return slices.Contains(s.Words, "drop")
	}
	return s.Words[0] == ".restore"
}

// addDatabases lists the SQLite databases in which the line destroys rows.
func (d *Draft) addDatabases(plan effect.Plan) {
	for _, step := range plan.Steps {
		if !changesDatabase(step) {
			continue
		}
		file, isWork := Path(d.store.Paths.Follow(step.Database).Path), slices.ContainsFunc(step.Statements, emptiesTable)
		state, _ := databaseState(file)
		_, err := d.store.Host.LookPath(sqlite.Program)
		isListed := d.files[file] != nil && !d.files[file].IsDatabase // Another step removes or moves the file itself.
		if err != nil || isListed || !sqlite.IsDatabase(string(file)) || !isWork && state.Size > maxQuietDatabase {
			continue
		}
		d.add(file, whole, isWork).IsDatabase = true
		d.OnlyEdits, d.LosesRows = d.OnlyEdits && !isWork, d.LosesRows || isWork
	}
}

// databaseState takes in the write-ahead log, where a change stays for as long as the database is open.
func databaseState(file Path) (State, error) {
	state, err := stateOf(file)
	if log, _ := stateOf(file + "-wal"); log.Size > 0 && state.exists() {
		state.Size, state.Modified, state.Changed = state.Size+log.Size, max(state.Modified, log.Modified), max(state.Changed, log.Changed)
	}
	return state, err
}

// stateNow returns what is at a file's path.
func (f File) stateNow() (State, error) {
	if f.IsDatabase {
		return databaseState(f.Path)
	}
	return stateOf(f.Path)
}

func (w *writer) saveDatabase(file Path) (State, Content, error) {
	state, err := databaseState(file)
	if err != nil || w.written.Load()+state.Size > w.room {
		return state, Content{}, errors.Join(err, errNoRoom)
	}
	snapshot, err := createFile(w.folder + "/" + newID())
	if err != nil {
		return state, Content{}, err
	}
	defer os.Remove(snapshot.Name())
	defer snapshot.Close()
	if err := sqlite.Snapshot(w.ctx, w.host, string(file), snapshot); err != nil {
		return state, Content{}, fmt.Errorf("%s: %w", file, err)
	}
	info, err := snapshot.Stat()
	if err != nil {
		return state, Content{}, err
	}
	content, err := w.save(snapshot, info.Size(), "")
	return state, content, err
}

// hasDatabaseOf reports whether a path belongs to a saved database. To bring it back would replay it.
func (e *Entry) hasDatabaseOf(journal Path) bool {
	return slices.ContainsFunc(e.Files, func(f File) bool {
		suffix, starts := strings.CutPrefix(string(journal), string(f.Path))
		return f.IsDatabase && starts && slices.Contains(sqlite.Suffixes, suffix)
	})
}

// writeDatabase restores into a database that is there, or else writes the snapshot as a file.
func (r *fileRestorer) writeDatabase(ctx context.Context, c Change, dir *os.Root, name string, content func(io.Writer) error) error {
	if !c.replacesDatabase() {
		for _, suffix := range sqlite.Suffixes {
			if host.Exists(c.Name + suffix) {
				return fmt.Errorf("%s would be replayed over it; move that file away first", name+suffix)
			}
		}
		return r.write(c, dir, name, content)
	}
	snapshot, err := createFile(r.store.dir + unfinishedFolder + newID() + "/snapshot")
	if err != nil {
		return err
	}
	defer os.RemoveAll(string(Path(snapshot.Name()).dir()))
	if err := errors.Join(content(snapshot), snapshot.Close()); err != nil {
		return err
	}
	if now, _ := databaseState(c.file.Path); !now.resembles(c.now) {
		return errChanged
	}
	return sqlite.Restore(ctx, r.store.Host, c.Name, snapshot.Name())
}

func (c Change) replacesDatabase() bool {
	return c.file != nil && c.file.IsDatabase && c.now.Type.IsRegular() && sqlite.IsDatabase(string(c.at))
}
