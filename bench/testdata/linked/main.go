// Command linked starts all that shellfirm links, and then does nothing. What
// it takes beyond an empty program is spent before any code of a check runs.
package main

import (
	"os"

	"shellfirm/internal/front/cli"
)

func main() {
	if len(os.Args) > 1 { // The call keeps the linker from dropping anything.
		os.Exit(cli.Main())
	}
}
