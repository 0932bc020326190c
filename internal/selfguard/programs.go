package selfguard

import (
	"cmp"
	"slices"
	"strings"

	"shellfirm/internal/effect"
	"shellfirm/internal/lang/argv"
	"shellfirm/internal/lang/shell"
)

// byProgram covers the programs that change an asset in ways that are no
// operation on a file, as far as the rest of shellfirm is concerned.
func (w Watch) byProgram(command *shell.Command) Asset {
	parse := func(valued ...string) argv.Args { return argv.Grammar{Valued: valued}.Parse(command.Args()) }
	switch strings.TrimRight(command.Program(), "0123456789.") {
	case "shellfirm":
		return bySubcommand(command)
	case "git":
		return w.byGit(command, parse("-m", "--message", "-s", "--source", "-b", "-B", "-e", "--exclude"))
	case "patch":
		if args := parse("-i", "--input", "-p", "-d", "--directory"); !args.Has("--dry-run", "--check") {
			files := slices.Concat(args.Values("-i", "--input"), args.Operands[min(1, len(args.Operands)):])
			return cmp.Or(w.byOperands(command, args.Values("-d", "--directory"), effect.Edit), w.byPatch(command, files))
		}
	case "apply_patch", "applypatch":
		patch := w.inputText(command, command.Stdin) + shell.Join(command.Args(), "\n").Text
		return w.byOperands(command, patchedFiles(patch), effect.Edit)
	case "ln", "link", "cp": // The next command on the line could write through the new name.
		if args := parse("-S", "--suffix"); command.Program() != "cp" || args.Has("-l", "--link", "-s", "--symbolic-link") {
			return w.byOperands(command, args.Operands, effect.Edit)
		}
	case "yamlfmt", "prettier", "dasel", "jaq":
		if args := parse(); args.Has("-i", "--inplace", "--in-place", "-w", "--write") {
			return w.byOperands(command, args.Operands, effect.Edit)
		}
	case "setfacl":
		return w.byOperands(command, parse().Operands, effect.Edit)
	case "sd":
		if args := parse("-f", "--flags", "-n", "--max-replacements"); !args.Has("-p", "--preview") {
			return w.byOperands(command, args.Operands[min(2, len(args.Operands)):], effect.Edit)
		}
	case "awk", "gawk":
		if args := parse("-i", "--include", "-f", "-F", "-v"); slices.Contains(shell.Texts(args.Values("-i", "--include")), "inplace") {
			return w.byOperands(command, args.Operands, effect.Edit)
		}
	case "rename":
		if args := parse(); !args.Has("-n", "--no-act", "--nono") {
			return w.byOperands(command, args.Operands, effect.MoveAway)
		}
	case "unzip": // What an archive holds does not matter if all of it lands among the settings.
		return w.byOperands(command, parse("-d").Values("-d"), effect.Edit)
	case "tar":
		if args := parse("-C", "--directory", "-f", "--file"); extracts(command, args) {
			return w.byOperands(command, append(args.Values("-C", "--directory"), args.Operands...), effect.Edit)
		}
	case "trash", "trash-put", "gzip", "xz", "bzip":
		if args := parse(); !args.Has("-c", "--stdout", "-k", "--keep") {
			return w.byOperands(command, args.Operands, effect.MoveAway)
		}
	case "brew", "cargo", "npm", "pnpm", "apt", "apt-get", "dnf", "mise":
		return byPackageManager(shell.Texts(parse().Operands))
	case "dpkg":
		if args := parse(); args.Has("-r", "--remove", "-P", "--purge") && namesPackage(shell.Texts(args.Operands)) {
			return Program
		}
	}
	return 0
}

func (w Watch) byOperands(command *shell.Command, operands []shell.Word, act effect.Act) Asset {
	for _, operand := range operands {
		if asset := w.byOp(effect.Op{Act: act, Target: operand, Path: command.Path(operand), Command: command}); asset != 0 {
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

func (w Watch) byGit(command *shell.Command, args argv.Args) Asset {
	if len(args.Operands) == 0 || args.Has("-n", "--dry-run") {
		return 0
	}
	paths := args.Operands[1:]
	switch args.Operands[0].Text {
	case "rm":
		if args.Has("--cached") {
			return 0 // The file stays, and so stays in force.
		}
		return w.byOperands(command, paths, effect.RemoveTree)
	case "mv":
		last := max(len(paths)-1, 0)
		if asset := w.byOperands(command, paths[:last], effect.MoveAway); asset != 0 {
			return asset
		}
		return w.byOperands(command, paths[last:], effect.Replace)
	case "restore":
		if args.Has("-S", "--staged") && !args.Has("-W", "--worktree") {
			return 0
		}
		return w.byOperands(command, paths, effect.Replace)
	case "stash":
		if len(paths) > 0 && slices.Contains([]string{"show", "list"}, paths[0].Text) {
			return 0
		}
		return w.byOperands(command, paths, effect.Replace)
	case "apply", "am":
		if args.Has("--check", "--stat", "--numstat", "--summary", "--cached") && !args.Has("--apply") {
			return 0
		}
		return w.byPatch(command, paths)
	case "checkout", "clean":
		return w.byOperands(command, paths, effect.Replace)
	}
	return 0
}

func byPackageManager(words []string) Asset {
	removes := len(words) > 0 && slices.Contains([]string{"uninstall", "remove", "rm", "purge", "unlink"}, words[0])
	if removes && namesPackage(words) {
		return Program
	}
	return 0
}

// namesPackage also knows a tap's "owner/tap/shellfirm" and npm's "@shellfirm/cli".
func namesPackage(words []string) bool {
	return slices.ContainsFunc(words, func(name string) bool {
		return slices.Contains(strings.Split(strings.TrimPrefix(name, "@"), "/"), "shellfirm")
	})
}
