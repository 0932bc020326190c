package printable

import "unicode/utf8"

// briefWidth is more than any sentence of ours needs, and less than a screen.
const briefWidth = 1000

// Brief is [Line] for a sentence that may quote a word of any length.
func Brief(text string) string { return Short(text, briefWidth) }

// Short is [Line] for text of any length. Past width characters, it keeps the
// start and the end.
func Short(text string, width int) string {
	if enough := width * utf8.UTFMax; len(text) > 2*enough {
		text = text[:enough] + text[len(text)-enough:] // The seam falls in what is left out.
	}
	line := []rune(Line(text))
	if len(line) <= width {
		return string(line)
	}
	const gap = " … "
	end := width / 3
	start := width - end - len([]rune(gap))
	return string(line[:start]) + gap + string(line[len(line)-end:])
}
