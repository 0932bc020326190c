package undo

import (
	"bufio"
	"encoding/json"
	"errors"
	"maps"
	"os"
	"path"
	"slices"
	"time"

	"shellfirm/internal/effect"
	"shellfirm/internal/loss"
	"shellfirm/internal/sys/git"
	"shellfirm/internal/sys/paths"
)

// clockLag is how far the times of files may be behind the clock.
const clockLag = 10 * time.Millisecond

// turn is one call of a conversation that has ended. Times are in nanoseconds.
type turn struct {
	From int64 `json:"from"`
	To   int64 `json:"to"`
	// Own says, of the paths that the call changed, whether they held nothing of anyone else's before.
	Own map[Path]bool `json:"own,omitempty"`
	// Origins holds the paths to which it copied or moved someone else's work, each with where that came from.
	Origins map[Path]Path `json:"origins,omitempty"`
	// Derived holds the archives and other files that it made of someone else's work, each with where that is.
	Derived map[Path][]Path `json:"derived,omitempty"`
	// Recorded holds the staged versions, commits and stashes that it made of its own work alone.
	Recorded []git.ID `json:"recorded,omitempty"`
}

// origin is where a file or folder was copied or moved from, and by when.
type origin struct {
	from Path
	by   int64
}

// Conversation knows an agent's own work: what came into being during its calls, and has not changed since.
//
// A file is its own if it was made and last changed during some call. That would be wrong for a file
// of the person's that a call rewrites, and for a committed one that it edits in place, so those are noted by path.
type Conversation struct {
	store    *Store
	turns    []turn
	own      map[Path]bool
	origins  map[Path]origin
	derived  map[Path]derivation
	recorded []git.ID
}

func (s *Store) conversationFile(session string) string {
	return s.dir + conversationsFolder + string(git.HashText([]byte(session), ""))
}

// Conversation reads the record of a session. One without an id owns nothing.
func (s *Store) Conversation(session string) *Conversation {
	c := &Conversation{store: s, own: map[Path]bool{}, origins: map[Path]origin{}, derived: map[Path]derivation{}}
	record, err := os.Open(s.conversationFile(session))
	if err != nil || session == "" {
		return c
	}
	defer record.Close()
	for decoder := json.NewDecoder(bufio.NewReader(record)); decoder.More(); {
		var t turn
		if decoder.Decode(&t) != nil { // What follows may have given a file back to the person.
			return &Conversation{store: s, origins: c.origins, derived: c.derived}
		}
		maps.Copy(c.own, t.Own)
		for file, from := range t.Origins {
			c.origins[file] = origin{from, t.To}
		}
		for file, from := range t.Derived {
			c.derived[file] = derivation{from, t.To}
		}
		c.turns, c.recorded = append(c.turns, t), append(c.recorded, t.Recorded...)
	}
	return c
}

// addTurn appends in one write, so that parallel calls need no lock.
func (s *Store) addTurn(session string, t turn) error {
	file := s.conversationFile(session)
	line, err := json.Marshal(t)
	if err = errors.Join(err, os.MkdirAll(path.Dir(file), privateFolder)); err != nil {
		return err
	}
	record, err := os.OpenFile(file, os.O_WRONLY|os.O_CREATE|os.O_APPEND, privateFile)
	if err != nil {
		return err
	}
	_, err = record.Write(append(line, '\n'))
	return errors.Join(err, record.Close())
}

// Owns reports whether all the work that a ledger loses is the conversation's own.
func (c *Conversation) Owns(ledger loss.Ledger) bool {
	for _, e := range ledger.Entries {
		lost, isOthers := e.Lost, func(file string) bool { return !c.owns(Path(file)) }
		// Other commits and stashes may hold anyone's edits, unless the agent made the whole repository.
		isMixed := func(commit git.Commit) bool { return !slices.Contains(c.recorded, commit.ID) }
		if slices.ContainsFunc(slices.Concat(lost.Commits, lost.Stashes), isMixed) && (len(e.Kept.GitFiles) == 0 || e.Kept.Unlisted || slices.ContainsFunc(e.Kept.GitFiles, isOthers)) {
			return false
		}
		if lost.Files.HasUnlisted() || lost.Files.Items.Any(func(item loss.Item) bool { return item.IsWork() && isOthers(item.Path()) }) {
			return false
		}
		if slices.ContainsFunc(lost.Staged, func(item loss.Item) bool { return !slices.Contains(c.recorded, item.Blob) }) {
			return false
		}
	}
	return true
}

// IsLastCopy reports whether the conversation copied, moved or packed someone's work to a real path, and the original has gone.
func (c *Conversation) IsLastCopy(file string) bool {
	if slices.ContainsFunc(c.inputsOf(Path(file)), c.hasGone) {
		return true
	}
	from := c.originOf(Path(file))
	if from == "" || !c.hasGone(from) {
		return false
	}
	at, inRepository := c.store.Git.Find(string(from.dir()))
	return !inRepository || !at.HasStaged(file)
}

// originOf returns the path from which someone else's file was copied or moved, or "".
func (c *Conversation) originOf(file Path) Path {
	for above := range paths.Upward(string(file)) {
		if o, noted := c.origins[Path(above)]; noted && bornAt(file) <= o.by {
			return o.from + file[len(above):]
		}
	}
	return ""
}

func (c *Conversation) owns(file Path) bool {
	state, _ := stateOf(file)
	if !c.during(state.Changed) || c.IsLastCopy(string(file)) {
		return false
	}
	born := bornAt(file)
	if !c.during(state.Modified) && state.Modified >= born { // An older time is that of an archive or a copy.
		return false
	}
	for above := range paths.Upward(string(file)) {
		if isOwn, noted := c.own[Path(above)]; noted && (above == string(file) || !isOwn) {
			return isOwn
		}
	}
	return c.during(born)
}

func (c *Conversation) during(nanoseconds int64) bool {
	return slices.ContainsFunc(c.turns, func(t turn) bool { return t.From <= nanoseconds && nanoseconds <= t.To })
}

// authorship is what a call needs to be recorded as a turn.
type authorship struct {
	Session string `json:"session"`
	turn
	// Unstashes is set when it brings back edits, whose author is not the one who happens to apply them.
	Unstashes bool `json:"unstashes,omitempty"`
	// Records is how many commits and stashes it makes of the working tree, if it can make no others.
	Records int `json:"records,omitempty"`

	conversation *Conversation
}

// noteTargets lists the files that a plan is known to write, each with the file whose content ends up there.
func (d *Draft) noteTargets(plan effect.Plan) {
	d.records, d.derived = countRecords(plan), derivedBy(plan)
	for _, step := range plan.Steps {
		d.mayWrite = d.mayWrite || step.Opaque || step.Git != nil || len(step.Folders) > 0
		d.unstashes = d.unstashes || step.Git != nil && slices.Contains([]effect.GitVerb{"stash pop", "stash apply", "stash branch"}, step.Git.Verb)
		for _, file := range step.Files {
			if !file.Act.Writes() || paths.IsStream(file.Real) {
				continue
			}
			if d.mayWrite = true; file.Real != "" {
				d.written[Path(file.Real)] = append(d.written[Path(file.Real)], Path(file.Real))
			}
			if file.Real == "" || file.Source == "" || file.Transfer != effect.Move && file.Transfer != effect.Copy {
				continue
			}
			to, from := Path(file.Real), Path(d.store.Paths.Locate(path.Clean(file.Source)).Path)
			if d.sources[to] = from; file.Transfer == effect.Move {
				d.written[to] = append(d.written[to], from)
			}
		}
	}
	for file, c := range d.files {
		if d.written[file] == nil && !c.Removed && c.Role == whole {
			d.written[file] = []Path{file}
		}
	}
}

// beginTurn notes whose the files are that a call is about to write.
func (d *Draft) beginTurn(session string) *authorship {
	a := &authorship{Session: session, turn: turn{Own: map[Path]bool{}, Origins: map[Path]Path{}, Derived: map[Path][]Path{}}, Unstashes: d.unstashes, Records: d.records, conversation: d.store.Conversation(session)}
	holdsOthers := func(file Path) bool {
		state, err := stateOf(file)
		if c := d.files[file]; err == nil && (!state.exists() || c != nil && c.Content.GitDir != "") || a.conversation.owns(file) {
			return false
		}
		at, inRepository := d.store.Git.Find(string(file.dir()))
		return !inRepository || !state.hasContent() || !at.HasStaged(string(file))
	}
	for file, sources := range d.written {
		if state, _ := stateOf(file); !state.Type.IsDir() {
			a.Own[file] = !slices.ContainsFunc(sources, holdsOthers)
		}
	}
	isOthersWork := func(source Path) bool {
		_, inRepository := d.store.Git.Find(string(source.dir()))
		isSpare := !inRepository && d.store.Host.InTempDir(string(source)) || loss.IsBuildFolder(path.Base(string(source)))
		return !isSpare && holdsOthers(source)
	}
	for file, source := range d.sources {
		if earlier := a.conversation.originOf(source); earlier != "" {
			a.Origins[file] = earlier
		} else if isOthersWork(source) {
			a.Origins[file] = source
		}
		for inside, o := range a.conversation.origins { // A folder takes along the copies in it.
			if inside != source && inside.within(source) {
				a.Origins[file+inside[len(source):]] = o.from
			}
		}
	}
	d.noteDerived(a, isOthersWork)
	return a
}

// ownFiles returns those of a checkpoint's files that are the conversation's own.
func (a *authorship) ownFiles(c *checkpoint) (own []Path) {
	for _, f := range c.Files {
		if a != nil && a.conversation.during(f.Changed) && a.conversation.owns(f.Path) {
			own = append(own, f.Path)
		}
	}
	return own
}

// noteChanges adds the files that turn out to have changed during a call in a working tree.
func (a *authorship) noteChanges(c *checkpoint, call openCall, now sight) {
	if a == nil {
		return
	}
	note := func(file Path, isOwn bool) {
		if earlier, noted := a.Own[file]; !noted || earlier {
			a.Own[file] = isOwn
		}
	}
	wasUnsaved := map[Path]bool{}
	for _, f := range c.Files {
		state, _ := stateOf(f.Path)
		if wasUnsaved[f.Path] = true; state != f.State && f.exists() {
			note(f.Path, slices.Contains(call.Own, f.Path))
		}
	}
	for _, file := range now.tracked {
		if !wasUnsaved[file] {
			note(file, !a.Unstashes || a.conversation.own[file])
		}
	}
	for _, file := range now.untracked {
		if !wasUnsaved[file] && a.Unstashes {
			note(file, a.conversation.own[file])
		}
	}
	a.noteStaging(c, call, now)
}
