package trace

import (
	"errors"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"shellfirm/internal/effect"
	"shellfirm/internal/lang/argv"
	"shellfirm/internal/lang/inline"
	"shellfirm/internal/lang/shell"
	"shellfirm/internal/lang/task"
	"shellfirm/internal/sys/host"
	"shellfirm/internal/sys/paths"
)

const (
	// maxFollowedBytes bounds a file that is followed. A larger one is generated, as "configure" is.
	maxFollowedBytes = 256 << 10
	// maxFollowedDepth bounds the files that lead to one another.
	maxFollowedDepth = 12
)

// follow reads what a step runs from the disk: a script, a file of code, a task or a function of the user's shell.
func (t *tracer) follow(step *effect.Step) {
	cmd := step.Command
	if len(cmd.Words) == 0 || t.line.alone {
		return
	}
	t.followFunction(step)
	t.followTask(step)
	if words, direct := argv.ScriptCall(cmd); direct && len(words) > 0 {
		t.followProgram(step)
	} else if len(words) > 0 && cmd.Program() != "source" && cmd.Program() != "." {
		t.withFile(step, words[0], func(text, file string) { t.readScript(cmd, text, file, words) })
	} else if file, ok := argv.ScriptInput(cmd); ok {
		t.withFile(step, file, func(text, file string) { t.readScript(cmd, text, file, append(cmd.Words[:1:1], words...)) })
	}
	if language, files := argv.CodeFiles(cmd); !argv.StartsDatabase(cmd) {
		for _, file := range files {
			t.withFile(step, file, func(text, file string) { t.readCodeFile(step, language, text, file) })
		}
	}
}

// followProgram reads a file that is run by its path, in the language that its first line names.
func (t *tracer) followProgram(step *effect.Step) {
	if language, _ := argv.CodeFiles(step.Command); language != "" {
		return // Its name has told already.
	}
	t.withFile(step, step.Command.Words[0], func(text, file string) {
		if language := argv.InterpreterOf(text); language != "" {
			t.readCodeFile(step, language, text, file)
		} else if runsInShell(step.Command, text) {
			t.readScript(step.Command, text, file, step.Command.Words)
		}
	})
}

// readScript reads a file as a new shell would, which is called with some words.
func (t *tracer) readScript(cmd *shell.Command, text, file string, words []shell.Word) {
	script := argv.Script(cmd, shell.Literal(text))
	script.Source, script.Name, script.Args = shell.Source{File: file, Line: 1}, words[0], words[1:]
	first, _, _ := strings.Cut(text, "\n")
	for _, dialect := range []shell.Dialect{shell.Zsh, shell.Fish} {
		if cmd.Program() == string(dialect) || strings.HasPrefix(first, "#!") && strings.Contains(first, string(dialect)) {
			script.Dialect = dialect
		}
	}
	t.shell.ReadScript(script)
}

// readCodeFile reads a program in another language. The reader does not decide its
// conditions, so it is not known what runs of one that takes a command from its arguments.
func (t *tracer) readCodeFile(runner *effect.Step, language inline.Language, text, file string) {
	cmd := *runner.Command
	cmd.Words, cmd.Writes, cmd.Source = nil, nil, shell.Source{File: file}
	cmd.Doubtful = cmd.Doubtful || inline.DependsOnArguments(language, text)
	step := &effect.Step{Command: &cmd, Carrier: runner, Database: argv.SQLiteFile(runner.Command)}
	t.steps = append(t.steps, step)
	origin := inline.Origin{File: file}
	if words := runner.Command.Words; path.Clean(runner.Command.Path(words[0])) == file {
		for _, word := range words[1:] {
			origin.Args = append(origin.Args, inline.Argument{Text: word.Text, Computed: !word.Known()})
		}
	}
	t.readCode(step, argv.Code{Language: language, Text: shell.Literal(text), Origin: origin})
	if strings.Contains(text, ":memory:") {
		step.Statements = nil
	}
}

// followFunction reads a function of the shell that the line was typed into. The
// name is judged as a program too, since many functions only wrap one.
func (t *tracer) followFunction(step *effect.Step) {
	cmd := step.Command
	name := cmd.Words[0].Text
	definition, isDefined := t.line.Session.Functions[name]
	if !isDefined || step.Carrier != nil && !slices.Contains(t.functions, step.Carrier) || step.Carrier == nil && len(cmd.Via) > 0 {
		return
	}
	t.functions = append(t.functions, step)
	t.within("function "+name, func() {
		arguments := ` "$@"`
		if t.line.Dialect == shell.Fish {
			arguments = " $argv"
		}
		script := argv.Script(cmd, shell.Literal(definition+"\n"+name+arguments))
		script.Source, script.Args, script.Dialect = shell.Source{File: "function " + name}, cmd.Args(), t.line.Dialect
		t.shell.ReadScript(script)
	})
}

// sourced is [shell.Options.Source].
func (t *tracer) sourced(cmd *shell.Command, name shell.Word, read func(text, file string)) (found bool) {
	step := t.steps[len(t.steps)-1]
	if t.line.alone || step.Command != cmd {
		return false
	}
	defer func(carrier *effect.Step) { t.carrier = carrier }(t.carrier)
	t.carrier = step
	t.withFile(step, name, func(text, file string) {
		found = true
		read(text, file)
	})
	return found
}

// ownPlace returns what a script prints to find out where it is.
func (t *tracer) ownPlace(step *effect.Step) (output shell.Word, known bool) {
	cmd, args, place := step.Command, step.Args, ""
	switch program := cmd.Program(); {
	case !step.Followed() || t.line.alone:
	case program == "git" && cmd.String() == "git rev-parse --show-toplevel":
		at, _ := t.view.Git.Find(cmd.Dir)
		place = at.Root
	case (program == "realpath" || program == "readlink" && args.Has("-f", "-e")) && len(args.Operands) == 1 && args.Only("-f", "-e"):
		if file := cmd.Path(args.Operands[0]); host.Exists(file) {
			place = t.view.Paths.Follow(file).Path
		}
	}
	return shell.Literal(place + "\n"), place != ""
}

// withFile calls read with a text file of the user's own that a step runs, if it can be known what that will hold.
func (t *tracer) withFile(step *effect.Step, name shell.Word, read func(text, file string)) {
	file := localPath(step, name)
	if file == "" || isInstalled(file) || t.overlay.rewrites(t.view.Paths.Locate(file).Path, step) {
		return
	}
	if text := t.Text(file); text != "" {
		file = path.Clean(file)
		t.within(file+"\x00"+step.Command.String(), func() { read(text, file) })
	}
}

// within follows something, unless that is what led here.
func (t *tracer) within(what string, read func()) {
	if slices.Contains(t.route, what) {
		return
	} else if len(t.route) >= maxFollowedDepth {
		t.leftUnread = true
		return
	}
	t.route = append(t.route, what)
	t.shell.Follow(read)
	t.route = t.route[:len(t.route)-1]
}

// Text returns what a small text file holds, with Unix line ends, or "".
func (t *tracer) Text(file string) string {
	if !host.StartsAsText(file) {
		return ""
	}
	text, err := host.ReadSmall(file, maxFollowedBytes) // What cannot be read is not followed.
	t.leftUnread = t.leftUnread || errors.Is(err, host.ErrTooLarge)
	return strings.ToValidUTF8(strings.ReplaceAll(strings.TrimPrefix(string(text), "\ufeff"), "\r\n", "\n"), string(utf8.RuneError))
}

// localPath returns the path of a word on this machine. A command elsewhere may get a file from here as its input.
func localPath(step *effect.Step, name shell.Word) string {
	isName := func(word shell.Word) bool { return word.Text == name.Text }
	switch in := step.Command.Stdin; {
	case in.From != nil && slices.ContainsFunc(in.From.Args(), isName):
		return in.From.Path(name)
	case in.File != nil && isName(*in.File):
		for step.Carrier != nil && step.Carrier.Command.Stdin.File == in.File {
			step = step.Carrier
		}
	}
	return step.Command.Path(name)
}

// isInstalled reports whether a file belongs to a tool and not to the user. Rules know a tool by its name.
func isInstalled(file string) bool {
	return slices.ContainsFunc([]string{"/bin", "/sbin", "/usr/bin", "/usr/sbin", "/usr/lib", "/usr/share", "/opt/homebrew", "/nix", "/dev", "/proc"},
		func(dir string) bool { return paths.Within(file, dir) }) ||
		slices.ContainsFunc([]string{"/node_modules/", "/site-packages/", "/.nvm/"}, func(part string) bool { return strings.Contains(file, part) })
}

// rewrites reports whether the line gives a file other content before a step runs it.
func (o *overlay) rewrites(file string, step *effect.Step) bool {
	return len(o.texts[file]) > 0 || o.replaced.has(file, step)
}

// followTask reads the recipes that make, npm and their like would run.
func (t *tracer) followTask(step *effect.Step) {
	cmd := step.Command
	recipes := task.Recipes(cmd, t)
	if len(recipes) == 0 {
		return
	}
	t.within(cmd.Dir+"\x00"+cmd.String(), func() {
		for _, recipe := range recipes {
			script := argv.Script(cmd, recipe.Text)
			script.Source, script.Args = shell.Source{File: recipe.File, Line: recipe.Line}, recipe.Args
			script.Shell.Dir, script.Shell.Env, script.Shell.Doubtful = recipe.Dir, recipe.Env, cmd.Doubtful || recipe.MayNotRun
			t.shell.ReadScript(script)
		}
	})
}

// LookupEnv implements [task.Disk], as Text does.
func (t *tracer) LookupEnv(name string) (string, bool) { return t.view.Host.LookupEnv(name) }
