package argv

import (
	"cmp"
	"slices"
	"sort"
	"strings"
	"unicode/utf8"

	"shellfirm/internal/lang/shell"
)

// Grammar says how a program reads its flags. The zero value is the GNU
// convention with no flag that takes a value.
type Grammar struct {
	// Valued flags take the rest of the word, or else the next word.
	Valued []string `yaml:"valued"`
	// Attached flags take only the rest of the word, as in "-i.bak" or "-psecret".
	Attached []string `yaml:"attached"`
	// Switches are known to take no value, so the word after one is surely an operand.
	Switches []string `yaml:"switches"`
	// SingleDash makes "-force" one flag, the same as "--force", not a cluster.
	SingleDash bool `yaml:"single_dash"`
	// Abbreviated accepts the start of a long flag: "--recur" for "--recursive".
	Abbreviated bool `yaml:"abbreviated"`
	// IgnoreCase compares flags and subcommands in any letter case.
	IgnoreCase bool `yaml:"ignore_case"`
	// InOrder ends the flags at the first operand, as a wrapper's do.
	InOrder bool `yaml:"in_order"`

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

// Args is a command's arguments, sorted into flags and operands.
type Args struct {
	Flags    []Flag
	Operands []shell.Word
	// Dashes is the number of operands before "--", or -1 without one.
	Dashes int
	// Grammar is what the words were read with.
	Grammar Grammar
}

// Flag is one flag as it was given.
type Flag struct {
	// Name keeps its dashes: "-f", "--force".
	Name string
	// Value is nil for a flag that came without one.
	Value *shell.Word
	// Position is the number of operands before the flag. It is negative for
	// a flag that stood before the end of the subcommand.
	Position int

	// next is the operand right after a flag that the grammar does not list,
	// which may really be its value.
	next *shell.Word
}

// Has reports whether any of the named flags is on. "--force=false" is off.
func (a Args) Has(names ...string) bool {
	flag, ok := a.Last(names...)
	return ok && flag.On()
}

// Last returns the last of the named flags, which is the one that counts.
func (a Args) Last(names ...string) (Flag, bool) {
	for _, flag := range slices.Backward(a.Flags) {
		if a.Named(flag, names...) {
			return flag, true
		}
	}
	return Flag{}, false
}

// Value returns the last value given to any of the named flags.
func (a Args) Value(names ...string) (shell.Word, bool) {
	values := a.Values(names...)
	if len(values) == 0 {
		return shell.Word{}, false
	}
	return values[len(values)-1], true
}

// Values returns every value given to the named flags, in order.
func (a Args) Values(names ...string) []shell.Word {
	var values []shell.Word
	for _, flag := range a.Flags {
		if flag.Value != nil && a.Named(flag, names...) {
			values = append(values, *flag.Value)
		}
	}
	return values
}

// Only reports whether every flag is among names. A probe uses it to stay
// silent about a command that has a flag whose effect it does not know.
func (a Args) Only(names ...string) bool {
	return !slices.ContainsFunc(a.Flags, func(flag Flag) bool { return !a.Named(flag, names...) })
}

// Named reports whether flag is a spelling of one of names.
func (a Args) Named(flag Flag, names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return a.Grammar.spells(flag.Name, name) })
}

// MayBeValue reports whether the operand at index directly follows a flag that
// the grammar does not list, and so may be that flag's value.
func (a Args) MayBeValue(index int) bool {
	next := sort.Search(len(a.Flags), func(i int) bool { return a.Flags[i].Position > index })
	return next > 0 && a.Flags[next-1].Position == index && a.Flags[next-1].next != nil
}

// After drops the first n operands, which named the subcommand.
func (a Args) After(n int) Args {
	a.Operands = a.Operands[n:]
	a.Flags = slices.Clone(a.Flags)
	for i := range a.Flags {
		a.Flags[i].Position -= n
	}
	if a.Dashes >= 0 {
		a.Dashes = max(a.Dashes-n, 0)
	}
	return a
}

// PossibleValue returns the flag's value or, when the grammar does not list
// the flag, the word that follows it.
func (f Flag) PossibleValue() (shell.Word, bool) {
	if word := cmp.Or(f.Value, f.next); word != nil {
		return *word, true
	}
	return shell.Word{}, false
}

// On is false for the values that turn a switch back off, as in --dry-run=none.
func (f Flag) On() bool {
	return f.Value == nil || !slices.Contains([]string{"false", "none"}, strings.ToLower(f.Value.Text))
}

// Subcommand returns the first operand, or "".
func (a Args) Subcommand() string {
	if len(a.Operands) == 0 {
		return ""
	}
	return a.Operands[0].Text
}
