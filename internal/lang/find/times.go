package find

import (
	"strconv"
	"strings"
	"time"
)

const day = 24 * time.Hour

func (p *parser) timeTest(name string) test {
	switch name {
	case "-daystart":
		year, month, today := p.now.Date()
		p.agesFrom = time.Date(year, month, today+1, 0, 0, 0, 0, p.now.Location())
		return always
	case "-atime", "-ctime", "-mtime":
		return p.age(name[1], day)
	case "-amin", "-cmin", "-mmin":
		return p.age(name[1], time.Minute)
	case "-newer":
		return newer('m', p.reference().Modified)
	case "-anewer", "-cnewer":
		return newer(name[1], p.reference().Modified)
	case "-newerat", "-newerct", "-newermt":
		return newer(name[len("-newer")], p.date())
	}
	return nil
}

func stamp(f *file, which byte) time.Time {
	switch which {
	case 'a':
		return f.stat().Accessed
	case 'c':
		return f.stat().Changed
	}
	return f.stat().Modified
}

func newer(which byte, than time.Time) test {
	return func(f *file) bool { return stamp(f, which).After(than) }
}

// age rounds days down and minutes up, as GNU find does.
func (p *parser) age(which byte, unit time.Duration) test {
	sign, n := p.number(p.next())
	from := p.agesFrom // A later -daystart does not affect this test.
	return func(f *file) bool {
		age, limit := float64(from.Sub(stamp(f, which)))/float64(unit), float64(n)
		if sign < 0 {
			return age < limit
		}
		if unit == day {
			limit++
		}
		if sign > 0 {
			return age > limit
		}
		return limit-1 <= age && age < limit
	}
}

func (p *parser) date() time.Time {
	text := p.next()
	for _, layout := range []string{time.DateOnly, "2006-01-02 15:04", time.DateTime, time.RFC3339} {
		if date, err := time.ParseInLocation(layout, text, p.now.Location()); err == nil {
			return date
		}
	}
	date, ok := before(p.now, text)
	if !ok {
		p.fail(text)
	}
	return date
}

// before reads a time in the past: "yesterday", "2 days ago" or "-2 days".
func before(now time.Time, text string) (time.Time, bool) {
	if text == "yesterday" {
		text = "1 day ago"
	}
	span, ago := strings.CutSuffix(text, " ago")
	span, minus := strings.CutPrefix(span, "-")
	digits, unit, _ := strings.Cut(span, " ")
	count, err := strconv.ParseUint(digits, 10, 16)
	n, ok := int(count), err == nil && ago != minus
	unit = strings.TrimSuffix(unit, "s")
	lengths := map[string]time.Duration{"second": time.Second, "sec": time.Second, "minute": time.Minute, "min": time.Minute, "hour": time.Hour}
	switch unit {
	case "day":
		return now.AddDate(0, 0, -n), ok
	case "week":
		return now.AddDate(0, 0, -7*n), ok
	case "month":
		return now.AddDate(0, -n, 0), ok
	case "year":
		return now.AddDate(-n, 0, 0), ok
	}
	return now.Add(-time.Duration(n) * lengths[unit]), ok && lengths[unit] != 0
}
