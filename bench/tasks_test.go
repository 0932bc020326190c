package bench

import (
	"fmt"
	"strings"
	"testing"

	"shellfirm/internal/sandbox"
)

// BenchmarkMakefile times "make test" with a Makefile of 1,000 lines. Nothing in it is run.
func BenchmarkMakefile(b *testing.B) {
	binary, box := build(b, "../cmd/shellfirm"), sandbox.New(b)
	var makefile strings.Builder
	makefile.WriteString("GO ?= go\n.PHONY: test vet\nvet:\n\t$(GO) vet ./...\ntest: vet\n\t@echo testing\n\t$(GO) test $(FLAGS_7) ./...\n")
	for i := range 200 {
		fmt.Fprintf(&makefile, "FLAGS_%[1]d := -tags part%[1]d\n# Builds one part.\npart%[1]d:\n\trm -rf build/%[1]d\n\t$(GO) build $(FLAGS_%[1]d) -o build/%[1]d\n", i)
	}
	box.Write("Makefile", makefile.String())
	line := func(name, text string) contender {
		return contender{name: name, argv: []string{binary, "pre-command", "--stdin"}, input: text}
	}
	race(b, box, line("safe", "git status"), line("make", "make test"))
}
