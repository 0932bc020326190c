package shell

import "fmt"

// Dialect is the shell language that a line is written in.
type Dialect string

// The dialects. The zero value reads as Bash, which covers POSIX sh.
const (
	Bash Dialect = "bash"
	Zsh  Dialect = "zsh"
	Fish Dialect = "fish"
	// ZshNoComments is zsh at a prompt without interactive_comments, where "#" is a word.
	ZshNoComments Dialect = "zsh-no-comments"
)

// ParseDialect returns the dialect of that name.
func ParseDialect(name string) (Dialect, error) {
	switch dialect := Dialect(name); dialect {
	case Bash, Zsh, ZshNoComments, Fish:
		return dialect, nil
	}
	return "", fmt.Errorf("unknown dialect %q: use %s, %s, %s or %s", name, Bash, Zsh, ZshNoComments, Fish)
}
