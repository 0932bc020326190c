package argv

import (
	"slices"
	"strings"

	"shellfirm/internal/inline"
	"shellfirm/internal/shell"
)

// Code is a program in another language that a command hands to a database
// client or an interpreter.
type Code struct {
	Language inline.Language
	Text     shell.Word
}

// Called returns the command that a call in runner's code runs or amounts to.
func Called(runner *shell.Command, code Code, arguments []inline.Argument) *shell.Command {
	words := make([]shell.Word, len(arguments))
	for i, argument := range arguments {
		holdsGap := func(gap *shell.Gap) bool { return strings.Contains(argument.Text, gap.Source) }
		switch {
		case argument.Many:
			words[i] = shell.Unknown(shell.Gap{Source: argument.Text, Split: shell.AtNUL})
		case argument.Computed, slices.ContainsFunc(code.Text.Gaps(), holdsGap):
			words[i] = shell.Unknown(shell.Gap{Source: argument.Text})
		default:
			words[i] = shell.Literal(argument.Text)
		}
	}
	called := carriedBy(runner, words)
	called.Stdin = shell.Input{}
	return called
}

// codeReader says where a program takes the code that it runs.
type codeReader struct {
	language inline.Language
	// grammar need not list the flags below as valued.
	grammar Grammar
	// subcommand is the operands that the rest applies to. "|" separates choices.
	subcommand string
	// flags hold code, which is run in place of standard input.
	flags []string
	// preludes hold code that is run as well.
	preludes []string
	// files name a file of code, which is run in place of standard input.
	files []string
	// idle flags mean that no code is run.
	idle []string
	// embedded programs take the database as their first operand.
	embedded bool
	// operands finds the code among the operands, and says whether it leaves
	// standard input to be run. Without it, operands make no difference.
	operands func(Args) (code []shell.Word, readsInput bool)
}

// Codes returns the code that a peeled command hands to a database client or an
// interpreter, by flag, operand or standard input.
func Codes(cmd *shell.Command) []Code {
	for _, reader := range codeReaders(cmd.Program()) {
		args, ok := reader.parse(cmd.Args())
		if !ok {
			continue
		}
		pieces := reader.pieces(args, cmd.Stdin)
		if len(pieces) == 0 {
			return nil
		}
		// The pieces share their variables, or a transaction.
		separator := "\n"
		if reader.language == inline.SQL || reader.language == inline.MySQL {
			separator = "\n;\n"
		}
		text := shell.Join(pieces, separator)
		if reader.embedded && staysInMemory(args, text) {
			return nil
		}
		return []Code{{Language: reader.language, Text: text}}
	}
	return nil
}

// staysInMemory reports whether the database ends with the program, and the
// code has no way to reach another: by ATTACH, or by a dot command such as .open.
func staysInMemory(args Args, code shell.Word) bool {
	text := strings.ToLower(code.Text)
	return len(args.Operands) > 0 && args.Operands[0].Is(":memory:") && code.Known() && !args.Has("-init") &&
		!slices.ContainsFunc(list("attach .o .sh .sy .rea .con"), func(way string) bool { return strings.Contains(text, way) })
}

func codeReaders(program string) []codeReader {
	if reader, ok := interpreter(program); ok {
		return []codeReader{reader}
	}
	if reader, ok := databaseClient(program); ok {
		return []codeReader{reader}
	}
	return codeSubcommands(program)
}

// parse returns the arguments after the subcommand, if it is the one given.
func (r codeReader) parse(words []shell.Word) (Args, bool) {
	grammar := r.grammar
	grammar.Valued = slices.Concat(grammar.Valued, r.flags, r.preludes, r.files)
	args := grammar.Parse(words)

	at := 0
	for choices := range strings.FieldsSeq(r.subcommand) {
		for ; at < len(args.Operands) && !slices.Contains(strings.Split(choices, "|"), args.Operands[at].Text); at++ {
			if !args.MayBeValue(at) {
				return Args{}, false
			}
		}
		if at++; at > len(args.Operands) {
			return Args{}, false
		}
	}
	return args.After(at), true
}

func (r codeReader) pieces(args Args, stdin shell.Input) []shell.Word {
	if args.Has(r.idle...) || args.Has("--help") {
		return nil
	}
	code, files := args.Values(r.flags...), args.Values(r.files...)
	readsInput := len(code)+len(files) == 0
	if readsInput && r.operands != nil {
		code, readsInput = r.operands(args)
	}
	if stdin.Text != nil && (readsInput || slices.ContainsFunc(files, isStandardInput)) {
		code = append(code, *stdin.Text)
	}
	return append(args.Values(r.preludes...), code...)
}

func isStandardInput(file shell.Word) bool { return file.Is("-") || file.Is("/dev/stdin") }

// scriptOperand is for an interpreter whose first operand is a file to run.
func scriptOperand(args Args) ([]shell.Word, bool) {
	return nil, len(args.Operands) == 0 || isStandardInput(args.Operands[0])
}

// codeOperand is for a program whose first operand is the code.
func codeOperand(args Args) ([]shell.Word, bool) {
	if _, readsInput := scriptOperand(args); readsInput {
		return nil, true
	}
	return args.Operands[:1:1], false
}

// codeAfterDatabase is for a client whose operands are a database and then statements.
func codeAfterDatabase(args Args) ([]shell.Word, bool) {
	if len(args.Operands) < 2 {
		return nil, true
	}
	return args.Operands[1:], false
}

// codeInWords is for a client that joins its operands into one statement.
func codeInWords(args Args) ([]shell.Word, bool) {
	if len(args.Operands) == 0 {
		return nil, true
	}
	return []shell.Word{shell.Join(args.Operands, " ")}, false
}
