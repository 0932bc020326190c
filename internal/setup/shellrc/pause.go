package shellrc

import (
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/sys/unix"

	"shellfirm/internal/sys/host"
	"shellfirm/internal/undo"
)

// MaxPause is the longest pause.
const MaxPause = 12 * time.Hour

// Pause is the record of when the challenges of one shell start again: an empty file with that
// time of modification. It lies in the undo store's folder, which an agent may not change.
type Pause struct {
	host host.Host
	// path is empty if there is no hooked shell, or no home.
	path string
}

// PauseOf returns the pause of the shell that started this process. Each hook
// exports its own shell's name, so a shell inside a paused one is not paused.
func PauseOf(h host.Host) Pause {
	shell, dir := h.Getenv("SHELLFIRM_SHELL"), undo.Dir(h)
	// The session tells the shell from a later one with the same process id.
	session, err := unix.Getsid(0)
	if shell == "" || dir == "" || err != nil {
		return Pause{host: h}
	}
	return Pause{h, filepath.Join(dir, "paused", fmt.Sprintf("%s:%d", url.PathEscape(shell), session))}
}

// Left returns how long the pause still lasts, or zero.
func (p Pause) Left() time.Duration {
	info, err := os.Stat(p.path)
	if err != nil {
		return 0
	}
	if left := info.ModTime().Sub(p.host.Now()); left > 0 && left <= MaxPause {
		return left
	}
	return 0
}

// ErrNoHook means that there is nothing to pause.
var ErrNoHook = errors.New("this shell has not loaded the hook")

// Start begins the pause, or gives it a new length. It also removes the records that have run out.
func (p Pause) Start(length time.Duration) error {
	if p.path == "" {
		return ErrNoHook
	}
	dir := filepath.Dir(p.path)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	others, _ := os.ReadDir(dir) // One that stays does no harm.
	for _, entry := range others {
		if other := (Pause{p.host, filepath.Join(dir, entry.Name())}); other.Left() == 0 {
			_ = other.End()
		}
	}
	if err := os.WriteFile(p.path, nil, 0o600); err != nil {
		return err
	}
	return os.Chtimes(p.path, time.Time{}, p.host.Now().Add(length))
}

// End ends the pause, if there is one.
func (p Pause) End() error {
	if err := os.Remove(p.path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
