package argv

import (
	"fmt"
	"strings"
	"testing"

	"shellfirm/internal/lang/shell"
)

func words(line string) []shell.Word { return shell.Literals(strings.Fields(line)...) }

func TestParse(t *testing.T) {
	for _, c := range []struct {
		grammar    Grammar
		line, want string
	}{
		{Grammar{}, "a -rf b --force -", "-r -f --force [a b -]"},
		{Grammar{}, "-r -- -f --", "-r [-f --]"},
		{Valued("-e --exclude"), "-fe x -ey --exclude z --exclude=w a", "-f -e=x -e=y --exclude=z --exclude=w [a]"},
		{Valued("-e"), "-e", "-e []"},
		{Grammar{Attached: []string{"-p"}}, "-psecret -p db", "-p=secret -p [db]"},
		{Grammar{SingleDash: true}, "-auto-approve -var=a", "-auto-approve -var=a []"},
		{Grammar{InOrder: true}, "-n rm -rf a", "-n [rm -rf a]"},
		{Grammar{}, "-é", "-é []"},
	} {
		args, got := c.grammar.Parse(words(c.line)), ""
		for _, flag := range args.Flags {
			if got += flag.Name; flag.Value != nil {
				got += "=" + flag.Value.Text
			}
			got += " "
		}
		if got += fmt.Sprint(shell.Texts(args.Operands)); got != c.want {
			t.Errorf("%s: got %s, want %s", c.line, got, c.want)
		}
	}
}

func TestHas(t *testing.T) {
	abbreviated := Grammar{Abbreviated: true}
	for _, c := range []struct {
		grammar    Grammar
		line, flag string
		want       bool
	}{
		{abbreviated, "--recur", "--recursive", true},
		{Grammar{}, "--recur", "--recursive", false},
		{abbreviated, "--force", "--force-with-lease", false},
		{abbreviated, "--force-with-lease", "--force", false},
		{Grammar{SingleDash: true}, "--force", "-force", true},
		{Grammar{IgnoreCase: true}, "--Force", "--force", true},
		{Grammar{}, "--dry-run=client", "--dry-run", true},
		{Grammar{}, "--dry-run --dry-run=none", "--dry-run", false},
		{Grammar{}, "-f=false", "-f", false},
	} {
		if got := c.grammar.Parse(words(c.line)).Has(c.flag); got != c.want {
			t.Errorf("%s has %s = %v", c.line, c.flag, got)
		}
	}
}

func TestALaterFlagTakesAnEarlierOneBack(t *testing.T) {
	for line, want := range map[string]bool{
		"-n":                    true,
		"--no-dry-run -n":       true,
		"--dry-run=false -n":    true,
		"-n --no-verify":        true,
		"-n --list=false":       true,
		"--list --no-dry-run":   true,
		"-n --no-dry-run":       false,
		"--dry --no-dry":        false,
		"--dry-run --nodry-run": false,
		"-n --dry-run=false":    false,
		"--dry-run -n=false":    false,
		"--no-act --act":        false,
	} {
		args := Grammar{Abbreviated: true}.Parse(words(line))
		if got := args.Has("-n", "--dry-run", "--list", "--no-act"); got != want {
			t.Errorf("%s: on = %v, want %v", line, got, want)
		}
	}
}
