package printable

import "testing"

func TestLine(t *testing.T) {
	for text, want := range map[string]string{
		`rm -rf "café" a\b`: `rm -rf "café" a\b`,
		"a\nb\r\tc":         `a\nb\r\tc`,
		"\x1b[2J\u009b":     `\x1b[2J\u009b`,
		"txt.\u202eexe":     `txt.\u202eexe`,
		"bad\xff":           `bad\xff`,
	} {
		if got := Line(text); got != want {
			t.Errorf("Line(%q) = %s, want %s", text, got, want)
		}
	}
}
