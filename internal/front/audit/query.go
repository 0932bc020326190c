package audit

import (
	"bytes"
	"encoding/json"
	"time"
)

// Query selects events. The zero value selects all.
type Query struct {
	Since   time.Time
	Outcome Outcome
	// Agent is an agent's name, in any letter case.
	Agent string
	// Limit keeps only that many of the newest.
	Limit int
}

// matches reports whether the query selects a line, and whether the line is damaged.
// It looks at just the fields that it needs: decoding takes many times as long.
func (q Query) matches(line []byte) (matched, damaged bool) {
	var at time.Time
	switch outcome := textOf(line, outcomeKey); {
	case len(outcome) == 0, !q.Since.IsZero() && at.UnmarshalText(textOf(line, timeKey)) != nil:
		return false, true
	case at.Before(q.Since), q.Outcome != "" && string(q.Outcome) != string(outcome),
		q.Agent != "" && !bytes.EqualFold([]byte(q.Agent), textOf(line, agentKey)):
		return false, false
	}
	whole := json.Valid(line)
	return whole, !whole
}

// These keys cannot occur inside a logged command, because JSON escapes its quotes.
const (
	outcomeKey = `"outcome":`
	agentKey   = `"agent_name":`
	timeKey    = `"timestamp":`
)

// textOf returns the value of a key that holds a string without escapes, or nothing.
func textOf(line []byte, key string) []byte {
	_, rest, _ := bytes.Cut(line, []byte(key))
	value, isText := bytes.CutPrefix(bytes.TrimLeft(rest, " "), []byte(`"`))
	if !isText {
		return nil
	}
	value, _, _ = bytes.Cut(value, []byte(`"`))
	return value
}
