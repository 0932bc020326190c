package find

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"pgregory.net/rapid"

	"shellfirm/internal/lang/shell"
	"shellfirm/internal/sandbox"
	"shellfirm/internal/sys/walk"
)

func TestMain(m *testing.M) {
	sandbox.Seed()
	os.Exit(m.Run())
}

func parse(box *sandbox.Sandbox, args []string) (Command, *Query, error) {
	command, _ := Read(&shell.Command{Words: shell.Literals(append([]string{"find"}, args...)...), Dir: box.Host.Dir})
	query, err := command.Query(true, time.Now().UTC())
	return command, query, err
}

// output collects what a search prints.
type output struct {
	mu    sync.Mutex
	lines []string
}

type printer struct {
	*output
	cursor *Cursor
}

func (p printer) Visit(entry *walk.Entry) walk.Visitor {
	step := p.cursor.Step(entry)
	if step.Printed != "" {
		p.mu.Lock()
		p.lines = append(p.lines, step.Printed)
		p.mu.Unlock()
	}
	if step.Inside == nil {
		return nil
	}
	inside := printer{p.output, step.Inside}
	if entry.Type == fs.ModeSymlink {
		target, _ := filepath.EvalSymlinks(entry.Path())
		walk.Walk(context.Background(), []walk.Root{{Path: target, Visitor: into{inside}}})
	}
	return inside
}

type into struct{ inside walk.Visitor }

func (i into) Visit(*walk.Entry) walk.Visitor { return i.inside }

// varied returns a tree in which every test tells some files from others.
func varied(t *testing.T) *sandbox.Sandbox {
	t.Helper()
	box := sandbox.New(t)
	box.Setenv("TZ", "UTC")
	names := []string{
		"a.log", "B.LOG", ".hidden", "two words.txt", "new\nline.log", "café.txt", "[x]", "a+b", "x1", "A$1.class", "a^b",
		"src/main.go", "src/a.log", "src/deep/er/c.go", "src/deep/É", "logs/1.log", "logs/22.log",
	}
	sizes := []int{0, 1, 512, 513, 1024, 1025, 3000}
	ages := []time.Duration{30 * time.Second, 90 * time.Second, 150 * time.Second, 25 * time.Hour, 49 * time.Hour, 200 * time.Hour}
	modes := []fs.FileMode{0o644, 0o600, 0o755, 0o664}
	for i, name := range names {
		box.Write(name, strings.Repeat("x", sizes[i%len(sizes)]))
		when := time.Now().Add(-ages[i%len(ages)] + 20*time.Second)
		if err := errors.Join(os.Chtimes(box.Path(name), when, when), os.Chmod(box.Path(name), modes[i%len(modes)])); err != nil {
			t.Fatal(err)
		}
	}
	box.Link("shortcut", "src")
	box.Link("logs/latest", "1.log")
	box.Link("logs/broken", "nowhere")
	box.Link("src/deep/up", "..")
	if err := os.Mkdir(box.Path("src/void"), 0o755); err != nil {
		t.Fatal(err)
	}
	return box
}

// choice draws one of the phrases between semicolons, as words.
func choice(phrases string) *rapid.Generator[[]string] {
	return rapid.Map(rapid.SampledFrom(strings.Split(phrases, ";")), strings.Fields)
}

func expression(t *rapid.T, tests *rapid.Generator[[]string], depth int) []string {
	if depth == 0 {
		return tests.Draw(t, "test")
	}
	left := expression(t, tests, depth-1)
	switch operator := rapid.SampledFrom([]string{"", "!", "(", "-a", "-o", "-o", "juxtapose"}).Draw(t, "operator"); operator {
	case "":
		return left
	case "!":
		return slices.Concat([]string{"!"}, left)
	case "(":
		return slices.Concat([]string{"("}, left, []string{")"})
	case "juxtapose":
		return slices.Concat(left, expression(t, tests, depth-1))
	default:
		return slices.Concat(left, []string{operator}, expression(t, tests, depth-1))
	}
}

func knownTests(t *testing.T) []string {
	t.Helper()
	text, err := os.ReadFile("testdata/tests.txt")
	if err != nil {
		t.Fatal(err)
	}
	return strings.Split(strings.TrimSpace(string(text)), "\n")
}

func predict(t sandbox.T, box *sandbox.Sandbox, args []string) []string {
	command, query, err := parse(box, args)
	if err != nil {
		t.Fatalf("find %q: %v", args, err)
	}
	got := &output{}
	for _, start := range command.Roots {
		walk.Walk(context.Background(), []walk.Root{{Path: box.Path(start.Text), Visitor: printer{got, query.Start(start.Text)}}})
	}
	slices.Sort(got.lines)
	return slices.Compact(got.lines)
}

func agree(t sandbox.T, box *sandbox.Sandbox, args []string) {
	got := predict(t, box, args)
	printed, _ := box.Command("find", args...).Output() // It exits 1 after a loop.
	want := strings.FieldsFunc(string(printed), func(r rune) bool { return r == 0 })
	slices.Sort(want)
	// A file may have aged past a limit between the two runs.
	if want = slices.Compact(want); !slices.Equal(got, want) && !slices.Equal(predict(t, box, args), want) {
		t.Fatalf("find %q\n got %q\nwant %q", args, got, want)
	}
}

func TestEachTestAgreesWithFind(t *testing.T) {
	box := varied(t)
	for _, test := range knownTests(t) {
		agree(t, box, append(strings.Fields(test), "-print0"))
	}
}

func TestRelativeDatesAgreeWithFind(t *testing.T) {
	box := varied(t)
	for _, date := range []string{"yesterday", "2 days ago", "-3 days", "1 week ago", "26 hours ago", "90 minutes ago", "-1 month", "1 year ago"} {
		agree(t, box, []string{"-newermt", date, "-print0"})
	}
}

func TestExpressionsAgreeWithFind(t *testing.T) {
	box := varied(t)
	plain := slices.DeleteFunc(knownTests(t), func(test string) bool {
		return strings.Contains(test, "-regextype") || strings.Contains(test, "-daystart") // These change what follows.
	})
	tests := rapid.OneOf(choice(strings.Join(plain, ";")), choice("-prune;-print0;-type d;-name src;-true"))
	rapid.Check(t, func(t *rapid.T) {
		agree(t, box, slices.Concat(
			choice(";-P;-H;-L").Draw(t, "links"),
			choice(";.;./;src;src/;./src logs;shortcut;a.log;src/..;absent logs").Draw(t, "starts"),
			choice(";-depth;-xdev;-maxdepth 0;-maxdepth 1;-mindepth 2;-mindepth 1 -maxdepth 2").Draw(t, "settings"),
			expression(t, tests, 3), choice("-print0;-o -print0").Draw(t, "action")))
	})
}

func TestWhatCannotBeToldIsRefused(t *testing.T) {
	box := sandbox.New(t)
	for _, args := range []string{
		"-exec grep -q x {} ; -print0", "-ok rm {} ; -print0", "-quit -print0", "-delete -print0", "-printf %p -print0",
		"-newermt soon -print0", "-regex a+? -print0", "-mtime 1.5 -print0", "-newer absent -print0", "-user no-such-user -print0",
		"-print", "-print0 -name", "( -print0", "-print0 )", "-print0 -o", "-type x -print0", "-size k -print0",
		"-maxdepth -1 -print0", "-perm +111 -print0", `-regex \(a\)\1 -print0`, "-regextype awk -regex a -print0",
		strings.Repeat("! ", 100_000) + "-print0",
	} {
		if _, _, err := parse(box, strings.Fields(args)); !errors.Is(err, ErrUnsupported) {
			t.Errorf("find %.40s: got %v", args, err)
		}
	}
}
