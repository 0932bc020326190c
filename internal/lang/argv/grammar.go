package argv

import (
	"slices"
	"strings"
	"unicode/utf8"

	"shellfirm/internal/lang/shell"
)

// Grammar says how a program reads its flags. The zero value is the GNU
// convention with no flag that takes a value.
type Grammar struct {
	Valued      []string `yaml:"valued" doc:"Flags that take the rest of the word, or else the next word."`
	Attached    []string `yaml:"attached" doc:"Flags that take only the rest of the word, as in -i.bak or -psecret."`
	Switches    []string `yaml:"switches" doc:"Flags known to take no value, so that the word after one is surely an operand."`
	SingleDash  bool     `yaml:"single_dash" doc:"Makes -force one flag, the same as --force, and not a cluster."`
	Abbreviated bool     `yaml:"abbreviated" doc:"Accepts the start of a long flag: --recur for --recursive."`
	IgnoreCase  bool     `yaml:"ignore_case" doc:"Compares flags, subcommands and operands in any letter case."`
	InOrder     bool     `yaml:"in_order" doc:"Ends the flags at the first operand, as a wrapper's do."`

	// mostlyValued makes every flag that is not a switch take a value.
	mostlyValued bool
	// final flags end the flags, as python's -c and -m do.
	final []string
}

// Valued returns the GNU grammar in which the flags, separated by blanks, take a value.
func Valued(flags string) Grammar { return Grammar{Valued: list(flags)} }

// inOrder is like [Valued], for a program whose flags end at the first operand.
func inOrder(valued string) Grammar { return Grammar{Valued: list(valued), InOrder: true} }

func list(words string) []string { return strings.Fields(words) }

// bsdTools are the utilities of macOS whose flags end at the first operand, so that "rm x -i" asks nothing.
const bsdTools = "rm rmdir unlink mv cp ln link install mkdir chmod chown chgrp chflags touch tee truncate sed ls killall pkill shutdown"

// For returns the grammar as the command's own system applies it.
func (g Grammar) For(cmd *shell.Command) Grammar {
	if !cmd.OnMac() || !hasField(bsdTools, cmd.Program()) {
		return g
	}
	// The PATH is searched only when the order matters.
	operand := slices.IndexFunc(cmd.Args(), func(word shell.Word) bool { return !isFlag(word) })
	g.InOrder = g.InOrder || operand >= 0 && slices.ContainsFunc(cmd.Args()[operand:], isFlag) && cmd.IsBSD()
	return g
}

// Parse sorts the words after the program into flags and operands.
func (g Grammar) Parse(words []shell.Word) Args {
	args := Args{Dashes: -1, Grammar: g}
	if !g.InOrder {
		args.Operands = make([]shell.Word, 0, len(words))
	}
	args.read(words)
	return args
}

func (a *Args) read(words []shell.Word) {
	for len(words) > 0 {
		switch word := words[0]; {
		case word.Is("--"):
			a.Dashes = len(a.Operands)
			a.Operands = append(a.Operands, words[1:]...)
			return
		case isFlag(word):
			if words = a.readFlags(word, words[1:]); slices.Contains(a.Grammar.final, a.Flags[len(a.Flags)-1].Name) {
				a.Operands = append(a.Operands, words...)
				return
			}
		case a.Grammar.InOrder:
			a.Operands = words
			return
		default:
			a.Operands = append(a.Operands, word)
			words = words[1:]
		}
	}
}

func isFlag(word shell.Word) bool { return len(word.Text) > 1 && word.Text[0] == '-' }

// readFlags records the flags in word and returns the words that they leave.
func (a *Args) readFlags(word shell.Word, rest []shell.Word) []shell.Word {
	g := a.Grammar
	if g.SingleDash || strings.HasPrefix(word.Text, "--") {
		if name, value, found := word.Cut("="); found {
			a.add(Flag{Name: name.Text, Value: &value})
			return rest
		}
		return a.readLastFlag(word.Text, rest)
	}
	for at := 1; ; {
		_, size := utf8.DecodeRuneInString(word.Text[at:])
		name := "-" + word.Text[at:at+size]
		at += size
		switch {
		case at == len(word.Text):
			return a.readLastFlag(name, rest)
		case g.takesValue(name), g.lists(g.Attached, name), word.Text[at] == '$': // A variable's name is not flags.
			a.add(Flag{Name: name, Value: new(word.Slice(at, len(word.Text)))})
			return rest
		case word.Text[at] == '=':
			a.add(Flag{Name: name, Value: new(word.Slice(at+1, len(word.Text)))})
			return rest
		}
		a.add(Flag{Name: name})
	}
}

// readLastFlag records a flag that ends its word, and so may take the next one.
func (a *Args) readLastFlag(name string, rest []shell.Word) []shell.Word {
	g, flag := a.Grammar, Flag{Name: name}
	switch {
	case len(rest) == 0, g.lists(g.Switches, name), g.lists(g.Attached, name):
	case g.takesValue(name):
		flag.Value, rest = &rest[0], rest[1:]
	case !isFlag(rest[0]):
		flag.next = &rest[0]
	}
	a.add(flag)
	return rest
}

func (a *Args) add(flag Flag) {
	flag.Position = len(a.Operands)
	a.Flags = append(a.Flags, flag)
}

func (g Grammar) takesValue(name string) bool {
	return g.lists(g.Valued, name) || g.mostlyValued && !g.lists(g.Switches, name)
}

func (g Grammar) lists(names []string, given string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return g.spells(given, name) })
}

// spells reports whether given is a way to write the flag name.
func (g Grammar) spells(given, name string) bool {
	if g.IgnoreCase {
		given, name = strings.ToLower(given), strings.ToLower(name)
	}
	switch {
	case g.SingleDash:
		return strings.TrimLeft(given, "-") == strings.TrimLeft(name, "-")
	case given == name:
		return true
	}
	// A flag in its own right is no abbreviation: "--force" is not "--force-with-lease".
	return g.Abbreviated && len(given) > len("--") && strings.HasPrefix(name, given) &&
		name[len(given)] != '-' && !slices.Contains(g.Switches, given)
}
