package programs

import (
	"os"
	"path"
	"slices"
	"strings"

	"shellfirm/internal/effect"
	"shellfirm/internal/lang/argv"
	"shellfirm/internal/lang/shell"
)

func init() {
	register(
		program{names: "tee sponge", describe: tee},
		program{names: "dd dcfldd dc3dd", describe: dd},
		program{names: "truncate", valued: "-s --size -r --reference", describe: truncate},
		program{names: "touch", valued: "-r --reference -d --date -t", describe: func(c call) { c.add(effect.Edit, appending, c.Args.Operands...) }},
		program{names: "sort", valued: "-o --output -k -t -S -T", describe: func(c call) { c.writesTo("-o", "--output") }},
		program{names: "uniq", valued: "-f -s -w", describe: func(c call) { c.add(effect.Replace, inPlace, c.operandsAfter(1)...) }},
		program{names: "cut tr jq nl rev tac seq paste column uuidgen clear export local declare", describe: func(call) {}},
		program{names: "mktemp", valued: "-p --suffix", describe: func(call) {}},
	)
}

// writesTo records the files that some flags send the result to.
func (c call) writesTo(flags ...string) {
	c.add(effect.Replace, inPlace, slices.DeleteFunc(c.Args.Values(flags...), func(file shell.Word) bool { return file.Is("-") })...)
}

// redirections records what ">" and ">>" do.
func (c call) redirections() {
	if len(c.Command.Writes) == 0 {
		return
	}
	empties, isRead := printsNothing(c.Command), readBy(c.Command, c.Command.Args())
	for _, write := range c.Command.Writes {
		switch {
		case write.Append:
			c.add(effect.Edit, appending, write.Target)
		case empties || isRead(write.Target):
			c.add(effect.Empty, inPlace, write.Target)
		default:
			written := c.add(effect.Overwrite, inPlace, write.Target)
			if args := c.Command.Args(); c.name == "cat" && len(args) == 1 && len(written) == 1 && written[0].Path == c.Command.Stdout {
				written[0].Transfer, written[0].Source = effect.Copy, c.Command.Path(args[0])
			}
		}
	}
}

// printsNothing reports whether a command is one that people run only to empty a file.
func printsNothing(cmd *shell.Command) bool {
	args := strings.Join(shell.Texts(cmd.Args()[:min(3, len(cmd.Args()))]), " ")
	switch cmd.Program() {
	case "", ":", "true", "false":
		return true
	case "echo", "printf":
		return strings.TrimSpace(strings.TrimPrefix(args, "-n")) == ""
	case "cat":
		return args == os.DevNull
	case "dd":
		// With other operands, such as seek=, it may grow the file or leave it alone.
		return len(cmd.Args()) == 2 && slices.Contains(shell.Texts(cmd.Args()), "if="+os.DevNull)
	case "tee":
		in := cmd.Stdin
		return in.File != nil && in.File.Is(os.DevNull) || in.From != nil && len(in.From.Words) > 0 && in.From.Program() != "tee" && printsNothing(in.From)
	}
	return false
}

// readBy returns the test for whether a file is among a command's operands, or is
// read by it or by the pipe into it. A file that is written is emptied before
// anything is read, so "sort list > list" sorts nothing.
func readBy(cmd *shell.Command, operands []shell.Word) func(file shell.Word) bool {
	read := map[string]bool{}
	for from := range cmd.Pipeline() {
		if from != cmd {
			operands = from.Args()
		}
		if prints := from.Program() == "echo" || from.Program() == "printf"; !prints {
			for _, operand := range operands {
				read[path.Clean(operand.Text)] = true
			}
		}
		if file := from.Stdin.File; file != nil {
			read[path.Clean(file.Text)] = true
		}
	}
	return func(file shell.Word) bool { return read[path.Clean(file.Text)] }
}

// tee also describes sponge, which reads all of its input before it writes.
func tee(c call) {
	isRead := readBy(c.Command, nil)
	for _, file := range c.Args.Operands {
		switch {
		case c.Args.Has("-a", "--append"):
			c.add(effect.Edit, appending, file)
		case c.name == "tee" && (printsNothing(c.Command) || isRead(file)):
			c.add(effect.Empty, inPlace, file)
		default:
			c.add(effect.Replace, inPlace, file)
		}
	}
}

func dd(c call) {
	act := effect.Replace
	if printsNothing(c.Command) {
		act = effect.Empty
	}
	for _, operand := range c.Args.Operands {
		if name, file, _ := operand.Cut("="); name.Is("of") {
			c.add(act, inPlace, file)
		}
	}
}

func truncate(c call) {
	size, _ := c.Args.Value("-s", "--size")
	if strings.IndexAny(size.Text, "+>%") == 0 { // These only grow a file.
		c.add(effect.Edit, appending, c.Args.Operands...)
		return
	}
	reach := inPlace
	reach.Maybe = !size.Is("0")
	c.add(effect.Truncate, reach, c.Args.Operands...)
}

func init() {
	// Each of these reaches a server or makes keys, so none is described in full.
	output := func(flags ...string) func(call) {
		return func(c call) {
			c.Opaque = true
			c.writesTo(flags...)
		}
	}
	openssl := func(cmd *shell.Command) argv.Args {
		return argv.Grammar{SingleDash: true, Valued: []string{"-out", "-keyout"}}.Parse(cmd.Args())
	}
	register(
		// -d and --json take a value in curl, but not in HTTPie or xh.
		program{names: "curl http https xh xhs", parse: exactly("-X --request -H --header --data --data-raw -u --user -o --output"), describe: output("-o", "--output")},
		program{names: "wget", valued: "-O --output-document", describe: output("-O", "--output-document")},
		program{names: "openssl", parse: openssl, describe: output("-out", "-keyout")},
	)
}
