package shell

import (
	"strings"

	"mvdan.cc/sh/v3/expand"
)

// readCall is the arguments of the read builtin.
type readCall struct {
	names []string
	split Split
	// plain is set when no flag but -r and -d changes what is read or where it goes.
	plain bool
}

func parseRead(args []Word) readCall {
	call := readCall{split: AtLines, plain: true}
	for i := 0; i < len(args); i++ {
		arg := args[i].Text
		if !strings.HasPrefix(arg, "-") {
			call.names = append(call.names, arg)
			continue
		}
		call.plain = call.plain && strings.Trim(arg, "-rd") == ""
		if strings.ContainsAny(arg[len(arg)-1:], "dinNptu") && i+1 < len(args) {
			if i++; strings.HasSuffix(arg, "d") && strings.Trim(args[i].Text, "\x00") == "" {
				call.split = AtNUL
			} else {
				call.plain = false
			}
		}
	}
	if len(call.names) == 0 {
		call.names = []string{"REPLY"}
	}
	return call
}

// read fills variables from the input, outside the loops that are unrolled.
func (r *Reader) read(args []Word, env *Env, f frame) {
	call := parseRead(args)
	item := Unknown(Gap{})
	if f.unordered {
		item = Unknown(Gap{Split: call.split})
	}
	// A shared input may have been read in part already.
	if text := f.stdin.Text; text != nil && f.ownsStdin && call.plain {
		end := "\n"
		if call.split == AtNUL {
			end = "\x00"
		}
		item, _, _ = text.Cut(end)
	}
	if own, ok := env.Lookup("IFS"); ok { // It was set for this read alone.
		r.setFields(call, item, r.gaps.encode(own))
	} else {
		r.setFields(call, item, r.value("IFS"))
	}
}

// setFields shares an item of input out among the variables of a read.
func (r *Reader) setFields(call readCall, item Word, separators string) {
	if call.plain && item.Known() && !strings.Contains(item.Text, `\`) && !r.gaps.within(separators) {
		config := &expand.Config{Env: expand.ListEnviron("IFS=" + separators)}
		for i, field := range expand.ReadFields(config, item.Text, len(call.names), true) {
			r.set(call.names[i], r.item(Word{Text: field, Listed: item.Listed}))
		}
		return
	}
	for _, name := range call.names {
		r.set(name, r.item(Unknown(Gap{Source: "$" + name, Split: item.cutAt()})))
	}
}

// mapfile fills an array with the items of the input.
func (r *Reader) mapfile(args []Word, f frame) {
	name := "MAPFILE"
	if len(args) > 0 && !strings.HasPrefix(args[len(args)-1].Text, "-") {
		name = args[len(args)-1].Text
	}
	r.set(name, r.list(f.stdin.Items(parseRead(args).split, "$"+name)))
}

// Items returns the words that the input is cut into. Unless the line spells
// them out, that is one unknown word, shown as source, that stands for them all.
func (in Input) Items(split Split, source string) []Word {
	unknown := []Word{Unknown(Gap{Source: source, From: in.From, Split: split})}
	spelled := in.Text != nil && in.Text.Known() && len(in.Text.Text) <= MaxLineBytes
	if !spelled || split == AtBlanks && strings.ContainsAny(in.Text.Text, `'"\`) { // xargs has quotes of its own.
		return unknown
	}
	separators := map[Split]string{AtBlanks: " \t\n", AtLines: "\n", AtNUL: "\x00"}[split]
	var items []Word
	for text := range strings.FieldsFuncSeq(in.Text.Text, func(r rune) bool { return strings.ContainsRune(separators, r) }) {
		if split == AtLines && (strings.Trim(text, " \t") != text || strings.Contains(text, `\`)) {
			return unknown // Whether blanks and backslashes are kept depends on the reader.
		}
		items = append(items, Word{Text: text, Listed: true})
	}
	return items
}
