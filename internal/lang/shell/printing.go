package shell

import (
	"strings"

	"mvdan.cc/sh/v3/expand"
)

// BuiltinOutput returns what echo, printf or pwd prints.
func (r *Reader) BuiltinOutput(cmd *Command) (Word, bool) {
	var args []string
	for _, arg := range cmd.Args() {
		args = append(args, r.gaps.encode(arg))
	}
	var text string
	var err error
	switch program := cmd.Program(); {
	case program == "echo":
		text, err = echo(args)
	case program == "printf" && len(args) > 0:
		text, err = r.printf(args)
	case program == "pwd" && len(args) == 0:
		text = r.value("PWD") + "\n"
	case program == "pwd" && args[0] == "-P" && cmd.Dir != "":
		text = r.options.Paths.Follow(cmd.Dir).Path + "\n"
	default:
		return Word{}, false
	}
	return r.gaps.decode(text), err == nil
}

// printTo carries out printf -v.
func (r *Reader) printTo(name string, args []Word) {
	if text, known := r.BuiltinOutput(&Command{Words: append(Literals("printf"), args...)}); known {
		r.set(name, r.item(text))
	} else {
		r.forget(name)
	}
}

func echo(args []string) (string, error) {
	options := ""
	for len(args) > 0 && len(args[0]) > 1 && args[0][0] == '-' && strings.Trim(args[0][1:], "neE") == "" {
		options, args = options+args[0], args[1:]
	}
	text := strings.Join(args, " ")
	if !strings.Contains(options, "n") {
		text += "\n"
	}
	if !strings.Contains(options, "e") {
		return text, nil
	}
	text, _, err := expand.Format(nil, text, nil)
	return text, err
}

// printf repeats its format until the arguments are used up.
func (r *Reader) printf(args []string) (string, error) {
	if args[0] == "--" && len(args) > 1 {
		args = args[1:]
	}
	format, args := args[0], args[1:]
	var all strings.Builder
	for {
		text, used, err := expand.Format(nil, format, args)
		all.WriteString(text)
		if args = args[used:]; err != nil || used == 0 || len(args) == 0 || !r.spend(0, len(text)) {
			return all.String(), err
		}
	}
}
