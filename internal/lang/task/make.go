package task

import (
	"path/filepath"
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
		counts := func(flag argv.Flag) bool { // As in "-j 4" and "-j $(nproc)".
			return flag.Position == i && flag.Value == nil && args.Named(flag, "-j", "--jobs", "-l", "--load-average")
		}
		switch {
		case strings.Contains(operand, "="):
			options.Assignments = append(options.Assignments, operand)
		case slices.ContainsFunc(args.Flags, counts) && (!partial.Known(operand) || strings.Trim(operand, "0123456789.") == ""):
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

// isMakefile reports whether a name in lower case is a makefile's. Makefile.PL and its like are other languages.
func isMakefile(name string) bool {
	stem, _, _ := strings.Cut(name, ".")
	switch filepath.Ext(name) {
	case ".mk", ".make":
		return true
	case ".pl", ".js", ".ts", ".py", ".rb", ".go", ".toml", ".json", ".yml", ".yaml", ".md", ".txt", ".html":
		return false
	}
	return stem == "makefile" || stem == "gnumakefile"
}

func (r *run) allMake(file string) { r.addMake(makefile.All(file, r.disk.Text), r.cmd.Dir) }

func (r *run) addMake(commands []makefile.Command, dir string) {
	for _, c := range commands {
		r.recipes = append(r.recipes, Recipe{File: c.File, Line: c.Line, Text: c.Text, Dir: dir, Env: c.Env, MayNotRun: c.MayNotRun})
	}
}
