package shell

import (
	"slices"
	"strings"
)

// switches are the shell options that change what a line does to files.
type switches struct {
	errExit, physical                               bool
	dotGlob, nullGlob, globStar, noGlob, noCaseGlob bool
	// Only zsh has these.
	extendedGlob, shortGlobStar, globSubst, wordSplit, kshArrays bool
}

// widen takes on the options of a branch that make globs match more, and its "set +e", so that no loss is left out.
func (s *switches) widen(branch switches) {
	s.errExit = s.errExit && branch.errExit
	s.dotGlob = s.dotGlob || branch.dotGlob
	s.globStar = s.globStar || branch.globStar
	s.noCaseGlob = s.noCaseGlob || branch.noCaseGlob
	s.extendedGlob = s.extendedGlob || branch.extendedGlob
	s.shortGlobStar = s.shortGlobStar || branch.shortGlobStar
	s.globSubst = s.globSubst || branch.globSubst
	s.wordSplit = s.wordSplit || branch.wordSplit
}

// setOption takes a letter or a name. As in zsh, case and underscores do not count, and "no" inverts it.
// Extended patterns need no option: without extglob, bash does not run a line that has one.
func (p *process) setOption(name string, on bool) {
	if len(name) > 1 {
		name = strings.ToLower(strings.ReplaceAll(name, "_", ""))
	}
	name, inverted := strings.CutPrefix(name, "no")
	on = on != inverted
	switch name {
	case "e", "errexit":
		p.errExit = on
	case "P", "physical", "chaselinks":
		p.physical = on
	case "f":
		if p.dialect != Zsh { // There it is about start-up files.
			p.noGlob = on
		}
	case "glob":
		p.noGlob = !on
	case "caseglob":
		p.noCaseGlob = !on
	case "dotglob", "globdots":
		p.dotGlob = on
	case "nullglob":
		p.nullGlob = on
	case "globstar":
		p.globStar = on
	case "extendedglob":
		p.extendedGlob = on
	case "globstarshort":
		p.shortGlobStar = on
	case "globsubst":
		p.globSubst = on
	case "shwordsplit":
		p.wordSplit = on
	case "ksharrays":
		p.kshArrays = on
	}
}

// setOptions carries out set.
func (r *Reader) setOptions(args []Word) {
	if rest, ended := r.takeOptions(args); ended {
		r.setArguments(WithoutDashes(rest))
	}
}

// takeOptions applies the flags of set, or of a shell as it starts. It reports whether other words follow them.
func (p *process) takeOptions(args []Word) (rest []Word, found bool) {
	for i := 0; i < len(args); i++ {
		text := args[i].Text
		if text == "--" || !strings.HasPrefix(text, "-") && !strings.HasPrefix(text, "+") {
			return args[i:], true
		}
		if name, long := strings.CutPrefix(text, "--"); long {
			p.setOption(strings.ReplaceAll(name, "-", ""), true)
			continue
		}
		on := text[0] == '-'
		for _, letter := range text[1:] {
			p.setOption(string(letter), on)
		}
		if strings.ContainsAny(text, "oO") && i+1 < len(args) {
			i++
			p.setOption(args[i].Text, on)
		}
	}
	return nil, false
}

// setNamedOptions carries out bash's shopt, and zsh's setopt, unsetopt and emulate.
// Neither shell has the other's.
func (r *Reader) setNamedOptions(builtin string, args []Word) {
	has := func(letter string) bool {
		return slices.ContainsFunc(args, func(arg Word) bool { return isOption(arg, letter) })
	}
	on := builtin == "setopt" || builtin == "shopt" && has("s")
	switch {
	case r.dialect != "" && (builtin == "shopt") == (r.dialect == Zsh):
	case builtin == "shopt" && !on && !has("u"): // It only asks.
	case builtin == "emulate":
		if at := slices.IndexFunc(args, func(arg Word) bool { return !strings.HasPrefix(arg.Text, "-") }); at >= 0 && !has("c") {
			posix := !args[at].Is("zsh")
			r.switches = switches{globStar: true, globSubst: posix, wordSplit: posix, kshArrays: posix}
			r.takeOptions(args[at+1:])
		}
	default:
		for _, arg := range args {
			r.setOption(arg.Text, on)
		}
	}
}
