package argv

import (
	"slices"

	"shellfirm/internal/lang/find"
	"shellfirm/internal/lang/shell"
)

func findPayloads(cmd *shell.Command) []Payload {
	command, _ := find.Read(cmd)
	var payloads []Payload
	for _, exec := range command.Execs() {
		words := substitute(exec.Template, "{}", exec.Files)
		// -execdir runs in each file's folder, which matters only to other relative paths.
		outer := cmd
		if others := (Grammar{}).Parse(words[min(1, len(words)):]).Operands; exec.InFolder &&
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
