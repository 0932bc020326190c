package programs

import (
	"path"
	"slices"
	"strings"

	"shellfirm/internal/effect"
	"shellfirm/internal/lang/argv"
	"shellfirm/internal/lang/shell"
	"shellfirm/internal/sys/paths"
)

// derives records a file that a command makes of what is at some paths.
func (c call) derives(file shell.Word, from []string) {
	if to := c.Command.Path(file); to != "" && len(from) > 0 {
		c.Derived = append(c.Derived, effect.Derived{Path: to, From: from})
	}
}

// deriveOutputs takes each file that a command writes, other than a copy or an edit in place, to be made of all that it reads.
func (c call) deriveOutputs() {
	var inputs []string
	for _, file := range c.Files {
		appends := file.Act == effect.Edit && file.Reach.Keeps && c.name != "touch"
		if file.Transfer != 0 || file.Act != effect.Overwrite && (file.Act != effect.Replace || file.Reach.Maybe) && !appends || paths.IsStream(file.Real) {
			continue
		}
		if inputs == nil {
			inputs = inputsOf(c.Command)
		}
		c.derives(file.Target, inputs)
	}
}

// inputsOf returns the paths that a command, and the pipe into it, may read. One that ends in a slash is read with all that is in it.
func inputsOf(cmd *shell.Command) []string {
	inputs := []string{}
	for from := range cmd.Pipeline() {
		from = argv.Peel(from)
		words := from.Args()
		switch _, name, _ := lookup(from.Program()); name {
		case "echo", "printf":
			words = nil
		case "tar", "bsdtar":
			args, dir := parseTar(from), *from
			for _, folder := range args.Values("-C", "--directory") {
				dir.Dir = dir.Path(folder)
			}
			inputs, words = append(inputs, trees(&dir, args.Operands)...), nil
		}
		if file := from.Stdin.File; file != nil {
			words = append(slices.Clip(words), *file)
		}
		for _, word := range words {
			if name, value, _ := word.Cut("="); name.Is("if") {
				word = value
			}
			if file := from.Path(word); file != "" && !strings.HasPrefix(word.Text, "-") {
				inputs = append(inputs, path.Clean(file))
			}
		}
	}
	return inputs
}

func trees(cmd *shell.Command, words []shell.Word) (found []string) {
	for _, word := range words {
		if file := cmd.Path(word); file != "" {
			found = append(found, path.Clean(file)+"/")
		}
	}
	return found
}

// packs records an archive that comes before its members, and gets a suffix if it has none.
func (c call) packs(operands []shell.Word, suffix string) {
	if len(operands) == 0 {
		return
	}
	archive := operands[0]
	if path.Ext(archive.Text) == "" {
		archive = shell.Join([]shell.Word{archive, shell.Literal(suffix)}, "")
	}
	c.derives(archive, trees(c.Command, operands[1:]))
}

// compressor describes a program that adds a suffix to each file, or takes it off again.
func compressor(suffix string) func(call) {
	return func(c call) {
		if c.Opaque = true; suffix != ".zst" || c.Args.Has("--rm") { // Only zstd keeps the file by default.
			renamer(c)
		}
		for _, file := range c.Args.Operands {
			name, isPacked := strings.CutSuffix(file.Text, suffix)
			if !isPacked {
				name += suffix
			}
			if output, named := c.Args.Value("-o"); named {
				name = output.Text
			}
			if from := c.Command.Path(file); from != "" && !c.Args.Has("-c", "--stdout") {
				c.derives(shell.Literal(name), []string{path.Clean(from)})
			}
		}
	}
}
