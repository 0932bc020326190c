// Package bigstack grows the main goroutine's stack once, while it is empty.
//
// Left alone, the stack doubles several times deep inside other packages'
// initialisation. Each move looks up every frame in the binary's tables, and
// paging those in takes about 7% of the time for a safe line.
//
// The package must import nothing, so that it is initialised before the rest.
package bigstack

// size is enough for start-up and for checking an ordinary line.
const size = 32 << 10

func init() { reserve(0) }

// reserve makes room for its frame on entry. Given zero it touches none of it,
// and so costs no page faults.
//
//go:noinline
func reserve(at int) byte {
	if at == 0 {
		return 0
	}
	var frame [size]byte
	frame[at/2] = 1
	return frame[at]
}
