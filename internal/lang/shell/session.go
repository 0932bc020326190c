package shell

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/expand"
)

// Session is what a running shell knows and its environment does not show.
type Session struct {
	// Interactive is set for a line that was typed at a prompt.
	Interactive bool
	// Options has the shell's own names for them. It is nil if they are not known.
	Options map[string]bool
	// Variables holds those that the line names, exported or not.
	Variables map[string]Value
	// Functions holds the definitions of those that the line may call.
	Functions map[string]string
}

// Value is a variable's text, or its elements if List is not nil.
type Value struct {
	Text string
	List []string
}

// sessionVariable looks up a variable of the shell that the line was typed into.
func (r *Reader) sessionVariable(name string) (binding, bool) {
	value, ok := r.session.Variables[name]
	if !ok {
		return binding{}, false
	}
	b := scalar(value.Text)
	if value.List != nil {
		b.Kind, b.List = expand.Indexed, value.List
	}
	_, b.Exported = r.inherited(name)
	r.readUnexported = r.readUnexported || !b.Exported && name != "IFS"
	return b, true
}

// ReadUnexported reports whether any word may hold the value of a variable that the shell does not export.
func (r *Reader) ReadUnexported() bool { return r.readUnexported }

// expandsHistory reports whether the shell has yet to replace "!$" and its like.
// The hooks of zsh and fish get the line after that.
func (r *Reader) expandsHistory(line string) bool {
	// A line with "!$" for a word was written for a prompt, whoever asks about it.
	forPrompt := r.session.Interactive ||
		strings.Contains(line, " !") && !strings.Contains(line, "\n") && slices.ContainsFunc(strings.Fields(line), func(word string) bool {
			word, _, _ = strings.Cut(word, "/")
			return word == "!$" || word == "!*" || word == "!^"
		})
	return (r.dialect == Bash || r.dialect == "") && forPrompt && (r.session.Options == nil || r.session.Options["histexpand"])
}

// historyReference matches an event with its word designator and modifiers.
var historyReference = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^!(?:[!#][$^*]?|[$^*%]|\?[^?\n]*\??|[^\s=(;&|<>)'"]+)(?::[\w$^*%-]+)*`)
})

// markHistory puts a gap in place of each reference to an earlier line.
func (r *Reader) markHistory(line string) string {
	gap := func(source string) string { return r.gaps.marker(&Gap{Source: source, Split: AtBlanks}) }
	var marked strings.Builder
	var quote byte
	done := 0
	if strings.HasPrefix(line, "^") { // ^old^new^ repeats the last line, and the rest is added to it.
		parts := strings.SplitAfterN(strings.SplitN(line, "\n", 2)[0], "^", 4)
		done = len(strings.Join(parts[:min(len(parts), 3)], ""))
		marked.WriteString(gap(line[:done]))
	}
	for i := done; i < len(line); i++ {
		switch char := line[i]; {
		case char == quote:
			quote = 0
		case quote == '\'':
		case char == '\\':
			i++
		case quote == 0 && (char == '\'' || char == '"'):
			quote = char
		case char != '!', strings.HasSuffix(line[:i], "$"), strings.HasSuffix(line[:i], "${"), strings.HasSuffix(line[:i], "["):
		default:
			if reference := historyReference().FindString(line[i:min(len(line), i+maxSpelling)]); reference != "" {
				marked.WriteString(line[done:i] + gap(reference))
				done = i + len(reference)
				i = done - 1
			}
		}
	}
	return marked.String() + line[done:]
}
