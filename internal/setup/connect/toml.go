package connect

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/pelletier/go-toml/v2/unstable"
)

// tomlServer is the table [mcp_servers.shellfirm] in Codex's config.toml.
type tomlServer struct{}

var serverTable = []string{"mcp_servers", serverName}

// install sets the command last, because a missing key goes right under the header.
func (tomlServer) install(text []byte, binary string) ([]byte, error) {
	text, err := setServerKey(text, "args", `["mcp"]`)
	if err != nil {
		return nil, err
	}
	return setServerKey(text, "command", jsonString(binary))
}

func setServerKey(text []byte, key, value string) ([]byte, error) {
	statements, err := serverStatements(text)
	if err != nil {
		return nil, err
	}
	if s, ok := findStatement(statements, "mcp_servers", serverName, key); ok {
		return slices.Concat(text[:s.valueStart], []byte(value), text[s.valueEnd:]), nil
	}
	newline := lineEnding(text)
	added := key + " = " + value + newline
	if header, ok := findStatement(statements, serverTable...); ok {
		return slices.Concat(endLine(text[:header.end]), []byte(added), text[header.end:]), nil
	}
	added = "[mcp_servers." + serverName + "]" + newline + added
	if len(text) > 0 {
		added = newline + added
	}
	return slices.Concat(endLine(text), []byte(added)), nil
}

func (tomlServer) remove(text []byte, _ string) ([]byte, error) {
	statements, err := serverStatements(text)
	if err != nil {
		return nil, err
	}
	return dropStatements(text, statements, func(s statement) bool { return hasPrefix(s.path, serverTable) }), nil
}

// dropStatements keeps the comments between the dropped lines and the next table, since they describe that table.
func dropStatements(text []byte, statements []statement, unwanted func(statement) bool) []byte {
	var kept []byte
	done := 0
	for _, s := range statements {
		if !unwanted(s) {
			continue
		}
		kept, done = append(kept, text[done:s.start]...), s.end
		if s.kind != unstable.KeyValue {
			kept = trimBlankLine(kept)
		}
	}
	return append(kept, text[done:]...)
}

// trimBlankLine removes the last line of text if it is blank.
func trimBlankLine(text []byte) []byte {
	rest := bytes.TrimRight(bytes.TrimSuffix(text, []byte("\n")), " \t\r")
	if len(rest) == 0 || rest[len(rest)-1] == '\n' || string(rest) == byteOrderMark {
		return rest
	}
	return text
}

// serverStatements parses a file, and refuses it if our server is there without
// a table header. TOML forbids adding a header to a table that is written as a value.
func serverStatements(text []byte) ([]statement, error) {
	statements, err := parseTOML(text)
	var table []string
	for _, s := range statements {
		if s.kind != unstable.KeyValue {
			table = s.path
		}
		switch {
		case s.makesTableOf("command"), s.makesTableOf("args"):
			return nil, errors.New("the command and args of mcp_servers." + serverName + " cannot be tables")
		case s.kind != unstable.Table && hasPrefix(serverTable, s.path),
			hasPrefix(s.path, serverTable) && len(table) < len(serverTable):
			return nil, errors.New("mcp_servers can only be edited when each server has its own [mcp_servers.NAME] header")
		}
	}
	return statements, err
}

// makesTableOf reports whether a statement uses a key of our server as a table.
func (s statement) makesTableOf(key string) bool {
	path := []string{"mcp_servers", serverName, key}
	return hasPrefix(s.path, path) && (s.kind != unstable.KeyValue || len(s.path) > len(path))
}

func hasPrefix(path, prefix []string) bool {
	return len(path) >= len(prefix) && slices.Equal(path[:len(prefix)], prefix)
}

// statement is a table header, or a key with its value. Encoding TOML again
// would drop its comments, so the file is edited at these offsets instead.
type statement struct {
	kind unstable.Kind
	// path is the full name of the table or key.
	path []string
	// The statement's whole lines are text[start:end].
	start, end int
	// The value is text[valueStart:valueEnd], which is empty for a header.
	valueStart, valueEnd int
}

func parseTOML(text []byte) ([]statement, error) {
	body := bytes.TrimPrefix(text, []byte(byteOrderMark))
	bodyStart := len(text) - len(body)
	var parser unstable.Parser
	parser.Reset(body)
	span := func(r unstable.Range) (start, end int) {
		return bodyStart + int(r.Offset), bodyStart + int(r.Offset+r.Length)
	}

	var statements []statement
	var table []string
	for parser.NextExpression() {
		expression := parser.Expression()
		s := statement{kind: expression.Kind}
		var keyStart, keyEnd int
		for key := expression.Key(); key.Next(); {
			s.path = append(s.path, string(key.Node().Data))
			keyStart, keyEnd = span(key.Node().Raw)
		}
		s.valueStart, s.valueEnd = keyEnd, keyEnd
		if s.kind == unstable.KeyValue {
			s.path = slices.Concat(table, s.path)
			// The parser gives no range for an array, so the value is found from its key.
			_, s.valueEnd = span(expression.Raw)
			s.valueStart = s.valueEnd - len(bytes.TrimLeft(text[keyEnd:s.valueEnd], " \t="))
		} else {
			table = s.path
		}
		_, following, _ := bytes.Cut(text[s.valueEnd:], []byte("\n"))
		s.start, s.end = max(bodyStart, bytes.LastIndexByte(text[:keyStart], '\n')+1), len(text)-len(following)
		statements = append(statements, s)
	}
	if bad, ok := errors.AsType[*unstable.ParserError](parser.Error()); ok {
		return nil, fmt.Errorf("line %d: not valid TOML", parser.Shape(parser.Range(bad.Highlight)).Start.Line)
	}
	return statements, parser.Error()
}

// findStatement returns the first statement that has the given full name.
func findStatement(statements []statement, path ...string) (statement, bool) {
	at := slices.IndexFunc(statements, func(s statement) bool { return slices.Equal(s.path, path) })
	if at < 0 {
		return statement{}, false
	}
	return statements[at], true
}
