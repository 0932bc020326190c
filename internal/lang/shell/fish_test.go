package shell

import (
	"os"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/syntax"
)

// fishCases reads pairs of paragraphs: fish, a line "=>", then bash.
func fishCases(tb testing.TB) (cases [][2]string) {
	tb.Helper()
	text, err := os.ReadFile("testdata/fish.txt")
	if err != nil {
		tb.Fatal(err)
	}
	for paragraph := range strings.SplitSeq(strings.TrimSpace(string(text)), "\n\n") {
		fish, bash, _ := strings.Cut(paragraph, "\n=> ")
		cases = append(cases, [2]string{fish, bash})
	}
	return cases
}

func TestFishToBash(t *testing.T) {
	for _, c := range fishCases(t) {
		got := fishToBash(c[0], nil)
		if got != c[1] {
			t.Errorf("%s\n got %s\nwant %s", c[0], got, c[1])
		}
		if _, err := syntax.NewParser().Parse(strings.NewReader(got), ""); err != nil {
			t.Errorf("%s\ngives %s\nwhich does not parse: %v", c[0], got, err)
		}
	}
}

func TestFishNestingHidesNothing(t *testing.T) {
	for _, opener := range []string{"echo (", `echo "$(`, "echo $a[("} {
		got := fishToBash(strings.Repeat(opener, 1000)+"git clean -fd", nil)
		if !strings.HasSuffix(got, "; git clean -fd") {
			t.Errorf("under %q, the translation ends with %q", opener, got[len(got)-40:])
		}
	}
}

// A token that is not consumed would loop for ever, which fuzzing is slow to show.
func TestFishToBashAlwaysEnds(t *testing.T) {
	const chars = "(){}[]$&|<>\\'\"#,2 "
	for _, a := range chars {
		for _, b := range chars {
			for _, c := range chars {
				start := string([]rune{a, b, c})
				for _, line := range []string{start, "x " + start + "y", "$v[" + start} {
					if got := fishToBash(line, nil); len(got) > 200 {
						t.Errorf("%q became %q", line, got)
					}
				}
			}
		}
	}
}

func FuzzFishToBash(f *testing.F) {
	for _, c := range fishCases(f) {
		f.Add(c[0])
	}
	f.Fuzz(func(t *testing.T, line string) {
		const growth, overhead = 24, 64
		if got := fishToBash(line, nil); len(got) > growth*len(line)+overhead {
			t.Errorf("%d bytes became %d", len(line), len(got))
		}
	})
}
