package rule

import (
	"context"
	"errors"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestExpressionReadsRustSyntax(t *testing.T) {
	tests := []struct{ source, match, noMatch string }{
		{`(?i)^wipe\s+ALL`, "WIPE all", "swipe all"},
		{`\<wipe\>`, "a wipe b", "swiped"},
		{`a\\<b`, `a\<b`, "a b"},
		{"(?xi) wipe \\s+  # the verb\n all\\ of\\#", "Wipe  all of#", "wipe allof#"},
		{`(?<name>wipe) (?P<what>\pL+)`, "wipe é", "wipe 1"},
	}
	for _, test := range tests {
		expression, err := ParseExpression(test.source, new(int))
		if err != nil {
			t.Errorf("%q: %v", test.source, err)
			continue
		}
		for text, want := range map[string]bool{test.match: true, test.noMatch: false} {
			if at, err := expression.find(t.Context(), text, fold(text)); err != nil || (at != nil) != want {
				t.Errorf("%q on %q: got %v, %v", test.source, text, at, err)
			}
		}
	}
}

func TestExpressionLimits(t *testing.T) {
	for source, want := range map[string]string{
		`wipe(?=all)`: "not a regular expression",
		"(?i)[" + strings.Repeat("B-\u07ff", 900) + "]": "limit of 100000 states",
		`wipe(`:                                        "missing closing )",
		strings.Repeat("a", 5000):                      "limit of 4096 bytes",
		strings.Repeat(`\S{1000}`, 101):                "limit of 100000 states",
		strings.Repeat(`\pL`, 300):                     "limit of 100000 states",
		"(?i)" + strings.Repeat(`[B-\x{1E942}]`, 100):  "limit of 100000 states",
		"(?i)" + strings.Repeat("[B-\U0001E942]", 100): "limit of 100000 states",
	} {
		if _, err := ParseExpression(source, new(int)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.30q: got %v, want %q", source, err, want)
		}
	}
}

func TestExpressionIsNotCompiledWithoutItsLiterals(t *testing.T) {
	expression, err := ParseExpression(`(deploy|ship)ctl\s+push`, new(int))
	if err != nil {
		t.Fatal(err)
	}
	compiled := errors.New("compiled")
	expression.compiled = func() (*regexp.Regexp, error) { return nil, compiled }
	for text, want := range map[string]error{"git push": nil, "shipctl pull": nil, "shipctl push": compiled} {
		if _, err := expression.find(t.Context(), text, fold(text)); !errors.Is(err, want) {
			t.Errorf("%q: got %v, want %v", text, err, want)
		}
	}
}

func TestInterruptedSearchIsAnError(t *testing.T) {
	expression, err := ParseExpression(`wipe`, new(int))
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if at, err := expression.find(ctx, "wipe", fold("wipe")); err == nil {
		t.Errorf("got %v and no error", at)
	}
}

// The literal test may waste a compilation, but must never hide a match.
func TestLiteralTestHidesNoMatch(t *testing.T) {
	atoms := rapid.SampledFrom([]string{"a", "B", "k", "\u212a", "ſ", "s", "ab", ".", "[ab]", "(?i)", "(a|sk)", "(?:ab){0,2}", "b+", "k?", "|", "^", `\b`})
	rapid.Check(t, func(t *rapid.T) {
		source := strings.Join(rapid.SliceOfN(atoms, 1, 6).Draw(t, "atoms"), "")
		text := rapid.StringOfN(rapid.RuneFrom([]rune("abABkK\u212asSſ ")), 0, 8, -1).Draw(t, "text")
		expression, err := ParseExpression(source, new(int))
		if err != nil {
			t.Fatal(err)
		}
		at, err := expression.find(context.Background(), text, fold(text))
		if want := regexp.MustCompile(source).MatchString(text); err != nil || (at != nil) != want {
			t.Fatalf("got %v, %v; want a match: %t", at, err, want)
		}
	})
}
