package shell

import (
	"slices"
	"strconv"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// resolve puts a marker in place of each part that fails to expand, or that would
// turn an unknown value into a seemingly known one, as ${#name} and $((name + 1)) do.
func (e *expansion) resolve(parts []syntax.WordPart) []syntax.WordPart {
	parts = slices.Clone(parts)
	for i, part := range parts {
		switch part := part.(type) {
		case *syntax.DblQuoted:
			parts[i] = &syntax.DblQuoted{Parts: e.resolve(part.Parts)}
		case *syntax.ArithmExp:
			value, _ := e.try(part)
			parts[i] = &syntax.Lit{Value: value}
		case *syntax.ParamExp:
			if part.Short && part.Index == nil && len(part.Modifiers) == 0 {
				continue
			}
			if e.defaultsTempDir(part) {
				parts[i] = &syntax.DblQuoted{Parts: part.Exp.Word.Parts}
			} else if e.tooSlow(part) {
				parts[i] = &syntax.Lit{Value: e.gapFor(part)}
			} else if marker, ok := e.try(part); !ok {
				parts[i] = &syntax.Lit{Value: marker}
			}
		}
	}
	return parts
}

// try expands one part by itself, or returns a marker for it.
func (e *expansion) try(part syntax.WordPart) (string, bool) {
	e.vars = environ{r: e.Reader}
	value, err := expand.Literal(e.config(), &syntax.Word{Parts: []syntax.WordPart{part}})
	if e.spend(0, len(value)) && err == nil && (!e.vars.unknown || e.keepsGaps(part)) {
		return value, true
	}
	return e.gapFor(part), false
}

func (e *expansion) gapFor(part syntax.WordPart) string {
	return e.gaps.marker(&Gap{Source: e.shortSource(part), Split: e.vars.split})
}

// keepsGaps reports whether part passes an unknown value on as it is. One that
// is trimmed or sliced is no longer what its gap says.
func (e *expansion) keepsGaps(part syntax.WordPart) bool {
	param, ok := part.(*syntax.ParamExp)
	switch {
	case !ok || param.Param == nil || param.Length || param.Excl || param.Slice != nil || param.Repl != nil || len(param.Modifiers) > 0:
		return false
	case param.Index != nil:
		word, ok := param.Index.(*syntax.Word)
		if all := ok && (word.Lit() == "@" || word.Lit() == "*"); !all && (e.vars.split != Whole || !ok || !isNumber(word.Lit())) {
			return false
		}
		if b, _ := e.lookup(param.Param.Value); b.List == nil && isNumber(word.Lit()) {
			return false
		}
	case givesAlternate(param):
		return e.bindings[key{name: param.Param.Value}].supposed // It is read as unset too.
	}
	return param.Exp == nil || givesDefault(param) || hasOperator(param, syntax.ErrorUnset, syntax.ErrorUnsetOrNull)
}

func isNumber(text string) bool {
	_, err := strconv.Atoi(text)
	return err == nil
}

// tooSlow reports whether a pattern and its value are so long that matching would take too much time.
func (e *expansion) tooSlow(param *syntax.ParamExp) bool {
	var pattern *syntax.Word
	switch {
	case param.Param == nil:
	case param.Repl != nil:
		pattern = param.Repl.Orig
	case hasOperator(param, syntax.RemSmallPrefix, syntax.RemLargePrefix, syntax.RemSmallSuffix, syntax.RemLargeSuffix):
		pattern = param.Exp.Word
	}
	if pattern == nil {
		return false
	}
	e.vars = environ{r: e.Reader}
	text, _ := expand.Pattern(e.config(), pattern)
	return len(text)*len(e.value(param.Param.Value)) > maxPatternWork
}

// defaultsTempDir recognises ${TMPDIR:-/tmp}. TMPDIR is of no use unless it
// is exported, so when it is not in the environment it really is unset.
func (r *Reader) defaultsTempDir(param *syntax.ParamExp) bool {
	if !hasOperator(param, syntax.DefaultUnset, syntax.DefaultUnsetOrNull) || param.Param.Value != "TMPDIR" || param.Exp.Word == nil {
		return false
	}
	_, set := r.lookup("TMPDIR")
	return !set
}
