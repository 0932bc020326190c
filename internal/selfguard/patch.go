package selfguard

import (
	"cmp"
	"path/filepath"
	"strings"

	"shellfirm/internal/effect"
	"shellfirm/internal/lang/argv"
	"shellfirm/internal/lang/patch"
	"shellfirm/internal/lang/shell"
)

// noteWritten remembers the heredoc of `cat > fix.patch <<EOF`.
func (w Watch) noteWritten(command *shell.Command, ops []effect.Op) {
	text, known := argv.Output(command)
	for _, op := range ops {
		if known && op.Path != "" {
			w.written[filepath.Clean(op.Path)] += text.Text
		}
	}
}

// byPatch returns an asset that is changed by the patch on a command's input,
// or by one in the given files.
func (w Watch) byPatch(command *shell.Command, files []shell.Word) Asset {
	patch := w.inputText(command, command.Stdin) + w.filesText(command, files)
	return w.byOperands(command, patchedFiles(patch), effect.Edit)
}

// inputText returns as much of an input as can be told without running anything.
func (w Watch) inputText(command *shell.Command, input shell.Input) string {
	switch source := input.From; {
	case input.Text != nil:
		return input.Text.Text
	case input.File != nil:
		return w.filesText(command, []shell.Word{*input.File})
	case source == nil:
		return ""
	case source.Program() == "cat":
		return w.filesText(source, source.Args())
	case source.Program() == "git", source.Program() == "diff":
		// A diff of named files is a patch to those files.
		return "\n--- " + strings.Join(shell.Texts(source.Args()), "\n--- ") + "\n"
	}
	return ""
}

func (w Watch) filesText(command *shell.Command, files []shell.Word) string {
	var text strings.Builder
	for _, file := range files {
		if path := command.Path(file); path != "" {
			text.WriteString(cmp.Or(w.written[filepath.Clean(path)], textOf(path)) + "\n")
		}
	}
	return text.String()
}

func patchedFiles(text string) []shell.Word { return shell.Literals(patch.Files(text)...) }
