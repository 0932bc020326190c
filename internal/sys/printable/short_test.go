package printable

import (
	"strings"
	"testing"
)

func TestShort(t *testing.T) {
	for text, want := range map[string]string{
		"twelve runés":                       "twelve runés",
		"thirteen runés":                     "thirt … unés",
		"a" + strings.Repeat("𝄞", 999) + "z": "a𝄞𝄞𝄞𝄞 … 𝄞𝄞𝄞z",
		"a\nb\x1b":                           `a\nb\x1b`,
		"\x1b\x1b\x1b\x1b":                   `\x1b\ … \x1b`,
	} {
		if got := Short(text, 12); got != want {
			t.Errorf("Short(%q, 12) = %q, want %q", text, got, want)
		}
	}
}
