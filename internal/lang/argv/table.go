package argv

import (
	"slices"
	"strings"
)

// table describes programs, or subcommands. One that holds no calls is laid out by the linker, and costs nothing at start-up.
type table[T any] []struct {
	// names are separated by blanks.
	names string
	value T
}

// all returns the descriptions of a name, in order.
func (t table[T]) all(name string) (values []T) {
	for i := range t {
		if hasField(t[i].names, name) {
			values = append(values, t[i].value)
		}
	}
	return values
}

// hasField reports whether name is among the fields, which blanks separate. Most names fail the first test, which allocates nothing.
func hasField(fields, name string) bool {
	return strings.Contains(fields, name) && slices.Contains(list(fields), name)
}
