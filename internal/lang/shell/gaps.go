package shell

import "strings"

// The parser and the expander work on plain strings, so while text is in their
// hands each gap travels as one rune from Unicode's unassigned planes. A single
// rune survives quoting, splitting and a second parse, as in sh -c "rm $DIR".
const (
	firstMarker = 0x40000
	lastMarker  = 0xDFFFF
)

// gapTable gives each gap of a line its marker.
type gapTable struct {
	gaps    []*Gap
	markers map[*Gap]string
	// unset holds the marker of each variable that is not visibly set.
	unset map[string]string
}

func (t *gapTable) marker(gap *Gap) string {
	if marker, ok := t.markers[gap]; ok {
		return marker
	}
	// Once the planes are full the last gap stands for the rest: still unknown.
	if firstMarker+len(t.gaps) <= lastMarker {
		t.gaps = append(t.gaps, gap)
	}
	t.markers[gap] = string(rune(firstMarker + len(t.gaps) - 1))
	return t.markers[gap]
}

// variable returns the marker for the unknown value of a variable.
func (t *gapTable) variable(name string) string {
	if _, ok := t.unset[name]; !ok {
		t.unset[name] = t.marker(&Gap{Source: "$" + name[:min(len(name), maxSpelling)]})
	}
	return t.unset[name]
}

func (t *gapTable) isMarker(r rune) bool {
	return r >= firstMarker && int(r-firstMarker) < len(t.gaps)
}

func (t *gapTable) within(text string) bool {
	return len(t.gaps) > 0 && strings.ContainsFunc(text, t.isMarker)
}

func (t *gapTable) encode(word Word) string {
	if word.Known() {
		return word.Text
	}
	var text strings.Builder
	for _, p := range word.split() {
		if p.gap != nil {
			p.text = t.marker(p.gap)
		}
		text.WriteString(p.text)
	}
	return text.String()
}

func (t *gapTable) decode(text string) Word {
	if !t.within(text) {
		return Literal(text)
	}
	var pieces []piece
	start := 0
	for i, r := range text {
		if t.isMarker(r) {
			gap := t.gaps[r-firstMarker]
			pieces = append(pieces, piece{text: text[start:i]}, piece{gap.Source, gap})
			start = i + len(string(r))
		}
	}
	return assemble(append(pieces, piece{text: text[start:]}))
}
