// Command shellfirm checks a shell command before it runs.
package main

import (
	"os"

	"shellfirm/internal/front/cli"
)

func main() {
	os.Exit(cli.Main())
}
