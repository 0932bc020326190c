package shell

import (
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"unicode"

	"mvdan.cc/sh/v3/syntax"
)

// escapeComments quotes each "#" that the parser would take for a comment.
// What follows one may hold another, so this takes several passes.
func (r *Reader) escapeComments(line string) string {
	parser := syntax.NewParser(syntax.Variant(syntax.LangZsh), syntax.KeepComments(true))
	for strings.Contains(line, "#") && r.spend(1, len(line)) {
		file, _ := parser.Parse(strings.NewReader(line), "") // Errors are for the real parse to report.
		first := len(line)
		if file != nil {
			for node := range syntax.Preorder(file) {
				if comment, ok := node.(*syntax.Comment); ok {
					first = min(first, int(comment.Hash.Offset()))
				}
			}
		}
		if first == len(line) {
			break
		}
		line = line[:first] + `\` + line[first:]
	}
	return line
}

// zshFields expands words where zsh differs from bash.
func (r *Reader) zshFields(f frame, words []*syntax.Word) []Word {
	if len(words) > 0 && words[0].Lit() == "noglob" {
		defer func(was bool) { r.noGlob = was }(r.noGlob)
		r.noGlob = true
	}
	var fields []Word
	for _, word := range words {
		name, isPath := strings.CutPrefix(word.Lit(), "=")
		if isPath && name != "" && unicode.IsLetter(rune(name[0])) { // "=rm" is the path of rm.
			fields = append(fields, Join([]Word{Unknown(Gap{Source: "$PATH"}), Literal(name)}, "/"))
		} else if pattern, qualifiers, ok := cutQualifiers(word); ok && !r.noGlob {
			fields = append(fields, r.qualifiedGlob(f, pattern, qualifiers)...)
		} else if r.hasZshOperator(word) && !r.noGlob {
			fields = append(fields, r.zshGlob(f, word)...)
		} else {
			fields = append(fields, r.unsplitFields(f, word)...)
		}
	}
	return fields
}

// unsplitFields expands a word, and drops it if it is only variables that are empty.
func (r *Reader) unsplitFields(f frame, word *syntax.Word) []Word {
	fields := r.bashFields(f, word)
	for _, part := range word.Parts {
		if _, ok := part.(*syntax.ParamExp); !ok {
			return fields
		}
	}
	return slices.DeleteFunc(fields, func(field Word) bool { return field.Is("") })
}

// unquotedText returns the text of a word that can be a pattern, with "_" for each other part.
func unquotedText(word *syntax.Word) string {
	var text strings.Builder
	for _, part := range word.Parts {
		lit, ok := part.(*syntax.Lit)
		if !ok {
			text.WriteByte('_')
			continue
		}
		for i := 0; i < len(lit.Value); i++ {
			char := lit.Value[i]
			if char == '\\' {
				char, i = '_', i+1
			}
			text.WriteByte(char)
		}
	}
	return text.String()
}

// hasZshOperator finds what only zsh's patterns have: <1-5>, (a|b) and ***/, and by
// option ^keep, *~keep, a# and **.c.
func (r *Reader) hasZshOperator(word *syntax.Word) bool {
	text := unquotedText(word)
	if strings.ContainsAny(text, "<(") || strings.Contains(text, "***/") ||
		r.shortGlobStar && strings.Contains(strings.ReplaceAll(text, "**/", ""), "**") {
		return true
	}
	excepts := strings.Contains(strings.Trim(text, "~"), "~") && strings.ContainsAny(text, "*?[")
	if r.session.Options == nil && excepts { // Nobody would write it without the option.
		return true
	}
	return r.extendedGlob && (excepts || strings.ContainsAny(strings.ReplaceAll(text, "[^", ""), "^#"))
}

// zshGlob works out ^keep and *~keep in the last name of a path. The matches of any other pattern are unknown.
func (r *Reader) zshGlob(f frame, word *syntax.Word) []Word {
	unknown := []Word{unknownGlob(r.shortSource(word))}
	if len(r.substitutions(word, f)) > 0 { // Their own globs must not be read under noglob.
		return unknown
	}
	r.noGlob = true
	patterns := r.bashFields(f, word)
	r.noGlob = false
	if len(patterns) != 1 || !r.extendedGlob || r.path(patterns[0]) == "" {
		return unknown
	}
	text, written := patterns[0].Text, strings.TrimPrefix(unquotedText(word), "~")
	for _, special := range "*?[^~" { // One that was quoted stands for itself.
		if strings.Count(text, string(special)) != strings.Count(written, string(special)) {
			return unknown
		}
	}
	parts := strings.Split(text, "~")
	g := flatGlob{extended: true}
	g.folder, g.name = path.Split(parts[0])
	if g.name == "" || strings.ContainsAny(text, `<(|#\`) || strings.Contains(text, "**") || strings.Contains(text, "[^") ||
		strings.ContainsAny(g.folder, "*?[^") || strings.Count(text, "^") > min(strings.Count(g.name, "^"), 1) {
		return unknown
	}
	included := r.compilePattern(g.name)
	if before, after, negates := strings.Cut(g.name, "^"); negates {
		included = r.nameMatcher(before + "!(" + after + ")")
	}
	excluded := r.compilePattern("@(" + strings.Join(parts[1:], "|") + ")")
	if included == nil || excluded == nil {
		return unknown
	}
	g.matchesName = func(name string) bool { return included(name) && !excluded(g.folder+name) }
	g.name = strings.TrimPrefix(text, g.folder)
	r.folders.startGlob(len(text))
	var matches []Word
	for _, match := range r.matchFlat(g) {
		if r.spend(1, len(match)) {
			field := r.gaps.decode(match)
			field.Glob = text
			matches = append(matches, field)
		}
	}
	return matches
}

// unknownGlob stands for the matches of a pattern that is not worked out.
func unknownGlob(pattern string) Word {
	matches := Unknown(Gap{Source: pattern, Split: AtNUL})
	matches.Glob = pattern
	return matches
}

// cutQualifiers splits "*.log(.)" at the parentheses that end it.
func cutQualifiers(word *syntax.Word) (pattern *syntax.Word, qualifiers string, found bool) {
	last := len(word.Parts) - 1
	if last < 0 {
		return nil, "", false
	}
	var text string
	switch part := word.Parts[last].(type) {
	case *syntax.ExtGlob:
		text = part.Op.String() + part.Pattern.Value + ")"
	case *syntax.Lit:
		text = part.Value
	}
	before, inside, found := strings.Cut(text, "(")
	if !found || strings.HasSuffix(before, `\`) || !strings.HasSuffix(inside, ")") {
		return nil, "", false
	}
	parts := append(slices.Clone(word.Parts[:last]), &syntax.Lit{Value: before})
	return &syntax.Word{Parts: parts}, strings.TrimSuffix(inside, ")"), true
}

// qualifiedGlob works out the qualifiers that choose a kind of file. With any
// other, the matches are unknown, and the code of an "e" qualifier is read.
func (r *Reader) qualifiedGlob(f frame, pattern *syntax.Word, qualifiers string) []Word {
	dotGlob, nullGlob := r.dotGlob, r.nullGlob
	r.dotGlob = dotGlob || strings.Contains(qualifiers, "D")
	r.nullGlob = nullGlob || strings.Contains(qualifiers, "N")
	expandPattern := r.unsplitFields
	if r.hasZshOperator(pattern) {
		expandPattern = r.zshGlob
	}
	matches := expandPattern(f, pattern)
	r.dotGlob, r.nullGlob = dotGlob, nullGlob

	unknown := unknownGlob(r.shortSource(pattern) + "(" + qualifiers + ")")
	kinds := map[string]fs.FileMode{"": fs.ModeType, ".": 0, "/": fs.ModeDir, "@": fs.ModeSymlink} // ModeType stands for any.
	kind, understood := kinds[strings.Trim(qualifiers, "DN")]
	if !understood {
		for _, code := range qualifierCode(qualifiers) {
			r.evaluate(code, f.concurrent())
		}
		return []Word{unknown}
	}
	if kind == fs.ModeType {
		return matches
	}
	var kept []Word
	for _, match := range matches {
		info, err := os.Lstat(r.path(match))
		if err != nil {
			return []Word{unknown}
		}
		if info.Mode().Type() == kind {
			kept = append(kept, match)
		}
	}
	return kept
}

// qualifierCode returns the code in each e:code:, whatever its delimiters.
func qualifierCode(qualifiers string) (codes []string) {
	for {
		_, rest, _ := strings.Cut(qualifiers, "e")
		if rest == "" {
			return codes
		}
		closer := strings.NewReplacer("{", "}", "[", "]", "<", ">").Replace(rest[:1])
		if rest = rest[1:]; strings.HasPrefix(rest, "'") || strings.HasPrefix(rest, `"`) {
			closer, rest = rest[:1]+closer, rest[1:]
		}
		var code string
		code, qualifiers, _ = strings.Cut(rest, closer)
		codes = append(codes, code)
	}
}
