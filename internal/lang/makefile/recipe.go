package makefile

import (
	"slices"
	"strings"

	"shellfirm/internal/lang/partial"
	"shellfirm/internal/lang/shell"
)

// runRecipe expands a rule's recipe for one target, and lists its commands.
func (r *reader) runRecipe(u *rule, name, stem string, inputs []string, uncertain bool) {
	if program := r.value("SHELL"); partial.Known(program) && !strings.Contains(program, "sh") {
		return
	}
	defer r.bindAutomatic(name, stem, inputs)()
	var commands []Command
	for _, line := range u.recipe {
		r.at, r.certainty = line, surely
		if uncertain || line.uncertain {
			r.certainty = perhaps
		}
		commands = append(commands, r.lineCommands(line)...)
	}
	r.certainty = surely
	if r.stopped || len(commands) == 0 { // Make expands the whole recipe before it runs any of it.
		return
	}
	if r.targets[".ONESHELL"] != nil {
		commands = oneScript(commands)
	}
	env := r.environment()
	for _, command := range commands {
		command.Env = env
		r.commands = append(r.commands, command)
	}
}

func (r *reader) bindAutomatic(name, stem string, inputs []string) (restore func()) {
	if end := slices.Index(inputs, "|"); end >= 0 {
		inputs = inputs[:end]
	}
	seen := map[string]bool{}
	distinct := slices.DeleteFunc(slices.Clone(inputs), func(input string) bool {
		defer func() { seen[input] = true }()
		return seen[input]
	})
	undo := []func(){
		r.bind("@", name), r.bind("*", stem), r.bind("?", partial.Gap("$?")), r.bind("|", partial.Gap("$|")),
		r.bind("<", strings.Join(inputs[:min(1, len(inputs))], "")),
		r.bind("^", strings.Join(distinct, " ")), r.bind("+", strings.Join(inputs, " ")),
	}
	return func() {
		for _, step := range undo {
			step()
		}
	}
}

// lineCommands returns one command for a recipe line, or several if a variable in it holds several lines.
func (r *reader) lineCommands(line sourceLine) []Command {
	if !r.budget.Spend(len(line.text)) {
		return nil
	}
	_, forced := withoutPrefixes(line.text)
	forced = forced || strings.Contains(line.text, "$(MAKE)") || strings.Contains(line.text, "${MAKE}")
	var commands []Command
	for rest := r.expand(strings.ReplaceAll(line.text, "\n"+string(r.recipePrefix()), "\n")); rest != ""; {
		var text string
		text, rest = cutLine(rest)
		text, plus := withoutPrefixes(text)
		if text != "" && (!r.DryRun || forced || plus) && r.budget.SpendCommand(text) {
			commands = append(commands, Command{File: line.file, Line: line.number, Text: partial.Decode(text), MayNotRun: r.certainty != surely})
		}
	}
	return commands
}

// withoutPrefixes takes "@", "-" and "+" off a command, and reports whether it runs even in a dry run.
func withoutPrefixes(line string) (text string, forced bool) {
	text = strings.TrimLeft(line, "@-+ \t")
	return text, strings.Contains(line[:len(line)-len(text)], "+")
}

// oneScript joins commands for .ONESHELL. Blank lines keep each command at its line number.
func oneScript(commands []Command) []Command {
	script := commands[0]
	var parts []shell.Word
	line := script.Line
	for i, command := range commands {
		breaks := max(command.Line-line, min(i, 1))
		parts = append(parts, shell.Literal(strings.Repeat("\n", breaks)), command.Text)
		line += breaks + strings.Count(command.Text.Text, "\n")
		script.MayNotRun = script.MayNotRun || command.MayNotRun
	}
	script.Text = shell.Join(parts, "")
	return []Command{script}
}
