package argv

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"shellfirm/internal/lang/inline"
	"shellfirm/internal/lang/shell"
	"shellfirm/internal/sys/host"
)

// Code is a program in another language that a command hands to a database
// client or an interpreter.
type Code struct {
	Language inline.Language
	Text     shell.Word
	Origin   inline.Origin

	// gapOpeners holds the first character of each gap in Text.
	gapOpeners string
}

func newCode(language inline.Language, text shell.Word) Code {
	code := Code{Language: language, Text: text}
	for _, gap := range text.Gaps() {
		if opener := gap.Source[:min(1, len(gap.Source))]; !strings.Contains(code.gapOpeners, opener) {
			code.gapOpeners += opener
		}
	}
	return code
}

// Called returns the command that a call in runner's code runs or amounts to.
func Called(runner *shell.Command, code Code, arguments []inline.Argument) *shell.Command {
	words := make([]shell.Word, len(arguments))
	for i, argument := range arguments {
		// Text with a blank is most likely more code, which is worth reading even with a gap in it.
		mayBeGap := strings.ContainsAny(argument.Text, code.gapOpeners) && !strings.Contains(argument.Text, " ")
		switch {
		case argument.Many:
			words[i] = shell.Unknown(shell.Gap{Source: argument.Text, Split: shell.AtNUL})
		case argument.Computed, mayBeGap:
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
	// language is SQL unless it is set.
	language inline.Language
	grammar  Grammar
	// valued flags take a value, as do those below that hold code or a name. Blanks separate the flags of a list.
	valued string
	// subcommand is the operands that the rest applies to. "|" separates choices.
	subcommand string
	// flags hold code, which is run in place of standard input.
	flags string
	// initFlags hold code that is run as well.
	initFlags string
	// files name a file of code, which is run in place of standard input.
	files string
	// idle flags mean that no code is run.
	idle string
	// chdir flags name the directory that the code runs in.
	chdir string
	// embedded programs take the database as their first operand.
	embedded bool
	// scripted programs take a file of code as their first operand.
	scripted bool
	// operands finds the code among the operands, and says whether it leaves
	// standard input to be run.
	operands func(Args) (code []shell.Word, readsInput bool)
}

// Codes returns the code that a peeled command hands to a database client or an
// interpreter, by flag, operand or standard input.
func Codes(cmd *shell.Command) []Code {
	reader, args, ok := readerOf(cmd)
	if !ok {
		return nil
	}
	pieces, streams := reader.sources(cmd, args)
	for _, in := range streams {
		pieces = append(pieces, reader.piped(in)...)
	}
	if len(pieces) == 0 {
		return nil
	}
	if args.Has(list(reader.chdir)...) {
		pieces = slices.Insert(pieces, 0, shell.Literal("chdir(elsewhere)"))
	}
	// The pieces share their variables, or a transaction.
	separator := "\n"
	if reader.readsSQL() {
		separator = "\n;\n"
	}
	text := shell.Join(pieces, separator)
	if reader.embedded && staysInMemory(args, text) {
		return nil
	}
	return []Code{newCode(reader.language, text)}
}

// CodeFiles returns the files that a peeled command runs as code, and their language.
func CodeFiles(cmd *shell.Command) (inline.Language, []shell.Word) {
	reader, args, ok := readerOf(cmd)
	if !ok { // Peeling makes a script the program.
		if language := scriptLanguage(cmd.Program()); language != "" {
			return language, cmd.Words[:1]
		}
		return "", nil
	}
	if reader.embedded && staysInMemory(args, shell.Word{}) {
		return "", nil
	}
	var files []shell.Word
	_, streams := reader.sources(cmd, args)
	for _, in := range streams {
		if in.File != nil {
			files = append(files, *in.File)
		} else if in.From != nil && in.From.Program() == "cat" {
			files = append(files, in.From.Args()...)
		}
	}
	return reader.language, files
}

// staysInMemory reports whether the database ends with the program, and the
// code has no way to reach another: by ATTACH, or by a dot command such as .open.
func staysInMemory(args Args, code shell.Word) bool {
	if len(args.Operands) > 0 && !args.Operands[0].Is(":memory:") || !code.Known() || args.Has("-init") {
		return false
	}
	text := strings.ToLower(code.Text)
	return !slices.ContainsFunc(list("attach .o .sh .sy .rea .con"), func(way string) bool { return strings.Contains(text, way) })
}

func runsCode(program string) bool {
	_, interprets := interpreter(program)
	return interprets || databaseClients.all(program) != nil
}

// readerOf returns the description that fits cmd, and the arguments after its subcommand.
func readerOf(cmd *shell.Command) (codeReader, Args, bool) {
	for _, reader := range codeReaders(Tool(cmd.Program())) {
		if args, ok := reader.parse(cmd.Args()); ok {
			reader.language = cmp.Or(reader.language, inline.SQL)
			return reader, args, !args.Has(list(reader.idle)...) && !args.Has("--help")
		}
	}
	return codeReader{}, Args{}, false
}

func codeReaders(program string) []codeReader {
	if reader, ok := interpreter(program); ok {
		return []codeReader{reader}
	}
	return append(databaseClients.all(program), codeSubcommands.all(program)...)
}

func (r codeReader) readsSQL() bool { return r.language == inline.SQL || r.language == inline.MySQL }

// parse returns the arguments after the subcommand, if it is the one given.
func (r codeReader) parse(words []shell.Word) (Args, bool) {
	grammar := r.grammar
	grammar.Valued = slices.Concat(grammar.Valued, list(r.valued+" "+r.flags+" "+r.initFlags+" "+r.files+" "+r.chdir))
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

// sources returns the code among the arguments, and the streams that more is read from.
func (r codeReader) sources(cmd *shell.Command, args Args) (code []shell.Word, streams []shell.Input) {
	code, files := args.Values(list(r.flags)...), args.Values(list(r.files)...)
	readsInput := len(code)+len(files) == 0
	if readsInput && r.operands != nil {
		code, readsInput = r.operands(args)
	}
	if readsInput && r.scripted {
		if args.startsWith("run") { // bun run x.ts
			args = args.After(1)
		}
		files, readsInput = args.Operands[:min(1, len(args.Operands))], len(args.Operands) == 0
	}
	for _, file := range files {
		if isStandardInput(file) {
			readsInput = true
		} else {
			streams = append(streams, shell.FileInput(file))
		}
	}
	if readsInput {
		streams = append(streams, cmd.Stdin)
	}
	return append(args.Values(list(r.initFlags)...), code...), streams
}

// piped returns the code in a stream, as far as the line tells.
func (r codeReader) piped(in shell.Input) []shell.Word {
	item := anyLine()
	if r.language == inline.Redis {
		item = shell.Literal(inline.ManyKeys)
	}
	if text, ok := codeIn(in, item); ok {
		return []shell.Word{text}
	}
	if in.From == nil || !r.readsSQL() {
		return nil
	}
	// One client that runs what another selects is what psql calls \gexec.
	from := Peel(in.From)
	selector, args, ok := readerOf(from)
	if !ok || !selector.readsSQL() {
		return nil
	}
	queries, _ := selector.sources(from, args)
	for i, query := range queries {
		queries[i] = shell.Join([]shell.Word{query, shell.Literal(`\gexec`)}, "\n")
	}
	return queries
}

// codeOperand is for a program whose first operand is the code.
func codeOperand(args Args) ([]shell.Word, bool) {
	if len(args.Operands) == 0 || isStandardInput(args.Operands[0]) {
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

// InterpreterOf returns the language that a script's first line names, or "".
func InterpreterOf(script string) inline.Language {
	first, _, _ := strings.Cut(script, "\n")
	if words, isShebang := strings.CutPrefix(first, "#!"); isShebang {
		for word := range strings.FieldsSeq(words) {
			if reader, ok := interpreter(path.Base(word)); ok {
				return reader.language
			}
		}
	}
	return ""
}

// SQLiteFile returns the path of the database that sqlite3 opens on this machine, or "".
func SQLiteFile(cmd *shell.Command) string {
	if cmd.Program() != "sqlite3" {
		return ""
	}
	if _, args, ok := readerOf(cmd); ok && len(args.Operands) > 0 {
		return cmd.Path(args.Operands[0])
	}
	return ""
}

// StartsDatabase reports whether a client's database is a file that is not there yet, and so holds nothing.
func StartsDatabase(cmd *shell.Command) bool {
	reader, args, ok := readerOf(cmd)
	return ok && reader.embedded && len(args.Operands) > 0 && cmd.Path(args.Operands[0]) != "" && !host.Exists(cmd.Path(args.Operands[0]))
}
