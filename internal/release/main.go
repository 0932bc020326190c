// Command release writes the manual pages and completion scripts that ship
// beside the binary into the folder that it is given.
package main

import (
	"errors"
	"log"
	"os"
	"path/filepath"

	"github.com/spf13/cobra/doc"

	"shellfirm/internal/front/cli"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: release FOLDER")
	}
	if err := write(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func write(dir string) error {
	man, completions := filepath.Join(dir, "man"), filepath.Join(dir, "completions")
	root := cli.Commands()
	root.DisableAutoGenTag = true
	return errors.Join(
		os.MkdirAll(man, 0o755),
		os.MkdirAll(completions, 0o755),
		doc.GenManTree(root, &doc.GenManHeader{Section: "1", Source: "shellfirm", Manual: "User Commands"}, man),
		root.GenBashCompletionFileV2(filepath.Join(completions, "shellfirm.bash"), true),
		root.GenZshCompletionFile(filepath.Join(completions, "_shellfirm")),
		root.GenFishCompletionFile(filepath.Join(completions, "shellfirm.fish"), true),
	)
}
