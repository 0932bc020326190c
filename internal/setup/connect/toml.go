package connect

import (
	"errors"
	"slices"
	"strings"
)

// tomlServer is the table [mcp_servers.shellfirm] in Codex's config.toml.
type tomlServer struct{}

func serverTable() []string { return []string{"mcp_servers", serverName} }

func (tomlServer) install(text []byte, binary string) ([]byte, error) {
	statements, err := serverStatements(text)
	if err != nil {
		return nil, err
	}
	newline := lineEnding(text)
	header := slices.IndexFunc(statements, func(s statement) bool { return s.header && slices.Equal(s.path, serverTable()) })
	if header < 0 {
		if len(text) > 0 {
			statements = append(endLast(statements, len(statements)-1, newline), statement{text: newline})
		}
		header = len(statements)
		statements = append(statements, statement{text: "[mcp_servers." + serverName + "]" + newline})
	}
	// A missing key goes right under the header, so the last is placed first.
	for _, field := range [][2]string{{"args", `["mcp"]`}, {"command", jsonString(binary)}} {
		key, value := field[0], field[1]
		at := slices.IndexFunc(statements, func(s statement) bool { return slices.Equal(s.path, append(serverTable(), key)) })
		if at < 0 {
			statements = slices.Insert(endLast(statements, header, newline), header+1, statement{text: key + " = " + value + newline})
			continue
		}
		s := &statements[at]
		s.text = s.text[:s.valueStart] + value + s.text[s.valueEnd:]
	}
	return joinStatements(statements), nil
}

// endLast ends the line of a statement, which the last in a file may lack.
func endLast(statements []statement, i int, newline string) []statement {
	if !strings.HasSuffix(statements[i].text, "\n") {
		statements[i].text += newline
	}
	return statements
}

// remove keeps the comments between our lines and the next table, which are about that one.
func (tomlServer) remove(text []byte, _ string) ([]byte, error) {
	statements, err := serverStatements(text)
	if err != nil {
		return nil, err
	}
	var kept []statement
	for _, s := range statements {
		switch last := len(kept) - 1; {
		case !hasPrefix(s.path, serverTable()):
			kept = append(kept, s)
		case s.header && last >= 0 && strings.TrimSpace(kept[last].text) == "":
			kept = kept[:last]
		}
	}
	return joinStatements(kept), nil
}

// serverStatements reads a file in which our server, if it is there, has a
// table header. TOML forbids adding one to a table that is written as a value.
func serverStatements(text []byte) ([]statement, error) {
	statements, err := scanTOML(string(text))
	if err != nil {
		return nil, err
	}
	var table []string
	for _, s := range statements {
		switch {
		case s.makesTableOf("command"), s.makesTableOf("args"):
			return nil, errors.New("the command and args of mcp_servers." + serverName + " cannot be tables")
		case s.header && !s.repeats:
			table = s.path
		case s.path != nil && hasPrefix(serverTable(), s.path),
			hasPrefix(s.path, serverTable()) && len(table) < len(serverTable()):
			return nil, errors.New("mcp_servers can only be edited when each server has its own [mcp_servers.NAME] header")
		case s.header:
			table = s.path
		}
	}
	return statements, nil
}

// makesTableOf reports whether a statement takes a key of our server for a table.
func (s statement) makesTableOf(key string) bool {
	path := append(serverTable(), key)
	return hasPrefix(s.path, path) && (s.header || len(s.path) > len(path))
}

func hasPrefix(path, prefix []string) bool {
	return len(path) >= len(prefix) && slices.Equal(path[:len(prefix)], prefix)
}

func joinStatements(statements []statement) []byte {
	var text []byte
	for _, s := range statements {
		text = append(text, s.text...)
	}
	return text
}
