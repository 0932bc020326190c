package printable

import "testing"

func TestJSON(t *testing.T) {
	for encoded, want := range map[string]string{
		"{\n  \"a\": \"é <&> \\u001b\"\n}": "{\n  \"a\": \"é <&> \\u001b\"\n}",
		"\"\x7f \u009b2J \u202e\"":         `"\u007f \u009b2J \u202e"`,
		"\"\U000e0041\"":                   `"\udb40\udc41"`,
		"\"\x9b\"":                         "\"\ufffd\"",
	} {
		if got := string(JSON([]byte(encoded))); got != want {
			t.Errorf("JSON(%q) = %q, want %q", encoded, got, want)
		}
	}
}
