package shell

import (
	"io/fs"
	"os"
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
		} else if hasZshOperator(word) && !r.noGlob {
			r.substitutions(word, f)
			fields = append(fields, unknownGlob(r.shortSource(word)))
		} else {
			fields = append(fields, r.unsplitFields(f, word)...)
		}
	}
	return fields
}

// unsplitFields expands a word without splitting the values of its variables.
func (r *Reader) unsplitFields(f frame, word *syntax.Word) []Word {
	parts, onlyVariables := slices.Clone(word.Parts), true
	for i, part := range parts {
		param, ok := part.(*syntax.ParamExp)
		if onlyVariables = onlyVariables && ok; !ok || param.Param == nil {
			continue
		}
		switch source := r.source(param); {
		case param.Param.Value == "*":
		case param.Split == syntax.OptOn: // ${=name} is split, as every unquoted variable is in bash.
			split := *param
			split.Split = syntax.OptUnset
			parts[i] = &split
		case strings.Trim(source, "${}") == param.Param.Value && r.variable(param.Param.Value).List != nil:
			all := &syntax.Word{Parts: []syntax.WordPart{&syntax.Lit{Value: "@"}}}
			parts[i] = &syntax.DblQuoted{Parts: []syntax.WordPart{&syntax.ParamExp{Param: param.Param, Index: all}}}
		default:
			parts[i] = &syntax.DblQuoted{Parts: []syntax.WordPart{param}}
		}
	}
	fields := r.bashFields(f, &syntax.Word{Parts: parts})
	if onlyVariables {
		return slices.DeleteFunc(fields, func(field Word) bool { return field.Is("") })
	}
	return fields
}

// hasZshOperator finds a range of numbers, <1-5>, or an exception, *~keep.
func hasZshOperator(word *syntax.Word) bool {
	return slices.ContainsFunc(word.Parts, func(part syntax.WordPart) bool {
		lit, ok := part.(*syntax.Lit)
		if !ok || strings.Contains(lit.Value, `\`) {
			return false
		}
		_, afterStar, _ := strings.Cut(lit.Value, "*")
		return strings.Contains(lit.Value, "<") || strings.Contains(strings.TrimSuffix(afterStar, "~"), "~")
	})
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
	matches := r.unsplitFields(f, pattern)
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
