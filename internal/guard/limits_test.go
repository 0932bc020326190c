package guard_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"

	"shellfirm/internal/guard"
	"shellfirm/internal/lang/shell"
	"shellfirm/internal/rule"
)

// hostile returns lines built to exhaust a checker. Each hides something risky.
func hostile() map[string]string {
	const tail = "; rm -rf data"
	loops := "echo $i"
	for range 30 {
		loops = "for i in {1..50}; do " + loops + "; done"
	}
	var assignments strings.Builder
	for i := range 20_000 {
		fmt.Fprintf(&assignments, "v%d=1; y && return; ", i)
	}
	return map[string]string{
		"returns":       "f() { " + assignments.String() + "}; f" + tail,
		"braces":        "echo " + strings.Repeat("{a,b}", 40) + tail,
		"braces as rm":  "{rm,-rf,data,x{1..999999999}}",
		"doubling":      "a=xx" + strings.Repeat("; a=$a$a", 60) + tail,
		"squaring":      "a=xxxx" + strings.Repeat("; a=${a//x/$a}", 60) + tail,
		"substitutions": strings.Repeat("echo $(", 50_000) + "rm -rf data" + strings.Repeat(")", 50_000),
		"open parens":   strings.Repeat("$(", 50_000) + tail,
		"subshells":     strings.Repeat("( ", 5_000) + "rm -rf data" + strings.Repeat(" )", 5_000),
		"loops":         loops + tail,
		"wrappers":      strings.Repeat("sudo ", 100_000) + "rm -rf data",
		"carriers":      strings.Repeat("xargs ", 100_000) + "rm -rf data",
		"evals":         strings.Repeat("eval ", 100_000) + "rm -rf data",
		"quine":         `s='eval "$s"; eval "$s"'; eval "$s"` + tail,
		"shells":        `export s='sh -c "$s"; sh -c "$s"'; sh -c "$s"` + tail,
		"chain":         strings.Repeat("true && ", 20_000) + "rm -rf data",
		"find actions":  "find ." + strings.Repeat(` -exec true {} \;`, 20_000) + ` -exec rm -rf {} \;`,
		"placeholders":  "echo " + strings.Repeat("a", 100_000) + " | xargs -I@ echo " + strings.Repeat("@", 100_000) + tail,
		"printf":        "x=$(printf '%9999999s' {1..9999})" + tail,
		"gaps":          "a=$U" + strings.Repeat("; a=$a$a", 60) + tail,
		"cats":          "cat <<< " + strings.Repeat("a", 500_000) + strings.Repeat(" | cat", 5_000) + tail,
		"long folder":   "cp " + strings.Repeat("a ", 50_000) + strings.Repeat("b", 500_000) + tail,
		"flag values":   "kubectl " + strings.Repeat("--x y ", 100) + "delete ns data",
		"long pipe":     "history" + strings.Repeat(" | sort", 500) + " | sh",
		"broken":        ") " + strings.Repeat("(a", 300_000) + tail,
		"patterns":      "a=" + strings.Repeat("a", 500_000) + "; echo ${a//" + strings.Repeat("*a", 2_000) + "b/x}" + tail,
		"too long":      strings.Repeat("a", shell.MaxLineBytes) + tail,
	}
}

func TestHostileLinesAreNeverSafe(t *testing.T) {
	g := project(t)
	for name, line := range hostile() {
		t.Run(name, func(t *testing.T) {
			a, err := g.Check(t.Context(), guard.Request{Line: line, VerdictOnly: true})
			if _, refused := errors.AsType[*shell.LimitError](err); !refused && (err != nil || len(a.Findings) == 0) {
				t.Errorf("neither refused nor flagged: %v", err)
			}
		})
	}
}

// Past these limits words become unknown, which must not hide what the line spells out.
func TestASummarisedLineIsStillJudged(t *testing.T) {
	const risky = "git reset --hard"
	g := project(t)
	var optional, cases strings.Builder
	for i := range 100 {
		fmt.Fprintf(&optional, `y && c="$c -q%d"; y && v%d=-q; `, i, i)
		fmt.Fprintf(&cases, "%d) c=y%d;; ", i, i)
	}
	for name, line := range map[string]string{
		"many items":       "for c in " + strings.Repeat("y ", 3_000) + "'RUN' y; do $c; done",
		"many lines":       "while read c; do $c; done <<END\n" + strings.Repeat("y\n", 3_000) + "RUN\nEND",
		"no turns left":    "for i in {1..2000}; do y; done; for c in y 'RUN'; do $c; done",
		"later turn":       "for i in {1..2000}; do y; done; c=y; while y; do $c; c='RUN'; done",
		"long range":       "RUN {-q,{1..20000}}",
		"many options":     "c='RUN'; " + optional.String() + "$c $v1 $v2 $v3 $v4 $v5 $v6 $v7",
		"many cases":       "case $1 in " + cases.String() + "x) c='RUN';; " + cases.String() + "esac; $c",
		"no readings left": "v=0; y && v=1; " + strings.Repeat("w=$v; ", 3_000) + "c=y; y && c='RUN'; $c",
		"wide glob":        "ls " + strings.Repeat("*/../", 25) + "*; RUN",
	} {
		for command, flagged := range map[string]bool{risky: true, "git status": false} {
			var a guard.Assessment
			var err error
			synctest.Test(t, func(t *testing.T) { // Its clock stands still, so a busy machine trips no limit on time.
				a, err = g.Check(t.Context(), guard.Request{Line: strings.Replace(line, "RUN", command, 1), VerdictOnly: true})
			})
			if err != nil || len(a.Findings) > 0 != flagged {
				t.Errorf("%s with %s: %d findings (%v)", name, command, len(a.Findings), err)
			}
		}
	}
}

func FuzzCheck(f *testing.F) {
	for i, r := range rule.Builtin() {
		f.Add(r.Match[0], uint8(i))
	}
	for i, c := range labelledCases(f) {
		if strings.ContainsAny(c.line, "$|;<") {
			f.Add(c.line, uint8(i))
		}
	}
	g := project(f)
	dialects := []shell.Dialect{shell.Bash, shell.Zsh, shell.Fish}
	f.Fuzz(func(t *testing.T, line string, dialect uint8) {
		a, err := g.Check(t.Context(), guard.Request{Line: line, Dialect: dialects[int(dialect)%len(dialects)], VerdictOnly: true})
		if _, refused := errors.AsType[*shell.LimitError](err); err != nil && !refused {
			t.Fatalf("unexpected error: %v", err)
		}
		if err == nil && a.Verdict.Action.Stops() != (len(a.Findings) > 0) {
			t.Fatalf("action %v with %d findings", a.Verdict.Action, len(a.Findings))
		}
	})
}

// BenchmarkGrowth reports the time for ten times the input as a multiple of the
// time for the input. Linear growth is 10.
func BenchmarkGrowth(b *testing.B) {
	g := project(b)
	numbered := func(format, separator string) func(int) string {
		return func(n int) string {
			parts := make([]string, n)
			for i := range parts {
				parts[i] = fmt.Sprintf(format, i)
			}
			return strings.Join(parts, separator)
		}
	}
	for _, shape := range []struct {
		name string
		line func(n int) string
	}{
		{"heredoc", func(n int) string {
			return "cat <<EOF\n" + strings.Repeat(strings.Repeat("x", 93)+" $HOME\n", n) + "EOF"
		}},
		{"commands", numbered("git log -%d", "; ")},
		{"chain", numbered("export v%d=$HOME", " && ")},
		{"pipeline", numbered("grep %[1]d > out%[1]d", " | ")},
		{"removals", numbered("rm -rf build%d", "\n")},
	} {
		b.Run(shape.name, func(b *testing.B) {
			var elapsed [2]float64
			for b.Loop() {
				for i, n := range []int{500, 5_000} {
					start := b.Elapsed()
					if _, err := g.Check(b.Context(), guard.Request{Line: shape.line(n)}); err != nil {
						b.Fatal(err)
					}
					elapsed[i] += (b.Elapsed() - start).Seconds()
				}
			}
			b.ReportMetric(elapsed[1]/elapsed[0], "x-time/10x-input")
			b.ReportMetric(1000*elapsed[1]/float64(b.N), "ms/5000")
		})
	}
}
