// Command generate rewrites the files that follow from the built-in rules: the
// index, the list of ids and the compiled files. It runs in the folder of package rule.
package main

import (
	"log"
	"os"
	"strings"

	"shellfirm/internal/rule"
)

func generated() map[string]string {
	var ids strings.Builder
	for _, r := range rule.Builtin() {
		ids.WriteString(r.ID + "\n")
	}
	return map[string]string{
		"ids.txt":     ids.String(),
		"index.tsv":   rule.BuildIndex(),
		"compiled.go": compile(rule.AboutFiles()),
	}
}

func main() {
	for name, text := range generated() {
		if err := os.WriteFile(name, []byte(text), 0o644); err != nil {
			log.Fatal(err)
		}
	}
}
