package shell

import (
	"iter"
	"strings"
)

// Word is one argument as the program would receive it.
type Word struct {
	// Text is the expanded value. A part that cannot be known stands as it
	// was written, as in "$DIR/out", so Text is never misleadingly empty.
	Text string
	// Glob is the pattern that produced the word, directly or through a loop
	// variable. A pattern that matches nothing gives one word: itself.
	Glob string
	// Listed is set for an item that xargs or a read loop took from its input.
	Listed bool

	// pieces is nil for a known word.
	pieces *[]piece
}

// piece is a run of known text, or the spelling of one gap.
type piece struct {
	text string
	gap  *Gap
}

// Gap is a part of a word whose value is only decided when the line runs.
type Gap struct {
	// Source is how the gap was written: "$DIR", "$(date)", "{}".
	Source string
	// From is the command whose output fills the gap, if there is one.
	From *Command
	// Split says how that output is cut into words. Any but Whole means that
	// the gap stands for each of many values.
	Split Split
	// Stream is the content behind a process substitution, "<(cmd)".
	Stream *Input
}

// Split is a way to cut a command's output into words.
type Split int

// The ways to cut output.
const (
	Whole    Split = iota // "$(cmd)": all of it is one word
	AtBlanks              // $(cmd), plain xargs
	AtLines               // read, xargs -I
	AtNUL                 // xargs -0, read -d '', find -exec
)

// Literal returns a known word.
func Literal(text string) Word { return Word{Text: text} }

// Literals returns a known word for each text.
func Literals(texts ...string) []Word {
	words := make([]Word, len(texts))
	for i, text := range texts {
		words[i] = Literal(text)
	}
	return words
}

// Unknown returns a word that is one gap and nothing else.
func Unknown(gap Gap) Word {
	return Word{Text: gap.Source, pieces: &[]piece{{gap.Source, &gap}}}
}

// Texts returns the text of each word.
func Texts(words []Word) []string {
	texts := make([]string, len(words))
	for i, word := range words {
		texts[i] = word.Text
	}
	return texts
}

// Known reports whether Text is exactly what the program would receive.
func (w Word) Known() bool { return w.pieces == nil }

// Is reports whether the word is known to be text.
func (w Word) Is(text string) bool { return w.Known() && w.Text == text }

// Many reports whether the word is one of a set that nobody typed out: it
// comes from a glob, from xargs or from a command's output.
func (w Word) Many() bool {
	return w.Glob != "" || w.Listed || w.cutAt() != Whole
}

// cutAt returns how the values behind the word were cut apart.
func (w Word) cutAt() Split {
	split := Whole
	if w.Listed {
		split = AtLines
	}
	for _, gap := range w.Gaps() {
		split = max(split, gap.Split)
	}
	return split
}

// Gaps returns the unknown parts of the word, in order.
func (w Word) Gaps() []*Gap {
	if w.Known() {
		return nil
	}
	var gaps []*Gap
	for _, p := range w.split() {
		if p.gap != nil {
			gaps = append(gaps, p.gap)
		}
	}
	return gaps
}

// Parts yields the word's text in runs, each with its gap, or with nil if it is known.
func (w Word) Parts() iter.Seq2[string, *Gap] {
	return func(yield func(string, *Gap) bool) {
		for _, p := range w.split() {
			if !yield(p.text, p.gap) {
				return
			}
		}
	}
}

// Feed returns the gap of a word that stands for another command's output and
// nothing else, as in `rm $(find …)` or `find … | xargs rm`. Otherwise it is nil.
func (w Word) Feed() *Gap {
	if pieces := w.split(); len(pieces) == 1 && pieces[0].gap != nil && pieces[0].gap.From != nil {
		return pieces[0].gap
	}
	return nil
}

// Slice returns the word for Text[start:end]. A gap that is cut stays a gap.
func (w Word) Slice(start, end int) Word {
	var kept []piece
	for _, p := range w.split() {
		if from, to := max(start, 0), min(end, len(p.text)); from < to {
			kept = append(kept, piece{p.text[from:to], p.gap})
		}
		start, end = start-len(p.text), end-len(p.text)
	}
	return assemble(kept)
}

// Cut splits the word around the first sep, like [strings.Cut].
func (w Word) Cut(sep string) (before, after Word, found bool) {
	offset := 0
	for _, p := range w.split() {
		if i := strings.Index(p.text, sep); i >= 0 && p.gap == nil {
			return w.Slice(0, offset+i), w.Slice(offset+i+len(sep), len(w.Text)), true
		}
		offset += len(p.text)
	}
	return w, Word{}, false
}

// Replace puts with in place of every old in the known text of the word.
func (w Word) Replace(old string, with Word) Word {
	if !strings.Contains(w.Text, old) {
		return w
	}
	var pieces []piece
	for _, p := range w.split() {
		if p.gap != nil {
			pieces = append(pieces, p)
			continue
		}
		for i, text := range strings.Split(p.text, old) {
			if i > 0 {
				pieces = append(pieces, with.split()...)
			}
			pieces = append(pieces, piece{text: text})
		}
	}
	replaced := assemble(pieces)
	replaced.Glob, replaced.Listed = with.Glob, with.Listed
	return replaced
}

// Join makes one word of several, with sep between them.
func Join(words []Word, sep string) Word {
	var pieces []piece
	for i, word := range words {
		if i > 0 {
			pieces = append(pieces, piece{text: sep})
		}
		pieces = append(pieces, word.split()...)
	}
	return assemble(pieces)
}

func (w Word) split() []piece {
	if w.Known() {
		return []piece{{text: w.Text}}
	}
	return *w.pieces
}

func assemble(pieces []piece) Word {
	var text strings.Builder
	var kept []piece
	known := true
	for _, p := range pieces {
		if p.text != "" || p.gap != nil {
			text.WriteString(p.text)
			kept = append(kept, p)
			known = known && p.gap == nil
		}
	}
	if known {
		return Literal(text.String())
	}
	return Word{Text: text.String(), pieces: &kept}
}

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
