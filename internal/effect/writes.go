package effect

import (
	"os"
	"path"
	"slices"
	"strings"

	"shellfirm/internal/lang/shell"
)

// emptiedBy returns the test for whether cmd, sent to a file, leaves nothing in it.
func emptiedBy(cmd *shell.Command) func(file shell.Word) bool {
	if printsNothing(cmd) {
		return func(shell.Word) bool { return true }
	}
	return readBy(cmd, cmd.Args())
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

func teeOps(cmd *shell.Command) []Op {
	args := parse(cmd, "")
	if args.Has("-a", "--append") {
		return on(cmd, Edit, args.Operands...)
	}
	ops, isRead := on(cmd, Replace, args.Operands...), readBy(cmd, nil)
	for i, op := range ops {
		ops[i].Act = either(printsNothing(cmd) || isRead(op.Target), Empty, Replace)
	}
	return ops
}

func ddOps(cmd *shell.Command) []Op {
	var files []shell.Word
	for _, operand := range parse(cmd, "").Operands {
		if name, file, _ := operand.Cut("="); name.Is("of") {
			files = append(files, file)
		}
	}
	return on(cmd, either(printsNothing(cmd), Empty, Replace), files...)
}
