package allow

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"shellfirm/internal/sys/host"
	"shellfirm/internal/undo"
)

const (
	// WaitingTime is how long a request waits for the person.
	WaitingTime = 30 * time.Minute
	// ApprovalTime is how long an approval waits for the agent.
	ApprovalTime = 5 * time.Minute
	// otherHookTime is how long a spent approval waits for the other hook that checks the same call.
	otherHookTime = 20 * time.Second

	maxRequests = 20
	// maxCommandBytes is more than anyone reads before they approve.
	maxCommandBytes = 64 << 10
	codeLength      = 6

	requestsName = "/requests.json"
)

// ErrUnknownCode reports a code that names no request.
var ErrUnknownCode = errors.New("nothing is waiting under that code")

// Store holds one user's requests, the oldest first. Any number of processes may use it at once.
// It lies beside the undo store, where agents may not write.
type Store struct {
	// dir is empty if the host has no home.
	dir string
	now func() time.Time
}

// Open returns the store of a host. It touches nothing yet.
func Open(h host.Host) Store {
	s := Store{now: h.Now}
	if dir := undo.Dir(h); dir != "" {
		s.dir = dir + "/allow"
	}
	return s
}

// Add leaves a request for the person, and returns its code. A command that is already waiting keeps its code.
func (s Store) Add(r Request) (code string, err error) {
	if len(r.Command) > maxCommandBytes {
		return "", fmt.Errorf("the command is past the limit of %d bytes", maxCommandBytes)
	}
	if s.dir == "" {
		return "", errors.New("there is no home folder")
	}
	if err := os.MkdirAll(s.dir, 0o700); err != nil {
		return "", err
	}
	r.Expires = s.now().Add(WaitingTime)
	err = s.update(func(all []Request) []Request {
		if at := slices.IndexFunc(all, func(old Request) bool { return old.isFor(r) && old.SpentBy == nil }); at >= 0 {
			r.Code = all[at].Code
			all = slices.Delete(all, at, at+1)
		}
		for r.Code == "" || position(all, r.Code) >= 0 {
			r.Code = strings.ToLower(rand.Text()[:codeLength])
		}
		return append(all[max(len(all)+1-maxRequests, 0):], r)
	})
	if err != nil {
		return "", err
	}
	return r.Code, nil
}

// List returns the requests that wait for the person or, once approved, for the agent.
func (s Store) List() (waiting []Request, err error) {
	err = s.update(func(all []Request) []Request {
		waiting = slices.DeleteFunc(slices.Clone(all), func(r Request) bool { return r.SpentBy != nil })
		return all
	})
	return waiting, err
}

// Find returns the request with a code, which may be in any letter case.
func (s Store) Find(code string) (Request, error) {
	waiting, err := s.List()
	if at := position(waiting, code); at >= 0 && err == nil {
		return waiting[at], nil
	}
	return Request{}, cmp.Or(err, ErrUnknownCode)
}

// Approve approves a request as the person saw it, whatever a later refusal has added to the stored one.
func (s Store) Approve(r Request) error {
	r.IsApproved, r.Expires = true, s.now().Add(ApprovalTime)
	return s.replace(r.Code, r)
}

// Cancel drops a request, approved or not.
func (s Store) Cancel(code string) error { return s.replace(code) }

func (s Store) replace(code string, with ...Request) error {
	at := -1
	err := s.update(func(all []Request) []Request {
		if at = position(all, code); at < 0 {
			return all
		}
		return append(slices.Delete(all, at, at+1), with...)
	})
	if err == nil && at < 0 {
		return ErrUnknownCode
	}
	return err
}

// Spend uses up the approval that covers a refusal, and returns it. The result is nil if there is none.
//
// Cursor and Copilot may put one call to two hooks, their own and Claude Code's. So each
// hook may use an approval once, for the same agent; a second run meets the same hook again.
func (s Store) Spend(refused Request, hook string) (approval *Request, err error) {
	err = s.update(func(all []Request) []Request {
		for i, r := range all {
			if r.covers(refused) && (r.SpentBy == nil || r.Agent == refused.Agent && !slices.Contains(r.SpentBy, hook)) {
				r.Agent, r.SpentBy, r.Expires = refused.Agent, append(r.SpentBy, hook), s.now().Add(otherHookTime)
				all[i], approval = r, &r
				break
			}
		}
		return all
	})
	if err != nil {
		return nil, err
	}
	return approval, nil
}

// Tidy deletes what has expired, since a request holds its command unmasked.
func (s Store) Tidy() error { return s.update(func(all []Request) []Request { return all }) }

func (r Request) isFor(other Request) bool {
	return r.Command == other.Command && r.RealDir == other.RealDir && maps.Equal(r.Variables, other.Variables)
}

func (r Request) covers(refused Request) bool {
	return r.IsApproved && r.isFor(refused) && (refused.UnsavedBecause == "" || r.UnsavedBecause != "") &&
		!slices.ContainsFunc(refused.Rules, func(id string) bool { return !slices.Contains(r.Rules, id) })
}

// position returns the index of the unspent request with a code, or -1.
func position(all []Request, code string) int {
	return slices.IndexFunc(all, func(r Request) bool { return strings.EqualFold(r.Code, code) && r.SpentBy == nil })
}

// update replaces the unexpired requests with what change makes of them, under a lock. Without a folder it does nothing.
func (s Store) update(change func([]Request) []Request) error {
	dir, err := os.Open(s.dir)
	if errors.Is(err, os.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	defer dir.Close() // That unlocks it.
	if err := lockPrivate(dir); err != nil {
		return fmt.Errorf("%s: %w", s.dir, err)
	}
	file := s.dir + requestsName
	before, err := os.ReadFile(file)
	if err != nil && !errors.Is(err, os.ErrNotExist) {
		return err
	}
	var all []Request
	if json.Unmarshal(before, &all) != nil {
		all = nil // A damaged file approves nothing, and the agent only has to ask again.
	}
	all = change(slices.DeleteFunc(all, func(r Request) bool { return !s.now().Before(r.Expires) }))
	if len(all) == 0 {
		return os.RemoveAll(file)
	}
	after, err := json.Marshal(all)
	if err != nil || slices.Equal(before, after) {
		return err
	}
	return os.WriteFile(file, after, 0o600)
}

// lockPrivate waits for a folder's lock, and makes sure that no other user can reach what is in it.
func lockPrivate(dir *os.File) error {
	var state unix.Stat_t
	if err := unix.Fstat(int(dir.Fd()), &state); err != nil {
		return err
	}
	if int(state.Uid) != os.Geteuid() {
		return errors.New("it belongs to another user")
	}
	if state.Mode&0o077 != 0 {
		if err := dir.Chmod(0o700); err != nil {
			return err
		}
	}
	return unix.Flock(int(dir.Fd()), unix.LOCK_EX)
}
