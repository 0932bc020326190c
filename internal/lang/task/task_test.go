package task

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"shellfirm/internal/lang/shell"
)

type realDisk struct{}

func (realDisk) Text(path string) string {
	text, _ := os.ReadFile(path)
	return string(text)
}

func (realDisk) LookupEnv(name string) (string, bool) {
	value, ok := map[string]string{"OUTER": "outer"}[name]
	return value, ok
}

// describe writes a recipe as "file:line dir$ text", with a gap in «», and "?" if it may not run.
// Of the environment it shows the variables that start with X.
func describe(root string, recipe Recipe) string {
	var text strings.Builder
	fmt.Fprintf(&text, "%s:%d %s$ ", recipe.File, recipe.Line, recipe.Dir)
	for part, gap := range recipe.Text.Parts() {
		if gap != nil {
			part = "«" + part + "»"
		}
		text.WriteString(part)
	}
	for name, value := range recipe.Env.All() {
		if strings.HasPrefix(name, "X") || name == "MAKEFLAGS" {
			fmt.Fprintf(&text, " [%s=%s]", name, value.Text)
		}
	}
	if len(recipe.Args) > 0 {
		fmt.Fprintf(&text, " %q", shell.Texts(recipe.Args))
	}
	if recipe.MayNotRun {
		text.WriteString(" ?")
	}
	return strings.NewReplacer(root+"/", "", root, ".", "\n", `\n`).Replace(text.String()) + "\n"
}

// recipesOf runs a line of a test file: "scan FILE", or a command after an optional "in DIR" or "with NAME=value".
func recipesOf(root, line string) []Recipe {
	cmd := &shell.Command{Dir: root}
	words := strings.Fields(line)
	switch words[0] {
	case "scan":
		recipes, _ := All(filepath.Join(root, words[1]), realDisk{})
		return recipes
	case "in":
		cmd.Dir, words = filepath.Join(root, words[1]), words[2:]
	case "with":
		name, value, _ := strings.Cut(words[1], "=")
		cmd.Env, words = cmd.Env.With(name, shell.Literal(value)), words[2:]
	}
	for _, text := range words {
		word := shell.Literal(strings.ReplaceAll(text, "␣", " "))
		cmd.Words = append(cmd.Words, word.Replace("$U", shell.Unknown(shell.Gap{Source: "$U"})))
	}
	return Recipes(cmd, realDisk{})
}

// TestRecipes reads each archive in testdata. Its comment holds commands, each after "> " and followed by its recipes.
func TestRecipes(t *testing.T) {
	for _, runner := range []string{"make", "npm", "just", "taskfile"} {
		for saved, convert := range map[string]func(string) string{
			"plain":        func(text string) string { return text },
			"BOM and CRLF": func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") },
		} {
			t.Run(runner+" "+saved, func(t *testing.T) {
				archive, root := readArchive(t, runner), t.TempDir()
				for i, file := range archive.Files {
					archive.Files[i].Data = []byte(convert(string(file.Data)))
				}
				if err := txtar.Write(archive, root); err != nil {
					t.Fatal(err)
				}
				checkCases(t, root, string(archive.Comment))
				if _, err := os.Stat(filepath.Join(root, "ran")); err == nil {
					t.Error("a command in a task file was run")
				}
			})
		}
	}
}

func checkCases(t *testing.T, root, cases string) {
	t.Helper()
	for _, c := range strings.Split("\n"+cases, "\n> ")[1:] {
		line, want, _ := strings.Cut(c, "\n")
		var got strings.Builder
		for _, recipe := range recipesOf(root, line) {
			got.WriteString(describe(root, recipe))
		}
		if strings.TrimSpace(got.String()) != strings.TrimSpace(want) {
			t.Errorf("%s\ngot:\n%swant:\n%s", line, &got, want)
		}
	}
}

func readArchive(tb testing.TB, name string) *txtar.Archive {
	tb.Helper()
	archive, err := txtar.ParseFile(filepath.Join("testdata", name+".txtar"))
	if err != nil {
		tb.Fatal(err)
	}
	return archive
}

func TestOtherProgramsCostNothing(t *testing.T) {
	cmd := &shell.Command{Words: shell.Literals("ls", "-l"), Dir: "/"}
	if allocations := testing.AllocsPerRun(10, func() { Recipes(cmd, nil) }); allocations != 0 {
		t.Errorf("got %v allocations", allocations)
	}
	if _, ok := All("/notes.txt", nil); ok {
		t.Error("notes.txt is taken for a task file")
	}
}

// oneFile is a disk with the same text under every path of one name.
type oneFile struct {
	realDisk
	name, text string
}

func (f oneFile) Text(path string) string {
	if filepath.Base(path) != f.name {
		return ""
	}
	return f.text
}

func TestHostileFilesEnd(t *testing.T) {
	var justVariables, justCalls, taskVariables, taskCalls strings.Builder
	for i := range 80 { // Each level doubles the work.
		fmt.Fprintf(&justVariables, "v%d := v%d + v%[2]d\n", i, i+1)
		fmt.Fprintf(&justCalls, "r%d x='': (r%d x+'a') (r%[2]d x+'b')\n  echo\n", i, i+1)
		fmt.Fprintf(&taskVariables, "  V%d: 'x{{.V%d}}{{.V%[2]d}}'\n", i+1, i)
		fmt.Fprintf(&taskCalls, "  t%d: [echo, {task: t%d}, {task: t%[2]d}]\n", i, i+1)
	}
	for _, c := range []struct{ program, name, text string }{
		{"just", "justfile", justVariables.String() + "t0:\n  echo {{v0}}\n"},
		{"just", "justfile", "t0: r0\n" + justCalls.String()},
		{"just", "justfile", "t0:\n  echo {{" + strings.Repeat("(", 100000) + "}}\n"},
		{"just", "justfile", "import 'a/justfile'\nimport 'b/justfile'\nmod t0 'justfile'\nalias t0 := t0::t0\n"},
		{"task", "Taskfile.yml", "vars:\n" + taskVariables.String() + "tasks: {t0: 'echo {{.V80}}'}"},
		{"task", "Taskfile.yml", "tasks:\n" + taskCalls.String()},
		{"task", "Taskfile.yml", "includes: {a: {taskfile: a, flatten: true}, b: {taskfile: b, flatten: true}}"},
	} {
		recipes := Recipes(&shell.Command{Words: shell.Literals(c.program, "t0"), Dir: "/nonexistent"}, oneFile{name: c.name, text: c.text})
		if len(recipes) > 10000 || len(recipes) > 0 && len(recipes[0].Text.Text) > 1000 {
			t.Errorf("%.40q gave %d recipes, or a long one", c.text, len(recipes))
		}
	}
}

func fuzz(f *testing.F, archive, name string, words ...string) {
	f.Helper()
	for _, file := range readArchive(f, archive).Files {
		f.Add(string(file.Data))
	}
	f.Fuzz(func(t *testing.T, text string) {
		disk := oneFile{name: name, text: text}
		all, _ := All("/nonexistent/"+name, disk)
		for _, recipe := range append(all, Recipes(&shell.Command{Words: shell.Literals(words...), Dir: "/nonexistent"}, disk)...) {
			if recipe.Text.Text == "" || recipe.Line < 1 {
				t.Errorf("got %+v", recipe)
			}
		}
	})
}

func FuzzPackageJSON(f *testing.F) { fuzz(f, "npm", "package.json", "npm", "run", "build") }
func FuzzJustfile(f *testing.F)    { fuzz(f, "just", "justfile", "just") }
func FuzzTaskfile(f *testing.F)    { fuzz(f, "taskfile", "Taskfile.yml", "task") }
