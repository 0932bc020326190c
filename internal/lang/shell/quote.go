package shell

import "strings"

// Quote makes each text one word in bash, zsh and fish alike, with blanks between them.
func Quote(texts ...string) string {
	words := make([]string, len(texts))
	for i, text := range texts {
		if words[i] = text; !NeedsNoQuotes(text, "") { // Fish reads a backslash inside single quotes too.
			words[i] = "'" + strings.NewReplacer(`'`, `'\''`, `\`, `'\\'`).Replace(text) + "'"
		}
	}
	return strings.Join(words, " ")
}

// NeedsNoQuotes reports whether no character of a word means anything to a shell, other than the allowed ones.
func NeedsNoQuotes(text, allowed string) bool {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_./:@,+=-"
	return text != "" && text[0] != '=' && strings.Trim(text, plain+allowed) == ""
}
