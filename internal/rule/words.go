package rule

import (
	"strings"

	"shellfirm/internal/lang/argv"
)

const (
	// anyWords in a command pattern stands for up to maxAnyWords words.
	anyWords    = "..."
	maxAnyWords = 6
)

// subcommandEnd matches a command pattern against the first operands, passing
// over those that may be the values of flags, and returns the index after it.
func subcommandEnd(command string, args argv.Args, ignoreCase bool) (int, bool) {
	path := strings.Fields(command)
	search := subcommandSearch{path, args, ignoreCase, make([]int, len(path))}
	return search.from(0, 0)
}

type subcommandSearch struct {
	path       []string
	args       argv.Args
	ignoreCase bool
	// untried is the first operand that each word of path has not failed at, which keeps the search linear.
	untried []int
}

// from matches path[word:] against the operands from index at.
func (s subcommandSearch) from(word, at int) (int, bool) {
	switch {
	case word == len(s.path):
		return at, true
	case at < s.untried[word]:
		return 0, false
	case s.path[word] == anyWords:
		for next := at; next <= at+maxAnyWords && (s.args.Dashes < 0 || next < s.args.Dashes); next++ {
			if end, ok := s.from(word+1, next); ok {
				return end, true
			}
		}
		return 0, false
	}
	for ; at < len(s.args.Operands); at++ {
		s.untried[word] = at + 1
		if matchesWord(s.path[word], s.args.Operands[at].Text, s.ignoreCase) {
			if end, ok := s.from(word+1, at+1); ok {
				return end, true
			}
		}
		if !s.args.MayBeValue(at) {
			break
		}
	}
	return 0, false
}

// matchesWord reports whether text fits one of the "|"-separated choices of pattern.
func matchesWord(pattern, text string, ignoreCase bool) bool {
	if ignoreCase {
		pattern, text = strings.ToLower(pattern), strings.ToLower(text)
	}
	for choice := range strings.SplitSeq(pattern, "|") {
		if matchesWildcard(choice, text) {
			return true
		}
	}
	return false
}

// matchesWildcard differs from [path.Match] in that "*" crosses "/" and
// brackets are plain, which suits URLs and resource names.
func matchesWildcard(pattern, text string) bool {
	p, t := 0, 0
	star, resume := -1, 0
	for t < len(text) {
		switch {
		case p < len(pattern) && pattern[p] == '*':
			star, resume = p, t
			p++
		case p < len(pattern) && (pattern[p] == '?' || pattern[p] == text[t]):
			p, t = p+1, t+1
		case star >= 0: // Let the last star take one more byte.
			resume++
			p, t = star+1, resume
		default:
			return false
		}
	}
	return strings.Trim(pattern[p:], "*") == ""
}
