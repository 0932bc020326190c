// Package perm reads permissions and owners as chmod, chown and find spell them.
package perm

import (
	"os/user"
	"strconv"
	"strings"
)

const (
	setID  = 0o6000
	allSet = 0o7777
)

// Mode gives the permission bits that a file ends up with.
type Mode func(old uint32, folder bool) uint32

// ParseMode reads "755", "+111" or "u+x,go-w". The umask limits a clause that names
// nobody, such as "+w".
func ParseMode(text string, umask uint32) (Mode, bool) {
	if bits, err := strconv.ParseUint(text, 8, 12); err == nil {
		return func(old uint32, folder bool) uint32 {
			if folder && len(text) < len("00755") { // A folder keeps its set-id bits.
				return uint32(bits) | old&setID
			}
			return uint32(bits)
		}, true
	}
	if strings.IndexAny(text, "+-=") == 0 {
		if bits, err := strconv.ParseUint(text[1:], 8, 12); err == nil {
			return func(old uint32, _ bool) uint32 { return combine(text[0], old, uint32(bits), allSet) }, true
		}
	}
	var changes []change
	for clause := range strings.SplitSeq(text, ",") {
		parsed, ok := parseClause(clause, umask)
		if !ok {
			return nil, false
		}
		changes = append(changes, parsed...)
	}
	return func(bits uint32, folder bool) uint32 {
		for _, c := range changes {
			bits = c.apply(bits, folder)
		}
		return bits
	}, true
}

// change is one operator of a symbolic mode, with the letters after it.
type change struct {
	operator byte
	letters  string
	// clears is what "=" resets, and grants is what the letters may touch.
	clears, grants uint32
}

func parseClause(clause string, umask uint32) ([]change, bool) {
	rest := strings.TrimLeft(clause, "ugoa")
	var who uint32
	for _, letter := range clause[:len(clause)-len(rest)] {
		who |= [...]uint32{0o4700, 0o2070, 0o1007, allSet}[strings.IndexRune("ugoa", letter)]
	}
	c := change{clears: who, grants: who}
	if who == 0 {
		c = change{clears: allSet, grants: allSet &^ umask}
	}
	var changes []change
	for strings.IndexAny(rest, "+-=") == 0 {
		after := strings.TrimLeft(rest[1:], "rwxXst")
		if len(after) == len(rest)-1 && strings.IndexAny(after, "ugo") == 0 {
			after = after[1:]
		}
		c.operator, c.letters, rest = rest[0], rest[1:len(rest)-len(after)], after
		changes = append(changes, c)
	}
	return changes, rest == "" && changes != nil
}

func (c change) apply(old uint32, folder bool) uint32 {
	var bits uint32
	for _, letter := range c.letters {
		bits |= letterBits(letter, old, folder)
	}
	clears := c.clears
	if folder {
		clears &^= setID
	}
	return combine(c.operator, old, bits&c.grants, clears)
}

func combine(operator byte, old, bits, clears uint32) uint32 {
	switch operator {
	case '+':
		return old | bits
	case '-':
		return old &^ bits
	}
	return old&^clears | bits
}

func letterBits(letter rune, old uint32, folder bool) uint32 {
	const everyone = 0o111
	if letter == 'X' && !folder && old&everyone == 0 {
		return 0
	}
	if i := strings.IndexRune("rwxXst", letter); i >= 0 {
		return [...]uint32{4 * everyone, 2 * everyone, everyone, everyone, setID, 0o1000}[i]
	}
	return old >> (3 * strings.IndexRune("ogu", letter)) & 7 * everyone
}

// UserID returns the number of a user who is given by name or by number.
func UserID(name string) (uint32, bool) {
	if found, err := user.Lookup(name); err == nil {
		name = found.Uid
	}
	return number(name)
}

// GroupID returns the number of a group that is given by name or by number.
func GroupID(name string) (uint32, bool) {
	if found, err := user.LookupGroup(name); err == nil {
		name = found.Gid
	}
	return number(name)
}

func number(text string) (uint32, bool) {
	id, err := strconv.ParseUint(text, 10, 32)
	return uint32(id), err == nil
}
