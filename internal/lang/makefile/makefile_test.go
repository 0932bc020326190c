package makefile

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// known holds makefiles without gaps. Their recipes only print.
var known = map[string]struct{ text, args string }{
	"order":         {"all: a b | d\n\techo $@ $< $^\na: c\n\t@echo a\nb: c\n\t-echo b\nc d: ; echo $@\nall: e\ne:\n\techo e\n", ""},
	"default goal":  {".PHONY: a\n%.x:\n\techo no\na:\n\techo a\nb:\n\techo b\n.DEFAULT_GOAL := b\n", ""},
	"flavours":      {"A = $(B)\nB := 1\nC := $(A)\nB += 2\nD ?= d\nD ?= e\nE ::= $$x\nF = f # note\nG = a\\#b\nx:\n\techo $(A) ${C} $D $(E) [$(F)] $G [$(NONE)] $(RM)\n", ""},
	"command line":  {"A = 1\nA += 2\noverride B = 3\nHOME ?= no\nx:\n\techo $(A) $(B) $(HOME) $(origin A) $(origin Z) $(MAKECMDGOALS)\n", "A=9 B=9 x"},
	"scoped":        {"A = 1\nx: A += 2\nx: B := $(A)\n%z: C = c\nx: yz\n\techo $(A)\nyz:\n\techo $(A) $(C)\nw:\n\techo $(A) $(C)\n", "x w"},
	"continuation":  {"A = a \\\n   b\n# a comment \\\nA = c\nx:\n\techo $(A) \\\n\t  more\n\n# note\n\techo $(subst a,b,\\\n\t  aa)\n", ""},
	"define":        {"define two\n@echo $(1)\necho $2\nendef\nx:\n\t$(call two,a,b)\n", ""},
	"eval":          {"define rule\n$(1): ; echo $$@ $(2)\nendef\nall: a b\n$(foreach t,a b,$(eval $(call rule,$t,z)))\n", ""},
	"conditionals":  {"A = 1\nifeq ($(A), 2)\nB = x\nelse ifneq \"$(A)\" '1'\nB = y\nelse\n ifdef A\nB = z\n endif\nendif\nx:\nifndef B\n\techo no\nelse\n\techo $(B)\nendif\n\techo end\n", ""},
	"text":          {"L = b.c d/a.c b.c e.h\nx:\n\techo $(L:.c=.o) $(patsubst %.c,o/%,$L) $(filter %.h,$L) $(filter-out %.c,$L) $(sort $L) $(word 2,$L) $(wordlist 2,9,$L) $(words $L) $(firstword $L) $(lastword $L) $(findstring a,$L)\n", ""},
	"names":         {"L = d/a.c b\nd/x:\n\techo $(dir $L) $(notdir $L) $(suffix $L) $(basename $L) $(addprefix p,$L) $(addsuffix s,$L) $(abspath ../b) $(@D) $(@F) $(CURDIR) $(wildcard *.mk ./*.mk none */. ../*/.)\n", ""},
	"logic":         {"x:\n\techo $(if $(A),a,b) $(if x,c) $(or ,d) $(and e,f) [$(and ,g)] $(strip  a   b )\n", ""},
	"include":       {"include *.mk\n-include none\nx:\n\techo $(FROM) $(MAKEFILE_LIST)\n", ""},
	"patterns":      {"all: say-a b.t\nsay-%: c\n\techo $*\nb.t: %.t: %.s\n\techo $* $<\nb.s c:\n\techo $@\n", ""},
	"double colon":  {"x:: a\n\techo 1\nx:: b\n\techo 2\na b:\n\techo $@\n", ""},
	"replaced":      {"x: a\n\techo 1\nx: b\n\techo 2 $^\na b:\n\techo $@\n", ""},
	"cycle":         {"a: b\n\techo a\nb: a\n\techo b\n", ""},
	"error":         {"all: a b\na:\n\techo a\nb:\n\techo b\n\t$(if $(DIR),,$(error no DIR))\n", ""},
	"recipe prefix": {".RECIPEPREFIX = >\nx:\n> echo x\n", ""},
	"BOM and CRLF":  {"\ufeffA = a \\\r\n b\r\nx:\r\n\techo $(A)\r\n", ""},
}

func TestAgreesWithMake(t *testing.T) {
	if version, err := exec.Command("make", "--version").Output(); err != nil || !strings.HasPrefix(string(version), "GNU Make 4") {
		t.Skip("GNU Make 4 is not installed")
	}
	for name, c := range known {
		t.Run(name, func(t *testing.T) {
			dir, _ := filepath.EvalSymlinks(t.TempDir())
			for name, text := range map[string]string{"Makefile": c.text, "a.mk": "FROM = a\n"} {
				if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
					t.Fatal(err)
				}
			}
			cmd := exec.Command("make", append([]string{"-n"}, strings.Fields(c.args)...)...)
			cmd.Dir, cmd.Env = dir, []string{"HOME=" + dir}
			want, _ := cmd.Output() // One case ends in an error.

			options := Options{
				Dir:       dir,
				Text:      func(path string) string { text, _ := os.ReadFile(path); return string(text) },
				LookupEnv: func(name string) (string, bool) { return dir, name == "HOME" },
			}
			for arg := range strings.FieldsSeq(c.args) {
				if strings.Contains(arg, "=") {
					options.Assignments = append(options.Assignments, arg)
				} else {
					options.Goals = append(options.Goals, arg)
				}
			}
			var got strings.Builder
			for _, command := range Run(options) {
				got.WriteString(command.Text.Text + "\n")
			}
			if got.String() != string(want) || len(want) == 0 {
				t.Errorf("got:\n%s\nmake:\n%s", &got, want)
			}
		})
	}
}

func optionsFor(text string) Options {
	return Options{
		Dir:       "/nonexistent",
		Text:      func(path string) string { return map[string]string{"/nonexistent/Makefile": text}[path] },
		LookupEnv: func(string) (string, bool) { return "", false },
	}
}

func TestHostileFilesEnd(t *testing.T) {
	doubling := "A = xxxxxxxx\n" + strings.Repeat("A := $(A) $(A)\n", 100)
	for _, text := range []string{
		doubling, "A = $(A)$(A)\n", "f = $(call f)$(call f)\nA := $(call f)\n", "include Makefile\n",
		"e = $(eval $(value e))$(eval $(value e))\n$(e)\n", "A := " + strings.Repeat("$(", 100000) + "\n",
	} {
		for _, command := range Run(optionsFor(text + "x:\n\techo $(A)\n")) {
			if len(command.Text.Text) > 1000 {
				t.Errorf("%.40q gave %d bytes", text, len(command.Text.Text))
			}
		}
	}
}

func FuzzRun(f *testing.F) {
	for _, c := range known {
		f.Add(c.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		options := optionsFor(text)
		for _, command := range append(Run(options), All("/nonexistent/Makefile", options.Text)...) {
			if command.Text.Text == "" || command.Line < 1 || command.Line > 1+strings.Count(text, "\n") {
				t.Errorf("got %+v", command)
			}
		}
	})
}

func BenchmarkThousandLines(b *testing.B) {
	var text strings.Builder
	for i := range 100 {
		fmt.Fprintf(&text, "# Part %[1]d.\nSRC%[1]d := a.c b.c c.c\nOBJ%[1]d = $(SRC%[1]d:.c=.o)\nifeq ($(V),1)\nFLAGS += -v\nendif\n.PHONY: t%[1]d\nt%[1]d: $(OBJ%[1]d)\n\t$(CC) $(FLAGS) -o $@ $^\n\t@echo done\n", i)
	}
	options := optionsFor(text.String() + "test: t1 t2\n\tgo test ./...\n")
	options.Goals = []string{"test"}
	for b.Loop() {
		if len(Run(options)) != 5 {
			b.Fatal("wrong number of commands")
		}
	}
}
