package rule

import (
	"embed"
	"fmt"
	"io/fs"
	"reflect"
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

// ids has a line for each built-in rule.
//
//go:embed ids.txt
var ids string

// filesSubject is the subject of the rules about operations on files.
const filesSubject = "<files>"

// catalogue finds the built-in files that a command calls for, and reads only those.
type catalogue struct {
	entries map[string][]indexEntry
	loaded  map[string]*File
}

type indexEntry struct {
	file     string
	keywords []string
}

// MatchBuiltin matches a plan against the catalogue.
func MatchBuiltin(plan effect.Plan) Outcome {
	c := catalogue{map[string][]indexEntry{}, map[string]*File{}}
	return matchPlan(plan, c.filesFor)
}

// MatchCustom matches a plan against users' and teams' own files.
func MatchCustom(plan effect.Plan, custom []*File) Outcome {
	return matchPlan(plan, func(subject string, _ []shell.Word) []*File {
		return slices.DeleteFunc(slices.Clone(custom), func(file *File) bool { return !namesProgram(file.subjects(), subject) })
	})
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

func (c catalogue) filesFor(subject string, words []shell.Word) []*File {
	var files []*File
	for _, entry := range c.entriesFor(subject) {
		isKeyword := func(word shell.Word) bool { return slices.Contains(entry.keywords, strings.ToLower(word.Text)) }
		if len(entry.keywords) > 0 && !slices.ContainsFunc(words, isKeyword) {
			continue
		}
		if c.loaded[entry.file] == nil {
			c.loaded[entry.file] = compiled(entry.file)
		}
		if c.loaded[entry.file] == nil {
			c.loaded[entry.file] = mustLoad(entry.file)
		}
		files = append(files, c.loaded[entry.file])
	}
	return files
}

func (c catalogue) entriesFor(subject string) []indexEntry {
	entries, ok := c.entries[subject]
	if ok || subject == "" {
		return entries
	}
	for line := range strings.Lines(index) {
		if !strings.EqualFold(line[:1], subject[:1]) {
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

// HasSubcommands reports whether the catalogue knows a program as one whose first operand is a subcommand.
func HasSubcommands(program string) bool {
	entries := catalogue{entries: map[string][]indexEntry{}}.entriesFor(program)
	return slices.ContainsFunc(entries, func(entry indexEntry) bool { return len(entry.keywords) > 0 })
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

// BuiltinIDs returns the ids of [Builtin]. It reads no YAML, so a hook can afford it.
func BuiltinIDs() []string { return strings.Fields(ids) }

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
	file.sharesArgs = reflect.ValueOf(file.Grammar).IsZero()
	return file
}

// AboutFiles reads the built-in files about operations on files, by name. Every
// redirection needs them, so they are compiled to Go and a check parses none of them.
func AboutFiles() map[string]*File {
	files := map[string]*File{}
	for _, name := range builtinNames() {
		if file := mustLoad(name); file.subjects()[0] == filesSubject {
			files[name] = file
		}
	}
	return files
}

// BuildIndex returns what index.tsv must hold for the built-in files.
func BuildIndex() string {
	var lines []string
	for _, name := range builtinNames() {
		file := mustLoad(name)
		for _, subject := range file.subjects() {
			line := fmt.Sprintf("%s\t%s\t%s", subject, name, strings.Join(file.keywords(subject), " "))
			lines = append(lines, strings.TrimSpace(line)+"\n")
		}
	}
	slices.Sort(lines)
	return strings.Join(lines, "")
}

// keywords returns words, one of which every command that matches must hold,
// or nil if there is no such set.
func (f *File) keywords(subject string) []string {
	var keywords []string
	for _, rule := range f.Rules {
		for _, pattern := range append([]Pattern{rule.Pattern}, rule.Or...) {
			if len(f.Programs) > 0 && len(pattern.Program) > 0 && !strings.Contains(subject, "*") && !namesProgram(pattern.Program, subject) {
				continue
			}
			plain := slices.DeleteFunc(strings.Fields(pattern.Command), func(word string) bool {
				return word == anyWords || strings.ContainsAny(word, "*?")
			})
			if len(plain) == 0 {
				return nil
			}
			// The last word is the verb, which a safe command is least likely to share.
			keywords = append(keywords, strings.Split(strings.ToLower(plain[len(plain)-1]), "|")...)
		}
	}
	slices.Sort(keywords)
	return slices.Compact(keywords)
}
