package shell

// Dialect is the shell language that a line is written in.
type Dialect string

// The dialects. The zero value reads as Bash, which covers POSIX sh.
const (
	Bash Dialect = "bash"
	Zsh  Dialect = "zsh"
	Fish Dialect = "fish"
)
