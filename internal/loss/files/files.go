// Package files measures operations on files: how many they delete, overwrite
// or change, and their size. It hands each destroyed file to the tally.
//
// The number is what the real program would touch, each file once. Where only
// a part can be known it is a lower bound, and where even that would be a
// guess there is none.
//
// The operands of each act of each step are resolved (operation.go), and a
// survey (survey.go) walks from them as the program would.
//
// The model is the GNU utilities or, on macOS, the BSD ones. Permissions are
// assumed to allow the command. "rm -rf /" is counted although GNU rm refuses it,
// since the count says what the command is aimed at.
package files

import (
	"context"
	"slices"
	"sync"

	"shellfirm/internal/effect"
	"shellfirm/internal/loss"
	"shellfirm/internal/sys/paths"
	"shellfirm/internal/sys/walk"
)

// Measurer measures the operations on files.
var Measurer = loss.Measurer{Scope: scope, Local: measure}

func measure(ctx context.Context, tally *loss.Tally) []*loss.Entry {
	var entries []*loss.Entry
	var all []start
	groups, here := map[effect.Act][]*operation{}, newOrigin(tally.View)
	for _, step := range tally.Plan.Steps {
		for _, o := range operations(ctx, tally, here, step) {
			kind := kindOf(o.entry.Act)
			entries, groups[kind], all = append(entries, o.entry), append(groups[kind], o), append(all, o.starts...)
		}
	}
	tally.Confine(confines(all))
	reported := tally.Reported()
	var running sync.WaitGroup
	for _, group := range groups {
		running.Go(func() { measureInOrder(ctx, group, reported) })
	}
	running.Wait()
	return entries
}

// kindOf joins the acts that one rule may report together.
func kindOf(act effect.Act) effect.Act {
	switch {
	case act.Removes():
		return effect.Remove
	case act == effect.Replace:
		return effect.Overwrite
	case act == effect.ChmodTree:
		return effect.Chmod
	case act == effect.ChownTree:
		return effect.Chown
	}
	return act
}

// measureInOrder counts each file for the first operation that reaches it.
func measureInOrder(ctx context.Context, group []*operation, reported map[*effect.Step]bool) {
	var all []start
	for _, o := range group {
		all = append(all, o.starts...)
	}
	var touched *seen
	if mayRepeat(all) {
		touched = newSeen()
	}
	contents := newSeen()
	for _, o := range group {
		o.measure(ctx, touched)
		if e := o.entry; reported[e.Step] && e.Touched != nil {
			if e.Files.All(loss.Folder) && !o.entersFolders {
				e.Files.Contents = o.countInside(ctx, o.placePaths(), contents)
			}
			e.Files.RefusedContents = o.countInside(ctx, o.refused, contents)
		}
	}
}

func (o *operation) measure(ctx context.Context, touched *seen) {
	e := o.entry
	e.Unknown |= loss.Unmeasured
	defer func() { _ = recover() }() // A bug must cost only this number, and a caller cannot recover another goroutine.
	if len(e.Files.Places)+len(o.refused) == 0 {
		return
	}
	s := &survey{view: o.tally.View, seen: touched, step: e.Step}
	if !e.Act.SetsPermissions() {
		s.tally, s.entry = o.tally, e
	} else if o.tally.ForUndo {
		s.listed = func(entry *walk.Entry) { o.tally.SetsPermissions(e, entry.Path()) }
	}
	if e.Act.SetsPermissions() && !o.entersFolders && e.Files.All(loss.File) { // Files that are named one by one count, whatever their mode is now.
		for _, start := range o.starts {
			start.reach.changes = nil
		}
	}
	if e.Touched = s.run(ctx, o.starts, o.partial); e.Touched == nil {
		return
	}
	e.Unknown = e.Unknown&^loss.Unmeasured | loss.Reason(s.reasons.Load())
	if e.Touched.AtLeast {
		e.Unknown |= loss.Partial
	}
	if len(o.refused) > 0 {
		e.Unknown |= loss.Uncounted
	}
	if !e.Act.SetsPermissions() && (!e.Act.Writes() || e.Act == effect.Truncate) && o.mayBeForeign() {
		e.Unknown |= loss.Unproven
	}
}

// countInside adds up what some folders hold.
func (o *operation) countInside(ctx context.Context, folders []string, counted *seen) *loss.Count {
	if len(folders) == 0 {
		return nil
	}
	var starts []start
	whole := &reach{Reach: effect.Reach{Tree: true}}
	for _, folder := range folders {
		starts = append(starts, start{path: folder, reach: whole})
	}
	return (&survey{view: o.tally.View, seen: counted}).run(ctx, starts, o.partial)
}

// confines returns paths at or below which a survey stays. The root stands for
// anywhere, when it may follow a link or a name that falls apart.
func confines(starts []start) []string {
	var places []string
	for _, s := range starts {
		if s.strays() {
			return []string{"/"}
		}
		places = append(places, s.path)
	}
	return places
}

// strays reports whether a survey from s can leave its tree.
func (s start) strays() bool {
	return s.reach.Met.Follows() && s.reach.Tree || s.search != nil && (s.search.strays() || s.reach.Named.Follows())
}

// mayRepeat reports whether a survey can come to one file twice.
func mayRepeat(starts []start) bool {
	places := make(map[string]bool, len(starts))
	for _, s := range starts {
		if places[s.path] || s.strays() {
			return true
		}
		places[s.path] = true
	}
	return slices.ContainsFunc(starts, func(s start) bool {
		for folder := range paths.Upward(s.path) {
			if folder != s.path && places[folder] {
				return true
			}
		}
		return false
	})
}
