package printable

// Short is [Line] for text of any length. Past width characters, it keeps the
// start and the end.
func Short(text string, width int) string {
	line := []rune(Line(text))
	if len(line) <= width {
		return string(line)
	}
	const gap = " … "
	end := width / 3
	start := width - end - len([]rune(gap))
	return string(line[:start]) + gap + string(line[len(line)-end:])
}
