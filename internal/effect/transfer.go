package effect

import (
	"os"
	"path"
	"strings"

	"shellfirm/internal/lang/argv"
	"shellfirm/internal/lang/shell"
)

// transfer is a command that puts its sources at a destination.
type transfer struct {
	cmd     *shell.Command
	program string
	args    argv.Args
	sources []shell.Word
	// destination is a folder to put the sources in when intoFolder is set.
	destination shell.Word
	intoFolder  bool
}

func readTransfer(cmd *shell.Command, program string) transfer {
	valued := "-t --target-directory -S --suffix"
	switch program {
	case "install":
		valued += " -m --mode -o --owner -g --group"
	case "rsync":
		valued = "-e --rsh --exclude --include --exclude-from --include-from --files-from -f --filter"
	case "scp":
		valued = "-i -o -P -F -J -c -l -S"
	}
	t := transfer{cmd: cmd, program: program, args: parse(cmd, valued)}
	operands := t.args.Operands
	if folder, ok := t.args.Value("-t", "--target-directory"); ok {
		t.sources, t.destination, t.intoFolder = operands, folder, true
	} else if last := len(operands) - 1; last > 0 {
		t.sources, t.destination = operands[:last], operands[last]
		info, err := os.Stat(cmd.Path(t.destination))
		t.intoFolder = last > 1 || strings.HasSuffix(t.destination.Text, "/") ||
			err == nil && info.IsDir() && !t.args.Has("-T", "--no-target-directory")
	}
	return t
}

// landing returns where a source ends up.
func (t transfer) landing(source shell.Word) shell.Word {
	if !t.intoFolder || len(t.destination.Text) > shell.MaxPath {
		return t.destination
	}
	name := source
	if source.Known() {
		if _, file, remote := source.Cut(":"); remote && (t.program == "scp" || t.program == "rsync") {
			source = file
		}
		name = shell.Literal(path.Base(source.Text))
	}
	folder := t.destination.Slice(0, len(strings.TrimRight(t.destination.Text, "/")))
	return shell.Join([]shell.Word{folder, name}, "/")
}

func (t transfer) ops() []Op {
	if t.program == "mv" && t.destination.Is(os.DevNull) {
		return on(t.cmd, Discard, t.sources...)
	}
	var ops []Op
	if t.program == "mv" {
		ops = on(t.cmd, MoveAway, t.sources...)
	}
	spares := t.args.Has("-n", "--no-clobber", "-b", "--backup", "--dry-run", "--ignore-existing") ||
		t.program == "ln" && !t.args.Has("-f", "--force")
	for _, source := range t.sources {
		act := either(spares, Edit, either(source.Is(os.DevNull) && t.program == "cp", Empty, Replace))
		ops = append(ops, on(t.cmd, act, t.landing(source))...)
	}
	return ops
}
