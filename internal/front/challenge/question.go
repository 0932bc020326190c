package challenge

import (
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"strconv"
	"strings"

	"shellfirm/internal/policy"
)

// maxAnswer keeps an answer on the prompt's line, where backspace can reach it.
const maxAnswer = 20

type question struct{ prompt, answer string }

// questionFor returns the question for a challenge. An unset challenge gets the hardest one.
func questionFor(challenge policy.Challenge) question {
	switch challenge {
	case policy.Enter:
		return question{"Type Enter to continue", ""}
	case policy.Math:
		a, b := rand.IntN(10), rand.IntN(10)
		return question{fmt.Sprintf("Solve the challenge:: %d + %d = ?", a, b), strconv.Itoa(a + b)}
	default:
		return question{"Type yes to continue", "yes"}
	}
}

// ask repeats the question until it is answered or the keyboard gives an error.
func (q question) ask(ctx context.Context, keys *keyboard, screen io.Writer, colored bool) error {
	p := &page{colored: colored}
	p.add(bold, "? %s Esc to cancel › ", q.prompt)
	prompt := strings.TrimSuffix(p.text.String(), "\n")
	for {
		fmt.Fprint(screen, prompt)
		answer, err := readAnswer(ctx, keys, screen)
		fmt.Fprintln(screen)
		if err != nil || strings.TrimSpace(answer) == q.answer {
			return err
		}
		fmt.Fprintln(screen, "That is not the answer.")
	}
}

// readAnswer is a line editor with an echo, a backspace and Ctrl-U.
func readAnswer(ctx context.Context, keys *keyboard, screen io.Writer) (string, error) {
	const eraseChar = "\b \b"
	answer := ""
	for {
		pressed, err := keys.next(ctx)
		switch {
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
