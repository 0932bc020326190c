package files

import (
	"os"
	"slices"
	"strings"

	"shellfirm/internal/effect"
	"shellfirm/internal/lang/argv"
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
	return from.Program() == "ls" && split != shell.AtNUL && o.addListing(file, from)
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

func (o *operation) addListing(file effect.File, from *shell.Command) bool {
	lines, ok := list(from)
	if !ok || file.Command.Dir == "" {
		return false
	}
	var names []string
	for _, line := range lines {
		words, ok := cut(line, file.Target.Feed().Split)
		if !ok {
			return false
		}
		names = append(names, words...)
	}
	for _, word := range shell.Literals(names...) {
		file.Target, file.Path = word, file.Command.Path(word)
		o.addOperand(file)
	}
	return true
}

// list returns the lines that a plain ls prints into a pipe, in any order.
func list(ls *shell.Command) ([]string, bool) {
	args := argv.Grammar{}.For(ls).Parse(ls.Args())
	operands := args.Operands
	if len(operands) == 0 {
		operands = shell.Literals(".")
	}
	if !args.Only("-1", "-d", "-A", "-t", "-r", "-S") {
		return nil, false
	}
	var lines []string
	for _, operand := range operands {
		file := ls.Path(operand)
		if file == "" {
			return nil, false
		}
		if info, err := os.Stat(file); args.Has("-d") || err != nil || !info.IsDir() {
			lines = append(lines, operand.Text)
			continue
		}
		entries, err := os.ReadDir(file)
		if err != nil {
			return nil, false
		}
		for _, entry := range entries {
			if args.Has("-A") || entry.Name()[0] != '.' {
				lines = append(lines, entry.Name())
			}
		}
	}
	return lines, true
}

// cut returns the operands that a printed name turns into. It fails on what
// depends on the reader: xargs takes quotes, the shell expands globs, read
// trims blanks, and a leading dash makes a flag.
func cut(name string, split shell.Split) ([]string, bool) {
	var words []string
	special := `'"\`
	switch split {
	case shell.AtBlanks:
		special += "*?["
		words = strings.FieldsFunc(name, func(r rune) bool { return r == ' ' || r == '\t' || r == '\n' })
	case shell.AtLines:
		words = strings.FieldsFunc(name, func(r rune) bool { return r == '\n' })
	default:
		return []string{name}, true
	}
	return words, !strings.ContainsAny(name, special) &&
		!slices.ContainsFunc(words, func(word string) bool { return word[0] == '-' || strings.Trim(word, " \t") != word })
}
