package challenge

import (
	"errors"
	"io"
	"strings"
	"testing"
	"time"

	"shellfirm/internal/policy"
)

// typing is a terminal's input, in which "|" is a pause.
type typing struct{ rest string }

func (s *typing) ready(time.Duration) (bool, error) {
	rest, paused := strings.CutPrefix(s.rest, "|")
	s.rest = rest
	return !paused, nil
}

func (s *typing) ReadByte() (byte, error) {
	if s.rest == "" {
		return 0, io.EOF
	}
	b := s.rest[0]
	s.rest = s.rest[1:]
	return b, nil
}

func TestAnswers(t *testing.T) {
	unanswered := io.EOF
	for _, c := range []struct {
		name      string
		challenge policy.Challenge
		// keys come before the prompt until the first pause.
		keys string
		want error
	}{
		{"CR", policy.Yes, "|yes\r", nil},
		{"LF", policy.Yes, "|yes\n", nil},
		{"spaces around", policy.Yes, "| yes \r", nil},
		{"too short", policy.Yes, "|y\r\r", unanswered},
		{"second try", policy.Yes, "|no\ryes\r", nil},
		{"no challenge set", 0, "|\r", unanswered},
		{"backspace", policy.Yes, "|\x7fyex\x7fa\bs\r", nil},
		{"backspace over UTF-8", policy.Yes, "|ye€\x7fs\r", nil},
		{"Ctrl-U", policy.Yes, "|no\x15yes\r", nil},
		{"arrows", policy.Yes, "|y\x1b[Ae\x1bOBs\x1b[1;5C\x1b[3~\r", nil},
		{"Enter", policy.Enter, "|\r", nil},
		{"text is not Enter", policy.Enter, "|no\ré\r", unanswered},
		{"CRLF is one Enter", policy.Enter, "|no\r\n", unanswered},
		{"LF after a pause is another", policy.Enter, "|no\r|\n", nil},
		{"Esc", policy.Enter, "|\x1b|\r", ErrDeclined},
		{"Esc twice", policy.Enter, "|\x1b\x1b\r", ErrDeclined},
		{"Esc and Enter at once", policy.Enter, "|\x1b\r", ErrDeclined},
		{"kitty's Esc", policy.Enter, "|\x1b[27u\r", ErrDeclined},
		{"Ctrl-C", policy.Yes, "|yes\x03\r", ErrDeclined},
		{"Ctrl-D", policy.Enter, "|\x04\r", ErrDeclined},
		{"typed ahead", policy.Yes, "yes\r|", unanswered},
		{"half typed ahead", policy.Yes, "ye|s\r", unanswered},
		{"cancelled ahead", policy.Enter, "\x03|\r", ErrDeclined},
		{"pasted", policy.Enter, "|\x1b[200~\r\r\x1b[201~", unanswered},
		{"paste that began ahead", policy.Enter, "\x1b[200~a|\r\r", unanswered},
		{"typed after a paste", policy.Yes, "|\x1b[200~no\x1b[201~yes\r", nil},
		{"cancelled in a paste without end", policy.Yes, "|\x1b[200~a\x03", ErrDeclined},
	} {
		keys := &keyboard{source: &typing{c.keys}}
		err := keys.discard(t.Context())
		if err == nil {
			err = questionFor(c.challenge).ask(t.Context(), keys, io.Discard, false)
		}
		if !errors.Is(err, c.want) {
			t.Errorf("%s: got %v, want %v", c.name, err, c.want)
		}
	}
}

func TestScreenAndLeftovers(t *testing.T) {
	var screen strings.Builder
	input := &typing{"n\t\x7fo\ryes\rls\r"}
	err := questionFor(policy.Yes).ask(t.Context(), &keyboard{source: input}, &screen, false)
	const prompt = "? Type yes to continue Esc to cancel › "
	if want := prompt + "n\b \bo\nThat is not the answer.\n" + prompt + "yes\n"; err != nil || screen.String() != want {
		t.Errorf("got %q, %v; want %q", screen.String(), err, want)
	}
	if input.rest != "ls\r" {
		t.Errorf("the shell is left with %q", input.rest)
	}
}
