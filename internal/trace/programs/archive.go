package programs

import (
	"slices"
	"strings"

	"shellfirm/internal/effect"
	"shellfirm/internal/lang/argv"
	"shellfirm/internal/lang/shell"
)

func init() {
	register(
		program{names: "tar bsdtar", parse: parseTar, describe: tar},
		program{names: "unzip", valued: "-d", describe: func(c call) {
			c.Opaque, c.OnlyCopies = true, true
			c.mayChange(effect.Edit, c.Args.Values("-d")...)
		}},
		program{names: "zip", parse: parseZip, describe: func(c call) { c.Opaque, c.OnlyCopies = true, !c.Args.Has("-m", "--move") }},
		program{names: "gzip xz bzip2 trash trash-put rename", describe: renamer},
	)
}

// parseTar also reads the old form, "cfz FILE", whose letters need no dash and have their values after them all.
func parseTar(cmd *shell.Command) argv.Args {
	words := slices.Clone(cmd.Args())
	if len(words) > 0 && words[0].Known() && !strings.HasPrefix(words[0].Text, "-") {
		letters := words[0].Text
		words[0] = shell.Literal("-" + strings.ReplaceAll(letters, "f", "") + strings.Repeat("f", min(1, strings.Count(letters, "f"))))
	}
	return argv.Valued("-f --file -C --directory -T -X -I").Parse(words)
}

// parseZip keeps options such as -db and -sd in one piece.
func parseZip(cmd *shell.Command) argv.Args { return argv.Grammar{SingleDash: true}.Parse(cmd.Args()) }

func tar(c call) {
	c.Opaque, c.OnlyCopies = true, !c.Args.Has("--remove-files")
	switch {
	case c.Args.Has("-c", "--create"):
		c.writesTo("-f", "--file")
	case c.Args.Has("-x", "--extract", "--get"):
		c.mayChange(effect.Edit, append(c.Args.Values("-C", "--directory"), c.Args.Operands...)...)
	}
}

// renamer describes a program that leaves the content of its operands under other names.
func renamer(c call) {
	c.Opaque = true
	if !c.Args.Has("-c", "--stdout", "-k", "--keep") && (c.name != "rename" || !c.Args.Has("-n", "--no-act", "--nono")) {
		c.mayChange(effect.MoveAway, c.Args.Operands...)
	}
}
