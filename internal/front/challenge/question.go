package challenge

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"strconv"
	"strings"
	"time"

	"shellfirm/internal/policy"
)

// maxAnswer keeps an answer on the prompt's line, where backspace can reach it.
const maxAnswer = 20

type question struct {
	prompt, answer string
	// isYesOrNo takes "y" and "yes" in place of answer, and anything else for a no.
	isYesOrNo bool
	// menu is nil unless a shell's hook asks.
	menu *menu
}

// questionFor returns the question for a challenge. An unset challenge gets the hardest one.
func questionFor(challenge policy.Challenge) question {
	switch challenge {
	case policy.Enter:
		return question{prompt: "Type Enter to continue"}
	case policy.Math:
		a, b := rand.IntN(10), rand.IntN(10)
		return question{prompt: fmt.Sprintf("Solve the challenge:: %d + %d = ?", a, b), answer: strconv.Itoa(a + b)}
	default:
		return question{prompt: "Type yes to continue", answer: "yes"}
	}
}

// ask repeats the question until it is answered or the keyboard gives an error.
func (q question) ask(ctx context.Context, keys *keyboard, screen io.Writer, colored bool) error {
	p := &page{colored: colored}
	p.add(bold, "? %s Esc to cancel › ", q.prompt)
	prompt := strings.TrimSuffix(p.text.String(), "\n")
	if q.menu != nil {
		fmt.Fprint(screen, q.menu.render(colored))
	}
	for {
		fmt.Fprint(screen, prompt)
		answer, err := q.readAnswer(ctx, keys, screen, prompt)
		fmt.Fprintln(screen)
		switch answer = strings.TrimSpace(answer); {
		case err != nil:
			return err
		case q.isYesOrNo && !strings.EqualFold(answer, "y") && !strings.EqualFold(answer, "yes"):
			return ErrDeclined
		case q.isYesOrNo || answer == q.answer:
			return nil
		}
		fmt.Fprintln(screen, "That is not the answer.")
	}
}

// readAnswer is a line editor with an echo, a backspace and Ctrl-U.
func (q question) readAnswer(ctx context.Context, keys *keyboard, screen io.Writer, prompt string) (string, error) {
	const eraseChar = "\b \b"
	answer := ""
	for {
		pressed, err := keys.next(ctx)
		isUsed := false
		if err == nil && answer == "" && q.menu != nil {
			isUsed, err = q.menu.offer(ctx, pressed, keys, screen, prompt)
		}
		switch {
		case isUsed:
		case err != nil || pressed == enter:
			return answer, err
		case pressed == backspace && answer != "":
			answer = answer[:len(answer)-1]
			fmt.Fprint(screen, eraseChar)
		case pressed == eraseLine:
			fmt.Fprint(screen, strings.Repeat(eraseChar, len(answer)))
			answer = ""
		case pressed.isText() && len(answer) < maxAnswer:
			answer += string(pressed)
			fmt.Fprint(screen, string(pressed))
		}
	}
}

// inputGap is longer than any gap inside an escape sequence or a paste, and too
// short for a person to notice.
const inputGap = 50 * time.Millisecond

// key is a printable ASCII character or one of the constants.
type key byte

const (
	// noKey is a key without a meaning here, such as an arrow.
	noKey     key = 0
	enter     key = '\r'
	backspace key = 0x7f
	eraseLine key = 'U' & control
	// nonASCII stands for any character outside ASCII, which no answer has.
	nonASCII key = '?'

	escape  = 0x1b
	control = 0x1f // 'C' & control is Ctrl-C.
)

func (k key) isText() bool { return ' ' <= k && k <= '~' }

// byteSource is the input of a terminal.
type byteSource interface {
	// ready reports whether a byte arrives in time.
	ready(within time.Duration) (bool, error)
	ReadByte() (byte, error)
}

// keyboard turns bytes into keys. Those that cancel give ErrDeclined. It never
// reads ahead: what follows the answer belongs to the shell.
type keyboard struct {
	source byteSource
	// pasting is set between the marks that a terminal puts around a paste.
	pasting bool
	// midNewline is set when input follows a CR at once, since it may be the LF of a CRLF.
	midNewline bool
}

// discard drops keys until there is a pause, so that a paste which is still
// arriving is dropped too. A cancel key still gives ErrDeclined.
func (k *keyboard) discard(ctx context.Context) error {
	for ctx.Err() == nil {
		if ready, err := k.source.ready(inputGap); !ready {
			return err
		}
		if _, err := k.read(); err != nil {
			return err
		}
	}
	return context.Cause(ctx)
}

// next waits for a key. Pasted input gives noKey.
func (k *keyboard) next(ctx context.Context) (key, error) {
	for ctx.Err() == nil {
		ready, err := k.source.ready(inputGap)
		if err != nil {
			return noKey, err
		}
		if ready {
			pressed, err := k.read()
			if k.pasting {
				pressed = noKey
			}
			return pressed, err
		}
	}
	return noKey, context.Cause(ctx)
}

func (k *keyboard) read() (key, error) {
	b, err := k.source.ReadByte()
	if err != nil {
		return noKey, err
	}
	endsNewline := k.midNewline && b == '\n'
	k.midNewline = false
	switch {
	case endsNewline:
		return noKey, nil
	case b == '\r':
		k.midNewline, err = k.source.ready(0)
		return enter, err
	case b == '\n':
		return enter, nil
	case b == '\b':
		return backspace, nil
	case b == 'C'&control, b == 'D'&control, b == '\\'&control:
		return noKey, ErrDeclined
	case b == escape:
		return k.readSequence()
	case b >= 0xc0: // The first byte of a character in UTF-8.
		return nonASCII, nil
	}
	return key(b), nil
}

// readSequence tells Esc from the keys whose sequences start with its byte.
func (k *keyboard) readSequence() (key, error) {
	var sequence []byte
	for {
		if ready, err := k.source.ready(inputGap); err != nil || !ready {
			return noKey, cmp.Or(err, ErrDeclined)
		}
		b, err := k.source.ReadByte()
		if err != nil {
			return noKey, err
		}
		sequence = append(sequence, b)
		if len(sequence) == 1 && b != '[' && b != 'O' {
			return noKey, ErrDeclined
		}
		if final := b >= '@'; final && len(sequence) > 1 {
			return k.interpret(string(sequence))
		}
	}
}

// interpret knows the marks of a paste, and the spellings of the kitty keyboard
// protocol, which a shell may have left switched on.
func (k *keyboard) interpret(sequence string) (key, error) {
	switch sequence {
	case "[200~":
		k.pasting = true
	case "[201~":
		k.pasting = false
	case "[27u", "[99;5u":
		return noKey, ErrDeclined
	case "[13u", "OM":
		return enter, nil
	}
	return noKey, nil
}
