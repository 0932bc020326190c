package task

import (
	"slices"
	"strings"

	"shellfirm/internal/lang/argv"
	"shellfirm/internal/lang/makefile"
	"shellfirm/internal/lang/partial"
	"shellfirm/internal/lang/shell"
)

func (r *run) make() {
	grammar := argv.Valued("-C --directory -f --file --makefile -I --include-dir -o --old-file --assume-old -W --what-if --new-file --assume-new -E --eval")
	grammar.Attached, grammar.Abbreviated = []string{"-j", "-l", "-O"}, true
	args := grammar.Parse(slices.Concat(r.inheritedFlags(), r.cmd.Args()))
	dir := r.dirFrom(args, "-C", "--directory")
	if dir == "" || args.Has("-v", "--version", "-h", "--help") {
		return
	}
	options := makefile.Options{
		Dir: dir, LookupEnv: r.lookupEnv, Text: r.disk.Text, Env: r.cmd.Env,
		Files:        encode(args.Values("-f", "--file", "--makefile")),
		IncludeDirs:  encode(args.Values("-I", "--include-dir")),
		DryRun:       args.Has("-n", "--dry-run", "--just-print", "--recon", "-q", "--question", "-t", "--touch"),
		Always:       args.Has("-B", "--always-make"),
		EnvOverrides: args.Has("-e", "--environment-overrides"),
	}
	for i, operand := range encode(args.Operands) {
		switch {
		case strings.Contains(operand, "="):
			options.Assignments = append(options.Assignments, operand)
		case args.MayBeValue(i) && !partial.Known(operand), strings.Trim(operand, "0123456789.") == "": // As in "-j 4".
		default:
			options.Goals = append(options.Goals, operand)
		}
	}
	if flags := makeFlags(options); flags != "" {
		options.Env = options.Env.With("MAKEFLAGS", partial.Decode(flags))
	}
	r.addMake(makefile.Run(options), dir)
}

// makeFlags returns what make hands down to a nested make.
func makeFlags(options makefile.Options) string {
	var words []string
	for i, on := range []bool{options.DryRun, options.Always, options.EnvOverrides} {
		if on {
			words = append(words, "-"+"nBe"[i:i+1])
		}
	}
	for _, assignment := range options.Assignments {
		words = append(words, strings.ReplaceAll(assignment, " ", `\ `))
	}
	return strings.Join(words, " ")
}

// inheritedFlags reads MAKEFLAGS, whose first word may be flags without a dash.
func (r *run) inheritedFlags() []shell.Word {
	text, _ := r.lookupEnv("MAKEFLAGS")
	var words []shell.Word
	for i, field := range strings.Fields(strings.ReplaceAll(text, `\ `, "\x00")) {
		switch field = strings.ReplaceAll(field, "\x00", " "); {
		case field == "--":
		case field[0] == '-' || strings.Contains(field, "="):
			words = append(words, partial.Decode(field))
		case i == 0 && partial.Known(field):
			words = append(words, shell.Literal("-"+field))
		}
	}
	return words
}

func (r *run) allMake(file string) { r.addMake(makefile.All(file, r.disk.Text), r.cmd.Dir) }

func (r *run) addMake(commands []makefile.Command, dir string) {
	for _, c := range commands {
		r.recipes = append(r.recipes, Recipe{File: c.File, Line: c.Line, Text: c.Text, Dir: dir, Env: c.Env, MayNotRun: c.MayNotRun})
	}
}
