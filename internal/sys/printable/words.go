package printable

import (
	"fmt"
	"strconv"
	"strings"
)

// These few words are written here because go-humanize compiles a regular
// expression at every start, which adds 3% to a safe line.

// Count words a number with its noun: "1 file", "5,629 files".
func Count(n int, singular string) string { return CountOf(n, singular, regularPlural(singular)) }

// CountOf is [Count] for a noun whose plural is given.
func CountOf(n int, singular, plural string) string {
	digits := strconv.Itoa(n)
	for at := len(digits) - 3; at > 0; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	if n == 1 {
		return digits + " " + singular
	}
	return digits + " " + plural
}

func regularPlural(noun string) string {
	if stem, ok := strings.CutSuffix(noun, "y"); ok && stem == strings.TrimRight(stem, "aeiou") {
		return stem + "ies"
	}
	for _, ending := range []string{"s", "x", "sh", "ch"} {
		if strings.HasSuffix(noun, ending) {
			return noun + "es"
		}
	}
	return noun + "s"
}

// Size words a number of bytes in decimal units: "12.4 MB", "247 MB".
func Size(bytes int64) string {
	value, units := float64(bytes), []string{"B", "KB", "MB", "GB", "TB", "PB", "EB"}
	for value >= 999.5 { // From here it would round up to 1000.
		value, units = value/1000, units[1:]
	}
	decimals := 1
	if units[0] == "B" || value >= 99.95 {
		decimals = 0
	}
	return fmt.Sprintf("%.*f %s", decimals, value, units[0])
}

// Series words a list: "a, b and c".
func Series(items []string) string {
	last := len(items) - 1
	if last < 1 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:last], ", ") + " and " + items[last]
}
