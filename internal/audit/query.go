package audit

import (
	"bytes"
	"time"
)

// Query picks events. The zero value picks all.
type Query struct {
	Since   time.Time
	Outcome Outcome
	// Agent is an agent's name, in any letter case.
	Agent string
	// Limit keeps only that many of the newest.
	Limit int
}

// picks looks at just the fields that it needs. Decoding a line takes many times as long.
func (q Query) picks(line []byte) bool {
	switch {
	case q.Outcome != "" && string(q.Outcome) != string(textOf(line, outcomeKey)):
		return false
	case q.Agent != "" && !bytes.EqualFold([]byte(q.Agent), textOf(line, agentKey)):
		return false
	case q.Since.IsZero():
		return true
	}
	var at time.Time
	return at.UnmarshalText(textOf(line, timeKey)) == nil && !at.Before(q.Since)
}

// A command cannot pass for one of these, because JSON escapes the quotes in it.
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
