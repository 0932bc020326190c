package config

import (
	"testing"
)

func TestNearest(t *testing.T) {
	known := []string{"challenge", "min_severity", "deny_patterns_ids", "git:force_push", "git:reset", "gcp", "git", "npm"}
	for name, want := range map[string]string{
		"chalenge": "challenge", "Min-Severity": "min_severity", "deny": "deny_patterns_ids",
		"force_push": "git:force_push", "git:forcepush": "git:force_push", "git:rest": "git:reset", "colour": "", "": "",
		"gti": "git", "nope": "", "y": "",
	} {
		if got := nearest(name, known); got != want {
			t.Errorf("%q: got %q, want %q", name, got, want)
		}
	}
}
