package guard

import (
	"path"
	"strings"

	"shellfirm/internal/argv"
	"shellfirm/internal/fileop"
	"shellfirm/internal/shell"
)

// writtenFiles holds, by path, the texts that a line spells out and puts in files,
// so that `cat > x.sh <<EOF … EOF; sh x.sh` is read like `sh <<EOF`.
type writtenFiles map[string][]shell.Word

func (w writtenFiles) record(step Step, reader *shell.Reader) {
	if len(step.Command.Writes) == 0 && step.Command.Program() != "tee" {
		return
	}
	text, known := argv.Output(step.Command)
	if !known {
		text, known = reader.BuiltinOutput(step.Command)
	}
	for _, op := range step.Ops {
		if op.Path == "" || path.Dir(op.Path) == "/dev" {
			continue
		}
		file := path.Clean(op.Path)
		if op.Act != fileop.Edit {
			delete(w, file)
		}
		if known {
			w[file] = append(w[file], text)
		}
	}
}

// readScript reads the written file that cmd runs as a shell script, if there is one.
func (w writtenFiles) readScript(cmd *shell.Command, reader *shell.Reader) {
	words, direct := argv.ScriptCall(cmd)
	if len(words) == 0 {
		return
	}
	file := path.Clean(cmd.Path(words[0]))
	texts := w[file]
	if len(texts) == 0 || direct && !namesShell(texts[0].Text) {
		return
	}
	script := argv.Script(cmd, shell.Join(texts, ""))
	script.Args = words[1:]
	delete(w, file) // A script may run itself.
	reader.ReadScript(script)
	w[file] = texts
}

// namesShell reports whether a script starts with a line such as "#!/bin/sh" or "#!/usr/bin/env bash".
func namesShell(text string) bool {
	first, _, _ := strings.Cut(text, "\n")
	return strings.HasPrefix(first, "#!") && strings.Contains(first+" ", "sh ")
}
