package makefile

import (
	"path/filepath"
	"strconv"
	"strings"
	"unicode/utf8"

	"shellfirm/internal/lang/partial"
)

func closer(opener byte) byte {
	if opener == '{' {
		return '}'
	}
	return ')'
}

// referenceLength returns the length of the reference that text starts with: "$@", "$(NAME)".
func referenceLength(text string) int {
	if len(text) < 2 || text[1] != '(' && text[1] != '{' {
		_, size := utf8.DecodeRuneInString(text[1:])
		return 1 + size
	}
	for i, depth := 1, 0; i < len(text); i++ {
		switch text[i] {
		case text[1]:
			depth++
		case closer(text[1]):
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
	return len(text)
}

// splitArguments cuts text at commas outside brackets, into at most limit parts if that is positive.
func splitArguments(text string, opener byte, limit int) []string {
	var args []string
	start, depth := 0, 0
	for i := 0; i < len(text) && len(args) != limit-1; i++ {
		switch c := text[i]; {
		case c == opener:
			depth++
		case c == closer(opener):
			depth--
		case c == ',' && depth == 0:
			args, start = append(args, text[start:i]), i+1
		}
	}
	return append(args, text[start:])
}

func (r *reader) expand(text string) string {
	at := strings.IndexByte(text, '$')
	if at < 0 {
		return text
	}
	if !r.budget.Spend(len(text)) || !r.budget.Enter() {
		return partial.Gap("")
	}
	defer r.budget.Leave()
	var expanded strings.Builder
	for ; at >= 0; at = strings.IndexByte(text, '$') {
		end := at + referenceLength(text[at:])
		value := r.reference(text[at:end])
		if !r.budget.Spend(len(value)) {
			return partial.Gap("")
		}
		expanded.WriteString(text[:at])
		expanded.WriteString(value)
		text = text[end:]
	}
	expanded.WriteString(text)
	return expanded.String()
}

func (r *reader) reference(source string) string {
	switch {
	case source == "$" || source == "$$":
		return "$"
	case source[1] != '(' && source[1] != '{':
		return r.value(source[1:])
	case source[len(source)-1] != closer(source[1]):
		return partial.Gap(source)
	}
	body := joinLines(source[2 : len(source)-1])
	if name, rest := cutWord(body); name != body && !strings.ContainsAny(name, "$:") {
		if value, ok := r.function(name, rest, source[1]); ok {
			return value
		}
		r.incomplete = r.incomplete || strings.Contains(rest, "$(eval")
		return partial.Gap(source)
	}
	body = r.expand(body)
	name, substitution, _ := strings.Cut(body, ":")
	from, to, ok := strings.Cut(substitution, "=")
	if !ok {
		return r.value(body)
	}
	if !strings.Contains(from, "%") {
		from, to = "%"+from, "%"+to
	}
	if value, ok := r.textFunction("patsubst", []string{from, to, r.value(name)}); ok {
		return value
	}
	return partial.Gap(source)
}

func (r *reader) value(name string) string {
	if len(name) == 2 && strings.IndexByte("@<^+*?", name[0]) >= 0 && (name[1] == 'D' || name[1] == 'F') {
		value := r.value(name[:1])
		switch {
		case !partial.Known(value):
			return partial.Gap("$(" + name + ")")
		case name[1] == 'D':
			return eachWord(value, filepath.Dir)
		}
		return eachWord(value, filepath.Base)
	}
	v, _ := r.lookup(name)
	if v.simple || !strings.Contains(v.text, "$") {
		return v.text
	}
	// A variable that refers to itself finds a gap.
	defer r.bind(name, partial.Gap("$("+name+")"))()
	return r.expand(v.text)
}

// function returns the result of a function, or false if that is unknown.
func (r *reader) function(name, text string, opener byte) (string, bool) {
	count := arity(name)
	args := splitArguments(text, opener, count)
	switch name {
	case "shell":
		return "", false
	case "if":
		return r.choose(append(args, "", ""))
	case "or", "and":
		return r.logic(args, name == "or")
	}
	if len(args) < count {
		return "", false
	}
	if name == "foreach" {
		return r.foreach(strings.TrimSpace(r.expand(args[0])), r.expand(args[1]), args[2]), true
	}
	for i := range args {
		args[i] = r.expand(args[i])
	}
	switch name {
	case "call":
		return r.call(args), true
	case "eval":
		r.parse(args[0], r.at, 0)
		return "", true
	case "error":
		r.stopped = r.stopped || r.certainty == surely && !r.listing
		return "", true
	case "info", "warning":
		return "", true
	case "value":
		v, _ := r.lookup(args[0])
		return v.text, true
	case "origin":
		v, isSet := r.lookup(args[0])
		return v.origin.String(), isSet || v.text == ""
	}
	return r.textFunction(name, args)
}

// arity returns how many arguments a function takes, or 0 for any number.
func arity(name string) int {
	switch name {
	case "call", "or", "and":
		return 0
	case "if", "foreach", "subst", "patsubst", "wordlist":
		return 3
	case "findstring", "filter", "filter-out", "word", "addprefix", "addsuffix":
		return 2
	}
	return 1
}

func (r *reader) choose(args []string) (string, bool) {
	switch condition := r.expand(strings.TrimSpace(args[0])); {
	case !partial.Known(condition):
		return "", false
	case condition != "":
		return r.expand(args[1]), true
	}
	return r.expand(args[2]), true
}

func (r *reader) logic(args []string, untilSet bool) (value string, known bool) {
	for _, arg := range args {
		if value = r.expand(strings.TrimSpace(arg)); !partial.Known(value) || (value != "") == untilSet {
			break
		}
	}
	return value, partial.Known(value)
}

func (r *reader) foreach(name, list, body string) string {
	var results []string
	for word := range strings.FieldsSeq(list) {
		if !r.budget.Spend(len(body)) {
			return partial.Gap("")
		}
		restore := r.bind(name, word)
		results = append(results, r.expand(body))
		restore()
	}
	return strings.Join(results, " ")
}

func (r *reader) call(args []string) string {
	v, _ := r.lookup(strings.TrimSpace(args[0]))
	if v.simple {
		return v.text
	}
	// The arguments of an outer call are hidden.
	for i := 0; i < len(args) || r.variables[strconv.Itoa(i)].origin == automatic; i++ {
		arg := ""
		if i < len(args) {
			arg = args[i]
		}
		defer r.bind(strconv.Itoa(i), arg)()
	}
	return r.expand(v.text)
}
