package argv

import (
	"slices"
	"strings"

	"shellfirm/internal/shell"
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
	for f.start < len(words) && slices.Contains([]string{"-H", "-L", "-P", "-E", "-X", "-x", "-s", "--"}, words[f.start].Text) {
		f.start++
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

// primary returns how many words the first test or action takes up, and whether it is an action.
func primary(words []shell.Word) (length int, acts bool) {
	const oneValue = "-name -iname -path -ipath -wholename -iwholename -regex -iregex -lname -ilname -newer -user -group -samefile"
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
	case slices.Contains(strings.Fields(oneValue), name):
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
		carrier := cmd
		if others := (Grammar{}).Parse(words[min(1, len(words)):]).Operands; strings.HasSuffix(name, "dir") &&
			slices.ContainsFunc(others, func(word shell.Word) bool { return word.Feed() == nil }) {
			carrier = somewhere(cmd)
		}
		payloads = append(payloads, repeated(carrier, words)...)
	}
	return payloads
}

func fdPayload(cmd *shell.Command) []Payload {
	at := slices.IndexFunc(cmd.Words, func(word shell.Word) bool {
		return slices.Contains([]string{"-x", "--exec", "-X", "--exec-batch"}, word.Text)
	})
	if at < 0 || at == len(cmd.Words)-1 {
		return nil
	}
	files := shell.Unknown(shell.Gap{Source: "{}", Split: shell.AtNUL})
	return repeated(cmd, substitute(withPlaceholder(cmd.Words[at+1:], "{}"), "{}", files))
}
