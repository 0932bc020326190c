package walk

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"golang.org/x/sys/unix"

	"shellfirm/internal/sandbox"
)

// everywhere calls a function for each entry, and enters every folder.
type everywhere func(*Entry)

func (f everywhere) Visit(entry *Entry) Visitor {
	f(entry)
	return f
}

func filesUnder(ctx context.Context, paths ...string) (found []string, complete bool) {
	var mu sync.Mutex
	var roots []Root
	for _, path := range paths {
		roots = append(roots, Root{path, everywhere(func(entry *Entry) {
			mu.Lock()
			defer mu.Unlock()
			if !entry.Type.IsDir() {
				found = append(found, entry.Path())
			}
		})})
	}
	complete = Walk(ctx, roots)
	slices.Sort(found)
	return found, complete
}

func TestSeesEachFileOnceAndFollowsNoLink(t *testing.T) {
	box := sandbox.New(t)
	want := []string{box.Path("tree/link"), box.Path("tree/a/b/new\nline")}
	box.Link("tree/link", "../other")
	box.Files("other/file", "tree/a/b/new\nline")
	for i := range 2 * batchSize {
		want = append(want, box.Path(fmt.Sprint("tree/flat/", i)))
		box.Write(want[len(want)-1], "")
	}
	slices.Sort(want)

	got, complete := filesUnder(t.Context(), box.Path("tree"), box.Path("absent"), box.Path("other/file/below"))
	if !complete || !slices.Equal(got, want) {
		t.Errorf("saw %d files, complete %v; want the %d that exist", len(got), complete, len(want))
	}
}

// ahead is a visitor that has every file described before its visit.
type ahead func(*Entry)

func (ahead) Preview(listing *Listing) { listing.StatAhead() }

func (f ahead) Visit(entry *Entry) Visitor {
	f(entry)
	return f
}

func TestStatAheadDescribesEachFileItself(t *testing.T) {
	box := sandbox.New(t)
	const files = 3 * batchSize
	for i := range files {
		// Some lengths fill a record to its last byte, which leaves a single zero after the name.
		box.Write(fmt.Sprint("tree/", i, strings.Repeat("n", i%250)), strings.Repeat("x", i%7))
	}
	box.Link("tree/link", "0")

	var seen atomic.Int32
	complete := Walk(t.Context(), []Root{{box.Path("tree"), ahead(func(entry *Entry) {
		if entry.Type.IsDir() {
			return
		}
		seen.Add(1)
		got, _ := entry.Stat()
		if want, err := Lstat(entry.Path()); err != nil || got != want {
			t.Errorf("%s: got %+v, want %+v (%v)", entry.Name, got, want, err)
		}
	})}})
	if !complete || seen.Load() != files+1 {
		t.Errorf("saw %d files, complete %v", seen.Load(), complete)
	}
}

func TestGoesDeeperThanAPathOrTheOpenFolders(t *testing.T) {
	box := sandbox.New(t)
	at, err := unix.Open(box.Host.Dir, unix.O_RDONLY, 0)
	for i := 0; i < maxOpen+100 && err == nil; i++ {
		parent := at
		if err = unix.Mkdirat(parent, "deep", 0o755); err == nil {
			at, err = unix.Openat(parent, "deep", unix.O_RDONLY, 0)
		}
		unix.Close(parent)
	}
	if err != nil || unix.Symlinkat("nowhere", at, "bottom") != nil {
		t.Fatal("cannot build the tree:", err)
	}
	unix.Close(at)

	if got, complete := filesUnder(t.Context(), box.Host.Dir); len(got) != 1 || !complete {
		t.Errorf("saw %d files, complete %v; want the one at the bottom", len(got), complete)
	}
}

func TestStopsWithItsContextAndClosesEverything(t *testing.T) {
	box := sandbox.New(t)
	for i := range 200 {
		box.Files(fmt.Sprintf("%d/%d/file", i%20, i))
	}
	filesUnder(t.Context(), box.Host.Dir) // The runtime opens some descriptors on first use.
	before, _ := os.ReadDir("/dev/fd")

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	stopAtAFile := everywhere(func(entry *Entry) {
		if entry.Name == "file" {
			cancel()
		}
	})
	if Walk(ctx, []Root{{box.Host.Dir, stopAtAFile}}) {
		t.Error("a cancelled walk claims to be complete")
	}
	if after, _ := os.ReadDir("/dev/fd"); len(after) != len(before) {
		t.Errorf("%d descriptors are open, and %d were before", len(after), len(before))
	}
}

func TestAnUnreadableFolderMakesItIncomplete(t *testing.T) {
	if os.Geteuid() == 0 {
		t.Skip("root reads every folder")
	}
	box := sandbox.New(t)
	box.Files("open/a", "shut/b")
	if err := os.Chmod(box.Path("shut"), 0); err != nil {
		t.Fatal(err)
	}
	defer func() { _ = os.Chmod(box.Path("shut"), 0o755) }()
	if got, complete := filesUnder(t.Context(), box.Host.Dir); len(got) != 1 || complete {
		t.Errorf("saw %q, complete %v", got, complete)
	}
}

func TestStaysOutOfPseudoFileSystems(t *testing.T) {
	roots := []string{"/dev"}
	if runtime.GOOS == "linux" {
		roots = append(roots, "/proc", "/proc/sys")
	}
	if got, complete := filesUnder(t.Context(), roots...); len(got) > 0 || complete {
		t.Errorf("saw %d files, complete %v", len(got), complete)
	}
}

// towards enters the folders that lead to a path, and that folder itself.
type towards struct {
	path   string
	inside *atomic.Int32
}

func (v towards) Visit(entry *Entry) Visitor {
	if entry.Dir == v.path+"/" {
		v.inside.Add(1)
	}
	if strings.HasPrefix(v.path, entry.Path()) {
		return v
	}
	return nil
}

func TestNoticesAPseudoFileSystemOnTheWay(t *testing.T) {
	mount := towards{"/dev", new(atomic.Int32)}
	if runtime.GOOS == "linux" {
		mount.path = "/proc"
	}
	if complete := Walk(t.Context(), []Root{{"/", mount}}); complete || mount.inside.Load() > 0 {
		t.Errorf("saw %d entries of %s, complete %v", mount.inside.Load(), mount.path, complete)
	}
}

func TestAPanicReachesTheCaller(t *testing.T) {
	defer func() {
		if cause := recover(); cause != "bug" {
			t.Errorf("recovered %v", cause)
		}
	}()
	Walk(t.Context(), []Root{{t.TempDir(), everywhere(func(*Entry) { panic("bug") })}})
}
