package guard

import (
	"path"
	"slices"
	"strings"

	"shellfirm/internal/effect"
	"shellfirm/internal/lang/argv"
	"shellfirm/internal/lang/shell"
)

// writtenFiles holds, by path, the texts that a line spells out and puts in files,
// so that `cat > x.sh <<EOF … EOF; sh x.sh` is read like `sh <<EOF`.
type writtenFiles map[string][]shell.Word

// noteWrites records what a step puts in files.
func (r *reading) noteWrites(step Step) {
	cmd := step.Command
	var files []string
	if cmd.Stdout != "" {
		files = append(files, cmd.Stdout)
	}
	for _, op := range step.Ops {
		replaces := op.Act == effect.Overwrite || op.Act == effect.Empty || op.Act == effect.Replace
		if replaces && cmd.Branch == nil { // A branch may leave the earlier text in place.
			delete(r.written, path.Clean(op.Path))
		}
		if cmd.Program() == "tee" && op.Path != "" {
			files = append(files, op.Path)
		}
	}
	files = slices.DeleteFunc(files, func(file string) bool { return path.Dir(file) == "/dev" })
	if len(files) == 0 {
		return
	}
	text, known := argv.Output(cmd)
	if !known {
		text, known = r.shell.BuiltinOutput(cmd)
	}
	for _, file := range files {
		if file = path.Clean(file); known {
			r.written[file] = append(r.written[file], text)
		}
	}
}

// withWritten calls read with what the line has put in a file, if anything. The
// file is set aside meanwhile, since a script may run itself.
func (r *reading) withWritten(cmd *shell.Command, name shell.Word, read func(text shell.Word)) {
	file := path.Clean(cmd.Path(name))
	texts := r.written[file]
	if text := shell.Join(texts, ""); len(texts) > 0 && r.shell.Charge(text) {
		delete(r.written, file)
		read(text)
		r.written[file] = texts
	}
}

// supplyInput spells out the input of a command that "<" feeds a written file.
func (r *reading) supplyInput(cmd *shell.Command) {
	if file := cmd.Stdin.File; file != nil {
		r.withWritten(cmd, *file, func(text shell.Word) { cmd.Stdin.Text = new(andMore(text, nil)) })
	}
}

// output is [argv.Output], and knows what cat prints of a written file.
func (r *reading) output(cmd *shell.Command) (shell.Word, bool) {
	output, known := argv.Output(cmd)
	if args := cmd.Args(); cmd.Program() == "cat" && len(args) == 1 {
		r.withWritten(cmd, args[0], func(text shell.Word) { output, known = andMore(text, cmd), true })
	}
	return output, known
}

// andMore keeps written text from passing for all that its file holds.
func andMore(text shell.Word, from *shell.Command) shell.Word {
	return shell.Join([]shell.Word{text, shell.Unknown(shell.Gap{Source: "…", From: from})}, "")
}

// readWritten follows the written files that a step runs, as a shell script or as other code.
func (r *reading) readWritten(step int) {
	cmd := r.steps[step].Command
	if len(r.written) == 0 {
		return
	}
	if words, direct := argv.ScriptCall(cmd); len(words) > 0 {
		r.withWritten(cmd, words[0], func(text shell.Word) {
			if !direct || runsInShell(cmd, text.Text) {
				script := argv.Script(cmd, text)
				script.Args = words[1:]
				r.shell.ReadScript(script)
			}
		})
	}
	language, files := argv.CodeFiles(cmd)
	for _, file := range files {
		r.withWritten(cmd, file, func(text shell.Word) { r.readCode(step, argv.Code{Language: language, Text: text}) })
	}
}

// runsInShell reports whether a file that is the program starts with a line such
// as "#!/bin/sh" or "#!/usr/bin/env bash", or is left to the shell for want of one.
func runsInShell(cmd *shell.Command, text string) bool {
	if first, _, _ := strings.Cut(text, "\n"); strings.HasPrefix(first, "#!") {
		return strings.Contains(first+" ", "sh ")
	}
	_, interpreted := argv.CodeFiles(cmd)
	return len(interpreted) == 0
}
