// Command generate rewrites the files that follow from the built-in rules: the
// index and the reference page. It runs in the folder of package rule.
package main

import (
	"log"
	"os"

	"shellfirm/internal/rule"
)

func generated() map[string]string {
	return map[string]string{
		"index.tsv":           rule.BuildIndex(),
		"../../docs/rules.md": reference(rule.Builtin()),
	}
}

func main() {
	for name, text := range generated() {
		if err := os.WriteFile(name, []byte(text), 0o644); err != nil {
			log.Fatal(err)
		}
	}
}
