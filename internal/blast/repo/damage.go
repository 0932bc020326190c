package repo

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"

	"shellfirm/internal/blast"
	"shellfirm/internal/blast/loss"
	"shellfirm/internal/git"
)

// refusal is why git will stop before it touches anything.
type refusal string

func (r refusal) Error() string { return string(r) }

// damage is what the commands of one job do to working files. Paths are
// absolute, so that each file counts once.
type damage struct {
	// touched maps each file that is changed or removed to what it loses.
	touched map[string]harm
	// revived holds the missing files that come back.
	revived map[string]bool
	// emptied holds the folders that go with all that is in them.
	emptied []string
	orphans []git.Commit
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
func destroys(verb, noun string, do act) func(context.Context, blast.Job) (blast.Radius, error) {
	return func(ctx context.Context, job blast.Job) (blast.Radius, error) {
		all, err := calls(ctx, job)
		if err != nil {
			return blast.Radius{}, err
		}
		d := &damage{touched: map[string]harm{}, revived: map[string]bool{}}
		refusals, err := d.suffer(ctx, all, do)
		if err != nil {
			return blast.Radius{}, err
		}
		radius := blast.Radius{
			Detail: verb + " " + blast.Count(len(d.touched), noun),
			Notes:  refusals,
			Impact: blast.Impact{Count: len(d.touched), Unit: blast.Files},
		}
		if len(d.revived) > 0 {
			radius.Notes = append(radius.Notes, "Also creates "+blast.Count(len(d.revived), "missing file"))
		}
		d.fillLosses(ctx, job, all, &radius)
		if radius.Recoverable && len(refusals) > 0 { // A forecast of an error is no proof.
			radius.Recoverable, radius.Loss = false, ""
		}
		return radius, nil
	}
}

// suffer adds up the calls, and returns a note for each that git will refuse.
func (d *damage) suffer(ctx context.Context, all []call, do act) (refusals []string, err error) {
	for _, c := range all {
		if c.Root == "" {
			return nil, blast.ErrUnmeasurable
		}
		err := do(ctx, c, d)
		if _, refused := errors.AsType[refusal](err); refused || errors.Is(err, git.ErrNoMatch) {
			refusals = append(refusals, "Git will refuse: "+err.Error())
		} else if err != nil {
			return nil, err
		}
	}
	return refusals, nil
}

func (d *damage) touch(path string, h harm) { d.touched[path] = max(d.touched[path], h) }

// removeAll records the removal of a file, or of a folder and all that is in it.
func (d *damage) removeAll(ctx context.Context, root string) error {
	return filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case !entry.IsDir():
			d.touch(path, losesContent)
		case path == root:
			d.emptied = append(d.emptied, path)
		}
		return ctx.Err()
	})
}

func (d *damage) fillLosses(ctx context.Context, job blast.Job, all []call, radius *blast.Radius) {
	tally := loss.New(ctx, job)
	tally.Removes(d.emptied...)
	for _, c := range all {
		tally.Use(c.Snapshot)
	}
	tally.LoseCommits(d.orphans)
	folders := map[string]loss.Folder{}
	for path, h := range d.touched {
		if ctx.Err() != nil {
			tally.Doubt()
			break
		}
		switch dir, name := filepath.Split(path); h {
		case losesMode:
		case losesStaged:
			tally.Lose(path)
		case losesContent:
			if _, known := folders[dir]; !known {
				folders[dir] = tally.In(dir)
			}
			folders[dir].File(name)
		}
	}
	tally.Fill(radius)
}
