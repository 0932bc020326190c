package effect

import (
	"slices"
	"strings"

	"shellfirm/internal/lang/argv"
	"shellfirm/internal/lang/find"
	"shellfirm/internal/lang/shell"
)

// Of returns what a peeled command does to files, by its redirections and by itself.
func Of(cmd *shell.Command) []Op {
	ops := ofProgram(cmd)
	if len(cmd.Writes) == 0 {
		return ops
	}
	emptied := emptiedBy(cmd)
	for _, write := range cmd.Writes {
		act := Overwrite
		if write.Append {
			act = Edit
		} else if emptied(write.Target) {
			act = Empty
		}
		ops = append(ops, on(cmd, act, write.Target)...)
	}
	return ops
}

func on(cmd *shell.Command, act Act, targets ...shell.Word) []Op {
	ops := make([]Op, 0, len(targets))
	for _, target := range targets {
		if impossible := target.Is("") || target.Known() && len(target.Text) > shell.MaxPath; !impossible {
			ops = append(ops, Op{Act: act, Target: target, Path: cmd.Path(target), Command: cmd})
		}
	}
	return ops
}

// parse reads a command as the GNU core utilities do. Asking for help leaves no operands.
func parse(cmd *shell.Command, valued string) argv.Args {
	grammar := argv.Valued(valued)
	grammar.Abbreviated = true
	args := grammar.Parse(cmd.Args())
	if args.Has("--help", "--version") {
		return argv.Args{}
	}
	return args
}

// gnuName drops the "g" that Homebrew puts before the GNU utilities.
func gnuName(program string) string {
	if slices.Contains([]string{"grm", "gmv", "gcp", "gln", "gdd", "gtar", "gsed", "gshred", "gtruncate", "gchmod", "gchown"}, program) {
		return program[1:]
	}
	return program
}

func ofProgram(cmd *shell.Command) []Op {
	switch program := gnuName(cmd.Program()); program {
	case "rm":
		args := parse(cmd, "")
		return on(cmd, either(args.Has("-r", "-R", "--recursive"), RemoveTree, Remove), args.Operands...)
	case "rimraf", "del-cli":
		return on(cmd, RemoveTree, parse(cmd, "").Operands...)
	case "unlink":
		return on(cmd, Remove, parse(cmd, "").Operands...)
	case "rmdir":
		return on(cmd, RemoveFolder, parse(cmd, "").Operands...)
	case "shred":
		return on(cmd, Shred, parse(cmd, "-n --iterations -s --size --random-source").Operands...)
	case "find", "gfind":
		search, _ := find.Read(cmd)
		return on(cmd, Remove, search.Deleted()...)
	case "mv", "cp", "install", "ln", "rsync", "scp":
		return readTransfer(cmd, program).ops()
	case "truncate":
		return truncation(cmd)
	case "chmod":
		return permissions(cmd, Chmod, ChmodTree)
	case "chown", "chgrp":
		return permissions(cmd, Chown, ChownTree)
	case "tee":
		return teeOps(cmd)
	case "sponge":
		args := parse(cmd, "")
		return on(cmd, either(args.Has("-a", "--append"), Edit, Replace), args.Operands...)
	case "sed", "perl", "yq", "ruby":
		return editedInPlace(cmd)
	case "touch", "vi", "vim", "nvim", "nano", "emacs", "ed", "ex", "code", "sudoedit", "patch", "chattr":
		return on(cmd, Edit, parse(cmd, "-r --reference").Operands...)
	case "dd", "dcfldd", "dc3dd":
		return ddOps(cmd)
	default:
		return on(cmd, Replace, outputFiles(cmd, program)...)
	}
}

func either(condition bool, yes, no Act) Act {
	if condition {
		return yes
	}
	return no
}

// outputFiles returns the files that a program is told to write its result to.
func outputFiles(cmd *shell.Command, program string) []shell.Word {
	switch program {
	case "tar", "bsdtar":
		return createdArchive(cmd)
	case "curl", "sort":
		return argv.Valued("-o --output").Parse(cmd.Args()).Values("-o", "--output")
	case "wget":
		return argv.Valued("-O --output-document").Parse(cmd.Args()).Values("-O", "--output-document")
	case "openssl":
		return argv.Grammar{SingleDash: true, Valued: []string{"-out", "-keyout"}}.Parse(cmd.Args()).Values("-out", "-keyout")
	}
	return nil
}

func createdArchive(cmd *shell.Command) []shell.Word {
	words := slices.Clone(cmd.Args())
	if len(words) > 0 && !strings.HasPrefix(words[0].Text, "-") && strings.Contains(words[0].Text, "f") {
		// In the old form, "cfz FILE", the letters need no dash and their values follow them all.
		words[0] = shell.Literal("-" + strings.ReplaceAll(words[0].Text, "f", "") + "f")
	}
	args := argv.Valued("-f --file -C -T -X -I").Parse(words)
	if !args.Has("-c", "--create") {
		return nil
	}
	return args.Values("-f", "--file")
}

func inPlaceArgs(cmd *shell.Command) argv.Args {
	grammar := argv.Valued("-e --expression -f --file")
	grammar.Attached = []string{"-i"}
	return grammar.Parse(cmd.Args())
}

func editedInPlace(cmd *shell.Command) []Op {
	args := inPlaceArgs(cmd)
	if !args.Has("-i", "--in-place", "--inplace") {
		return nil
	}
	return on(cmd, Edit, args.Operands...) // The script is among them, and names no file.
}

func truncation(cmd *shell.Command) []Op {
	args := parse(cmd, "-s --size -r --reference")
	size, _ := args.Value("-s", "--size")
	if strings.HasPrefix(size.Text, "+") || strings.HasPrefix(size.Text, ">") || strings.HasPrefix(size.Text, "%") {
		return on(cmd, Edit, args.Operands...) // These only grow a file.
	}
	return on(cmd, Truncate, args.Operands...)
}

func permissions(cmd *shell.Command, single, tree Act) []Op {
	args := parse(cmd, "--reference --from")
	files := args.Operands
	// The first operand is the mode or the owner, unless a flag gave it: "chmod -w" does.
	if len(files) > 0 && !args.Has("--reference", "-r", "-w", "-x", "-X", "-s", "-t") {
		files = files[1:]
	}
	return on(cmd, either(args.Has("-R", "--recursive"), tree, single), files...)
}
