package shell

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// The expander knows only bash, so zsh's parameters are first rewritten as ones that
// give the same words there. In zsh a value is not split, an array's name stands
// for all of it, subscripts count from 1, and modifiers such as :h may follow.

// zshParts rewrites the parameters among parts. With asFields they are unquoted
// arguments, where each element of an array is a word.
func (e *expansion) zshParts(parts []syntax.WordPart, asFields bool) []syntax.WordPart {
	parts = slices.Clone(parts)
	for i, part := range parts {
		switch part := part.(type) {
		case *syntax.DblQuoted:
			parts[i] = &syntax.DblQuoted{Parts: e.zshParts(part.Parts, false)}
		case *syntax.ParamExp:
			if part.Param == nil {
				continue
			}
			param := *part
			if i+1 < len(parts) {
				parts[i+1] = takeModifiers(&param, parts[i+1])
			}
			parts[i] = e.zshParam(&param, asFields)
		}
	}
	return parts
}

var unbracedModifiers = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?::(?:[htrealuAPcqQ]|g?s/[^/]*/[^/]*/?|g?s.+))+`)
})

// takeModifiers moves the ":h" of $name:h, which the parser takes for text, from next into param.
func takeModifiers(param *syntax.ParamExp, next syntax.WordPart) syntax.WordPart {
	lit, ok := next.(*syntax.Lit)
	if !ok || !param.Short || !strings.HasPrefix(lit.Value, ":") {
		return next
	}
	modifiers := unbracedModifiers().FindString(lit.Value)
	for _, modifier := range strings.Split(modifiers, ":")[1:] {
		param.Short, param.Modifiers = false, append(param.Modifiers, &syntax.Lit{Value: modifier})
	}
	return &syntax.Lit{Value: lit.Value[len(modifiers):]}
}

func (e *expansion) zshParam(param *syntax.ParamExp, asFields bool) syntax.WordPart {
	if param.Exp != nil && param.Exp.Word != nil {
		param.Exp = &syntax.Expansion{Op: param.Exp.Op, Word: &syntax.Word{Parts: e.zshParts(param.Exp.Word.Parts, false)}}
	}
	splits, globs := isOn(param.Split, e.wordSplit), isOn(param.GlobSubst, e.globSubst)
	param.Split, param.GlobSubst = syntax.OptUnset, syntax.OptUnset

	subscript := e.subscript(param)
	all := subscript == "@" || subscript == "*"
	if len(param.Modifiers) > 0 || subscript != "" && !all && !e.kshArrays {
		source := e.source(param)
		b, ok := e.compute(param, subscript, asFields || subscript == "@")
		if !ok {
			return &syntax.Lit{Value: e.gapFor(param)}
		}
		e.computed[source] = b
		param.Param, param.Index, param.Modifiers = &syntax.Lit{Value: source}, nil, nil
	}
	name := param.Param.Value
	if b, _ := e.lookup(name); param.Index == nil && b.List != nil && !e.kshArrays && name != "@" && name != "*" {
		index := "*"
		if asFields || subscript == "@" {
			index = "@"
		}
		param.Index = &syntax.Word{Parts: []syntax.WordPart{&syntax.Lit{Value: index}}}
	}
	param.Short = param.Short && param.Index == nil

	switch {
	case !asFields || name == "*":
		return param
	case splits || globs:
		// Unquoted, the expander does both. That will do unless the value calls for the other.
		value := e.value(name)
		if (splits || !strings.ContainsAny(value, " \t\n")) && (globs || !strings.ContainsAny(value, "*?[")) {
			return param
		}
		return &syntax.Lit{Value: e.gapFor(param)}
	}
	return &syntax.DblQuoted{Parts: []syntax.WordPart{param}}
}

// isOn reports whether an option holds for one parameter, whose own flag comes first.
func isOn(flag syntax.OptState, option bool) bool {
	return flag == syntax.OptOn || flag == syntax.OptUnset && option
}

// subscript returns the text between a parameter's brackets, with the values of its variables.
func (e *expansion) subscript(param *syntax.ParamExp) string {
	if param.Index == nil {
		return ""
	}
	text := e.source(&syntax.Word{Parts: []syntax.WordPart{&syntax.ArithmExp{X: param.Index}}})
	bounds := strings.Split(strings.TrimSuffix(strings.TrimPrefix(text, "$(("), "))"), ",")
	for i, bound := range bounds {
		bounds[i] = strings.TrimSpace(bound)
		if name := strings.Trim(bounds[i], "${}"); syntax.ValidName(name) {
			if b, _ := e.lookup(name); isNumber(b.Str) {
				bounds[i] = b.Str
			}
		}
	}
	return strings.Join(bounds, ",")
}

// compute applies a parameter's subscript and modifiers, or reports that the result is unknown.
func (e *expansion) compute(param *syntax.ParamExp, subscript string, keepList bool) (binding, bool) {
	e.vars = environ{r: e.Reader}
	variable := e.vars.Get(param.Param.Value)
	if e.vars.unknown || param.Flags != nil || len(param.Subscripts) > 0 {
		return binding{}, false
	}
	values, isList := slices.Clone(variable.List), variable.List != nil
	if !isList {
		values = []string{variable.Str}
	}
	if subscript != "" && subscript != "@" && subscript != "*" {
		if !isList {
			values = strings.Split(variable.Str, "")
		}
		var ok bool
		if values, ok = pick(values, subscript); !ok || e.kshArrays {
			return binding{}, false
		}
		if isList = isList && strings.Contains(subscript, ","); !isList {
			values = []string{strings.Join(values, "")}
		}
	}
	if isList && !keepList && !param.Length {
		values, isList = []string{strings.Join(values, " ")}, false
	}
	for _, modifier := range param.Modifiers {
		for i := range values {
			var ok bool
			if values[i], ok = e.modify(values[i], modifier.Value); !ok || !e.spend(0, len(values[i])) {
				return binding{}, false
			}
		}
	}
	b := binding{Variable: expand.Variable{Set: true, Kind: expand.Indexed, List: values}}
	if !isList {
		b = scalar(values[0])
	}
	b.glob, b.listed = e.vars.glob, e.vars.listed
	return b, true
}

// pick returns the items that "2", "-1" or "2,4" selects.
func pick(items []string, subscript string) ([]string, bool) {
	bounds := strings.Split(subscript, ",")
	var at []int
	for _, bound := range bounds {
		n, err := strconv.Atoi(bound)
		if err != nil || len(bounds) > 2 {
			return nil, false
		}
		if n < 0 {
			n += len(items) + 1
		}
		at = append(at, n)
	}
	first, last := max(at[0], 1), min(at[len(at)-1], len(items))
	if first > last {
		return []string{}, true
	}
	return items[first-1 : last], true
}

// modify applies one modifier, or reports that it is not worked out.
func (r *Reader) modify(value, modifier string) (string, bool) {
	trimmed := strings.TrimRight(value, "/")
	head, tail := path.Split(trimmed)
	switch modifier {
	case "h":
		if parent := strings.TrimRight(head, "/"); parent != "" {
			return parent, true
		} else if path.IsAbs(value) {
			return "/", true
		}
		return ".", true
	case "t":
		return tail, true
	case "r":
		return strings.TrimSuffix(value, path.Ext(value)), true
	case "e":
		return strings.TrimPrefix(path.Ext(value), "."), true
	case "l":
		return strings.ToLower(value), true
	case "u":
		return strings.ToUpper(value), true
	case "a", "A", "P":
		absolute := r.path(Literal(value))
		if modifier != "P" && absolute != "" {
			absolute = path.Clean(absolute)
		}
		if modifier != "a" && absolute != "" {
			absolute = r.options.Paths.Follow(absolute).Path
		}
		return absolute, absolute != ""
	}
	parts := strings.Split(strings.TrimSuffix(modifier, "/"), "/")
	count, substitutes := map[string]int{"s": 1, "gs": -1}[parts[0]]
	if !substitutes || len(parts) < 2 || len(parts) > 3 || parts[1] == "" || strings.ContainsAny(modifier, "&\\$`'\"") ||
		len(value)*len(modifier) > maxPatternWork {
		return "", false
	}
	return strings.Replace(value, parts[1], strings.Join(parts[2:], ""), count), true
}

// MayDifferInZsh reports whether zsh might read a line otherwise than bash. A wrong yes only costs time.
func MayDifferInZsh(line string) bool {
	return strings.ContainsAny(line, "$(<^!") || strings.HasPrefix(line, "=") || slices.ContainsFunc(
		[]string{"**", " =", "\t=", "\n=", ";=", "&=", "|=", ">&", "&|", "{", "set", "shopt", "emulate", "repeat", "foreach", "noglob", "cd "},
		func(sign string) bool { return strings.Contains(line, sign) })
}
