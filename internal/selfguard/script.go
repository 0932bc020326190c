package selfguard

import (
	"regexp"
	"strings"
	"sync"

	"shellfirm/internal/lang/shell"
)

// writing matches the usual ways in which a script changes a file: a call by
// that name, or a mode of opening. Printing is not among them.
var writing = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)write_?(text|bytes|file)|appendfile|createwritestream|file_put_contents|` +
		`\b(file|io|bun)\.(write|delete)\b|\b(unlink|rename|truncate|chmod|rm|rmtree|copyfile)(sync|_\w+)?\b|` +
		`\b(os|shutil|deno|fileutils)\.(remove|replace|move|copy|mv|cp)|(, *|mode *= *|open\()["']([wax][bt+]*|r[bt]?\+b?|>.*?)["']`)
})

// byScript finds a one-liner or a heredoc that names an asset and changes some
// file. Which file that is cannot be told without running it.
func (w Watch) byScript(command *shell.Command) Asset {
	texts := shell.Texts(command.Args())
	if command.Stdin.Text != nil {
		texts = append(texts, command.Stdin.Text.Text)
	}
	script := strings.Join(texts, "\n")
	if !writing().MatchString(script) {
		return 0
	}
	isDelimiter := func(r rune) bool { return strings.ContainsRune("\"'`>\n", r) }
	for text := range strings.FieldsFuncSeq(script, isDelimiter) {
		if asset := w.places().named(text); asset != 0 {
			return asset
		}
	}
	return 0
}
