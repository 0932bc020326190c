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
	// cd enters the directory that the words run in.
	cd      string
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
	if dir.source != "" {
		cd += "cd -- " + dir.shellWord() + " && "
	}
	if p.copied += len(cd); cd != "" && p.copied > maxCopied {
		return "cd -- " + value{}.shellWord() + " && "
	}
	return cd
}

func (p *program) run(a action, dir value) {
	a.cd = p.enter(dir)
	p.actions = append(p.actions, a)
}

// runWords records a command, which is a script if it is one string.
func (p *program) runWords(words []value, dir value) {
	if len(words) == 1 {
		p.runScript(words[0], dir)
	} else if len(words) > 1 {
		p.run(action{words: words}, dir)
	}
}

func (p *program) runScript(script, dir value) {
	if script.parts != nil {
		p.record(Effect{Script: p.enter(dir) + script.String()})
	}
}

func (p *program) effects() []Effect {
	var effects []Effect
	for _, a := range p.actions {
		if a.words != nil {
			a.effect = a.command(a.deletes && p.lists)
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
	if needsShell && (!listed || !slices.ContainsFunc(a.words, isComputed)) {
		words := make([]string, len(a.words))
		for i, word := range a.words {
			words[i] = word.shellWord()
		}
		return Effect{Script: a.cd + strings.Join(words, " ")}
	}

	arguments := make([]Argument, len(a.words))
	for i, word := range a.words {
		switch {
		case !a.deletes && word.parts != nil && strings.Contains(word.String(), " "):
			arguments[i] = Argument{Text: word.String()} // Most likely code for sh -c or psql -c, which is still worth reading.
		case needsShell && i > 0 && word.source != "", isComputed(word):
			arguments[i] = Argument{Text: word.source, Computed: true, Many: listed}
		default:
			// Most likely a variable that the shell could not fill in, or a field of a template.
			arguments[i] = Argument{Text: word.String(), Computed: a.deletes && strings.ContainsAny(word.String(), "${")}
		}
	}
	return Effect{Command: arguments}
}
