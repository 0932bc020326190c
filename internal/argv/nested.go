package argv

import (
	"shellfirm/internal/inline"
	"shellfirm/internal/shell"
)

// Code is a program in another language that a command hands to a database
// client or an interpreter.
type Code struct {
	Language inline.Language
	Text     shell.Word
}
