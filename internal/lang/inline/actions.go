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

// process records a call that starts another program, or amounts to one.
func (p *program) process(c call) bool {
	dir := c.arguments.option("cwd")
	switch method := c.method(); {
	case p.takesScript(c):
		p.runScript(c.arguments.first(), dir)
	case p.takesWords(c):
		p.runWords(commandWords(c.arguments), c.arguments.option("input"), dir)
	case c.in("os") && strings.HasPrefix(method, "exec"): // The program is named twice.
		words := c.arguments.positional()
		p.runWords(words[min(1, len(words)):], value{}, dir)
	case method == "call_command":
		p.runWords(append(fields("manage.py").items, c.arguments.positional()...), value{}, dir)
	case c.name == "Artisan.call":
		p.runScript(concatenate(plainValue("artisan "), c.subject()), dir)
	case c.in(awsClient) && strings.Count(c.name, ".") == 2 && strings.Contains(method, "_") && !c.arguments.enabled("DryRun"):
		p.runWords(fields(strings.NewReplacer(awsClient, "aws", ".s3.", " s3api ", ".", " ", "_", "-").Replace(c.name)).items, value{}, dir)
	case method == "chdir":
		p.cd = p.enter(c.subject())
	case c.name == "eval", c.name == "exec" && p.language == Python:
		p.reread(c.subject().String())
	default:
		return false
	}
	return true
}

// awsClient starts the name of a boto3 client, whose methods are the subcommands of aws.
const awsClient = ":aws:"

// takesScript reports whether a call hands its first argument to a shell.
func (p *program) takesScript(c call) bool {
	switch c.method() {
	case "execSync", "shell_exec", "passthru", "create_subprocess_shell", "execaCommand", "execaCommandSync":
		return true
	case "system", "popen", "exec", "proc_open":
		return c.in("os", "child_process", "shelljs") || p.language == PHP && p.builtin(c)
	}
	return c.tagged && c.method() == "$"
}

// takesWords reports whether a call runs its arguments, or a lone one in a shell.
func (p *program) takesWords(c call) bool {
	switch c.method() {
	case "spawnSync", "execFileSync", "create_subprocess_exec":
		return true
	case "list2cmdline", "CompletedProcess":
		return false
	}
	return isAnyOf(c.owner(), "subprocess", "child_process", "Open3", "execa") ||
		isAnyOf(c.name, "IO.popen", "Process.spawn", "Bun.spawn", "Deno.Command", "execa") ||
		isAnyOf(c.name, "pty.spawn", "PTY.spawn", "pexpect.spawn", "pexpect.run") ||
		p.builtin(c) && isAnyOf(c.method(), "system", "exec", "spawn")
}

// commandWords returns the command in the arguments of a call: whatever follows
// a list is an option or a callback.
func commandWords(arguments value) []value {
	named := arguments.option("args")
	if arguments.first().literal == "{" && len(arguments.items) > 1 { // Ruby's environment.
		arguments.items = arguments.items[1:]
	}
	if at := slices.IndexFunc(arguments.items, func(v value) bool { return v.literal != "" }); at >= 0 {
		arguments.items = arguments.items[:at+1]
	}
	if named.parts != nil {
		return append(arguments.positional(), named)
	}
	return append(arguments.positional(), named.items...)
}
