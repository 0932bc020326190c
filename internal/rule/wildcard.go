package rule

import "strings"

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
