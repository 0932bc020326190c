package connect

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/pelletier/go-toml/v2/unstable"
)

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
