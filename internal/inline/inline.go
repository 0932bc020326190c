// Package inline says what a program in another language would do: an SQL,
// Redis or Mongo statement, or a one-liner given to an interpreter.
//
// It reads only as much of each language as it takes to tell a call or a
// statement from a string or a comment that mentions one. It never fails:
// text that it cannot follow has no effects.
package inline

// Language names what a text is written in.
type Language string

// Effect is one thing that a program does. Exactly one field is set.
type Effect struct {
	// Statement is a database operation, reduced to the lower-case words that
	// rules match: "drop table users".
	Statement []string
	// Command is the shell command that a call runs or amounts to:
	// shutil.rmtree("data") is "rm -r -- data".
	Command []Argument
	// Script is text that the program hands to a shell.
	Script string
}

// Argument is one word of an equivalent command.
type Argument struct {
	Text string
	// Computed is set when Text is the source of an expression, not its value.
	Computed bool
}
