package shell

import (
	"errors"
	"strings"
	"testing"

	"shellfirm/internal/sys/paths"
)

func TestTooManyCommandsAreRefusedBeforeAnyIsVisited(t *testing.T) {
	many := func(text string) string { return strings.Repeat(text, 1_000_000/len(text)) }
	for line, refused := range map[string]bool{
		many("a;"):                        true,
		many("a\n"):                       true,
		many("a&"):                        true,
		many("a|") + "a":                  true,
		many("a&&") + "a":                 true,
		many("a|a;"):                      true,
		many("a ';';"):                    true,
		"{ " + many("a;") + " }":          true,
		"echo $(" + many("a;") + ")":      true,
		") " + many("a;"):                 true,
		"echo " + many("{1..999} "):       true,
		"echo '" + many("a;") + "'":       false,
		"cat <<E\n" + many("a\n") + "E\n": false,
	} {
		visits := 0
		visit := func(*Command) (Word, bool) { visits++; return Word{}, false }
		unset := func(string) (string, bool) { return "", false }
		err := NewReader(t.Context(), Options{Visit: visit, LookupEnv: unset, Paths: new(paths.Resolver)}).Read(line)
		if _, got := errors.AsType[*LimitError](err); got != refused || refused != (visits == 0) {
			t.Errorf("%.20q: %d commands were visited (%v)", line, visits, err)
		}
	}
}
