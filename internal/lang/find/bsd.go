package find

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"shellfirm/internal/lang/shell"
	"shellfirm/internal/sys/walk"
)

// readSwitches reads a cluster of leading options, such as "-Ex", of which a last "f" names a start point.
// It returns how many words that took. GNU find has no clusters, but the command may be meant for another machine.
func (c *Command) readSwitches(args []shell.Word) int {
	word := args[0]
	letters, isOption := strings.CutPrefix(word.Text, "-")
	rest := strings.TrimLeft(letters, "EHLPXdsx")
	length := 1
	switch {
	case !isOption || letters == "":
		return 0
	case rest == "f" && len(args) > 1:
		c.Roots, length = append(c.Roots, args[1]), 2
	case c.bsd && len(rest) > 1 && rest[0] == 'f':
		c.Roots = append(c.Roots, word.Slice(len(word.Text)-len(rest)+1, len(word.Text)))
	case rest != "":
		return 0
	}
	for _, letter := range strings.TrimSuffix(letters, rest) {
		c.options = append(c.options, "-"+string(letter))
	}
	return length
}

// bsdTest reads the tests that BSD find takes otherwise than GNU's.
func (p *parser) bsdTest(name string) test {
	if !p.bsd {
		return nil
	}
	var value string
	if len(p.words) > 0 {
		value = strings.TrimLeft(p.words[0], "+-")
	}
	suffix := strings.TrimLeft(value, "0123456789")
	switch {
	case name == "-depth" && suffix != value:
		sign, n := p.number(p.next())
		return func(f *file) bool { return cmp.Compare(uint64(f.depth), n) == sign }
	case name == "-size":
		return p.bsdSize(suffix)
	case slices.Contains([]string{"-atime", "-ctime", "-mtime"}, name) && suffix != "":
		return p.exactAge(name[1])
	case slices.Contains([]string{"-regextype", "-daystart", "-xtype"}, name):
		p.fail(name)
	}
	return nil
}

// bsdSize compares bytes when there is a unit, so "-size -1M" finds every file below a mebibyte.
// One unit anywhere in the expression makes a bare number count bytes too.
func (p *parser) bsdSize(unit string) test {
	text, scale := p.next(), 1.0
	if power := strings.Index("ckMGTP", unit); len(unit) == 1 && power >= 0 {
		text, scale, p.sizesInBytes = strings.TrimSuffix(text, unit), float64(uint64(1)<<(10*power)), true
	}
	inBlocks := p.compares(text, func(s walk.Stat) uint64 { return (uint64(s.Size) + 511) / 512 })
	sign, n := p.number(text)
	return func(f *file) bool {
		if !p.sizesInBytes {
			return inBlocks(f)
		}
		return cmp.Compare(float64(f.stat().Size), float64(n)*scale) == sign
	}
}

// exactAge reads an age with units, such as "+1h30m", which is compared to the second.
func (p *parser) exactAge(which byte) test {
	text := p.next()
	rest := strings.TrimLeft(text, "+-")
	sign, _ := p.number(strings.TrimSuffix(text, rest) + "0")
	var limit int64
	for rest != "" {
		at := strings.IndexAny(rest, "smhdw")
		n, err := strconv.ParseUint(rest[:max(at, 0)], 10, 32)
		if err != nil {
			p.fail(text)
			break
		}
		unit := [...]time.Duration{time.Second, time.Minute, time.Hour, day, 7 * day}[strings.IndexByte("smhdw", rest[at])]
		limit, rest = limit+int64(n)*int64(unit.Seconds()), rest[at+1:]
	}
	return func(f *file) bool { return cmp.Compare(p.now.Unix()-stamp(f, which).Unix(), limit) == sign }
}
