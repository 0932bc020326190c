package shell

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"shellfirm/internal/sandbox"
	"shellfirm/internal/sys/paths"
)

// tree returns a sandbox with the files that the cases name.
func tree(t sandbox.T) *sandbox.Sandbox {
	box := sandbox.New(t)
	box.Files("a.log", "b.log", ".hidden", "my file", "docs/guide.md", "docs/api/v1.md", "../outside/x")
	box.Link("link", "../outside")
	box.Setenv("SEEN", "from the environment")
	return box
}

// readAll returns the commands of a line.
func readAll(t *testing.T, box *sandbox.Sandbox, line string, options Options) ([]*Command, *Reader, error) {
	t.Helper()
	var commands []*Command
	options.Dir, options.LookupEnv = box.Host.Dir, box.Host.LookupEnv
	options.Paths = new(paths.Resolver)
	options.WillExist = func(string, *Command) bool { return false }
	options.Visit = func(cmd *Command) (Word, bool) {
		commands = append(commands, cmd)
		return Word{}, false
	}
	var reader *Reader
	var err error
	// The bubble's clock stands still, so a busy machine trips no limit on time.
	synctest.Test(t, func(t *testing.T) {
		reader = NewReader(t.Context(), options)
		err = reader.Read(line)
	})
	return commands, reader, err
}

// describe shows what the calls of the program "x" receive: [known] and <unknown>
// words, the folder if it is not the first one, redirections and input.
func describe(box *sandbox.Sandbox, commands []*Command) string {
	show := func(word Word) string {
		text := strings.NewReplacer(box.Host.Home(), "~", "\n", `\n`).Replace(word.Text)
		if word.Known() {
			return "[" + text + "]"
		}
		return "<" + text + ">"
	}
	var calls []string
	for _, cmd := range commands {
		if cmd.Program() != "x" {
			continue
		}
		call := "x"
		for _, word := range cmd.Args() {
			call += " " + show(word)
		}
		switch dir, _ := filepath.Rel(box.Host.Dir, cmd.Dir); {
		case cmd.Dir == "":
			call += " in ?"
		case dir != ".":
			call += " in " + dir
		}
		for _, write := range cmd.Writes {
			call += map[bool]string{false: " > ", true: " >> "}[write.Append] + show(write.Target)
		}
		if cmd.Stdin.Text != nil {
			call += " reading " + show(*cmd.Stdin.Text)
		}
		calls = append(calls, call)
	}
	return strings.Join(calls, "; ")
}

// TestRead takes its cases from a file: a line, with ⏎ for a newline, and under it "=> " and what x receives.
func TestRead(t *testing.T) {
	text, err := os.ReadFile("testdata/lines.txt")
	if err != nil {
		t.Fatal(err)
	}
	box, line := tree(t), ""
	for row := range strings.Lines(string(text)) {
		want, isAnswer := strings.CutPrefix(strings.TrimSpace(row), "=>")
		if !isAnswer {
			line = strings.ReplaceAll(strings.TrimSuffix(row, "\n"), "⏎", "\n")
			continue
		}
		commands, _, err := readAll(t, box, line, Options{})
		if got := describe(box, commands); err != nil || got != strings.TrimSpace(want) {
			t.Errorf("%s\n got: %s (%v)\nwant:%s", line, got, err, want)
		}
	}
}

func TestAliases(t *testing.T) {
	box := tree(t)
	aliases := map[string]string{"nuke": "x -rf", "x": "x -i", "first": "", "then-": "true; ", "loop": "loop"}
	for line, want := range map[string]string{
		`nuke "my file" *.log`: "x [-i] [-rf] [my file] [a.log] [b.log]",
		`\x a; 'x' b`:          "x [a]; x [b]",
		`then- nuke a`:         "x [-i] [-rf] [a]",
		`loop; y nuke`:         "",
		`nuke $(x inner)`:      "x [inner]; x [-i] [-rf] <$(x inner)>",
	} {
		commands, _, err := readAll(t, box, line, Options{Aliases: aliases})
		if got := describe(box, commands); err != nil || got != want {
			t.Errorf("%s\n got: %s (%v)\nwant: %s", line, got, err, want)
		}
	}
}

func TestALineFromAWindowsFile(t *testing.T) {
	box := tree(t)
	commands, _, err := readAll(t, box, "\ufeffx a\r\n\r\nx \\\r\n b\r\n", Options{})
	if got := describe(box, commands); err != nil || got != "x [a]; x [b]" {
		t.Errorf("got %q (%v)", got, err)
	}
}

func TestAssumeEmpty(t *testing.T) {
	box := tree(t)
	commands, reader, err := readAll(t, box, `root=$(y); x "$UNSET/" "$root/a" ${UNSET:-b} "$SEEN"; cd $UNSET; x`, Options{AssumeEmpty: true})
	if got, want := describe(box, commands), "x [/] [/a] [b] [from the environment]; x in .."; err != nil || got != want {
		t.Errorf("got %s (%v), want %s", got, err, want)
	}
	if got := strings.Join(reader.Assumed(), " "); got != "$(y) $UNSET" {
		t.Errorf("assumed %s", got)
	}
}

func TestFeeds(t *testing.T) {
	box := tree(t)
	for line, want := range map[string]Split{
		`x $(y)`:             AtBlanks,
		`x "$(y)"`:           Whole,
		`list=$(y); x $list`: AtBlanks,
		`IFS=$'\n'; for f in $(y); do x "$f"; done`:  AtLines,
		`y | while read -r f; do x "$f"; done`:       AtLines,
		`y | while read -r f; do x $f; done`:         AtBlanks,
		`while read -d '' f; do x "$f"; done < <(y)`: AtNUL,
		`mapfile -t all < <(y); x "${all[@]}"`:       AtLines,
	} {
		commands, _, _ := readAll(t, box, line, Options{})
		feed := commands[len(commands)-1].Words[1].Feed()
		if feed == nil || feed.From.Program() != "y" || feed.Split != want {
			t.Errorf("%s: feed %+v, want y split by %v", line, feed, want)
		}
	}
}

// A probe would count what y prints, and the command acts on something else.
func TestAnAlteredItemIsNoFeed(t *testing.T) {
	for _, word := range []string{`"${f%.log}"`, `"${f/a/b}"`, `"${all[0]}"`, `"${all[@]:1}"`} {
		commands, _, _ := readAll(t, tree(t), `mapfile -t all < <(y); y | while read -r f; do x `+word+`; done`, Options{})
		if got := commands[len(commands)-1].Words[1]; got.Feed() != nil || !got.Many() {
			t.Errorf("%s: feed %+v, many %v", word, got.Feed(), got.Many())
		}
	}
}

func TestEnvHoldsOnlyWhatIsExported(t *testing.T) {
	commands, _, _ := readAll(t, tree(t), `plain=1; export a=2; SEEN=3; b=4 y; c=5 x`, Options{})
	var got []string
	for name, value := range commands[len(commands)-1].Env.All() {
		got = append(got, name+"="+value.Text)
	}
	if fmt.Sprint(got) != "[c=5 SEEN=3 a=2]" {
		t.Errorf("environment %v", got)
	}
}

func TestUnparsedLinesSaySo(t *testing.T) {
	for line, parses := range map[string]bool{"x a; y": true, "x (y)": false, `x "open`: false} {
		if _, reader, _ := readAll(t, tree(t), line, Options{}); (reader.ParseError() == nil) != parses {
			t.Errorf("%s: parse error %v", line, reader.ParseError())
		}
	}
}

func TestLimitsRefuse(t *testing.T) {
	doubling := "f0() { y; }"
	for i := range 40 {
		doubling += fmt.Sprintf("; f%d() { f%d; f%d; }", i+1, i, i)
	}
	for what, line := range map[string]string{
		"bytes":                                  strings.Repeat("y ", MaxLineBytes),
		"levels of nesting":                      strings.Repeat("y $(", MaxDepth) + "y" + strings.Repeat(")", MaxDepth),
		"links in a chain or levels of nesting":  strings.Repeat("y && ", maxChain) + "y",
		"words from the brace lists of one word": "y " + strings.Repeat("{a,b}", 40),
		"expanded bytes":                         "a=xx" + strings.Repeat("; a=$a$a", 60),
		"expanded words":                         "a=$(echo {1..9999})" + strings.Repeat("; y $a", 110),
		"commands":                               doubling + "; f40",
	} {
		_, _, err := readAll(t, tree(t), line, Options{})
		if limit, ok := errors.AsType[*LimitError](err); !ok || limit.What != what {
			t.Errorf("got %v, want the limit on %s", err, what)
		}
	}
}

func TestASlowLineIsRefused(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		slow := func(*Command) (Word, bool) {
			time.Sleep(time.Second)
			return Word{}, false
		}
		err := NewReader(t.Context(), Options{Visit: slow}).Read(strings.Repeat("y; ", 10))
		if limit, ok := errors.AsType[*LimitError](err); !ok || limit.Max != maxSeconds {
			t.Errorf("got %v", err)
		}
	})
}

func TestLimitsLeaveTheLineJudged(t *testing.T) {
	loops := "y"
	for range 8 {
		loops = "for i in {1..20}; do " + loops + "; done"
	}
	for _, line := range []string{"y {1..99999999999}", "y {a,b}{1..999}{1..999}", loops,
		"for i in {1..5000}; do y && v=\"$v $i\"; y $v; done"} {
		box := tree(t)
		commands, _, err := readAll(t, box, line+"; x last", Options{})
		if got := describe(box, commands); err != nil || got != "x [last]" {
			t.Errorf("%.40s: got %s (%v)", line, got, err)
		}
	}
}
