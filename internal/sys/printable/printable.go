// Package printable makes untrusted text safe to show.
//
// A command or a file name can hold bytes that move the cursor, clear the
// screen or reorder text, and so forge or hide part of a warning.
package printable

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

// Line returns text as one line, with Go escapes in place of control
// characters, invisible characters and invalid UTF-8.
func Line(text string) string {
	var line strings.Builder
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		char := text[:size]
		if invalid := r == utf8.RuneError && size == 1; invalid || !strconv.IsGraphic(r) {
			char = strings.Trim(strconv.Quote(char), `"`)
		}
		line.WriteString(char)
		text = text[size:]
	}
	return line.String()
}
