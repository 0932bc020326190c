package printable

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"
)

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
