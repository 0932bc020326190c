package makefile

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"shellfirm/internal/lang/partial"
)

// textFunction applies a function to expanded arguments, or returns false if the result is unknown.
func (r *reader) textFunction(name string, args []string) (string, bool) {
	first, last := args[0], args[len(args)-1]
	// Each word of the last argument may grow by the others, or be compared with them.
	if !r.budget.Spend(len(last) + len(last)*len(strings.Join(args[:len(args)-1], ""))/4) {
		return "", false
	}
	switch name { // These keep a gap in its place.
	case "strip":
		return strings.Join(strings.Fields(last), " "), true
	case "addprefix":
		return eachWord(last, func(word string) string { return first + word }), true
	case "addsuffix":
		return eachWord(last, func(word string) string { return word + first }), true
	}
	if slices.ContainsFunc(args, func(arg string) bool { return !partial.Known(arg) }) {
		return "", false
	}
	switch name {
	case "subst":
		if first == "" {
			return last + args[1], true
		}
		return strings.ReplaceAll(last, first, args[1]), true
	case "patsubst":
		return eachWord(last, func(word string) string {
			if stem, ok := match(first, word); ok {
				return strings.Replace(args[1], "%", stem, 1)
			}
			return word
		}), true
	case "findstring":
		if !strings.Contains(last, first) {
			return "", true
		}
		return first, true
	case "wildcard":
		files, ok := r.wildcard(last)
		return strings.Join(files, " "), ok
	}
	if change := r.pathFunction(name); change != nil {
		return eachWord(last, change), true
	}
	words, ok := selectWords(name, args, strings.Fields(last))
	return strings.Join(words, " "), ok
}

func selectWords(name string, args, words []string) ([]string, bool) {
	switch name {
	case "filter", "filter-out":
		patterns := strings.Fields(args[0])
		return slices.DeleteFunc(words, func(word string) bool {
			matches := func(pattern string) bool { _, ok := match(pattern, word); return ok }
			return slices.ContainsFunc(patterns, matches) != (name == "filter")
		}), true
	case "sort":
		slices.Sort(words)
		return slices.Compact(words), true
	case "words":
		return []string{strconv.Itoa(len(words))}, true
	case "firstword":
		return words[:min(1, len(words))], true
	case "lastword":
		return words[max(0, len(words)-1):], true
	case "word", "wordlist":
		from, _ := strconv.Atoi(strings.TrimSpace(args[0]))
		to, err := strconv.Atoi(strings.TrimSpace(args[len(args)-2]))
		if to = min(to, len(words)); from < 1 || from > to {
			return nil, from >= 1 && err == nil
		}
		return words[from-1 : to], true
	}
	return nil, false
}

// pathFunction returns what a function does to each file name, or nil if it is not of that kind.
func (r *reader) pathFunction(name string) func(string) string {
	switch name {
	case "dir":
		return func(word string) string {
			if dir, _ := filepath.Split(word); dir != "" {
				return dir
			}
			return "./"
		}
	case "notdir":
		return func(word string) string { _, file := filepath.Split(word); return file }
	case "suffix":
		return filepath.Ext
	case "basename":
		return func(word string) string { return strings.TrimSuffix(word, filepath.Ext(word)) }
	case "abspath":
		return r.path
	case "realpath":
		return func(word string) string {
			resolved, _ := filepath.EvalSymlinks(r.path(word)) // Make too gives nothing for a missing file.
			return resolved
		}
	}
	return nil
}

func (r *reader) wildcard(patterns string) ([]string, bool) {
	var names []string
	for pattern := range strings.FieldsSeq(patterns) {
		files, ok := r.budget.Glob(r.Dir, pattern)
		if !ok || pattern[0] == '~' {
			return nil, false
		}
		for _, file := range files {
			if name := r.spelledLike(pattern, file); !strings.HasSuffix(strings.TrimSuffix(name, "."), "/") || r.exists(name) {
				names = append(names, name)
			}
		}
	}
	return names, true
}

// spelledLike writes the absolute path of a match as its pattern is written, with any "./" and final "/".
func (r *reader) spelledLike(pattern, file string) string {
	wild := strings.IndexAny(pattern, "*?[")
	if wild < 0 {
		return pattern
	}
	start, _ := filepath.Split(pattern[:wild])
	file, _ = filepath.Rel(r.path(start), file) // Both are absolute.
	file = start + file
	if _, last := filepath.Split(pattern); last == "" || last == "." {
		file += "/" + last
	}
	return file
}

func eachWord(text string, change func(string) string) string {
	var words []string
	for word := range strings.FieldsSeq(text) {
		if word = change(word); word != "" {
			words = append(words, word)
		}
	}
	return strings.Join(words, " ")
}

// match returns what the "%" of a pattern stands for in word.
func match(pattern, word string) (stem string, ok bool) {
	prefix, suffix, wild := strings.Cut(pattern, "%")
	if !wild {
		return "%", pattern == word
	}
	if stem, ok = strings.CutPrefix(word, prefix); !ok {
		return "", false
	}
	return strings.CutSuffix(stem, suffix)
}
