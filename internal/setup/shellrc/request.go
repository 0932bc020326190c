package shellrc

import (
	"io"
	"strings"

	"shellfirm/internal/guard"
	"shellfirm/internal/lang/shell"
)

// maxRequestBytes leaves the longest line ample room for aliases.
const maxRequestBytes = 8 * shell.MaxLineBytes

// ReadRequest reads what a hook writes to standard input. It has these fields,
// with a NUL byte between each two:
//
//	the line
//	-o=dotglob on errexit off     the options, if the hook sends them
//	NAME=text or NAME+=element    any number of variables
//	NAME()=definition             any number of functions
//	the names of the aliases, then their texts in the same order
//
// No shell allows that byte in any of them, or "=" in an alias's name, so nothing
// needs quoting, and a shell prints all its aliases without a loop.
func ReadRequest(r io.Reader) (guard.Request, error) {
	input, err := io.ReadAll(io.LimitReader(r, maxRequestBytes))
	if len(input) == maxRequestBytes {
		// Something was cut off. As one line, this is past the guard's limit too.
		return guard.Request{Line: string(input)}, err
	}
	fields := strings.Split(string(input), "\x00")
	request := guard.Request{Line: fields[0], Aliases: map[string]string{}}
	request.Session, fields = readSession(fields[1:])
	names, texts := fields[:len(fields)/2], fields[len(fields)/2:]
	for i, name := range names {
		request.Aliases[name] = texts[i]
	}
	return request, err
}

// readSession takes the options, variables and functions from the front of fields.
func readSession(fields []string) (session shell.Session, rest []string) {
	session.Variables, session.Functions = map[string]shell.Value{}, map[string]string{}
	for ; len(fields) > 0 && strings.Contains(fields[0], "="); fields = fields[1:] {
		name, text, _ := strings.Cut(fields[0], "=")
		switch name, isElement := strings.CutSuffix(name, "+"); {
		case name == "-o":
			session.Options = map[string]bool{}
			for words := strings.Fields(text); len(words) > 1; words = words[2:] {
				session.Options[words[0]] = words[1] == "on"
			}
		case strings.HasSuffix(name, "()"):
			session.Functions[strings.TrimSuffix(name, "()")] = text
		case isElement:
			session.Variables[name] = shell.Value{List: append(session.Variables[name].List, text)}
		default:
			session.Variables[name] = shell.Value{Text: text}
		}
	}
	return session, fields
}
