package find

import "testing"

func TestGlobsAreReadAsFnmatchDoes(t *testing.T) {
	for glob, name := range map[string]string{
		"*": ".a/\nb", "a**c": "a/b/c", "[a": "[a", "[]a]": "]", "[!a]": "b", "[^a]": "b", `\*`: "*", `\[a\]`: "[a]",
		"[[:alpha:]]": "é", "[[:upper:][:digit:]]": "É", "+(a){b,c}": "+(a){b,c}",
	} {
		if compiled, ok := compile(translateGlob, glob, false); !ok || !compiled.MatchString(name) {
			t.Errorf("%q does not match %q", glob, name)
		}
	}
	for _, glob := range []string{`a\`, `[\a]`, "[[.a.]]", "[[=a=]]", "[z-a]"} {
		if _, ok := compile(translateGlob, glob, false); ok {
			t.Errorf("%q is accepted", glob)
		}
	}
}
