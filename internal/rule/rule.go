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
// operations on files. The tags beside "yaml", here and below, go into the JSON Schemas.
type File struct {
	Programs []string        `yaml:"programs" doc:"The programs that the rules are about, without a folder. A final * stands for any ending."`
	Language inline.Language `yaml:"language" names:"language" doc:"In place of programs: the language whose statements the rules are about."`
	// Grammar is left out of a built-in file about a tool that package trace reads.
	Grammar argv.Grammar `yaml:"grammar" doc:"How the programs read their flags. It need not be complete."`
	Except  []Pattern    `yaml:"except" doc:"Forms that no rule here applies to, such as dry runs."`
	Rules   []*Rule      `yaml:"rules" required:"yes" doc:"The rules."`

	// sharesArgs is set for a file that takes each step's arguments as they were read.
	sharesArgs bool
}

// Rule describes one risky act.
type Rule struct {
	ID              string   `yaml:"id" required:"yes" doc:"The id, as group:name."`
	Group           string   `yaml:"group" doc:"What settings switch on and off. It defaults to the id's prefix."`
	Severity        Severity `yaml:"severity" required:"yes" doc:"How bad a match is. Agents are refused from High up."`
	Description     string   `yaml:"description" required:"yes" doc:"One sentence on what is lost."`
	Alternative     string   `yaml:"alternative" doc:"A safer command."`
	AlternativeInfo string   `yaml:"alternative_info" doc:"Why the alternative is safer."`
	Runnable        string   `yaml:"runnable" doc:"The alternative in terms of the matched command's own words, such as <same> --dry-run <rest>."`
	Probe           string   `yaml:"probe" names:"probe" doc:"The measurement of the blast radius. A team policy's rule has none."`
	Supersedes      []string `yaml:"supersedes" names:"check id" doc:"Rules that describe the same act less exactly."`
	Fallback        bool     `yaml:"fallback" doc:"Marks a general rule that every other rule supersedes."`

	// The rule fits a command when Pattern or one of Or does, and none of Except.
	Pattern `yaml:",inline"`
	Or      []Pattern `yaml:"or" doc:"Further patterns, each complete in itself."`
	Except  []Pattern `yaml:"except" doc:"Patterns that cancel a match."`

	Match   []string `yaml:"match" doc:"Command lines that must report the rule. They are checked, and never run."`
	NoMatch []string `yaml:"no_match" doc:"Command lines that must not report the rule."`
}

// Pattern is a set of conditions on one command, all of which must hold.
type Pattern struct {
	Program     []string `yaml:"program" doc:"Narrows the programs to these."`
	Command     string   `yaml:"command" doc:"The words that the operands start with, such as compose down or ... delete|destroy."`
	Valued      []string `yaml:"valued" doc:"Adds to the grammar's flags that take a value."`
	Flags       Terms    `yaml:"flags" doc:"The flags that are on. -f|--force offers spellings, and --mode=drop asks for a value."`
	Operands    Terms    `yaml:"operands" doc:"The operands after the command, at any position. * stands for any text, and | separates choices."`
	Predicate   string   `yaml:"predicate" names:"predicate" doc:"A built-in condition, for what data cannot say."`
	LosesWork   bool     `yaml:"loses_work" doc:"Makes a match count only if measuring finds that the command loses something."`
	IgnoresHelp bool     `yaml:"ignores_help" doc:"Marks a command that does its work even when asked for help."`

	Acts   []effect.Act `yaml:"acts" names:"act" doc:"Operations on files, whichever program or redirection does them."`
	Target Terms        `yaml:"target" names:"target" doc:"What the file of such an operation is."`
}

// Terms asks for some things to be present and others absent.
type Terms struct {
	Any  []string `yaml:"any" doc:"At least one of these is there."`
	All  []string `yaml:"all" doc:"All of these are there."`
	None []string `yaml:"none" doc:"None of these is there."`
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
