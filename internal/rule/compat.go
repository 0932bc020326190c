package rule

import "strings"

// IsVerbose reports whether an expression starts with the x flag.
func IsVerbose(source string) bool {
	rest, opened := strings.CutPrefix(strings.TrimSpace(source), "(?")
	flags, _, closed := strings.Cut(rest, ")")
	return opened && closed && strings.Contains(flags, "x") && strings.Trim(flags, "imsUx") == ""
}

// fromRust rewrites what Rust's syntax has and Go's lacks: a leading x flag,
// which allows blanks and comments, and the word boundaries \< and \>.
func fromRust(source string) string {
	var out strings.Builder
	verbose := IsVerbose(source)
	if verbose {
		flags, rest, _ := strings.Cut(strings.TrimSpace(source), ")")
		source = strings.ReplaceAll(flags, "x", "") + ")" + rest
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
