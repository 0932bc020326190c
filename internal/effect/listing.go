package effect

import (
	"os"
	"slices"
	"strings"

	"shellfirm/internal/lang/argv"
	"shellfirm/internal/lang/shell"
)

// Listing returns the operands that the target stands for now, if a plain ls supplies it.
func (f File) Listing() ([]shell.Word, bool) {
	feed := f.Target.Feed()
	if feed == nil || feed.Split == shell.AtNUL || feed.Split == shell.Whole || f.Command.Dir == "" {
		return nil, false
	}
	from := argv.Peel(feed.From)
	if from.Program() != "ls" {
		return nil, false
	}
	lines, ok := list(from)
	var names []string
	for _, line := range lines {
		words, ok := SplitName(line, feed.Split)
		if !ok {
			return nil, false
		}
		names = append(names, words...)
	}
	return shell.Literals(names...), ok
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

// SplitName returns the operands that a printed name turns into. It fails on what
// depends on the reader: xargs takes quotes, the shell expands globs, read
// trims blanks, and a leading dash makes a flag.
func SplitName(name string, split shell.Split) ([]string, bool) {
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
