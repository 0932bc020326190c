package inline

import (
	"slices"
	"strings"
)

// ManyKeys stands in a Redis statement for all the keys that a search found.
const ManyKeys = "<many>"

// readRedis gives the words of each line. A semicolon ends a command too, as
// people type it from habit.
func readRedis(source string) []Effect {
	var effects []Effect
	var words []string
	for l := newLexer(&redisSyntax, source); ; {
		t := l.next()
		if len(words) > 0 && (t.startsLine || t.kind == end || t.is(";")) {
			effects = append(effects, statement(Redis, words...))
			if words[0] == "eval" && len(words) > 1 {
				effects = append(effects, luaCalls(words[1])...)
			}
			words = nil
		}
		switch {
		case t.kind == end:
			return effects
		case t.kind == symbol, t.kind == word && len(words) == 0 && isDigit(t.text[0]): // A repeat count.
		default:
			words = append(words, strings.ToLower(t.text))
		}
	}
}

// luaCalls gives the commands that a script passes to redis.call, by name alone.
func luaCalls(script string) []Effect {
	var names []string
	var last [2]token
	l := newLexer(&luaSyntax, script)
	for t := l.next(); t.kind != end; t = l.next() {
		if t.kind == text && last[0].isWord("call", "pcall") && last[1].is("(") {
			names = append(names, t.text)
		}
		last = [2]token{last[1], t}
	}
	searches := slices.Contains(names, "keys") || slices.Contains(names, "scan")
	effects := make([]Effect, len(names))
	for i, name := range names {
		effects[i] = statement(Redis, name)
		if searches && (name == "del" || name == "unlink") {
			effects[i] = statement(Redis, name, ManyKeys)
		}
	}
	return effects
}
