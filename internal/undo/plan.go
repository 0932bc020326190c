package undo

import (
	"context"
	"fmt"
	"path"
	"slices"
	"time"

	"shellfirm/internal/sys/git"
	"shellfirm/internal/sys/paths"
)

// These decide whether a write was the command's own, when its end was not seen and its result not foreseen.
const (
	// commandTime is how soon after the save it must have been, and writeTime how soon after the file was made.
	commandTime, writeTime = 2 * time.Second, 100 * time.Millisecond
	// byteTime lengthens both for a large file.
	byteTime = 20 * time.Nanosecond
)

// tick is the coarsest step of a file's times. A write within it may leave them as they were.
const tick = 20 * time.Millisecond

// Plan is how the disk differs from an entry.
type Plan struct {
	Entry   *Entry
	Changes []Change

	store *Store
	scope
	// present holds each repository that could be read, and unreachable says why another could not.
	present     map[*Repository]records
	unreachable error
	// moves holds the moves that are taken back, by where each came from and by where it went.
	movesFrom, movesTo map[Path]*File
	folders            map[Path]*File
	// obstacles holds, for each folder that was looked at, what stands in its way or "".
	obstacles map[Path]Path
}

// scope is the part of an entry that is asked for.
type scope struct {
	only []Path
	to   Path
}

// Subject is the kind of thing that is brought back.
type Subject int

// The subjects.
const (
	AFile Subject = iota
	AFolder
	ItsPermissions
	AMove
	AnIndexEntry
	ARef
	AStash
)

// Effect is what restoring does to what is there now.
type Effect int

// The effects.
const (
	none Effect = iota
	// Adds finds nothing there.
	Adds
	// Replaces finds what the command left, and Conflicts something that has changed since.
	Replaces
	Conflicts
)

// Change is one thing to bring back.
type Change struct {
	Subject Subject
	Effect  Effect
	// Name is a real path, the name of a ref or the subject of a stash. From is where a move has put the file.
	Name, From string

	// file is to be restored over what is now, which until the moves are taken back is at another path.
	file *File
	now  State
	at   Path

	repository *Repository
	// item is the position in the repository's list for this subject.
	item int
}

// Conflicts returns the changes that would replace later work.
func (p *Plan) Conflicts() []Change {
	return slices.DeleteFunc(slices.Clone(p.Changes), func(c Change) bool { return c.Effect != Conflicts })
}

func (s *Store) plan(ctx context.Context, e *Entry, scope scope) *Plan {
	p := &Plan{
		Entry: e, store: s, scope: scope, present: map[*Repository]records{},
		movesFrom: map[Path]*File{}, movesTo: map[Path]*File{}, folders: map[Path]*File{}, obstacles: map[Path]Path{"/": ""},
	}
	files := p.selected()
	for _, f := range files {
		if f.Type.IsDir() && (f.Role == whole || f.Role == parent) {
			p.folders[f.Path] = f
		}
	}
	for _, f := range movesInOrder(files) {
		p.compareMove(f)
	}
	for _, f := range files {
		if f.Role == whole || f.Role == permissions {
			p.compareFile(f)
		}
	}
	for _, r := range e.Repositories {
		if p.to == "" {
			p.compareRecords(ctx, r)
		}
	}
	return p
}

// movesInOrder puts each move after the one that has taken its place, which must make way first.
func movesInOrder(files []*File) (moves []*File) {
	arrived, seen := map[Path]*File{}, map[*File]bool{}
	for _, f := range files {
		arrived[f.MovedTo] = f
	}
	var add func(*File)
	add = func(f *File) {
		if f != nil && f.Role == moved && !seen[f] {
			seen[f] = true
			add(arrived[f.Path])
			moves = append(moves, f)
		}
	}
	for _, f := range files {
		add(f)
	}
	return moves
}

// selected returns the entry's files that are asked for, at the paths where they are wanted.
func (p *Plan) selected() (files []*File) {
	base := p.Entry.Place
	if base.within(p.Entry.Project) {
		base = p.Entry.Project
	}
	for _, f := range p.Entry.Files {
		if f.Role == moved && f.MovedTo != "" {
			f.MovedTo = f.landing()
		}
		switch {
		case f.Role != parent && !p.covers(f.Path) && (f.Role != moved || !p.covers(f.MovedTo)):
		case p.to == "":
			files = append(files, &f)
		case f.Path.within(base) && f.Path != base && (f.Role == whole || f.Role == parent):
			f.Path, f.After, f.Removed = Path(path.Join(string(p.to), string(f.Path[len(base):]))), nil, true
			files = append(files, &f)
		}
	}
	return files
}

// landing returns where a moved file has gone. An earlier command on its line may have removed the
// folder that it was to go into, whose name it then has, or made a folder of the name that it was to get.
func (f File) landing() Path {
	for _, at := range []Path{f.MovedTo, f.MovedTo.dir(), f.MovedTo + Path("/"+path.Base(string(f.Path)))} {
		if there, _ := stateOf(at); there.Inode == f.Inode && there.resembles(f.State) {
			return at
		}
	}
	return f.MovedTo
}

func (s scope) covers(file Path) bool {
	return len(s.only) == 0 || slices.ContainsFunc(s.only, file.within)
}

// occupant returns what will be at a path once the moves are taken back, and where that is now.
func (p *Plan) occupant(file Path) (State, Path, error) {
	at := file
	for dir := range paths.Upward(string(file)) {
		if move := p.movesFrom[Path(dir)]; move != nil {
			at = move.MovedTo + file[len(dir):]
			break
		} else if p.movesTo[Path(dir)] != nil {
			return State{}, file, nil
		}
	}
	if at == file && p.obstacle(file.dir()) != "" {
		return State{}, file, nil
	}
	state, err := stateOf(at)
	return state, at, err
}

// obstacle returns the file or link that stands where a folder, or one above it, belongs.
func (p *Plan) obstacle(dir Path) Path {
	found, known := p.obstacles[dir]
	if !known {
		if found = p.obstacle(dir.dir()); found == "" {
			if state, _, _ := p.occupant(dir); state.exists() && !state.Type.IsDir() {
				found = dir
			}
		}
		p.obstacles[dir] = found
	}
	return found
}

// add lists a change to a file, after the removal of whatever stands in place of its folder.
func (p *Plan) add(c Change) {
	if c.Effect == none {
		return
	}
	if blocked := p.obstacle(c.file.Path.dir()); blocked != "" && !slices.ContainsFunc(p.Changes, func(other Change) bool { return other.Name == string(blocked) }) {
		now, at, _ := p.occupant(blocked)
		p.Changes = append(p.Changes, Change{Subject: AFolder, Effect: Conflicts, Name: string(blocked), file: &File{Path: blocked}, now: now, at: at})
	}
	c.Name = string(c.file.Path)
	p.Changes = append(p.Changes, c)
}

func (p *Plan) compareMove(f *File) {
	there, _ := stateOf(f.MovedTo)
	now, at, _ := p.occupant(f.Path)
	stayed := now.Inode == f.Inode && now.resembles(f.State)
	if !there.exists() || stayed || there.Type != f.Type || f.Type.IsDir() && (there.Inode != f.Inode || now.exists()) || p.obstacle(f.MovedTo.dir()) != "" {
		return
	}
	c := Change{Subject: AMove, Effect: Adds, From: string(f.MovedTo), file: f, now: now, at: at}
	if now.exists() {
		c.Effect = p.effectOn(f, at, now)
	}
	isSameFile := there.Inode == f.Inode && bornAt(f.MovedTo) < p.Entry.Time.UnixNano() // A new file may get a number that was freed.
	if !there.resembles(f.State) && (isSameFile || !now.exists()) {
		c.Effect = Conflicts
	} else if !there.resembles(f.State) {
		return // Both paths hold other files by now.
	}
	if p.add(c); c.Effect != none {
		p.movesFrom[f.Path], p.movesTo[f.MovedTo], p.obstacles = f, f, map[Path]Path{"/": ""}
	}
}

func (p *Plan) compareFile(f *File) {
	now, at, err := p.occupant(f.Path)
	if f.IsDatabase && now.exists() {
		now, err = databaseState(at)
	}
	c := Change{Subject: AFile, file: f, now: now, at: at}
	if f.Type.IsDir() {
		c.Subject = AFolder
	}
	isSame := now.exists() && now.Type == f.Type && (f.Role == permissions || f.Type.IsDir() || f.hasSame(at, now, p.Entry.Time))
	switch {
	case f.Role == permissions && err != nil: // The new mode of a folder above hides it.
		c.Subject, c.Effect = ItsPermissions, Replaces
	case isSame && !now.hasPermissions(f.State):
		c.Subject, c.Effect = ItsPermissions, Replaces
		if f.After != nil && !now.hasPermissions(*f.After) {
			c.Effect = p.laterChange(f.After.hasPermissions(f.State))
		} else if f.Role == whole && now.Inode == f.Inode && f.After == nil && bornAt(at) < p.Entry.Time.UnixNano() && f.Removed {
			c.Effect = none
		}
	case isSame || f.Role == permissions:
	case !now.exists():
		c.Effect = Adds
	default:
		c.Effect = p.effectOn(f, at, now)
	}
	p.add(c)
}

// effectOn tells what the command left at a file's path from what has come there since.
func (p *Plan) effectOn(f *File, at Path, now State) Effect {
	saved, born, slack := p.Entry.Time.UnixNano(), bornAt(at), time.Duration(now.Size)*byteTime
	var isOwn bool
	switch {
	case f.After != nil && !now.resembles(*f.After):
		return p.laterChange(*f.After == f.State)
	case f.After != nil:
		isOwn = true
	case f.Removed:
		return p.laterChange(p.to == "" && now.Inode == f.Inode && born != 0 && born < saved-int64(tick))
	case f.Becomes != "":
		isOwn = holds(at, now, f.Becomes, true)
	default:
		isOwn = now.Modified <= saved+int64(commandTime+slack) && (born < saved || now.Type.IsDir() || now.Modified <= born+int64(writeTime+slack))
	}
	if isOwn {
		return Replaces
	}
	return Conflicts
}

// laterChange is the effect on something that has changed since the command, which may have left it alone.
// A user who names a path wants it even then.
func (p *Plan) laterChange(leftAlone bool) Effect {
	if leftAlone && len(p.only) == 0 {
		return none
	}
	return Conflicts
}

// hasSame reports whether a file that was saved at some time has the same content now.
func (f File) hasSame(at Path, now State, saved time.Time) bool {
	if now == f.State && (f.Changed < saved.Add(-tick).UnixNano() || f.Content.ID == "") {
		return true
	}
	return now.exists() && now.Type == f.Type && (now.Size == f.Size || f.Size < 0) && f.Content.ID != "" && holds(at, now, f.Content.ID, f.Content.GitDir != "")
}

func (f File) isIntact(at Path, now State, saved time.Time) bool {
	return now.hasPermissions(f.State) && f.hasSame(at, now, saved)
}

func (p *Plan) compareRecords(ctx context.Context, r *Repository) {
	now, err := p.store.look(ctx, r)
	if err != nil {
		p.unreachable = fmt.Errorf("the repository at %s cannot be read: %w", r.Root, err)
		return
	}
	p.present[r] = now
	add := func(subject Subject, effect Effect, name string, item int) {
		if effect != none {
			p.Changes = append(p.Changes, Change{Subject: subject, Effect: effect, Name: name, repository: r, item: item})
		}
	}
	for i, staged := range r.Index {
		if file := r.Root + "/" + staged.Path; p.covers(file) {
			add(AnIndexEntry, effectOnRecord(staged.Was, staged.Becomes, now.staged(staged.Path)), string(file), i)
		}
	}
	if len(p.only) > 0 {
		return
	}
	for i, ref := range r.Refs {
		add(ARef, p.effectOnRef(ctx, ref, now), string(ref.Name), i)
	}
	if len(r.Stashes) > 0 {
		present, _ := now.repo.Stashes(ctx) // At worst a stash is there twice.
		for i, stash := range slices.Backward(r.Stashes) {
			if !slices.ContainsFunc(present, func(other git.Commit) bool { return other.ID == stash.ID }) {
				add(AStash, Adds, stash.Subject, i)
			}
		}
	}
}

func effectOnRecord[T comparable](was T, becomes *T, now T) Effect {
	var absent T
	switch {
	case now == was || becomes != nil && *becomes == was:
		return none
	case now == absent:
		return Adds
	case becomes == nil || now == *becomes:
		return Replaces
	}
	return Conflicts
}

func (p *Plan) effectOnRef(ctx context.Context, ref Ref, now records) Effect {
	is := now.refs[string(ref.Name)]
	effect := effectOnRecord(ref.Was, ref.Becomes, is)
	switch isForeseen := ref.Becomes != nil && is == *ref.Becomes; {
	case effect == none || effect == Adds || isForeseen || ref.Name == git.Head:
	case now.repo.Contains(ctx, is, ref.Was): // It has only moved on.
		return none
	case ref.Becomes == nil && now.repo.CommitTime(ctx, is).After(p.Entry.Time.Add(commandTime)):
		return Conflicts
	}
	return effect
}
