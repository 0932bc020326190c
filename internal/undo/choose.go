package undo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"

	"shellfirm/internal/effect"
)

// ErrNothing reports that no entry has anything to bring back.
var ErrNothing = errors.New("nothing to restore")

// Request is what to restore.
type Request struct {
	effect.Restore
	// To is a folder that gets the files in place of their own paths.
	To string
}

// Choose returns the plan for the entry that a request names. Without an id, that is the newest one that has
// something to bring back: at the paths if some are given, and otherwise in the project around the host's folder.
// It only reads. The entries that it had to pass over as damaged are reported even with an error.
func (s *Store) Choose(ctx context.Context, request Request) (plan *Plan, damaged []error, err error) {
	var named *Entry
	operands := request.Operands
	if len(operands) > 0 {
		if named, err = s.Entry(operands[0]); err == nil {
			operands = operands[1:]
		} else if named != nil || !errors.Is(err, fs.ErrNotExist) {
			return nil, nil, err
		}
	}
	var scope scope
	if request.To != "" { // A link to a folder stands for that folder.
		scope.to = Path(s.Paths.Follow(string(s.locate(request.To))).Path)
	}
	for _, operand := range operands {
		if operand == "" {
			return nil, nil, errors.New("an empty word names no entry and no path")
		}
		scope.only = append(scope.only, s.locate(operand))
	}
	if named != nil {
		if plan = s.plan(ctx, named, scope); len(plan.Changes) == 0 {
			return nil, nil, fmt.Errorf("%w: %w", ErrNothing, cmp.Or(plan.unreachable, errors.New("all that this entry holds is in place")))
		}
		return plan, nil, nil
	}
	project := s.projectOf(s.locate("."))
	for summary, err := range s.Summaries() {
		e := &Entry{Summary: summary}
		if err == nil && (summary.Kind == OfUndo) == request.Redo && s.isCandidate(summary, project, scope.only) {
			if err = e.load(true); err != nil {
				err = &DamageError{e.ID, err}
			} else if plan = s.plan(ctx, e, scope); len(plan.Changes) > 0 || request.Redo && e.count() == 0 {
				return plan, damaged, nil
			}
		}
		if err != nil {
			damaged = append(damaged, err)
		}
	}
	return nil, damaged, ErrNothing
}

// locate returns the real path of a file that need not exist.
func (s *Store) locate(name string) Path {
	if !path.IsAbs(name) { // The shell still knows a working folder that has been removed.
		name = cmp.Or(s.Host.Dir, s.Host.Getenv("PWD")) + "/" + name
	}
	return Path(s.Paths.Locate(name).Path)
}

func (s *Store) isCandidate(e Summary, project Path, only []Path) bool {
	if len(only) > 0 {
		return slices.ContainsFunc(only, func(file Path) bool { return file.within(e.Place) || e.Place.within(file) })
	}
	if _, isRepository := s.Git.Find(string(project)); isRepository {
		return !e.Done && (e.Project == project || e.Place.within(project))
	}
	// The command may have been given from above, or have removed the repository that this folder was in.
	return !e.Done && (e.Project == project || e.Place == project || project.within(e.Place) && project.within(e.Project) && e.Place.within(e.Project) && e.Project != Path(s.Host.Home()))
}
