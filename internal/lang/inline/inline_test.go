package inline_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"shellfirm/internal/lang/inline"
)

var languages = []inline.Language{
	inline.SQL, inline.MySQL, inline.Redis, inline.Mongo,
	inline.Python, inline.JavaScript, inline.Ruby, inline.Perl, inline.PHP, inline.Awk,
}

// example is a text and its effects, as [describe] writes them.
type example struct{ text, want string }

// examples reads testdata/LANGUAGE.txt. Each line is "TEXT ⇒ EFFECTS", and "⏎" is a line break.
func examples(tb testing.TB, language inline.Language) []example {
	tb.Helper()
	content, err := os.ReadFile(filepath.Join("testdata", string(language)+".txt"))
	if err != nil {
		tb.Fatal(err)
	}
	var all []example
	for line := range strings.Lines(string(content)) {
		if text, want, ok := strings.Cut(line, " ⇒"); ok {
			all = append(all, example{strings.ReplaceAll(text, "⏎", "\n"), strings.TrimSpace(want)})
		}
	}
	return all
}

// describe writes a computed argument as <source>, with "..." if it is many.
func describe(effects []inline.Effect) string {
	var lines []string
	for _, effect := range effects {
		switch {
		case effect.Statement != nil:
			lines = append(lines, fmt.Sprintf("%s: %s", effect.Language, strings.Join(effect.Statement, " ")))
		case effect.Unresolved != nil: // It has tests of its own.
		case effect.Limit != nil:
			lines = append(lines, "limit: "+effect.Limit.What)
		case effect.Command != nil:
			var words []string
			for _, argument := range effect.Command {
				word := argument.Text
				if argument.Computed {
					word = "<" + word + ">"
				}
				if argument.Many {
					word += "..."
				}
				words = append(words, word)
			}
			lines = append(lines, strings.Join(words, " "))
		default:
			lines = append(lines, "sh: "+strings.TrimSpace(effect.Script))
		}
	}
	return strings.Join(lines, " | ")
}

func TestRead(t *testing.T) {
	for _, language := range languages {
		t.Run(string(language), func(t *testing.T) {
			for _, e := range examples(t, language) {
				fromWindows := "\ufeff" + strings.ReplaceAll(e.text, "\n", "\r\n")
				for _, text := range []string{e.text, fromWindows} {
					if got := describe(inline.Read(language, text)); got != e.want {
						t.Errorf("%q\n got: %s\nwant: %s", text, got, e.want)
						break
					}
				}
			}
		})
	}
}

// hostile are texts that are slow or large to read in any but linear fashion.
func hostile(n int) map[string]string {
	texts := map[string]string{"doubling": "a='x'\n" + strings.Repeat("a=a+a;os.system(a)\n", n)}
	for _, unit := range []string{
		"(", "f(", "a=", "a:", "a.", "a+", "f a ", "def(", "'a'%", "`${", `"#{`, "/[", "x<<A\n", "<<A,", "s{", "do $a$ ", "a as(delete ",
		"Path('a').joinpath('b').", "os.chdir('a');os.remove('b');",
		"begin;rollback;", "create trigger begin ", "where 1 or ", "a='eval(a);eval(a)';eval(a);",
		"def f(a):", "(a)=>", "a,", "['a']+", "copy a from stdin;", "\\gexec\n", "a:=b;", "{", "$a$", "'{'.format(", "self.a.", "and(", "*",
	} {
		texts[unit] = strings.Repeat(unit, n)
	}
	return texts
}

func TestTextPastALimitSaysSo(t *testing.T) {
	var nestedBlocks, helpers strings.Builder
	for i := range 300 {
		fmt.Fprintf(&nestedBlocks, "DO $t%d$ BEGIN NULL; ", i)
		fmt.Fprintf(&helpers, "def f%d(a): f%d(a); f%[2]d(a)\n", i+1, i)
	}
	for _, test := range []struct {
		language   inline.Language
		text, want string
	}{
		{inline.Python, strings.Repeat("f(", 10_000), "levels"},
		{inline.Python, "a='eval(a)'; eval(a)", "levels"},
		{inline.Python, "a='x'\n" + strings.Repeat("a=a+a\n", 100), "bytes"},
		{inline.Python, helpers.String() + "f60('x')", "bytes"},
		{inline.SQL, nestedBlocks.String(), "levels"},
		{inline.MySQL, "SET @a = 'x';" + strings.Repeat("SET @a = concat(@a, @a);", 100), "bytes"},
	} {
		effects := inline.Read(test.language, test.text)
		if len(effects) == 0 || !strings.HasPrefix(describe(effects[len(effects)-1:]), "limit: "+test.want) {
			t.Errorf("%.40q: got %.200s, want it to end in a limit on %s", test.text, describe(effects), test.want)
		}
	}
}

func TestLongProgramsStayWithinTheLimits(t *testing.T) {
	for _, text := range []string{
		"s = 'a'\n" + strings.Repeat("s += 'one more line of text'\n", 20_000),
		"s = '" + strings.Repeat("text ", 100_000) + "'\n" + strings.Repeat("print(s)\n", 10),
		"rows = []\n" + strings.Repeat("rows.append({'a': 1})\n", 20_000),
		"def log(a):\n  print(a)\n" + strings.Repeat("log('step')\n", 10_000),
	} {
		if got := describe(inline.Read(inline.Python, text+"os.system('last')")); got != "sh: last" {
			t.Errorf("%.40q: got %.200s", text, got)
		}
	}
}

func TestGuess(t *testing.T) {
	for want, lines := range map[inline.Language][]string{
		inline.SQL: {
			"DROP TABLE users;", "  drop database shop", "delete from t", "update t set a = 1", "TRUNCATE users;", "truncate users",
			"truncate table $T", "ALTER TABLE t DROP c", "BEGIN; DELETE FROM t;", "drop\ttable t",
		},
		inline.Redis: {"FLUSHALL", "flushdb async", "flushall;", "SHUTDOWN", "shutdown nosave"},
		inline.Mongo: {"db.users.drop()", "db['a-b'].deleteMany({})"},
		"": {
			"", "git status", "truncate -s 0 f", "truncate f --size=0", "truncate $FLAGS f", "truncate", "shutdown -h now", "shutdown",
			"select x in a b; do :; done", "update-alternatives --list", "update all", "drop", "delete file", "db.sh start", "set -e",
		},
	} {
		for _, line := range lines {
			if got, ok := inline.Guess(line); got != want || ok != (want != "") {
				t.Errorf("Guess(%q) = %q, %v, want %q", line, got, ok, want)
			}
		}
	}
	if n := testing.AllocsPerRun(10, func() { inline.Guess("Git Status --short") }); n > 0 {
		t.Errorf("Guess allocates %v times", n)
	}
}

func FuzzRead(f *testing.F) {
	for i, language := range languages {
		for _, e := range examples(f, language) {
			f.Add(uint8(i), e.text)
		}
		for _, text := range hostile(60) {
			f.Add(uint8(i), text)
		}
	}
	f.Fuzz(func(t *testing.T, i uint8, text string) {
		inline.Guess(text)
		checkEffects(t, languages[int(i)%len(languages)], text)
	})
}

func checkEffects(t *testing.T, language inline.Language, text string) {
	t.Helper()
	for _, effect := range inline.Read(language, text) {
		isStatement, isCommand := len(effect.Statement) > 0, len(effect.Command) > 0
		if isStatement != (effect.Language != "") || isStatement && isCommand || (isStatement || isCommand) && effect.Script != "" {
			t.Errorf("%q has a malformed effect: %+v", text, effect)
		}
	}
}

// BenchmarkRead shows that ten times the text takes about ten times as long.
func BenchmarkRead(b *testing.B) {
	for _, n := range []int{4_000, 40_000} {
		for name, text := range hostile(n) {
			b.Run(fmt.Sprintf("%q/%d", name, n), func(b *testing.B) {
				b.SetBytes(int64(len(text) * len(languages)))
				for b.Loop() {
					for _, language := range languages {
						inline.Read(language, text)
					}
				}
			})
		}
	}
}

// TestShuffledExamples reads texts that are nearly programs, which byte-wise fuzzing is slow to reach.
func TestShuffledExamples(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, language := range languages {
		all := examples(t, language)
		for range 2_000 {
			var text strings.Builder
			for range 4 {
				source := all[random.IntN(len(all))].text + "\n"
				from := random.IntN(len(source)) * random.IntN(2)
				text.WriteString(source[from : from+1+random.IntN(len(source)-from)])
			}
			checkEffects(t, language, text.String())
		}
	}
}
