package files

import (
	"os"
	"slices"

	"shellfirm/internal/effect"
	"shellfirm/internal/lang/find"
	"shellfirm/internal/lang/shell"
	"shellfirm/internal/loss"
)

// search is a find command whose output becomes the operands of another.
type search struct {
	query  *find.Query
	split  shell.Split
	reader *shell.Command
	// deletesItself is set when the reader is the same find, with -delete.
	deletesItself bool
}

// strays reports whether the search can name files outside the trees it walks.
func (s *search) strays() bool { return s.query.FollowsLinks() || s.split != shell.AtNUL }

// addFeed adds an operand that is the output of a command, and reports whether it could.
func (o *operation) addFeed(file effect.File) bool {
	split := file.Target.Feed().Split
	lister, from, isFind := file.Finder()
	switch {
	case from.Elsewhere != "" || split == shell.Whole || !onlySilences(from):
		return false
	case isFind:
		return o.addSearch(file, lister, from)
	}
	names, ok := file.Listing()
	for _, word := range names {
		file.Target, file.Path = word, file.Command.Path(word)
		o.addOperand(file)
	}
	return ok
}

// onlySilences reports whether a command's redirections all go to /dev/null,
// as the usual "2>/dev/null" does.
func onlySilences(command *shell.Command) bool {
	return !slices.ContainsFunc(command.Writes, func(r shell.Redirect) bool { return !r.Target.Is(os.DevNull) })
}

// addSearch adds what a find prints. A glob with very many matches comes as a find too, and keeps its own name.
func (o *operation) addSearch(file effect.File, lister find.Command, from *shell.Command) bool {
	split := file.Target.Feed().Split
	reader, deletesItself := find.Read(file.Command)
	query, err := lister.Query(split == shell.AtNUL, o.tally.Host.Now())
	if err != nil || reader.RefusesToDelete() {
		return false
	}
	s := &search{query, split, file.Command, deletesItself}
	for _, word := range lister.Roots {
		root := from.Path(word)
		if root == "" || root != file.Command.Path(word) { // The reader would look somewhere else.
			o.partial = true
			continue
		}
		at := o.tally.Paths.Locate(root)
		switch {
		case at.Err != nil || kindAt(at.Path) == loss.Absent:
			o.addUnreachable(root, word.Text, at.Err)
			continue
		case file.Target.Glob != "":
			o.addGlob(from, file.Target.Glob)
		default:
			o.addPlace(at.Path, word.Text, loss.Selection)
		}
		o.starts = append(o.starts, start{path: at.Path, reach: o.reach, search: s, spelled: word.Text})
	}
	return true
}
