package rule

import (
	"embed"
	"io/fs"
	"slices"
	"strings"

	"shellfirm/internal/effect"
	"shellfirm/internal/lang/inline"
	"shellfirm/internal/lang/shell"
)

//go:generate go run ./generate

//go:embed catalogue/*.yaml
var builtinFiles embed.FS

// index has a line for each subject of each built-in file: the subject, the
// file and, if all its rules need one of some words, those words. It spares a
// safe command from reading any YAML.
//
//go:embed index.tsv
var index string

// filesSubject is the subject of the rules about operations on files.
const filesSubject = "<files>"

// Catalogue matches against the built-in rules and some custom ones, reading a
// built-in file only when a command calls for it. It is for one goroutine.
type Catalogue struct {
	custom  []*File
	entries map[string][]indexEntry
	loaded  map[string]*File
}

type indexEntry struct {
	file     string
	keywords []string
}

// NewCatalogue returns the built-in rules together with custom.
func NewCatalogue(custom []*File) *Catalogue {
	return &Catalogue{custom, map[string][]indexEntry{}, map[string]*File{}}
}

// MatchCommand matches a peeled command, and the operations on files that count.
func (c *Catalogue) MatchCommand(cmd *shell.Command, ops []effect.Op) Outcome {
	var out Outcome
	words := cmd.Args()
	for _, file := range c.filesFor(cmd.Program(), words) {
		args := file.Grammar.Parse(words)
		if args.Has("--help") || len(args.Operands) > 0 && args.Operands[0].Is("help") {
			out.Excuses = []string{"it only asks for help"}
			continue
		}
		file.apply(candidate{cmd: cmd, words: words, parsed: args, ops: ops}, &out)
	}
	if len(ops) > 0 {
		for _, file := range c.filesFor(filesSubject, nil) {
			file.apply(candidate{cmd: cmd, words: words, parsed: file.Grammar.Parse(words), ops: ops}, &out)
		}
	}
	return out
}

// MatchStatement matches a database statement that client carries.
func (c *Catalogue) MatchStatement(client *shell.Command, language inline.Language, statement []string) Outcome {
	var out Outcome
	words := shell.Literals(statement...)
	for _, file := range c.filesFor(languageSubject(language), words) {
		args := file.Grammar.Parse(nil)
		args.Operands = words
		file.apply(candidate{cmd: client, words: words, parsed: args}, &out)
	}
	return out
}

func languageSubject(language inline.Language) string { return "<" + string(language) + ">" }

func (f *File) subjects() []string {
	switch {
	case len(f.Programs) > 0:
		return f.Programs
	case f.Language != "":
		return []string{languageSubject(f.Language)}
	}
	return []string{filesSubject}
}

func (c *Catalogue) filesFor(subject string, words []shell.Word) []*File {
	var files []*File
	for _, entry := range c.entriesFor(subject) {
		isKeyword := func(word shell.Word) bool { return slices.Contains(entry.keywords, strings.ToLower(word.Text)) }
		if len(entry.keywords) > 0 && !slices.ContainsFunc(words, isKeyword) {
			continue
		}
		if c.loaded[entry.file] == nil {
			c.loaded[entry.file] = mustLoad(entry.file)
		}
		files = append(files, c.loaded[entry.file])
	}
	for _, file := range c.custom {
		if namesProgram(file.subjects(), subject) {
			files = append(files, file)
		}
	}
	return files
}

func (c *Catalogue) entriesFor(subject string) []indexEntry {
	entries, ok := c.entries[subject]
	if ok || subject == "" {
		return entries
	}
	for line := range strings.Lines(index) {
		if line[0] != subject[0] {
			continue
		}
		if name, rest, _ := strings.Cut(line, "\t"); fitsProgram(name, subject) {
			file, keywords, _ := strings.Cut(strings.TrimSpace(rest), "\t")
			if !slices.ContainsFunc(entries, func(entry indexEntry) bool { return entry.file == file }) {
				entries = append(entries, indexEntry{file, strings.Fields(keywords)})
			}
		}
	}
	c.entries[subject] = entries
	return entries
}

// Builtin reads the whole catalogue, and returns its rules in order of id.
func Builtin() []*Rule {
	var rules []*Rule
	for _, name := range builtinNames() {
		rules = append(rules, mustLoad(name).Rules...)
	}
	slices.SortStableFunc(rules, func(a, b *Rule) int { return strings.Compare(a.ID, b.ID) })
	return rules
}

func builtinNames() []string {
	entries, _ := fs.ReadDir(builtinFiles, "catalogue") // The compiler has checked that it is there.
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name()
	}
	return names
}

// mustLoad panics on a broken built-in file, which cannot pass the tests.
func mustLoad(name string) *File {
	text, err := builtinFiles.ReadFile("catalogue/" + name)
	if err != nil {
		panic(err)
	}
	file, err := parseFile(text)
	if err != nil {
		panic(name + ": " + err.Error())
	}
	return file
}
