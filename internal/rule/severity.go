package rule

import (
	"fmt"
	"strings"
)

// Severity says how bad a match is. The zero value is no severity at all.
type Severity int

// The severities, mildest first.
const (
	Info Severity = iota + 1
	Low
	Medium
	High
	Critical
)

func (s Severity) String() string {
	return [...]string{"", "Info", "Low", "Medium", "High", "Critical"}[s]
}

// Upper returns the name as banners and refusals print it.
func (s Severity) Upper() string { return strings.ToUpper(s.String()) }

// MarshalText implements [encoding.TextMarshaler].
func (s Severity) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText reads a name in any letter case.
func (s *Severity) UnmarshalText(text []byte) error {
	for candidate := Info; candidate <= Critical; candidate++ {
		if strings.EqualFold(string(text), candidate.String()) {
			*s = candidate
			return nil
		}
	}
	return fmt.Errorf("unknown severity %q: use Info, Low, Medium, High or Critical", text)
}
