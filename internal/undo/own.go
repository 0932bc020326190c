package undo

import (
	"bufio"
	"encoding/json"
	"errors"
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
}

// Conversation knows an agent's own work: what came into being during its calls, and has not changed since.
//
// A file is its own if it was made and last changed during some call. That would be wrong for a file
// of the person's that a call rewrites, and for a committed one that it edits in place, so those are noted by path.
type Conversation struct {
	turns []turn
	own   map[Path]bool
}

func (s *Store) conversationFile(session string) string {
	return s.dir + conversationsFolder + string(git.HashText([]byte(session), ""))
}

// Conversation reads the record of a session. One without an id owns nothing.
func (s *Store) Conversation(session string) *Conversation {
	c := &Conversation{own: map[Path]bool{}}
	record, err := os.Open(s.conversationFile(session))
	if err != nil || session == "" {
		return c
	}
	defer record.Close()
	for decoder := json.NewDecoder(bufio.NewReader(record)); decoder.More(); {
		var t turn
		if decoder.Decode(&t) != nil { // What follows may have given a file back to the person.
			return &Conversation{own: map[Path]bool{}}
		}
		for file, isOwn := range t.Own {
			c.own[file] = isOwn
		}
		c.turns = append(c.turns, t)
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
		// Commits and stashes may hold anyone's edits, unless the agent made the whole repository.
		if len(lost.Commits)+len(lost.Stashes) > 0 && (len(e.Kept.GitFiles) == 0 || e.Kept.Unlisted || slices.ContainsFunc(e.Kept.GitFiles, isOthers)) {
			return false
		}
		if lost.Files.Count > len(lost.Files.Items) || slices.ContainsFunc(lost.Files.Items, func(item loss.Item) bool { return item.IsWork() && isOthers(item.Path()) }) {
			return false
		}
		for _, staged := range lost.Staged {
			if state, _ := stateOf(Path(staged.Path())); !holds(Path(staged.Path()), state, staged.Blob, true) {
				return false
			}
		}
	}
	return true
}

func (c *Conversation) owns(file Path) bool {
	state, _ := stateOf(file)
	if !c.during(state.Changed) {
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

	conversation *Conversation
}

// noteTargets lists the files that a plan is known to write, each with the file whose content ends up there.
func (d *Draft) noteTargets(plan effect.Plan) {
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
			if file.Real != "" && file.Transfer == effect.Move {
				d.written[Path(file.Real)] = append(d.written[Path(file.Real)], Path(d.store.Paths.Locate(file.Source).Path))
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
	a := &authorship{Session: session, turn: turn{Own: map[Path]bool{}}, Unstashes: d.unstashes, conversation: d.store.Conversation(session)}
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
}
