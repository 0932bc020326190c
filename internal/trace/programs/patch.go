package programs

import (
	"slices"
	"strings"

	"shellfirm/internal/effect"
	"shellfirm/internal/lang/patch"
	"shellfirm/internal/lang/shell"
)

func init() {
	register(
		program{names: "patch", valued: "-i --input -p -d --directory", describe: patchProgram},
		program{names: "apply_patch applypatch", describe: func(c call) { c.patches(shell.Join(c.Command.Args(), "\n").Text, nil) }},
	)
}

func patchProgram(c call) {
	if !c.Args.Has("--dry-run", "--check") {
		c.mayChange(effect.Edit, slices.Concat(c.Args.Values("-d", "--directory"), c.Args.Operands[:min(1, len(c.Args.Operands))])...)
		c.patches("", slices.Concat(c.Args.Values("-i", "--input"), c.operandsAfter(1)))
	}
}

// patches records the files that a patch names. It is in text, in some files, or on the command's input.
func (c call) patches(text string, files []shell.Word) {
	c.Opaque = true
	texts, from := []string{text}, c.Command
	switch in := c.Command.Stdin; {
	case in.File != nil:
		files = append(slices.Clip(files), *in.File)
	case in.Text != nil:
		texts = append(texts, in.Text.Text)
	case in.From == nil:
	case in.From.Program() == "cat":
		files, from = in.From.Args(), in.From
	case in.From.Program() == "git", in.From.Program() == "diff": // A diff of named files is a patch to those files.
		c.mayChange(effect.Edit, in.From.Args()...)
	}
	for _, file := range files {
		texts = append(texts, c.disk.Text(from.Path(file)))
	}
	c.mayChange(effect.Edit, shell.Literals(patch.Files(strings.Join(texts, "\n"))...)...)
}
