package inline

import (
	"slices"
	"strings"
)

// action is an effect, or a command that becomes one once the whole program has
// been read: a loop may name its directory listing after the deletion.
type action struct {
	effect Effect
	words  []value
	// input is what the words are fed, if it is a string.
	input value
	// dir is where the words run, and cd is shell text that goes there.
	dir value
	cd  string
	// deletes is set when the words are files to delete, or the effect a deletion of computed keys.
	deletes bool
}

func (p *program) record(effects ...Effect) {
	for _, effect := range effects {
		p.actions = append(p.actions, action{effect: effect})
	}
}

// enter returns shell text that goes to the program's directory, and on to dir if it is given.
func (p *program) enter(dir value) string {
	cd := p.cd
	switch {
	case dir.source == "":
	case dir.has(computed):
		cd += "cd -- " + unknownFolder + " && "
	default:
		cd += "cd -- " + dir.shellWord() + " && "
	}
	if !p.spend(len(cd)) {
		return ""
	}
	return cd
}

func (p *program) run(a action) {
	a.cd = p.enter(a.dir)
	p.actions = append(p.actions, a)
}

// runWords records a command, which is a script if it is one string.
func (p *program) runWords(words []value, input, dir value) {
	switch {
	case len(words) == 1 && words[0].parts != nil && input.parts != nil:
		p.runScript(concatenate(p.reuse(words[0]), plainValue(" <<< "+input.codeWord())), dir)
	case len(words) == 1:
		p.runScript(words[0], dir)
	case len(words) > 1:
		p.run(action{words: words, input: input, dir: dir, deletes: words[0].String() == "rm"})
	}
}

func (p *program) runScript(script, dir value) {
	if script.parts != nil {
		p.run(action{effect: Effect{Script: script.String()}, dir: dir})
	}
}

func (p *program) effects() []Effect {
	effects := p.unresolvedEffects()
	for _, a := range p.actions {
		switch {
		case a.words != nil:
			a.effect = a.command(a.deletes && p.listsFiles)
		case a.deletes && p.listsKeys:
			a.effect.Statement = append(a.effect.Statement, ManyKeys)
		case strings.HasPrefix(a.effect.Script, "rm ") && p.listsFiles:
			a.effect.Script = a.cd + strings.ReplaceAll(a.effect.Script, computedWord, listedWord)
		case a.effect.Statement == nil:
			a.effect.Script = a.cd + a.effect.Script
		}
		effects = append(effects, a.effect)
	}
	return effects
}

// command returns the effect of the words. If listed, the computed ones are
// taken to come from a directory listing.
func (a action) command(listed bool) Effect {
	isComputed := func(v value) bool { return v.has(computed) }
	needsShell := a.cd != "" || slices.ContainsFunc(a.words, func(v value) bool { return v.has(expanded) && !isComputed(v) })
	if a.input.parts != nil || needsShell && (!listed || !slices.ContainsFunc(a.words, isComputed)) {
		return Effect{Script: a.script()}
	}

	arguments := make([]Argument, len(a.words))
	for i, word := range a.words {
		switch text := word.String(); {
		case a.looksLikeCode(word):
			arguments[i] = Argument{Text: text}
		case isComputed(word) && word.parts != nil: // Its last name may still tell what it is.
			arguments[i] = Argument{Text: strings.ReplaceAll(text, computedWord, "…"), Computed: true, Many: listed}
		case isComputed(word), needsShell && i > 0 && word.source != "":
			arguments[i] = Argument{Text: word.source, Computed: true, Many: listed}
		default:
			// Most likely a variable that the shell could not fill in, or a field of a template.
			arguments[i] = Argument{Text: text, Computed: a.deletes && strings.ContainsAny(text, "${")}
		}
	}
	return Effect{Command: arguments}
}

// looksLikeCode reports whether a word is most likely code for sh -c or psql -c, which is
// worth reading even if parts of it are computed.
func (a action) looksLikeCode(word value) bool {
	return !a.deletes && strings.Contains(word.String(), " ")
}

// script returns the words as shell text.
func (a action) script() string {
	words := make([]string, len(a.words))
	for i, word := range a.words {
		if words[i] = word.shellWord(); a.looksLikeCode(word) && word.has(computed) {
			words[i] = word.codeWord()
		}
	}
	if a.input.parts != nil {
		words = append(words, "<<<", a.input.codeWord())
	}
	return a.cd + strings.Join(words, " ")
}
