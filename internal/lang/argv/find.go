package argv

import (
	"slices"
	"strings"

	"shellfirm/internal/lang/shell"
)

// Find is a find command, read far enough to tell its actions from its tests.
type Find struct {
	// Roots are the starting points.
	Roots []shell.Word

	cmd *shell.Command
	// start is where the expression begins in the command's words.
	start   int
	actions []span
}

// span is an action with its arguments, as a range of the command's words.
type span struct{ from, to int }

// maxFindActions bounds the work, since each action gets a copy of the command.
const maxFindActions = 16

// ReadFind reads cmd if it is a find command.
func ReadFind(cmd *shell.Command) (Find, bool) {
	if program := cmd.Program(); program != "find" && program != "gfind" {
		return Find{}, false
	}
	f, words := Find{cmd: cmd, start: 1}, cmd.Words
	for f.start < len(words) && isLeadingOption(words[f.start].Text) {
		if f.start++; words[f.start-1].Is("-D") && f.start < len(words) { // Its list of debug options.
			f.start++
		}
	}
	for ; f.start < len(words) && !isFlag(words[f.start]) && !words[f.start].Is("(") && !words[f.start].Is("!"); f.start++ {
		f.Roots = append(f.Roots, words[f.start])
	}
	for at := f.start; at < len(words); {
		length, acts := primary(words[at:])
		if words[at].Is("--help") || words[at].Is("-help") {
			return Find{cmd: cmd}, true
		}
		if acts {
			f.actions = append(f.actions, span{at, at + length})
		}
		at += length
	}
	return f, true
}

// isLeadingOption reports whether a word is an option that stands before the roots.
func isLeadingOption(word string) bool {
	return strings.HasPrefix(word, "-O") || slices.Contains([]string{"-H", "-L", "-P", "-D", "-E", "-X", "-x", "-s", "--"}, word)
}

// primary returns how many words the first test or action takes up, and whether it is an action.
func primary(words []shell.Word) (length int, acts bool) {
	switch name := words[0].Text; {
	case runsCommand(name):
		for i := 1; i < len(words); i++ {
			if words[i].Is(";") || words[i].Is("+") && words[i-1].Is("{}") {
				return i + 1, true
			}
		}
		return len(words), true
	case slices.Contains([]string{"-delete", "-print", "-print0", "-ls"}, name):
		return 1, true
	case slices.Contains([]string{"-printf", "-fprint", "-fprint0", "-fls"}, name):
		return min(2, len(words)), true
	case slices.Contains([]string{
		"-name", "-iname", "-path", "-ipath", "-wholename", "-iwholename", "-regex", "-iregex", "-lname", "-ilname",
		"-newer", "-user", "-group", "-samefile",
	}, name):
		return min(2, len(words)), false
	}
	return 1, false
}

func runsCommand(action string) bool {
	return slices.Contains([]string{"-exec", "-execdir", "-ok", "-okdir"}, action)
}

// Deleted returns a word for the files of each -delete.
func (f Find) Deleted() []shell.Word {
	var words []shell.Word
	for _, action := range f.actions {
		if f.cmd.Words[action.from].Is("-delete") && len(words) < maxFindActions {
			words = append(words, f.reaching(action))
		}
	}
	return words
}

// reaching returns a word for the files that reach one action. Its feed is
// the same find, rewritten so that it prints those files and nothing else.
func (f Find) reaching(chosen span) shell.Word {
	words := f.cmd.Words
	lister := *f.cmd
	lister.Words = slices.Clone(words[:f.start])
	if slices.ContainsFunc(f.actions, func(action span) bool { return words[action.from].Is("-delete") }) {
		lister.Words = append(lister.Words, shell.Literal("-depth")) // -delete implies it.
	}
	at := f.start
	for _, action := range f.actions {
		lister.Words = append(lister.Words, words[at:action.from]...)
		switch at = action.to; {
		case action == chosen:
			lister.Words = append(lister.Words, shell.Literal("-print0"))
		case runsCommand(words[action.from].Text) && action.from < chosen.from: // It is a test too.
			lister.Words = append(lister.Words, words[action.from:action.to]...)
		default:
			lister.Words = append(lister.Words, shell.Literal("-true"))
		}
	}
	lister.Words = append(lister.Words, words[at:]...)
	return shell.Unknown(shell.Gap{Source: "{}", From: &lister, Split: shell.AtNUL})
}

func findPayloads(cmd *shell.Command) []Payload {
	f, _ := ReadFind(cmd)
	var payloads []Payload
	for _, action := range f.actions {
		name, template := cmd.Words[action.from].Text, cmd.Words[action.from+1:action.to]
		if !runsCommand(name) || len(template) == 0 {
			continue
		}
		if last := template[len(template)-1]; last.Is(";") || last.Is("+") {
			template = template[:len(template)-1]
		}
		files := shell.Unknown(shell.Gap{Source: "{}", Split: shell.AtNUL})
		if len(payloads) < maxFindActions {
			files = f.reaching(action)
		}
		words := substitute(template, "{}", files)
		// -execdir runs in each file's folder, which matters only to other relative paths.
		outer := cmd
		if others := (Grammar{}).Parse(words[min(1, len(words)):]).Operands; strings.HasSuffix(name, "dir") &&
			slices.ContainsFunc(others, func(word shell.Word) bool { return word.Feed() == nil }) {
			outer = somewhere(cmd)
		}
		payloads = append(payloads, repeated(outer, words)...)
	}
	return payloads
}

// fdPayloads reads each -x or -X, whose command goes on to a ";".
func fdPayloads(cmd *shell.Command) []Payload {
	grammar := Valued("-x --exec -X --exec-batch -e -E -t -d -S -o -j -c")
	grammar.final = list("-x --exec -X --exec-batch")
	files := shell.Unknown(shell.Gap{Source: "{}", Split: shell.AtNUL})
	var payloads []Payload
	for _, words := range splitAt(cmd.Args(), ";") {
		args := grammar.Parse(words)
		if flag, ok := args.Last(grammar.final...); ok && flag.Value != nil {
			template := withPlaceholder(append([]shell.Word{*flag.Value}, args.Operands[flag.Position:]...), "{}")
			payloads = append(payloads, repeated(cmd, substitute(withoutDerived(template), "{}", files))...)
		}
	}
	return payloads
}
