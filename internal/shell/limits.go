package shell

import "fmt"

// MaxLineBytes is the size of the longest line that is read.
const MaxLineBytes = 1 << 20

// LimitError reports a line that is too large or too deep to be judged.
// Such a line is never safe.
type LimitError struct {
	// What names the limit, such as "bytes" or "levels of nesting".
	What string
	Max  int
}

func (e *LimitError) Error() string {
	return fmt.Sprintf("the command is past the limit of %d %s", e.Max, e.What)
}
