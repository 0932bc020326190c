package argv

import (
	"cmp"
	"slices"
	"strings"

	"shellfirm/internal/lang/find"
	"shellfirm/internal/lang/shell"
)

const (
	// maxItems is how many listed items get a command each. More become one unknown word.
	maxItems = 200
	// maxCopies is how many bytes the copies of a template may come to.
	maxCopies = 8 * shell.MaxLineBytes
)

// repeated returns a command that outer runs many times, perhaps side by side.
func repeated(outer *shell.Command, words []shell.Word) []Payload {
	payloads := command(outer, words)
	for _, payload := range payloads {
		payload.Command.Stdin, payload.Command.Unordered = shell.Input{}, true
	}
	return payloads
}

// forEach returns the template as a command for each item.
func forEach(outer *shell.Command, template []shell.Word, placeholder string, items []shell.Word) []Payload {
	var payloads []Payload
	for _, item := range limitItems(items, template, placeholder) {
		payloads = append(payloads, repeated(outer, substitute(template, placeholder, item))...)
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
	holdsOne := func(word shell.Word) bool { return strings.Contains(word.Text, placeholder[:1]) }
	if slices.ContainsFunc(template, holdsOne) {
		return template
	}
	return append(slices.Clip(template), shell.Literal(placeholder))
}

// withoutDerived makes unknown the placeholders for a part of each item, such as its name without a folder.
func withoutDerived(template []shell.Word) []shell.Word {
	for _, derived := range []string{"{.}", "{/}", "{//}", "{/.}", "{1}", "{2}"} {
		template = substitute(template, derived, shell.Unknown(shell.Gap{Source: derived, Split: shell.AtLines}))
	}
	return template
}

// limitItems puts one unknown word in place of items that are too many, or too large,
// for a copy of the template each. Items with a blank are dropped last, since they may be scripts.
func limitItems(items, template []shell.Word, placeholder string) []shell.Word {
	unknown := shell.Unknown(shell.Gap{Source: placeholder, Split: shell.AtLines})
	if len(items) > maxItems {
		isName := func(item shell.Word) bool { return !strings.ContainsAny(item.Text, " \t") }
		items = append(slices.DeleteFunc(slices.Clone(items), isName), unknown)
	}
	const wordBytes = 64
	text := shell.Join(template, " ").Text
	size := len(items)*(len(text)+wordBytes*len(template)) + strings.Count(text, placeholder)*len(shell.Join(items, "").Text)
	if size > maxCopies && (len(items) > 1 || items[0].Known()) {
		return []shell.Word{unknown}
	}
	return items
}

func xargsPayloads(cmd *shell.Command) []Payload {
	grammar := inOrder("-a --arg-file -d --delimiter -E -I -J -L -n --max-args -P --max-procs -s --max-chars -R -S --process-slot-var")
	grammar.Attached = []string{"-i", "-e", "-l"}
	args := grammar.Parse(cmd.Args())
	if len(args.Operands) == 0 || args.Has("--help", "--version") {
		return nil
	}
	placeholder, replaces := placeholderOf(args, "-I", "-J", "-i", "--replace")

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
	return forEach(cmd, args.Operands, placeholder, items)
}

// zargsPayloads reads zsh's "zargs [options] -- items -- command".
func zargsPayloads(cmd *shell.Command) []Payload {
	grammar := inOrder("-I -L -n -P -s --max-args --max-procs --max-chars")
	grammar.Attached = list("-i -e -l")
	args := grammar.Parse(cmd.Args())
	template := after(args.Operands, "--")
	if len(template) == 0 {
		return nil
	}
	items := slices.Clone(args.Operands[:len(args.Operands)-len(template)-1])
	for i := range items {
		items[i].Listed = true
	}
	if placeholder, replaces := placeholderOf(args, "-I", "-i", "--replace"); replaces {
		return forEach(cmd, template, placeholder, items)
	}
	return repeated(cmd, slices.Concat(template, items))
}

// placeholderOf returns the text that stands for each item, and whether one of the flags asks for one.
func placeholderOf(args Args, flags ...string) (string, bool) {
	given, _ := args.Value(flags...)
	return cmp.Or(given.Text, "{}"), given.Text != "" || args.Has(flags...)
}

// parallelPayloads reads GNU parallel, which quotes each item into a script.
func parallelPayloads(cmd *shell.Command) []Payload {
	args := inOrder(`-j --jobs -P -n --max-args -N -L -a --arg-file -d --delimiter -I -S --sshlogin --colsep --joblog --halt
		--delay --timeout --retries --results --tagstring --tmpdir --env --workdir --wd`).Parse(cmd.Args())
	if args.Has("--dry-run", "--dryrun", "--help", "--version") {
		return nil
	}
	outer := *cmd
	outer.Stdin, outer.Unordered = shell.Input{}, true
	switch {
	case args.Has("-S", "--sshlogin"):
		outer = *elsewhere(&outer)
	case args.Has("--workdir", "--wd"):
		outer.Dir = ""
	}
	template, items := parallelItems(args, cmd.Stdin)
	if len(template) == 0 {
		return scripts(&outer, items...)
	}
	placeholder, _ := placeholderOf(args, "-I")
	template = withoutDerived(withPlaceholder(template, placeholder))
	if args.Has("-q", "--quote") {
		return forEach(&outer, template, placeholder, items)
	}
	text := shell.Join(template, " ").Replace(placeholder, shell.Literal(`"$1"`))
	var payloads []Payload
	for _, item := range limitItems(items, template, placeholder) {
		script := Script(&outer, text)
		script.Args = []shell.Word{item}
		payloads = append(payloads, Payload{Script: script})
	}
	return payloads
}

// parallelItems separates the template from the items, which follow ":::" or come from a file or the input.
func parallelItems(args Args, stdin shell.Input) (template, items []shell.Word) {
	runs := splitAt(args.Operands, ":::", ":::+", "::::", "::::+")
	switch {
	case args.Has("-a", "--arg-file") || after(args.Operands, "::::", "::::+") != nil:
		items = []shell.Word{anyLine()}
	case len(runs) > 1:
		items = slices.Concat(runs[1:]...)
	case args.Has("-0", "--null"):
		items = stdin.Items(shell.AtNUL, "{}")
	default:
		items = stdin.Items(shell.AtLines, "{}")
	}
	for i := range items {
		items[i].Listed = true
	}
	return runs[0], items
}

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
