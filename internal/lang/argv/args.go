package argv

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	"shellfirm/internal/lang/shell"
)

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

// Has reports whether any of the named flags is on. See [Args.InEffect].
func (a Args) Has(names ...string) bool {
	for at := range names {
		if _, ok := a.InEffect(names, at); ok {
			return true
		}
	}
	return false
}

// InEffect returns the flag names[at], unless it is absent or switched off:
// "--force=false" is off, and a later "--no-force" takes "--force" back. A short
// name directly before a long one is the same flag, so that takes "-f" back too.
func (a Args) InEffect(names []string, at int) (Flag, bool) {
	isPair := func(short int) bool {
		return short >= 0 && short+1 < len(names) && len(names[short]) == len("-f") && strings.HasPrefix(names[short+1], "--")
	}
	spellings := names[at : at+1]
	if isPair(at) {
		spellings = names[at : at+2]
	} else if isPair(at - 1) {
		spellings = names[at-1 : at+1]
	}
	for i, flag := range slices.Backward(a.Flags) {
		if !a.Named(flag, names[at]) {
			continue
		}
		takesBack := func(later Flag) bool {
			negates := func(name string) bool { return a.negates(later, name) }
			return a.Named(later, spellings...) && !later.On() || slices.ContainsFunc(spellings, negates)
		}
		return flag, flag.On() && !slices.ContainsFunc(a.Flags[i+1:], takesBack)
	}
	return Flag{}, false
}

// negates reports whether flag is the opposite of a long name. Perl's and
// Google's parsers also take "--noforce".
func (a Args) negates(flag Flag, name string) bool {
	name = strings.TrimLeft(name, "-")
	if positive, ok := strings.CutPrefix(name, "no-"); ok {
		return a.Named(flag, "--"+positive)
	}
	if len(name) == 1 {
		return flag.Name == "--no-"+name // As rsync has it.
	}
	return len(flag.Name) > len("--no-") && a.Named(flag, "--no-"+name, "--no"+name)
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

// SurelyOn is stricter than [Flag.On]. It is for a flag that would make a command
// harmless. Parsers differ on which values switch a flag off, and
// "--dry-run=$MODE" may be any of them.
func (a Args) SurelyOn(flag Flag) bool {
	switch {
	case flag.Value == nil:
		return flag.next == nil || !strings.EqualFold(flag.next.Text, "false")
	case a.Grammar.takesValue(flag.Name) && !strings.Contains(strings.ToLower(flag.Name), "dry"):
		return flag.On()
	}
	return flag.Value.Known() && flag.On() && !slices.Contains([]string{"", "0", "f", "n", "no", "off"}, strings.ToLower(flag.Value.Text))
}

// Subcommand returns the first operand, or "".
func (a Args) Subcommand() string {
	if len(a.Operands) == 0 {
		return ""
	}
	return a.Operands[0].Text
}
