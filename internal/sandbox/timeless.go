package sandbox

import (
	"testing"
	"testing/synctest"

	"pgregory.net/rapid"
)

// Timeless runs f on a clock that stands still while files are read and
// programs run, so that no deadline passes however busy the machine is.
// In a benchmark the clock is the real one.
func Timeless(t T, f func()) {
	t.Helper()
	switch t := t.(type) {
	case *testing.T:
		synctest.Test(t, func(*testing.T) { f() })
	case *rapid.T:
		rapid.SyncTest(t, func(*rapid.T) { f() })
	default:
		f()
	}
}
