package sandbox

import "flag"

// Seed makes the property-based tests of a package repeatable. Call it from
// TestMain; -rapid.seed on the command line still wins.
func Seed() {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
}
