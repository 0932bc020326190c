package rule

import "strings"

// fromRust rewrites what Rust's syntax has and Go's lacks: a leading x flag,
// which allows blanks and comments, and the word boundaries \< and \>.
func fromRust(source string) string {
	var out strings.Builder
	flags, rest, closed := strings.Cut(strings.TrimPrefix(strings.TrimSpace(source), "(?"), ")")
	verbose := closed && strings.HasPrefix(strings.TrimSpace(source), "(?") &&
		strings.Contains(flags, "x") && strings.Trim(flags, "imsUx") == ""
	if verbose {
		source = "(?" + strings.ReplaceAll(flags, "x", "") + ")" + rest
	}
	for source != "" {
		size := 1
		switch char := source[0]; {
		case strings.HasPrefix(source, `\<`), strings.HasPrefix(source, `\>`):
			out.WriteString(`\b`)
			size = 2
		case char == '\\':
			size = min(2, len(source))
			out.WriteString(source[:size])
		case verbose && char == '#':
			comment, _, _ := strings.Cut(source, "\n")
			size = len(comment)
		case !verbose || !strings.ContainsRune(" \t\r\n", rune(char)):
			out.WriteByte(char)
		}
		source = source[size:]
	}
	return out.String()
}
