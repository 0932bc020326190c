package programs

import (
	"slices"
	"strings"

	"shellfirm/internal/effect"
	"shellfirm/internal/lang/argv"
	"shellfirm/internal/lang/shell"
)

func init() {
	inPlaceFlag := func(cmd *shell.Command) argv.Args {
		grammar := argv.Valued("-e -E --expression -f --file")
		if strings.HasSuffix(cmd.Program(), "sed") {
			grammar = argv.Valued("-e --expression -f --file -l")
		}
		if cmd.Program() == "sed" && cmd.IsBSD() { // Its -i always takes a suffix.
			return argv.Valued("-e -f -i").For(cmd).Parse(cmd.Args())
		}
		grammar.Attached = []string{"-i", "-M"}
		return grammar.Parse(cmd.Args())
	}
	register(
		program{names: "sed perl ruby yq", parse: inPlaceFlag, describe: streamEditor},
		program{names: "awk gawk", valued: "-i --include -f -F -v", describe: awk},
		program{names: "sd", valued: "-f --flags -n --max-replacements", describe: sd},
		program{names: "yamlfmt prettier dasel jaq", describe: formatter},
		program{names: "vi vim nvim nano emacs ed ex code sudoedit chattr", describe: editor},
	)
}

// rewritten is a file that a program replaces with a changed copy, if there is anything to change.
var rewritten = effect.Reach{Maybe: true}

func streamEditor(c call) {
	scripts, files := c.Args.Values("-e", "-E", "--expression", "-f", "--file"), c.Args.Operands
	if len(files) > 0 && files[0].Is("") { // BSD sed's -i takes its suffix as a word.
		files = files[1:]
	}
	if len(scripts) == 0 && len(files) > 0 {
		scripts, files = files[:1], files[1:]
	}
	c.Opaque = c.Opaque || c.name != "sed" || c.Args.Has("-f", "--file") || slices.ContainsFunc(scripts, sedMayWrite)
	if !c.Args.Has("-i", "--in-place", "--inplace") {
		return
	}
	suffix, _ := c.Args.Value("-i", "--in-place")
	for _, file := range files {
		c.add(effect.Edit, rewritten, file)
		if suffix.Text != "" {
			for i := range c.add(effect.Replace, effect.Reach{}, shell.Join([]shell.Word{file, suffix}, "")) {
				backup := &c.Files[len(c.Files)-1-i]
				backup.Transfer, backup.Source = effect.Copy, c.Command.Path(file)
			}
		}
	}
}

// sedMayWrite reports whether a script may hold the command or flag "w" or "e".
// A wrong yes only makes the step opaque.
func sedMayWrite(script shell.Word) bool {
	return !script.Known() || slices.ContainsFunc(strings.FieldsFunc(script.Text, func(r rune) bool { return r < 'A' || r == '|' || r == '{' || r == '}' }),
		func(word string) bool {
			return strings.ContainsAny(word, "wWe") && strings.Trim(word, "wWegpiImM") == ""
		})
}

func awk(c call) {
	c.Opaque = true
	if slices.Contains(shell.Texts(c.Args.Values("-i", "--include")), "inplace") {
		skip := 1
		if c.Args.Has("-f") {
			skip = 0
		}
		c.add(effect.Edit, rewritten, c.operandsAfter(skip)...)
	}
}

func sd(c call) {
	if !c.Args.Has("-p", "--preview") {
		c.add(effect.Edit, rewritten, c.operandsAfter(2)...)
	}
}

func formatter(c call) {
	c.Opaque = true
	if c.Args.Has("-i", "--inplace", "--in-place", "-w", "--write") {
		c.mayChange(effect.Edit, c.Args.Operands...)
	}
}

// editor describes a program with which a person decides what to change.
func editor(c call) {
	c.Opaque = true
	c.add(effect.Edit, appending, c.Args.Operands...)
}
