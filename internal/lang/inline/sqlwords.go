package inline

import (
	"iter"
	"slices"
	"strings"
)

// sqlWords reduces a statement to the words outside its parentheses. Strings
// and quoted names keep their quotes, so that neither can pose as a keyword.
func sqlWords(tokens []token) []string {
	tokens = withoutTrivialWhere(tokens)
	var words, name []string
	qualified := false
	for i, t := range topLevel(tokens) {
		if t.kind == symbol {
			qualified = t.is(".")
			continue
		}
		if !qualified && len(name) > 0 {
			words, name = append(words, strings.Join(name, ".")), name[:0]
		}
		name = append(name, spelling(t))
		if !qualified && tokens[0].isWord("alter") && t.isWord("drop") && impliesColumn(tokens[i+1:]) {
			words, name[0] = append(words, "drop"), "column"
		}
		qualified = false
	}
	return append(words, strings.Join(name, "."))
}

func spelling(t token) string {
	switch t.kind {
	case text:
		return "''"
	case quotedName:
		return `"` + strings.ToLower(t.text) + `"`
	default:
		return t.text
	}
}

// impliesColumn reports whether what follows a DROP in ALTER TABLE is the name of a column.
func impliesColumn(after []token) bool {
	return len(after) > 0 && !after[0].isWord("column", "columns", "constraint", "index", "key", "primary", "foreign", "check",
		"unique", "default", "not", "identity", "expression", "partition", "part", "detached", "projection", "statistics",
		"system", "period", "clustering", "row", "search", "masking")
}

// topLevel yields the tokens outside parentheses.
func topLevel(tokens []token) iter.Seq2[int, token] {
	return func(yield func(int, token) bool) {
		for i := 0; i < len(tokens) && yield(i, tokens[i]); i++ {
			if tokens[i].is("(") {
				i = groupEnd(tokens, i)
			}
		}
	}
}

// groupEnd returns the index of the parenthesis that closes the one at open.
func groupEnd(tokens []token, open int) int {
	depth := 0
	for i := open; i < len(tokens); i++ {
		if tokens[i].is("(") {
			depth++
		} else if tokens[i].is(")") {
			if depth--; depth == 0 {
				return i
			}
		}
	}
	return len(tokens)
}

// cutAt splits tokens at each of the keywords or symbols that is outside parentheses.
func cutAt(tokens []token, keywords ...string) [][]token {
	var runs [][]token
	start := 0
	for i, t := range topLevel(tokens) {
		if (t.isWord(keywords...) || t.is(keywords...)) && (i == 0 || !tokens[i-1].is(".")) {
			runs, start = append(runs, tokens[start:i]), i+1
		}
	}
	return append(runs, tokens[start:])
}

// withoutTrivialWhere drops a WHERE that every row meets, such as WHERE 1=1.
func withoutTrivialWhere(tokens []token) []token {
	clauses := cutAt(tokens, "where")
	if len(clauses) != 2 || len(clauses[0]) == 0 {
		return tokens
	}
	condition := cutAt(clauses[1], "returning", "order", "limit")[0]
	bare := condition
	if len(bare) > 0 && bare[0].is("(") && groupEnd(bare, 0) == len(bare)-1 {
		bare = bare[1 : len(bare)-1]
	}
	if !slices.ContainsFunc(cutAt(bare, "or"), alwaysHolds) {
		return tokens
	}
	return slices.Concat(clauses[0], clauses[1][len(condition):])
}

func alwaysHolds(conjunction []token) bool {
	bare := slices.DeleteFunc(slices.Clone(conjunction), func(t token) bool { return t.is("(", ")") })
	return !slices.ContainsFunc(cutAt(bare, "and"), func(term []token) bool { return !matchesEveryRow(term) })
}

// matchesEveryRow reports whether every row meets a comparison. People write one
// such as "id > 0" to get past a client that insists on a WHERE.
func matchesEveryRow(term []token) bool {
	const longest = 4 // id IS NOT NULL
	if len(term) == 1 {
		return term[0].isWord("true", "1")
	}
	if len(term) < 3 || len(term) > longest {
		return false
	}
	left, operator, right := term[0], term[1], term[len(term)-1]
	switch {
	case len(term) == longest:
		return left.isWord("id", "rowid") && operator.isWord("is") && term[2].isWord("not") && right.isWord("null")
	case operator.is("=", "=="):
		return left.kind == right.kind && left.text == right.text
	case operator.is(">", ">=", "<>", "!="):
		return left.isWord("id", "rowid", "1") && right.isWord("0")
	}
	return operator.isWord("like", "ilike") && right.kind == text && right.text == "%"
}
