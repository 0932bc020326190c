package config

import (
	"fmt"
	"strconv"
)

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
	place := p.Path
	if p.Line > 0 {
		place += ":" + strconv.Itoa(p.Line)
	}
	return fmt.Sprintf("%s: %s", place, p.Message)
}

// Hint says what to do next.
func (p *Problem) Hint() string { return p.Fix }
