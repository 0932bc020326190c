package e2e

import (
	"flag"
	"fmt"
	"html"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/hinshun/vt10x"
)

var record = flag.Bool("record", false, "rewrite the terminal recording")

const (
	recordedPage = "docs/getting-started.md"
	recordedFile = "docs/recording.svg"
	// recordedFrom is the first line of the page's transcripts that the recording shows.
	recordedFrom = "$ rm "
)

// TestRecording records the real program in a real bash, and checks that the stored recording shows the same.
func TestRecording(t *testing.T) {
	r := new(reader)
	r.follow(t, readPage(t, recordedPage))
	var rows []row
	for _, screen := range r.shown {
		if len(rows) > 0 || strings.HasPrefix(screen[0].String(), recordedFrom) {
			rows = append(rows, screen...)
		}
	}
	svg, file := strings.ReplaceAll(animate(rows), r.box.Host.Home(), "/home/me"), filepath.Join(checkout, recordedFile)
	if *record && !t.Failed() {
		r.must(os.WriteFile(file, []byte(svg), 0o644))
	}
	stored, err := os.ReadFile(file)
	r.must(err)
	markup := regexp.MustCompile(`(?s)<style>.*</style>|<[^>]*>`)
	r.compare(markup.ReplaceAllString(string(stored), ""), markup.ReplaceAllString(svg, ""))
}

// The sizes are in pixels.
const (
	cellWidth, cellHeight, margin = 8.4, 19, 16
	background                    = "#16181d"
)

// palette holds the eight basic colours. Bold text has the bright twin of its colour.
var palette = [8]string{"#6b7280", "#ff7b72", "#7ee787", "#f2cc60", "#79c0ff", "#d2a8ff", "#76e3ea", "#e6edf3"}

// animate draws rows as an SVG in which each command is typed, and its output then appears.
// A viewer that does not animate shows them all.
func animate(rows []row) string {
	const keystroke, pause, toRead, toLook = 45 * time.Millisecond, 900 * time.Millisecond, 3500 * time.Millisecond, 6 * time.Second
	type reveal struct {
		from, until time.Duration
		steps       int
	}
	var reveals []reveal
	var now time.Duration
	columns := 0
	for _, r := range rows {
		length := utf8.RuneCountInString(r.String())
		next := reveal{now, now + time.Millisecond, 1}
		if strings.HasPrefix(r.String(), "$ ") {
			next = reveal{now + pause, now + pause + time.Duration(length)*keystroke, length + 1}
		}
		if now = next.until; strings.Contains(r.String(), "? ") {
			now += toRead
		}
		reveals, columns = append(reveals, next), max(columns, length)
	}
	total := now + toLook

	var style, body strings.Builder
	for i, r := range rows {
		percent := func(at time.Duration) float64 { return 100 * at.Seconds() / total.Seconds() }
		covered := float64(utf8.RuneCountInString(r.String())+1) * cellWidth
		fmt.Fprintf(&style, "#r%d{animation:r%[1]d %.1fs steps(%d) infinite}@keyframes r%[1]d{0%%,%.3[4]f%%{transform:none}%.3f%%,to{transform:translate(%.0fpx)}}\n",
			i, total.Seconds(), reveals[i].steps, percent(reveals[i].from), percent(reveals[i].until), covered)
		fmt.Fprintf(&body, `<text x="%d" y="%d">%s</text><rect id="r%d" x="%d" y="%d" width="100%%" height="%d"/>`+"\n",
			margin, margin+i*cellHeight+14, coloured(r), i, margin-1, margin+i*cellHeight, cellHeight)
	}
	return fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" width="%.0f" viewBox="0 0 %.0[1]f %d" role="img" xml:space="preserve">
<style>
text{font:14px ui-monospace,Menlo,Consolas,"DejaVu Sans Mono",monospace;fill:%s;white-space:pre}
rect{fill:%s}rect[id]{transform:translate(100%%)}
@media (prefers-reduced-motion:no-preference){
%s}
</style>
<rect width="100%%" height="100%%" rx="8"/>
%s</svg>
`, float64(columns)*cellWidth+2*margin, len(rows)*cellHeight+2*margin, palette[vt10x.LightGrey], background, &style, &body)
}

func coloured(r row) string {
	var text strings.Builder
	for _, s := range r {
		if s.colour.ANSI() {
			fmt.Fprintf(&text, `<tspan fill="%s">%s</tspan>`, palette[s.colour%8], html.EscapeString(s.text))
		} else {
			text.WriteString(html.EscapeString(s.text))
		}
	}
	return strings.TrimRight(text.String(), " ")
}
