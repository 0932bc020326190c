package selfguard

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"shellfirm/internal/argv"
	"shellfirm/internal/fileop"
	"shellfirm/internal/shell"
)

// byProgram covers the programs that change an asset in ways that are no
// operation on a file, as far as the rest of shellfirm is concerned.
func (w Watch) byProgram(command *shell.Command) Asset {
	parse := func(valued ...string) argv.Args { return argv.Grammar{Valued: valued}.Parse(command.Args()) }
	switch strings.TrimRight(command.Program(), "0123456789.") {
	case "shellfirm":
		return bySubcommand(parse("--log"))
	case "git":
		return w.byGit(command, parse("-m", "--message", "-s", "--source", "-b", "-B", "-e", "--exclude"))
	case "yq", "yamlfmt", "prettier", "dasel", "jaq":
		if args := parse(); args.Has("-i", "--inplace", "--in-place", "-w", "--write") {
			return w.byOperands(command, args.Operands, fileop.Edit)
		}
	case "sponge", "patch", "ed", "ex", "chattr", "setfacl":
		return w.byOperands(command, parse().Operands, fileop.Edit)
	case "sd":
		if args := parse("-f", "--flags", "-n", "--max-replacements"); !args.Has("-p", "--preview") {
			return w.byOperands(command, args.Operands[min(2, len(args.Operands)):], fileop.Edit)
		}
	case "awk", "gawk":
		if args := parse("-i", "--include", "-f", "-F", "-v"); slices.Contains(shell.Texts(args.Values("-i", "--include")), "inplace") {
			return w.byOperands(command, args.Operands, fileop.Edit)
		}
	case "rename":
		if args := parse(); !args.Has("-n", "--no-act", "--nono") {
			return w.byOperands(command, args.Operands, fileop.MoveAway)
		}
	case "unzip": // What an archive holds does not matter if all of it lands among the settings.
		return w.byOperands(command, parse("-d").Values("-d"), fileop.Edit)
	case "tar":
		if args := parse("-C", "--directory", "-f", "--file"); extracts(command, args) {
			return w.byOperands(command, args.Values("-C", "--directory"), fileop.Edit)
		}
	case "trash", "trash-put", "gzip", "xz", "bzip":
		if args := parse(); !args.Has("-c", "--stdout", "-k", "--keep") {
			return w.byOperands(command, args.Operands, fileop.MoveAway)
		}
	case "python", "node", "deno", "bun", "ruby", "perl", "php":
		return w.byScript(command)
	case "brew", "cargo", "npm", "pnpm", "apt", "apt-get", "dnf", "mise":
		return byPackageManager(shell.Texts(parse().Operands))
	}
	return 0
}

func (w Watch) byOperands(command *shell.Command, operands []shell.Word, act fileop.Act) Asset {
	for _, operand := range operands {
		if asset := w.byOp(fileop.Op{Act: act, Target: operand, Path: command.Path(operand), Command: command}); asset != 0 {
			return asset
		}
	}
	return 0
}

// extracts also knows tar's first word without a dash, as in "tar xzf".
func extracts(tar *shell.Command, args argv.Args) bool {
	words := tar.Args()
	return args.Has("-x", "--extract", "--get") || len(words) > 0 && !strings.HasPrefix(words[0].Text, "-") && strings.Contains(words[0].Text, "x")
}

// bySubcommand reads shellfirm's own command line.
func bySubcommand(args argv.Args) Asset {
	words := shell.Texts(args.Operands)
	if len(words) == 0 || args.Has("-h", "--help", "--dry-run") {
		return 0
	}
	switch first, rest := words[0], words[1:]; {
	case first == "config" && !readsSettings(rest, args):
		return Settings
	case first == "policy" && slices.Contains(rest, "init"):
		return Policy
	case first == "audit" && slices.Contains(rest, "clear"):
		return AuditLog
	case first == "connect" && len(rest) > 0, first == "init" && args.Has("--uninstall"):
		return Hook
	}
	return 0
}

// readsSettings lists the forms of "shellfirm config" that only read, so that
// a new setter is refused until someone says otherwise. A setter with neither
// a value nor a flag prints its setting.
func readsSettings(words []string, args argv.Args) bool {
	switch strings.Join(words, " ") {
	case "", "show", "validate", "challenge", "severity", "groups", "ignore", "deny":
		return args.Only("--list", "--log")
	}
	return false
}

func (w Watch) byGit(command *shell.Command, args argv.Args) Asset {
	if len(args.Operands) == 0 || args.Has("-n", "--dry-run") {
		return 0
	}
	paths := args.Operands[1:]
	switch args.Operands[0].Text {
	case "rm":
		return w.byOperands(command, paths, fileop.RemoveTree)
	case "mv":
		last := max(len(paths)-1, 0)
		if asset := w.byOperands(command, paths[:last], fileop.MoveAway); asset != 0 {
			return asset
		}
		return w.byOperands(command, paths[last:], fileop.Replace)
	case "restore":
		if args.Has("-S", "--staged") && !args.Has("-W", "--worktree") {
			return 0
		}
		return w.byOperands(command, paths, fileop.Replace)
	case "stash":
		if len(paths) > 0 && slices.Contains([]string{"show", "list"}, paths[0].Text) {
			return 0
		}
		return w.byOperands(command, paths, fileop.Replace)
	case "checkout", "clean":
		return w.byOperands(command, paths, fileop.Replace)
	}
	return 0
}

func byPackageManager(words []string) Asset {
	removes := len(words) > 0 && slices.Contains([]string{"uninstall", "remove", "rm", "purge", "unlink"}, words[0])
	if removes && slices.ContainsFunc(words, func(name string) bool {
		return slices.Contains(strings.Split(strings.TrimPrefix(name, "@"), "/"), "shellfirm")
	}) {
		return Program
	}
	return 0
}

// writing matches the usual ways in which a script changes a file: a call by
// that name, or a mode of opening. Printing is not among them.
var writing = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)write_?(text|bytes|file)|appendfile|createwritestream|file_put_contents|` +
		`\b(file|io|bun)\.(write|delete)\b|\b(unlink|rename|truncate|chmod|rm|rmtree|copyfile)(sync|_\w+)?\b|` +
		`\b(os|shutil|deno|fileutils)\.(remove|replace|move|copy|mv|cp)|(, *|mode *= *|open\()["']([wax][bt+]*|r[bt]?\+b?|>.*?)["']`)
})

// byScript finds a one-liner or a heredoc that names an asset and changes some
// file. Which file that is cannot be told without running it.
func (w Watch) byScript(command *shell.Command) Asset {
	texts := shell.Texts(command.Args())
	if command.Stdin.Text != nil {
		texts = append(texts, command.Stdin.Text.Text)
	}
	script := strings.Join(texts, "\n")
	if !writing().MatchString(script) {
		return 0
	}
	isDelimiter := func(r rune) bool { return strings.ContainsRune("\"'`>\n", r) }
	for text := range strings.FieldsFuncSeq(script, isDelimiter) {
		if asset := w.places().named(text); asset != 0 {
			return asset
		}
	}
	return 0
}
