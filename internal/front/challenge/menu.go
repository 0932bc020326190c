package challenge

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"shellfirm/internal/guard"
	"shellfirm/internal/loss"
	"shellfirm/internal/policy"
	"shellfirm/internal/sys/git"
	"shellfirm/internal/sys/paths"
	"shellfirm/internal/sys/printable"
)

// ErrEdit declines a line, and asks the shell to offer it again.
var ErrEdit = errors.New("taken back for editing")

// wordGap is longer than the gap between two letters of a typed word.
const wordGap = 400 * time.Millisecond

// Waiver is a change to the settings after which a line like this one is not challenged.
type Waiver struct {
	Exceptions       []policy.Exception
	AllowRecoverable bool
}

// String completes "stop asking".
func (w Waiver) String() string {
	if w.AllowRecoverable {
		return "when nothing is lost (allow_recoverable: true)"
	}
	var names []string
	for _, e := range w.Exceptions {
		names = append(names, e.String())
	}
	return "about " + printable.Series(names)
}

// menu holds the keys beside the answer. No answer starts with one of them.
type menu struct {
	lost    loss.Losses
	dir     string
	canEdit bool
	waivers map[key]*Waiver
	// chosen counts only once the challenge is passed.
	chosen *Waiver
}

func menuFor(a guard.Assessment, canEdit bool) *menu {
	m := &menu{lost: a.Ledger.Lost(), dir: paths.Real(a.Dir), canEdit: canEdit, waivers: map[key]*Waiver{}}
	if a.Verdict.UnsavedBecause != "" {
		return m
	}
	for letter, exceptions := range map[key][]policy.Exception{'p': a.Offers.OnPaths, 'r': a.Offers.InProject} {
		if len(exceptions) > 0 {
			m.waivers[letter] = &Waiver{Exceptions: exceptions}
		}
	}
	if a.Verdict.OffersSkip {
		m.waivers['s'] = &Waiver{AllowRecoverable: true}
	}
	return m
}

func (m *menu) render(colored bool) string {
	p, keys := &page{colored: colored}, ""
	if m.lost.Count() > 0 {
		keys += "[l] list what is lost  "
	}
	if m.canEdit {
		keys += "[e] edit the line  "
	}
	p.add(faint, "%s[n] do not run it", keys)
	for _, letter := range []key("prs") {
		if waiver := m.waivers[letter]; waiver != nil {
			p.add(faint, "[%c] stop asking %s", letter, waiver)
		}
	}
	return p.text.String()
}

// press acts on the first key of an answer. It returns what to show before the question
// is asked again, which is empty for a key that is not on the menu, or an error that ends it.
func (m *menu) press(pressed key) (string, error) {
	switch waiver := m.waivers[pressed]; {
	case strings.ContainsRune("nNqQ", rune(pressed)):
		return "", ErrDeclined
	case pressed == 'e' && m.canEdit:
		return "", ErrEdit
	case pressed == 'l' && m.lost.Count() > 0:
		return m.list(), nil
	case waiver == nil:
		return "", nil
	case waiver == m.chosen:
		m.chosen = nil
		return "The settings stay as they are.\n", nil
	default:
		m.chosen = waiver
		return fmt.Sprintf("Answer to run the line and stop asking %s. [%c] takes that back.\n", printable.Line(waiver.String()), pressed), nil
	}
}

// list names all that is lost, one item on a line.
func (m *menu) list() string {
	items := slices.Collect(m.lost.Files.Items.All())
	if len(items) == 0 {
		items = m.lost.Files.Sample
	}
	var lines []string
	for _, item := range items {
		lines = append(lines, strings.TrimPrefix(item.Path(), m.dir+"/"))
	}
	slices.Sort(lines)
	if more := m.lost.Files.Count - len(items); more > 0 {
		lines = append(lines, "and "+printable.Count(more, "more file")+", too many to list")
	}
	addCommits := func(kind string, commits []git.Commit) {
		for _, commit := range commits {
			lines = append(lines, kind+" "+commit.String())
		}
	}
	addCommits("commit", m.lost.Commits)
	addCommits("remote commit", m.lost.Overwritten)
	addCommits("stash", m.lost.Stashes)
	var text strings.Builder
	for _, line := range lines {
		text.WriteString("  " + printable.Line(line) + "\n")
	}
	return text.String()
}

// offer lets the menu have a key. It reports whether the key was used.
func (m *menu) offer(ctx context.Context, pressed key, keys *keyboard, screen io.Writer, prompt string) (bool, error) {
	reply, err := m.press(pressed)
	if err != nil {
		fmt.Fprint(screen, string(pressed))
		keys.discardWord(ctx)
	} else if reply != "" {
		fmt.Fprint(screen, string(pressed), "\n", reply, prompt)
	}
	return reply != "", err
}

// discardWord drops the rest of a word such as "no" or "quit", which the shell would run.
func (k *keyboard) discardWord(ctx context.Context) {
	for ctx.Err() == nil {
		if ready, _ := k.source.ready(wordGap); !ready {
			return
		}
		if pressed, err := k.read(); err != nil || pressed == enter {
			return
		}
	}
}

// ConfrontAtPrompt is [Dialog.Confront] with more keys, for a shell's hook.
// It returns the waiver that the person chose, if any, and only if they then passed.
func (d *Dialog) ConfrontAtPrompt(ctx context.Context, banner Banner, canEdit bool) (*Waiver, error) {
	if banner.Verdict.Action != policy.Ask {
		return nil, d.Confront(ctx, banner)
	}
	q := questionFor(banner.Verdict.Challenge)
	q.menu = menuFor(banner.Assessment, canEdit)
	if err := d.ask(ctx, banner.render(d.colors(d.stderr)), q); err != nil {
		return nil, err
	}
	return q.menu.chosen, nil
}
