package trace

import (
	"path"
	"slices"
	"strings"

	"shellfirm/internal/effect"
	"shellfirm/internal/lang/argv"
	"shellfirm/internal/lang/shell"
)

// noteWritten records the text that a step spells out and puts in files, so that
// `cat > x.sh <<EOF … EOF; sh x.sh` is read like `sh <<EOF`.
func (t *tracer) noteWritten(step *effect.Step) {
	cmd, texts := step.Command, t.overlay.texts
	files := []string{cmd.Stdout}
	for _, file := range step.Files {
		if file.Act.Writes() && file.Act != effect.Edit && cmd.Branch == nil { // A branch may leave the earlier text in place.
			delete(texts, path.Clean(file.Path))
		}
		if cmd.Program() == "tee" {
			files = append(files, file.Path)
		}
	}
	files = slices.DeleteFunc(files, func(file string) bool { return file == "" || path.Dir(file) == "/dev" })
	if len(files) == 0 {
		return
	}
	text, known := argv.Output(cmd)
	if !known {
		text, known = t.shell.BuiltinOutput(cmd)
	}
	for _, file := range files {
		if file = path.Clean(file); known {
			texts[file] = append(texts[file], text)
		}
	}
	for i, file := range step.Files {
		if known && text.Known() && file.Act != effect.Edit && slices.Contains(files, file.Path) {
			step.Files[i].Text = &text.Text
		}
	}
}

// withWritten calls read with what the line has put in a file, if anything. The
// file is set aside meanwhile, since a script may run itself.
func (t *tracer) withWritten(cmd *shell.Command, name shell.Word, read func(text shell.Word)) {
	file := path.Clean(cmd.Path(name))
	texts := t.overlay.texts[file]
	if text := shell.Join(texts, ""); len(texts) > 0 && t.shell.Charge(text) {
		delete(t.overlay.texts, file)
		read(text)
		t.overlay.texts[file] = texts
	}
}

// output is [argv.Output], and also knows what mktemp prints and what cat prints of a written file.
func (t *tracer) output(step *effect.Step) (output shell.Word, known bool) {
	cmd := step.Command
	if output, known = t.overlay.temporaryName(step); !known {
		output, known = argv.Output(cmd)
	}
	if place, ok := t.ownPlace(step); ok {
		return place, true
	}
	if args := cmd.Args(); cmd.Program() == "cat" && len(args) == 1 {
		t.withWritten(cmd, args[0], func(text shell.Word) { output, known = andMore(text, cmd), true })
	}
	return output, known
}

// andMore adds a gap to written text, since the file may hold more.
func andMore(text shell.Word, from *shell.Command) shell.Word {
	return shell.Join([]shell.Word{text, shell.Unknown(shell.Gap{Source: "…", From: from})}, "")
}

// readWritten follows the written files that a step runs, as a shell script or as other code.
func (t *tracer) readWritten(step *effect.Step) {
	if len(t.overlay.texts) == 0 {
		return
	}
	cmd := step.Command
	if words, direct := argv.ScriptCall(cmd); len(words) > 0 {
		t.withWritten(cmd, words[0], func(text shell.Word) {
			if !direct || runsInShell(cmd, text.Text) {
				script := argv.Script(cmd, text)
				script.Args = words[1:]
				t.shell.ReadScript(script)
			}
		})
	}
	language, files := argv.CodeFiles(cmd)
	for _, file := range files {
		t.withWritten(cmd, file, func(text shell.Word) { t.readCode(step, argv.Code{Language: language, Text: text}) })
	}
}

// runsInShell reports whether a file that is the program starts with a line such
// as "#!/bin/sh" or "#!/usr/bin/env bash", or has no such line and so is left to the shell.
func runsInShell(cmd *shell.Command, text string) bool {
	if first, _, _ := strings.Cut(text, "\n"); strings.HasPrefix(first, "#!") {
		return strings.Contains(first+" ", "sh ")
	}
	_, interpreted := argv.CodeFiles(cmd)
	return len(interpreted) == 0
}
