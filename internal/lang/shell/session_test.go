package shell

import (
	"strings"
	"testing"
)

func TestSession(t *testing.T) {
	box := tree(t)
	box.Files("../outside/docs/far.md", "../outside/.conf/c", "n/keep", "n/drop", "n/drop.o")
	variables := map[string]Value{
		"D": {Text: "docs"}, "L": {List: []string{"a b", "c/d.e"}}, "F": {Text: "src/lib/a.tar.gz"}, "W": {Text: "p q"}, "G": {Text: "*.log"},
	}
	for _, c := range []struct {
		dialect             Dialect
		options, line, want string
	}{
		{Bash, "", `x "$D"/*.md "${L[@]}" $NONE`, "x [docs/guide.md] [a b] [c/d.e] <$NONE>"},
		{Bash, "", `D=n; x $D; unset W; x $W`, "x [n]; x"},
		{Fish, "", `x $D/*.md $L $L[2]`, "x [docs/guide.md] [a b] [c/d.e] [c/d.e]"},

		{Bash, "dotglob", `x *den; shopt dotglob; x *den; shopt -u dotglob; x *den`, "x [.hidden]; x [.hidden]; x [*den]"},
		{Bash, "globstar nocaseglob nullglob", `x docs/**/v* A.LO* none*`, "x [docs/api/v1.md] [a.log]"},
		{Bash, "noglob", `x *.log`, "x [*.log]"},
		{Bash, "", `setopt globdots; x *den`, "x [*den]"},
		{Zsh, "globdots -caseglob", `shopt -u dotglob; x *DEN`, "x [.hidden]"},
		{Zsh, "", `setopt NO_CASE_GLOB; x A.*; setopt caseglob; set -f; x A.* a.*`, "x [a.log]; x [A.*] [a.log]"},
		{Zsh, "extendedglob", `x n/^keep n/*~*.o n/d^*.o HEAD~1 HEAD^`, "x [n/drop] [n/drop.o] [n/drop] [n/keep] [n/drop] [HEAD~1] [HEAD^]"},
		{Zsh, "extendedglob", `x ^n/keep a#.log n/^keep(.) '^a'`, "x <^n/keep> <a#.log> [n/drop] [n/drop.o] [^a]"},
		{Zsh, "", `x n/^keep; setopt extended_glob; x n/^d*`, "x [n/^keep]; x [n/keep]"},
		{Zsh, "extendedglob", `y ^$(x *.log)`, "x [a.log] [b.log]"},
		{Zsh, "globstarshort", `x **.md (a|b).log`, "x <**.md> <(a|b).log>"},

		{Bash, "", `CDPATH=../outside; cd docs; x *`, "x [far.md] in ../outside/docs"},
		{Bash, "", `CDPATH=../outside cd .conf; x *`, "x [c] in ../outside/.conf"},
		{Bash, "", `CDPATH=../outside; cd ./docs; x`, "x in docs"},
		{Bash, "", `CDPATH=$NONE; cd docs; x`, "x in ?"},
		{Zsh, "", `cdpath=(../outside); cd docs; x`, "x in docs"},
		{Zsh, "", `cdpath=(../outside .); cd docs; x`, "x in ../outside/docs"},
		{Fish, "", `set CDPATH /none ../outside; cd docs; x`, "x in ../outside/docs"},

		{Zsh, "", `x $L[1] ${L[-1]} "$L" $L[1,2] $#L $D[1,2] $L[0] $L[$NONE]`, "x [a b] [c/d.e] [a b c/d.e] [a b] [c/d.e] [2] [do] <$L[$NONE]>"},
		{Zsh, "", `x $F:h "$F:t:r" ${F:e} $F:h/b $L:t $F:s/lib/bin/ $D:/a $NONE:h`, "x [src/lib] [a.tar] [gz] [src/lib/b] [a b] [d.e] [src/bin/a.tar.gz] [docs:/a] <${NONE:h}>"},
		{Zsh, "", `x $W $G ${~G}; v=$L[2]; x $v`, "x [p q] [*.log] [a.log] [b.log]; x [c/d.e]"},
		{Zsh, "shwordsplit ksharrays", `x $W "${L[0]}"`, "x [p] [q] [a b]"},

		{Bash, "histexpand", `x !$ !* "!!" !-2:1 !x:$/b`, "x <!$> <!*> <!!> <!-2:1> <!x:$/b>"},
		{Bash, "histexpand", `x '!$' \!a "a!" ! a!=b ${!NONE} [!a].log`, "x [!$] [!a] [a!] [!] [a!=b] <${!NONE}> [b.log]"},
		{Bash, "histexpand", `^a^b^; x c`, "x [c]"},
		{Bash, "", `x !$`, "x [!$]"},
	} {
		session := Session{Interactive: true, Options: map[string]bool{}, Variables: variables}
		for option := range strings.FieldsSeq(c.options) {
			session.Options[strings.TrimPrefix(option, "-")] = option[0] != '-'
		}
		commands, _, err := readAll(t, box, c.line, Options{Dialect: c.dialect, Session: session})
		if got := describe(box, commands); err != nil || got != c.want {
			t.Errorf("%s with %q: %s\n got: %s (%v)\nwant: %s", c.dialect, c.options, c.line, got, err, c.want)
		}
	}
}
