// Package partial keeps partly known text in a plain string, for readers that cut and join it.
//
// A gap is its own spelling, with each byte moved to an unassigned block of
// Unicode. It therefore holds no blank or punctuation, and needs no table.
package partial

import (
	"strings"

	"shellfirm/internal/lang/shell"
)

const (
	block       = 0xE1000
	blockPrefix = "\xf3\xa1" // Every rune of the block starts with these bytes.
	maxSpelling = 60
)

// Gap returns unknown text that was written as source.
func Gap(source string) string {
	if !Known(source) {
		source = Decode(source).Text
	}
	if len(source) > maxSpelling || source == "" {
		source = strings.ToValidUTF8(source[:min(len(source), maxSpelling)], "") + "…"
	}
	var gap strings.Builder
	for i := range len(source) {
		gap.WriteRune(block + rune(source[i]))
	}
	return gap.String()
}

// Known reports whether text has no gap.
func Known(text string) bool { return !strings.Contains(text, blockPrefix) }

// Encode returns the text of a word.
func Encode(word shell.Word) string {
	if word.Known() {
		return word.Text
	}
	var text strings.Builder
	for part, gap := range word.Parts() {
		if gap != nil {
			part = Gap(part)
		}
		text.WriteString(part)
	}
	return text.String()
}

// Decode returns text as a word.
func Decode(text string) shell.Word {
	if Known(text) {
		return shell.Literal(text)
	}
	var parts []shell.Word
	for text != "" {
		known, rest := cutBefore(text, inBlock)
		gap, rest := cutBefore(rest, func(r rune) bool { return !inBlock(r) })
		parts, text = append(parts, shell.Literal(known)), rest
		var source []byte
		for _, r := range gap {
			source = append(source, byte(r-block))
		}
		if gap != "" {
			parts = append(parts, shell.Unknown(shell.Gap{Source: string(source)}))
		}
	}
	return shell.Join(parts, "")
}

func inBlock(r rune) bool { return r >= block && r <= block+0xFF }

func cutBefore(text string, matches func(rune) bool) (before, rest string) {
	if at := strings.IndexFunc(text, matches); at >= 0 {
		return text[:at], text[at:]
	}
	return text, ""
}
