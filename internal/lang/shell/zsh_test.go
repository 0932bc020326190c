package shell

import "testing"

func TestDialects(t *testing.T) {
	box := tree(t)
	for _, c := range []struct {
		dialect    Dialect
		line, want string
	}{
		{Zsh, `x *(.)`, "x [a.log] [b.log] [my file]"},
		{Zsh, `x *(/) *(@) none*(N)`, "x [docs] [link]"},
		{Zsh, `x *den(D) docs/**/*(.D)`, "x [.hidden] [docs/api/v1.md] [docs/guide.md]"},
		{Zsh, `x *(m+7)`, "x <*(m+7)>"},
		{Zsh, `y *(e:'x a:b':) *.log(Ne{x c})`, "x [a:b]; x [c]"},
		{Zsh, `x '*(.)' \(a\)`, "x [*(.)] [(a)]"},
		{Zsh, `x >! a; x >>! b`, "x > [a]; x >> [b]"},
		{Zsh, `y =(x a); =x b`, "x [a]; x [b]"},
		{Zsh, `for i (a b) x $i`, "x [a]; x [b]"},
		{Zsh, `v='a b' e=; $e x $v $v/c $e`, "x [a b] [a b/c]"},
		{Zsh, `v='x a b'; ${=v}; $=v`, "x [a] [b]; x [a] [b]"},
		{Zsh, `x <1-5>.log *.log~a.log *~ '<1-5>'`, "x <<1-5>.log> <*.log~a.log> [*~] [<1-5>]"},
		{Zsh, `v=(a 'b c'); x $v`, "x [a] [b c]"},
		{Zsh, `x a # && x b`, "x [a]"},
		{ZshNoComments, `x a '#' # b # && x c`, "x [a] [#] [#] [b] [#]; x [c]"},
		{ZshNoComments, `x docs/**/v*`, "x [docs/api/v1.md]"},
		{Fish, `set l a 'b c'; for i in $l; x $i; end`, "x [a]; x [b c]"},
		{Fish, `cd docs; and x **.md`, "x [api/v1.md] [guide.md] in docs"},
		{Fish, `function f -a n; x $n $argv[2]; end; f a b`, "x [a] [b]"},
		{Fish, `switch (x a); case b; x c; end`, "x [a]; x [c]"},
	} {
		commands, _, err := readAll(t, box, c.line, Options{Dialect: c.dialect})
		if got := describe(box, commands); err != nil || got != c.want {
			t.Errorf("%s: %s\n got: %s (%v)\nwant: %s", c.dialect, c.line, got, err, c.want)
		}
	}
}

func TestZshNoglob(t *testing.T) {
	commands, _, err := readAll(t, tree(t), "noglob x *.log; x *.log", Options{Dialect: Zsh})
	if err != nil || len(commands) != 2 || commands[0].String() != "noglob x *.log" || commands[1].String() != "x a.log b.log" {
		t.Errorf("got %v, %v", commands, err)
	}
}
