// Package challenge warns a person about a line, and asks whether to go on.
//
// The banner goes to standard error. Questions use the controlling terminal,
// so no pipe can answer them, and neither can keys that were typed or pasted
// before the question showed. The terminal is always left as it was found.
// Whatever goes wrong, the answer is no.
//
// A paste at the question is ignored only if the terminal marks it (bracketed
// paste). An unmarked one counts as typing.
package challenge

import (
	"context"
	"errors"
	"io"
	"os"
	"os/signal"
	"syscall"

	"golang.org/x/term"

	"shellfirm/internal/policy"
	"shellfirm/internal/sys/host"
	"shellfirm/internal/sys/printable"
)

// The ways in which a challenge is not passed. Any other error is a terminal
// that stopped working.
var (
	ErrDeclined   = errors.New("declined at the prompt")
	ErrDenyListed = errors.New("on a deny list")
	ErrNoTerminal = errors.New("no terminal to ask on")
	ErrKilled     = errors.New("ended by a signal")
)

// Dialog is all that a person sees of one check. It must be closed.
type Dialog struct {
	// ForShell is set when a shell's hook asks, so a person is there for certain.
	// They get the warning even if the hook discards standard error, and the
	// question even if their shell has no controlling terminal, as under "su -c".
	ForShell bool
	// Notices, if set, gets what needs no answer, for a hook that shows it at the right time.
	Notices io.Writer

	host   host.Host
	stderr io.Writer

	signals   chan os.Signal
	interrupt context.CancelCauseFunc
}

// Open starts a dialog. Once the dialog has used the terminal or begun to
// measure, a signal ends the returned context, with ErrDeclined or ErrKilled as the cause.
func Open(ctx context.Context, h host.Host, stderr io.Writer) (context.Context, *Dialog) {
	ctx, interrupt := context.WithCancelCause(ctx)
	return ctx, &Dialog{host: h, stderr: stderr, interrupt: interrupt}
}

// Close gives signals their usual effect again.
func (d *Dialog) Close() {
	if d.signals != nil {
		signal.Stop(d.signals)
		close(d.signals)
	}
	d.interrupt(nil)
}

// catchSignals starts a thread, so it is called only when needed and never for a safe line.
func (d *Dialog) catchSignals() {
	if d.signals != nil {
		return
	}
	caught := []os.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT, syscall.SIGPIPE}
	d.signals = make(chan os.Signal, len(caught))
	signal.Notify(d.signals, caught...)
	go func() {
		for received := range d.signals {
			switch received {
			case syscall.SIGINT:
				d.interrupt(ErrDeclined)
			case syscall.SIGPIPE: // A measuring tool that ends without reading its input sends it too. The write's own error tells enough.
			default:
				d.interrupt(ErrKilled)
			}
		}
	}()
}

// Confront shows the banner and the challenge that its verdict calls for.
// It returns nil only if the person passed.
func (d *Dialog) Confront(ctx context.Context, banner Banner) error {
	text := banner.render(d.colors(d.stderr))
	if banner.Verdict.Action != policy.Ask {
		d.show(text)
		return ErrDenyListed
	}
	return d.ask(ctx, text, questionFor(banner.Verdict.Challenge))
}

// Confirm shows a warning, and returns nil only if the person then types "yes".
func (d *Dialog) Confirm(ctx context.Context, warning string) error {
	return d.ask(ctx, printable.Brief(warning)+"\n", questionFor(policy.Yes))
}

// Agree asks a question, and returns nil only if the person answers "y" or "yes".
func (d *Dialog) Agree(ctx context.Context, prompt string) error {
	return d.ask(ctx, "\n", question{prompt: prompt + " [y/N]", isYesOrNo: true})
}

// Tell shows a line that needs no answer, unless it is empty.
func (d *Dialog) Tell(line string) {
	if line == "" {
		return
	}
	p := &page{colored: d.colors(d.stderr)}
	p.add(faint, "%s", line)
	if d.Notices == nil {
		d.show(p.text.String())
		return
	}
	io.WriteString(d.Notices, p.text.String()) //nolint:errcheck // There is nowhere left to report it.
}

// show writes text that needs no answer. It takes the terminal all the same,
// because a raw one would not start each line at the margin.
func (d *Dialog) show(text string) {
	d.catchSignals()
	out := d.stderr
	if tty, err := d.openTerminal(); err == nil {
		defer tty.close()
		out = d.warnings(tty)
	}
	io.WriteString(out, text) //nolint:errcheck // There is nowhere left to report it.
}

func (d *Dialog) openTerminal() (*terminal, error) {
	file, err := os.OpenFile("/dev/tty", os.O_RDWR, 0)
	if stderr, ok := d.stderr.(*os.File); err != nil && ok && d.ForShell {
		file, err = duplicate(stderr)
	}
	if err != nil {
		return nil, err
	}
	tty := &terminal{file: file, fd: int(file.Fd())}
	if err := tty.take(); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return tty, nil
}

// warnings returns where a warning goes.
func (d *Dialog) warnings(tty *terminal) io.Writer {
	if d.ForShell && !IsTerminal(d.stderr) {
		return io.MultiWriter(tty.file, d.stderr)
	}
	return d.stderr
}

func (d *Dialog) ask(ctx context.Context, warning string, q question) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	d.catchSignals()
	tty, err := d.openTerminal()
	if err != nil {
		d.show(warning)
		return ErrNoTerminal
	}
	defer tty.close()

	// Keys are discarded before the warning shows, so that a quick answer is not lost.
	keys := &keyboard{source: tty}
	typedAhead := keys.discard(ctx)
	if _, err := io.WriteString(d.warnings(tty), warning); err != nil || typedAhead != nil {
		return errors.Join(typedAhead, err)
	}
	return q.ask(ctx, keys, tty.file, d.colors(tty.file))
}

func (d *Dialog) colors(out io.Writer) bool {
	return IsTerminal(out) && d.host.Getenv("NO_COLOR") == "" && d.host.Getenv("TERM") != "dumb"
}

// IsTerminal reports whether a person, rather than a program, reads out.
func IsTerminal(out io.Writer) bool {
	file, ok := out.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}
