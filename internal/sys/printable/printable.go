// Package printable makes untrusted text safe to show.
//
// A command or a file name can hold bytes that move the cursor, clear the
// screen or reorder text, and so forge or hide part of a warning.
package printable

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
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

// briefWidth is more than any sentence of ours needs, and less than a screen.
const briefWidth = 1000

// Brief is [Line] for a sentence that may quote a word of any length.
func Brief(text string) string { return Short(text, briefWidth) }

// Short is [Line] for text of any length. Past width characters, it keeps the
// start and the end.
func Short(text string, width int) string {
	if enough := width * utf8.UTFMax; len(text) > 2*enough {
		text = text[:enough] + text[len(text)-enough:] // The seam falls in what is left out.
	}
	line := []rune(Line(text))
	if len(line) <= width {
		return string(line)
	}
	const gap = " … "
	end := width / 3
	start := width - end - len([]rune(gap))
	return string(line[:start]) + gap + string(line[len(line)-end:])
}

// Marshal encodes a value as [JSON] that ends in a newline, and leaves "<" and
// "&" readable. With an empty indent it is one line.
func Marshal(value any, indent string) ([]byte, error) {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	err := encoder.Encode(value)
	return JSON(encoded.Bytes()), err
}

// JSON returns valid JSON with \u escapes in place of the control and
// invisible characters that encoders leave as they are. The value is the same.
func JSON(encoded []byte) []byte {
	if !slices.ContainsFunc(encoded, func(c byte) bool { return c >= '\x7f' }) {
		return encoded
	}
	safe := make([]byte, 0, len(encoded))
	for _, r := range string(encoded) {
		// Below DEL, valid JSON holds a control character only as white space.
		if r < '\x7f' || strconv.IsGraphic(r) {
			safe = utf8.AppendRune(safe, r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			safe = fmt.Appendf(safe, `\u%04x`, unit)
		}
	}
	return safe
}
