package find

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"shellfirm/internal/lang/shell"
	"shellfirm/internal/sys/paths"
	"shellfirm/internal/sys/perm"
	"shellfirm/internal/sys/walk"
)

func (p *parser) nameTest(name string) test {
	translate, subject := translateGlob, func(f *file) string { return f.path }
	switch name {
	case "-name", "-iname":
		subject = func(f *file) string { return f.name }
	case "-path", "-ipath", "-wholename", "-iwholename":
	case "-lname", "-ilname":
		subject = func(f *file) string {
			target, _ := os.Readlink(f.entry.Path())
			return target
		}
	case "-regex", "-iregex":
		translate = p.syntax.translate
	default:
		return nil
	}
	text := p.next()
	pattern, ok := compile(translate, text, strings.HasPrefix(name, "-i"))
	if !ok {
		p.fail(text)
	}
	onlyLinks := strings.HasSuffix(name, "lname")
	return func(f *file) bool { return (!onlyLinks || f.kind == fs.ModeSymlink) && pattern.MatchString(subject(f)) }
}

func (p *parser) statTest(name string) test {
	switch name {
	case "-type":
		kinds := p.kinds()
		return func(f *file) bool { return slices.Contains(kinds, f.kind) }
	case "-xtype":
		return p.targetType()
	case "-empty":
		return empty
	case "-size":
		return p.size()
	case "-perm":
		return p.permissions()
	case "-user":
		id := p.id(perm.UserID)
		return func(f *file) bool { return f.stat().UID == id }
	case "-group":
		id := p.id(perm.GroupID)
		return func(f *file) bool { return f.stat().GID == id }
	case "-uid":
		return p.compares(p.next(), func(s walk.Stat) uint64 { return uint64(s.UID) })
	case "-gid":
		return p.compares(p.next(), func(s walk.Stat) uint64 { return uint64(s.GID) })
	case "-links":
		return p.compares(p.next(), func(s walk.Stat) uint64 { return s.Links })
	case "-samefile":
		id := p.reference().ID
		return func(f *file) bool { return f.stat().ID == id }
	case "-inum":
		return p.compares(p.next(), func(s walk.Stat) uint64 { return s.Inode })
	}
	return nil
}

// reference reads the name of a file to compare with.
func (p *parser) reference() walk.Stat {
	name := p.next()
	file := p.command.Path(shell.Literal(name))
	if p.query.FollowsLinks() {
		file = paths.Real(file)
	}
	stat, err := walk.Lstat(file)
	if err != nil {
		p.fail(name)
	}
	return stat
}

func (p *parser) kinds() []fs.FileMode {
	modes := []fs.FileMode{
		0, fs.ModeDir, fs.ModeSymlink, fs.ModeNamedPipe, fs.ModeSocket, fs.ModeDevice, fs.ModeDevice | fs.ModeCharDevice,
	}
	var kinds []fs.FileMode
	for letter := range strings.SplitSeq(p.next(), ",") {
		if i := strings.Index("fdlpsbc", letter); i >= 0 && len(letter) == 1 {
			kinds = append(kinds, modes[i])
		} else {
			p.fail("type " + letter)
		}
	}
	return kinds
}

// targetType is -xtype, which tests a link's target where -type tests the link, and the reverse.
func (p *parser) targetType() test {
	kinds := p.kinds()
	return func(f *file) bool {
		kind := f.entry.Type
		if kind == fs.ModeSymlink && f.target == nil {
			if target, err := f.entry.Target(); err == nil {
				kind = target.Type
			}
		}
		return slices.Contains(kinds, kind)
	}
}

func empty(f *file) bool {
	if !f.kind.IsDir() {
		return f.kind.IsRegular() && f.stat().Size == 0
	}
	folder, err := os.Open(f.entry.Path())
	if err != nil {
		return false
	}
	defer folder.Close()
	_, err = folder.Readdirnames(1)
	return errors.Is(err, io.EOF)
}

// size rounds up to the unit first, so "-size -1M" finds only empty files.
func (p *parser) size() test {
	text, unit := p.next(), uint64(512)
	if i := strings.Index("cwbkMG", text[max(len(text)-1, 0):]); i >= 0 && text != "" {
		text, unit = text[:len(text)-1], [...]uint64{1, 2, 512, 1 << 10, 1 << 20, 1 << 30}[i]
	}
	return p.compares(text, func(s walk.Stat) uint64 { return (uint64(s.Size) + unit - 1) / unit })
}

func (p *parser) permissions() test {
	text := p.next()
	spelled := strings.TrimPrefix(strings.TrimPrefix(text, "-"), "/")
	mode, ok := perm.ParseMode(spelled, 0)
	if !ok || strings.IndexAny(spelled, "+-=") == 0 { // Versions of find disagree on "+111".
		p.fail(text)
	}
	return func(f *file) bool {
		has, wanted := f.stat().Perm, mode(0, f.kind.IsDir())
		switch text[0] {
		case '-':
			return has&wanted == wanted
		case '/':
			return has&wanted != 0 || wanted == 0
		}
		return has == wanted
	}
}

func (p *parser) id(lookup func(string) (uint32, bool)) uint32 {
	name := p.next()
	id, ok := lookup(name)
	if !ok {
		p.fail(name)
	}
	return id
}

func (p *parser) compares(text string, field func(walk.Stat) uint64) test {
	sign, n := p.number(text)
	return func(f *file) bool { return cmp.Compare(field(f.stat()), n) == sign }
}

// number reads "+N", "N" or "-N", and gives the sign as [cmp.Compare] would.
func (p *parser) number(text string) (sign int, n uint64) {
	digits := text
	switch {
	case strings.HasPrefix(text, "+"):
		sign, digits = 1, text[1:]
	case strings.HasPrefix(text, "-"):
		sign, digits = -1, text[1:]
	}
	n, err := strconv.ParseUint(digits, 10, 64)
	if err != nil {
		p.fail(text)
	}
	return sign, n
}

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
