// Package rule holds the catalogue of risky commands and matches commands
// against it.
//
// A rule is data, one YAML file per tool, and carries its own examples.
// docs/writing-rules.md describes the format. Matching reports every rule that
// fits; which of them count is for the settings to say, elsewhere.
package rule

import (
	"fmt"
	"strings"

	"shellfirm/internal/effect"
	"shellfirm/internal/lang/argv"
	"shellfirm/internal/lang/inline"
)

// File is a set of rules about one subject: some programs, a language, or
// operations on files.
type File struct {
	Programs []string        `yaml:"programs"`
	Language inline.Language `yaml:"language"`
	// Grammar is left out of a built-in file about a tool that package trace reads.
	Grammar argv.Grammar `yaml:"grammar"`
	// Except lists forms that no rule in the file applies to, such as dry runs.
	Except []Pattern `yaml:"except"`
	Rules  []*Rule   `yaml:"rules"`

	// sharesArgs is set for a file that takes each step's arguments as they were read.
	sharesArgs bool
}

// Rule describes one risky act.
type Rule struct {
	ID string `yaml:"id"`
	// Group is what settings switch on and off. It defaults to the id's prefix.
	Group       string   `yaml:"group"`
	Severity    Severity `yaml:"severity"`
	Description string   `yaml:"description"`
	// Alternative is a safer command, and AlternativeInfo says why it is safer.
	Alternative     string `yaml:"alternative"`
	AlternativeInfo string `yaml:"alternative_info"`
	// Runnable is the alternative in terms of the matched command's own words, where Alternative cannot say that.
	Runnable string `yaml:"runnable"`
	// Probe names the measurement of the blast radius, if there is one.
	Probe string `yaml:"probe"`
	// Supersedes lists rules that describe the same act less exactly.
	Supersedes []string `yaml:"supersedes"`
	// Fallback marks a general rule that every other rule supersedes.
	Fallback bool `yaml:"fallback"`

	// The rule fits a command when Pattern or one of Or does, and none of Except.
	Pattern `yaml:",inline"`
	Or      []Pattern `yaml:"or"`
	Except  []Pattern `yaml:"except"`

	// Match and NoMatch are command lines that do and do not report the rule.
	Match   []string `yaml:"match"`
	NoMatch []string `yaml:"no_match"`
}

// Pattern is a set of conditions on one command, all of which must hold.
type Pattern struct {
	// Program narrows the file's programs.
	Program []string `yaml:"program"`
	// Command is the subcommand path, such as "compose down" or "... delete|destroy".
	Command string `yaml:"command"`
	// Valued adds to the file's flags that take a value.
	Valued   []string `yaml:"valued"`
	Flags    Terms    `yaml:"flags"`
	Operands Terms    `yaml:"operands"`
	// Predicate names a Go function, for what data cannot say.
	Predicate string `yaml:"predicate"`
	// LosesWork makes a match count only if measuring finds that the command loses something.
	LosesWork bool `yaml:"loses_work"`
	// IgnoresHelp marks a command that does its work even when asked for help.
	IgnoresHelp bool `yaml:"ignores_help"`

	// Acts and Target make a pattern about operations on files.
	Acts   []effect.Act `yaml:"acts"`
	Target Terms        `yaml:"target"`
}

// Terms asks for some things to be present and others absent.
type Terms struct {
	Any  []string `yaml:"any"`
	All  []string `yaml:"all"`
	None []string `yaml:"none"`
}

// Match is a rule that fits a step.
type Match struct {
	Rule *Rule
	Step *effect.Step
	// Args is read with the rule's grammar; the subcommand is not among its operands.
	Args argv.Args
	// Files are the operations that fit a rule about files.
	Files []effect.File
	// Statement is the one that fits a rule about a language.
	Statement *effect.Statement
	// Expression is the source of the regex check that fits.
	Expression string
	// IfLost is set for a match of a pattern with LosesWork.
	IfLost bool
}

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
