package e2e

import (
	"strings"

	"github.com/hinshun/vt10x"
)

// row is a line of the screen, as stretches of one colour.
type row []stretch

type stretch struct {
	text   string
	colour vt10x.Color
}

func (r row) String() string {
	var text strings.Builder
	for _, s := range r {
		text.WriteString(s.text)
	}
	return strings.TrimRight(text.String(), " ")
}

// draw returns what some output leaves on an empty screen.
func draw(output []byte) (rows []row) {
	const width, height = 200, 200
	screen := vt10x.New(vt10x.WithSize(width, height))
	_, _ = screen.Write(output) // It fails only on a character that is cut short.
	for y := range screen.Cursor().Y {
		var r row
		for x := range width {
			cell := screen.Cell(x, y)
			if len(r) == 0 || r[len(r)-1].colour != cell.FG {
				r = append(r, stretch{colour: cell.FG})
			}
			r[len(r)-1].text += string(cell.Char)
		}
		rows = append(rows, r)
	}
	return rows
}

func plainText(rows []row) string {
	var text strings.Builder
	for _, r := range rows {
		text.WriteString(r.String() + "\n")
	}
	return text.String()
}
