package sandbox

import (
	"flag"
	"strconv"
)

// Seed makes the property-based tests of a package repeatable. Call it from
// TestMain; -rapid.seed on the command line still wins.
func Seed() {
	setFlag("rapid.seed", "1")
	setFlag("rapid.nofailfile", "true")
}

// SeedFor is [Seed] with fewer cases, for tests that run real programs.
// -rapid.checks on the command line still wins.
func SeedFor(cases int) {
	Seed()
	setFlag("rapid.checks", strconv.Itoa(cases))
}

func setFlag(name, value string) {
	if err := flag.Set(name, value); err != nil {
		panic(err)
	}
}
