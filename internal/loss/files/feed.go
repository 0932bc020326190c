package files

import (
	"os"
	"slices"
	"strings"

	"shellfirm/internal/lang/argv"
	"shellfirm/internal/lang/find"
	"shellfirm/internal/lang/shell"
)

// search is a find command whose output becomes the operands of another.
type search struct {
	query  *find.Query
	split  shell.Split
	reader *shell.Command
}

// strays reports whether the search can name files outside the trees it walks.
func (s *search) strays() bool { return s.query.FollowsLinks() || s.split != shell.AtNUL }

// addFeed plans for a word that is the output of a command, and reports whether it could.
func (p *plan) addFeed(o operands, word shell.Word) bool {
	feed := word.Feed()
	from := argv.Peel(feed.From)
	if from.Elsewhere != "" || feed.Split == shell.Whole || len(from.Writes) > 0 && !onlySilences(from) {
		return false
	}
	if isFind(from) {
		return p.addSearch(o, from, feed.Split, word.Glob)
	}
	return from.Program() == "ls" && feed.Split != shell.AtNUL && p.addListing(o, from, feed.Split)
}

func isFind(command *shell.Command) bool {
	_, ok := find.Read(command)
	return ok
}

// onlySilences reports whether a command's redirections all go to /dev/null,
// as the usual "2>/dev/null" does.
func onlySilences(command *shell.Command) bool {
	return !slices.ContainsFunc(command.Writes, func(r shell.Redirect) bool { return !r.Target.Is(os.DevNull) })
}

// addSearch plans for what a find prints. A glob with very many matches comes
// as a find too, and keeps its own name.
func (p *plan) addSearch(o operands, from *shell.Command, split shell.Split, glob string) bool {
	lister, _ := find.Read(from)
	reader, _ := find.Read(o.command)
	query, err := lister.Query(split == shell.AtNUL, p.job.Host.Now())
	if err != nil || reader.RefusesToDelete() {
		return false
	}
	s := &search{query, split, o.command}
	for _, word := range lister.Roots {
		file, spelled := from.Path(word), word.Text
		if file == "" || file != o.command.Path(word) { // The reader would look somewhere else.
			p.partial = true
			continue
		}
		at := p.resolver.locate(file)
		if at.err != nil {
			p.addUnreachable(file, spelled, at.err)
			continue
		}
		p.starts = append(p.starts, start{at.resolved, o.act, s, spelled})
		if glob != "" {
			p.places.addGlob(from, glob)
		} else {
			p.places.addSearch(at.resolved, spelled)
		}
	}
	return true
}

func (p *plan) addListing(o operands, from *shell.Command, split shell.Split) bool {
	lines, ok := list(from)
	if !ok || o.command.Dir == "" {
		return false
	}
	var names []string
	for _, line := range lines {
		words, ok := cut(line, split)
		if !ok {
			return false
		}
		names = append(names, words...)
	}
	for _, word := range shell.Literals(names...) {
		p.addOperand(o, word, o.command.Path(word))
	}
	return true
}

// list returns the lines that a plain ls prints into a pipe, in any order.
func list(ls *shell.Command) ([]string, bool) {
	args := argv.Grammar{}.Parse(ls.Args())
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
