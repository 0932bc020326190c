package config

import "fmt"

// Problem is something wrong with a file, and where.
type Problem struct {
	Path string
	// Line is zero when the problem is with the file as a whole.
	Line    int
	Message string
	// Fix says what to do about it.
	Fix string
}

func (p *Problem) Error() string {
	switch {
	case p.Path == "":
		return p.Message
	case p.Line == 0:
		return fmt.Sprintf("%s: %s", p.Path, p.Message)
	}
	return fmt.Sprintf("%s:%d: %s", p.Path, p.Line, p.Message)
}

// Hint says what to do next.
func (p *Problem) Hint() string { return p.Fix }
