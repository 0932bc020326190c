package shellrc

import (
	"io"
	"strings"

	"shellfirm/internal/guard"
	"shellfirm/internal/lang/shell"
)

// maxRequestBytes leaves the longest line ample room for aliases.
const maxRequestBytes = 8 * shell.MaxLineBytes

// ReadRequest reads what a hook writes to standard input: the line, the names
// of the aliases, then their texts in the same order, with a NUL byte between
// each two. No shell allows that byte in any of them, so nothing needs quoting,
// and a shell prints all its aliases without a loop.
func ReadRequest(r io.Reader) (guard.Request, error) {
	input, err := io.ReadAll(io.LimitReader(r, maxRequestBytes))
	if len(input) == maxRequestBytes {
		// Something was cut off. As one line, this is past the guard's limit too.
		return guard.Request{Line: string(input)}, err
	}
	fields := strings.Split(string(input), "\x00")
	count := (len(fields) - 1) / 2
	names, texts := fields[1:1+count], fields[1+count:]
	request := guard.Request{Line: fields[0], Aliases: make(map[string]string, count)}
	for i, name := range names {
		request.Aliases[name] = texts[i]
	}
	return request, err
}
