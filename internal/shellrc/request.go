package shellrc

import (
	"io"
	"strings"

	"shellfirm/internal/guard"
	"shellfirm/internal/shell"
)

// maxRequestBytes leaves the longest line ample room for aliases.
const maxRequestBytes = 8 * shell.MaxLineBytes

// ReadRequest reads what a hook writes to standard input: the line, then the
// name and the text of each alias, each after a NUL byte. No shell allows that
// byte in any of them, so nothing needs quoting.
func ReadRequest(r io.Reader) (guard.Request, error) {
	input, err := io.ReadAll(io.LimitReader(r, maxRequestBytes))
	if len(input) == maxRequestBytes {
		// Something was cut off. As one line, this is past the guard's limit too.
		return guard.Request{Line: string(input)}, err
	}
	fields := strings.Split(string(input), "\x00")
	request := guard.Request{Line: fields[0], Aliases: make(map[string]string, len(fields)/2)}
	for i := 1; i+1 < len(fields); i += 2 {
		request.Aliases[fields[i]] = fields[i+1]
	}
	return request, err
}
