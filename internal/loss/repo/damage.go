package repo

import (
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"

	"shellfirm/internal/loss"
	"shellfirm/internal/loss/tally"
	"shellfirm/internal/sys/git"
	"shellfirm/internal/sys/printable"
	"shellfirm/internal/sys/walk"
)

// refusal is why git will stop before it touches anything.
type refusal string

func (r refusal) Error() string { return string(r) }

// noteRefusal adds a refusal to a finished radius. A forecast of an error is
// no proof that nothing is lost.
func noteRefusal(radius *loss.Radius, reason error) {
	radius.Notes = append(radius.Notes, "Git will refuse: "+reason.Error())
	if radius.Recoverable {
		radius.Recoverable, radius.Loss = false, ""
	}
}

// damage is what the commands of one job do to working files. Paths are
// absolute, so that each file counts once.
type damage struct {
	// touched maps each file that is changed or removed to what it loses.
	touched map[string]harm
	// revived holds the missing files that come back.
	revived map[string]bool
	// emptied holds the folders that go with all that is in them.
	emptied map[string]bool
	orphans []git.Commit
	// movesRefs is set when HEAD or a branch goes to another commit.
	movesRefs bool
}

// harm is what a touched file loses, mildest first.
type harm int

const (
	losesMode harm = iota
	losesContent
	// losesStaged is the loss of a version that only the index holds.
	losesStaged
)

// act adds the effect of one command to the damage.
type act func(context.Context, call, *damage) error

// destroys returns the measurement of an act that overwrites or removes files.
func destroys(verb, noun string, do act) func(context.Context, loss.Job) (loss.Radius, error) {
	return func(ctx context.Context, job loss.Job) (loss.Radius, error) {
		all, err := calls(ctx, job)
		if err != nil {
			return loss.Radius{}, err
		}
		d := &damage{touched: map[string]harm{}, revived: map[string]bool{}, emptied: map[string]bool{}}
		refusals, err := d.suffer(ctx, all, do)
		if err != nil {
			return loss.Radius{}, err
		}
		losses := tally.New(ctx, job)
		for _, c := range all {
			losses.Use(c.Snapshot)
		}
		radius := loss.Radius{Impact: d.assess(ctx, losses)}
		losses.Fill(&radius)
		radius.Detail = verb + " " + printable.Count(radius.Impact.Count, noun)
		if radius.Impact.AtLeast {
			if radius.Impact.Count == 0 {
				return loss.Radius{}, loss.ErrUnmeasurable
			}
			radius.Detail = verb + " at least " + printable.Count(radius.Impact.Count, noun)
		}
		if len(d.revived) > 0 {
			radius.Notes = append(radius.Notes, "Also creates "+printable.Count(len(d.revived), "missing file"))
		}
		radius.RestsOnRefs = d.movesRefs
		for _, reason := range refusals {
			noteRefusal(&radius, reason)
		}
		return radius, nil
	}
}

// suffer adds up the calls, and returns the reason for each that git will refuse.
func (d *damage) suffer(ctx context.Context, all []call, do act) (refusals []error, err error) {
	for _, c := range all {
		if c.Root == "" {
			return nil, loss.ErrUnmeasurable
		}
		err := do(ctx, c, d)
		if _, refused := errors.AsType[refusal](err); refused || errors.Is(err, git.ErrNoMatch) {
			refusals = append(refusals, err)
		} else if err != nil {
			return nil, err
		}
	}
	return refusals, nil
}

func (d *damage) touch(path string, h harm) { d.touched[path] = max(d.touched[path], h) }

// removeAll records the removal of a file, or of a folder and all that is in it.
func (d *damage) removeAll(path string) {
	if info, err := os.Lstat(path); err == nil && info.IsDir() {
		d.emptied[path] = true
	} else {
		d.touch(path, losesContent)
	}
}

// assess counts the files and hands them to the tally.
func (d *damage) assess(ctx context.Context, losses *tally.Tally) loss.Impact {
	losses.Removes(slices.Collect(maps.Keys(d.emptied))...)
	losses.LoseCommits(d.orphans)

	var inFolders atomic.Int64
	var roots []walk.Root
	for dir := range d.emptied {
		if !inside(dir, d.emptied) {
			roots = append(roots, walk.Root{Path: dir, Visitor: sweeper{d, &inFolders, losses.In(filepath.Dir(dir))}})
		}
	}
	complete := walk.Walk(ctx, roots)

	folders := folderCache{"/": losses.In("/")}
	for _, path := range slices.Sorted(maps.Keys(d.touched)) { // Neighbours are cheaper to look up together.
		h := d.touched[path]
		switch dir, name := filepath.Split(path); {
		case ctx.Err() != nil:
			losses.Doubt()
		case h == losesStaged:
			losses.Lose(path)
		case h == losesContent || inside(path, d.emptied):
			folders.at(dir).File(name, nil)
		}
	}
	return loss.Impact{Count: len(d.touched) + int(inFolders.Load()), Unit: loss.Files, AtLeast: !complete}
}

// folderCache holds folders by their real paths, which end in a slash. It starts with the root.
type folderCache map[string]tally.Folder

func (c folderCache) at(dir string) tally.Folder {
	folder, known := c[dir]
	if !known {
		above, name := filepath.Split(dir[:len(dir)-1])
		folder = c.at(above).Enter(name)
		c[dir] = folder
	}
	return folder
}

// inside reports whether a clean, absolute path is below one of the folders.
func inside(path string, folders map[string]bool) bool {
	for path != "/" {
		if path = filepath.Dir(path); folders[path] {
			return true
		}
	}
	return false
}

// sweeper counts the files in an emptied folder that are not counted already.
type sweeper struct {
	damage *damage
	count  *atomic.Int64
	folder tally.Folder
}

func (s sweeper) Visit(entry *walk.Entry) walk.Visitor {
	if entry.Type.IsDir() {
		s.folder = s.folder.Enter(entry.Name)
		return s
	}
	if _, counted := s.damage.touched[entry.Path()]; !counted {
		s.count.Add(1)
		s.folder.File(entry.Name, nil)
	}
	return nil
}
