package e2e

import (
	"slices"
	"strings"
	"testing"
)

// hookCase is a story that is told in each shell that it names.
type hookCase struct {
	name string
	// shells holds "bash", "trap" (bash's fallback), "zsh" and "fish". Empty means all.
	shells string
	// before and after are lines of the start-up file around the hook's.
	before, after string
	// refused is typed, challenged and refused, and none of it may run.
	refused string
	story   func(*session)
}

func TestBashHook(t *testing.T) { testHook(t, "bash", bashAs("bash"), hookCases()) }

func TestReleasedBashHook(t *testing.T) {
	testReleasedHook(t, bashAs("bash"))
	testReleasedHook(t, bashAs("bash", "--noediting"))
}

// Without a line editor, bash gets the same fallback as bash 3.2.
func TestBashTrapHook(t *testing.T) { testHook(t, "trap", bashAs("bash", "--noediting"), hookCases()) }

func testHook(t *testing.T, kind string, sh hookedShell, cases []hookCase) {
	t.Helper()
	for _, c := range cases {
		if c.shells != "" && !slices.Contains(strings.Fields(c.shells), kind) {
			continue
		}
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			s := sh.start(t, c.before, c.after)
			if c.story != nil {
				c.story(s)
			} else {
				s.send(c.refused)
				s.refuse(escape)
				s.ran()
			}
			s.exit()
		})
	}
}

func hookCases() []hookCase {
	return slices.Concat(unmissableLines(), hookStories(), hookFailures(), shellState(), dyingChecks(), rustPlugins(), undoStories(), allowStories(), promptKeys(), uninstallStories(), processCounts())
}

func unmissableLines() []hookCase {
	const posix = "bash trap zsh"
	return []hookCase{
		{name: "plain", refused: risky + "\r"},
		{name: "Ctrl-J", refused: risky + "\n"},
		{name: "Ctrl-O", shells: "bash zsh", after: "bindkey -e 2>/dev/null", refused: risky + "\x0f"},
		{name: "mentions shellfirm", refused: risky + " && echo shellfirm\r"},
		{name: "list", refused: "git first; " + risky + "; git third\r"},
		{name: "pipeline", refused: "git first | " + risky + " | git third\r"},
		{name: "substitution", refused: "git first $(" + risky + ")\r"},
		{name: "subshell", refused: "(git first; " + risky + ")\r", shells: posix},
		{name: "subshell, then more", shells: "bash zsh", refused: "(" + risky + "); git third\r"},
		{name: "loop", shells: posix, refused: "while " + risky + "; do git body; done\r"},
		{name: "alias", after: "alias nuke='git reset'", refused: "nuke --hard\r"},
		{name: "alias of an alias", after: "alias g=git; alias nuke='g reset'", refused: "nuke --hard\r"},
		{name: "alias in a substitution", after: "alias nuke='git reset'", refused: "echo $(nuke --hard)\r"},
		{name: "leading space", shells: "bash trap", before: "HISTCONTROL=ignoreboth", refused: " " + risky + "\r"},
		{name: "leading space", shells: "zsh", before: "setopt hist_ignore_space", refused: " " + risky + "\r"},
		{name: "leading space", shells: "fish", refused: " " + risky + "\r"},
		{name: "shared history", shells: "bash trap", before: "PROMPT_COMMAND='history -a; history -n'", refused: risky + "\r"},
		{name: "no history", shells: "bash trap", before: "set +o history; HISTSIZE=0", refused: risky + "\r"},
		{name: "strict options", shells: posix, before: "set -u -o pipefail", refused: risky + "\r"},
		{name: "paste", shells: "bash zsh fish", refused: paste("git first\n"+risky+"\ngit third") + "\r"},
		{name: "backslash", refused: "git reset \\\r--hard\r"},
		{name: "open quote", refused: "git first 'a\rb'; " + risky + "\r"},
		{name: "heredoc for a shell", shells: posix, refused: "sh <<EOF\r" + risky + "\rEOF\r"},
		{name: "open case", shells: posix, refused: "case a in\ra) " + risky + ";; esac\r"},
		{name: "open substitution", shells: posix, refused: "echo $(\r" + risky + ")\r"},
		{name: "open array", shells: posix, refused: "a=(\rb); " + risky + "\r"},
		{name: "open test", shells: posix, refused: "[[ a &&\rb ]] && " + risky + "\r"},
		{name: "function with a short name", shells: posix, refused: "f() { " + risky + "; }; f\r"},
		{name: "read-only prompts", shells: "bash", before: "readonly PROMPT_COMMAND=: PS1 PS2", refused: risky + "\r"},
		{name: "builtins are aliases", shells: posix, before: "alias kill=false print=false type=false whence=false", refused: "git first 'a\rb'; " + risky + "\r"},
		{name: "block", shells: posix, refused: "for i in 1; do\rgit first\r" + risky + "; done\r"},
		{name: "block", shells: "fish", refused: "for i in 1\rgit first\r" + risky + "\rend\r"},
		{name: "vi insert", shells: "bash zsh", after: "set -o vi", refused: risky + "\r"},
		{name: "vi normal", shells: "bash zsh", after: "set -o vi", refused: risky + escape + "0\r"},
		{name: "vi Ctrl-D", shells: "bash", after: "set -o vi", refused: risky + "\x04"},
		{name: "vi insert", shells: "fish", after: "fish_vi_key_bindings", refused: risky + "\r"},
		{name: "vi normal", shells: "fish", after: "fish_vi_key_bindings; bind -M insert -m default @ repaint", refused: risky + "@\r"},

		{name: "global alias", shells: "zsh", after: "alias -g HARD=--hard", refused: "git reset HARD\r"},
		{name: "short loop", shells: "zsh", refused: "for i (a b) " + risky + "\r"},
		{name: "short if", shells: "zsh", refused: "if [[ -n a ]] { " + risky + " }\r"},
		{name: "glob qualifier", shells: "zsh", refused: "echo /(e:'" + risky + "':)\r"},
		{name: "hash is a word", shells: "zsh", refused: "echo a # && " + risky + "\r"},
		{name: "own interrupt trap", shells: "zsh", after: "TRAPINT() { return 0 }", refused: risky + "\r"},
		{name: "odd options", shells: "zsh", before: "setopt ksh_arrays sh_word_split no_unset", refused: risky + "\r"},

		{name: "parentheses", shells: "fish", refused: "echo (" + risky + ")\r"},
		{name: "and", shells: "fish", refused: "git first; and not " + risky + "\r"},
		{name: "function as alias", shells: "fish", after: "function nuke; git reset $argv; end", refused: "nuke --hard\r"},
		{name: "abbreviation", shells: "fish", after: "abbr nuke '" + risky + "'", refused: "git first; nuke\r"},
		{name: "abbreviation on a later line", shells: "fish", after: "abbr nuke '" + risky + "'", refused: paste("git first\nnuke") + "\r"},
		{name: "abbreviation anywhere", shells: "fish", after: "abbr --position anywhere H -- --hard", refused: "git reset H\r"},
		{name: "computed abbreviation", shells: "fish", refused: "git reset h4rd\r",
			after: "function hard; echo --hard; end; abbr h --position anywhere --regex 'h.rd' --function hard"},
		{name: "Enter rebound", shells: "fish", after: `function mine; commandline -f execute; end; bind \r mine`, refused: risky + "\r"},
	}
}
