package argv

import (
	"slices"
	"strings"

	"shellfirm/internal/shell"
)

// maxItems is how many listed items get a command each. More become one unknown word.
const maxItems = 200

// repeated returns a command that carrier runs many times, perhaps side by side.
func repeated(carrier *shell.Command, words []shell.Word) []Payload {
	payloads := command(carrier, words)
	for _, payload := range payloads {
		payload.Command.Stdin, payload.Command.Unordered = shell.Input{}, true
	}
	return payloads
}

func substitute(template []shell.Word, placeholder string, item shell.Word) []shell.Word {
	words := make([]shell.Word, len(template))
	for i, word := range template {
		words[i] = word.Replace(placeholder, item)
	}
	return words
}

// withPlaceholder adds the placeholder at the end of a template that has none of any form.
func withPlaceholder(template []shell.Word, placeholder string) []shell.Word {
	if slices.ContainsFunc(template, func(word shell.Word) bool { return strings.Contains(word.Text, "{") }) {
		return template
	}
	return append(slices.Clip(template), shell.Literal(placeholder))
}

// capped returns items, unless a copy of the template for each would be too much.
func capped(items, template []shell.Word, placeholder string) []shell.Word {
	text := shell.Join(template, " ").Text
	size := len(items)*len(text) + strings.Count(text, placeholder)*len(shell.Join(items, "").Text)
	if len(items) > maxItems || len(items) > 0 && items[0].Known() && size > shell.MaxLineBytes {
		return []shell.Word{shell.Unknown(shell.Gap{Source: placeholder, Split: shell.AtLines})}
	}
	return items
}

func xargsPayloads(cmd *shell.Command) []Payload {
	grammar := inOrder("-a --arg-file -d --delimiter -E -I -J -L -n --max-args -P --max-procs -s --max-chars -R -S")
	grammar.Attached = []string{"-i", "-e", "-l"}
	args := grammar.Parse(cmd.Args())
	if len(args.Operands) == 0 || args.Has("--help", "--version") {
		return nil
	}
	placeholder, replaces := "{}", args.Has("-I", "-J", "-i", "--replace")
	if given, ok := args.Value("-I", "-J", "-i", "--replace"); ok && given.Text != "" {
		placeholder = given.Text
	}

	input, split := cmd.Stdin, shell.AtBlanks
	delimiter, delimited := args.Value("-d", "--delimiter")
	switch {
	case args.Has("-a", "--arg-file", "-E", "-e"):
		input = shell.Input{}
	case args.Has("-0", "--null"), delimiter.Is(`\0`):
		split = shell.AtNUL
	case delimiter.Is(`\n`), delimiter.Is("\n"), replaces && !delimited:
		split = shell.AtLines
	case delimited:
		input = shell.Input{}
	}
	items := input.Items(split, placeholder)
	if !replaces {
		return repeated(cmd, slices.Concat(args.Operands, items))
	}
	var payloads []Payload
	for _, item := range capped(items, args.Operands, placeholder) {
		payloads = append(payloads, repeated(cmd, substitute(args.Operands, placeholder, item))...)
	}
	return payloads
}

// parallelPayloads reads GNU parallel, which quotes each item into a script.
func parallelPayloads(cmd *shell.Command) []Payload {
	args := inOrder("-j --jobs -P -n -N -L -a --arg-file -d --delimiter -I -S --sshlogin --colsep --joblog --halt --delay --timeout --retries").
		Parse(cmd.Args())
	if args.Has("--dry-run", "--dryrun", "--help", "--version") {
		return nil
	}
	split := shell.AtLines
	if args.Has("-0", "--null") {
		split = shell.AtNUL
	}
	template, items := args.Operands, cmd.Stdin.Items(split, "{}")
	if at := slices.IndexFunc(template, func(word shell.Word) bool { return strings.HasPrefix(word.Text, ":::") }); at >= 0 {
		template, items = template[:at], slices.Clone(template[at+1:])
	}
	carrier := *cmd
	carrier.Stdin, carrier.Unordered = shell.Input{}, true
	if args.Has("-S", "--sshlogin") {
		carrier = *elsewhere(&carrier)
	}
	if len(template) == 0 {
		return scripts(&carrier, items...)
	}

	text := shell.Join(withPlaceholder(template, "{}"), " ").Replace("{}", shell.Literal(`"$1"`))
	for _, derived := range []string{"{.}", "{/}", "{//}", "{/.}", "{1}", "{2}"} {
		text = text.Replace(derived, shell.Unknown(shell.Gap{Source: derived, Split: shell.AtLines}))
	}
	var payloads []Payload
	for _, item := range capped(items, template, "{}") {
		item.Listed = true
		script := Script(&carrier, text)
		script.Args = []shell.Word{item}
		payloads = append(payloads, Payload{Script: script})
	}
	return payloads
}
