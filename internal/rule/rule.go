// Package rule holds the catalogue of risky commands and matches commands
// against it.
//
// A rule is data, one YAML file per tool, and carries its own examples.
// The "doc" tags of [File] describe the format. Matching reports every rule that
// fits; which of them count is for the settings to say, elsewhere.
//
// A rule sees one parsed command or statement, with its wrappers taken off. What
// data cannot say, such as where a pipe comes from, is a predicate in Go.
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
	Programs []string        `yaml:"programs" doc:"The programs that the rules are about, without a folder. A final * stands for any ending. A command with --help, or with help as its first operand, passes. With neither programs nor language, each pattern needs acts."`
	Language inline.Language `yaml:"language" names:"language" doc:"In place of programs: sql, redis or mongo. Each statement is matched as a command of lower-case words. SQL gives the words outside parentheses, with '' for a string and without a WHERE that every row meets. Each change in an ALTER TABLE is a statement of its own. Redis gives the command and its arguments, with <many> for the keys that a search finds. Mongo gives the method, and then all if it changes every document."`
	// Grammar is left out of a built-in file about a tool that package trace reads.
	Grammar argv.Grammar `yaml:"grammar" doc:"How the programs read their flags. It need not be complete, since the word after an unlisted flag may be taken for its value. List a flag whose value could be mistaken for an operand, or be glued to it."`
	Rules   []*Rule      `yaml:"rules" required:"yes" doc:"The rules."`
	Except  []Pattern    `yaml:"except" doc:"Forms that no rule here applies to, such as dry runs."`

	// sharesArgs is set for a file that takes each step's arguments as they were read.
	sharesArgs bool
}

// Rule describes one risky act.
type Rule struct {
	ID              string   `yaml:"id" required:"yes" doc:"The id, as group:name."`
	Group           string   `yaml:"group" doc:"What settings switch on and off. It defaults to the id's prefix. A new group is on, unless its name ends in -strict."`
	Severity        Severity `yaml:"severity" required:"yes" doc:"How bad a match is. Agents are refused from High up."`
	Description     string   `yaml:"description" required:"yes" doc:"One sentence on what is lost."`
	Alternative     string   `yaml:"alternative" doc:"A safer command."`
	AlternativeInfo string   `yaml:"alternative_info" doc:"Why the alternative is safer."`
	Runnable        string   `yaml:"runnable" doc:"The alternative in terms of the matched command's own words, such as <same> --dry-run <rest>. Only built-in rules use it: a custom check's alternative is shown as written."`
	Probe           string   `yaml:"probe" names:"probe" doc:"The measurement of the blast radius. A team policy's rule has none."`
	Supersedes      []string `yaml:"supersedes" names:"check id" doc:"Rules that describe the same act less exactly. When both match, only this one is reported, and a ban on either applies. A team's rule hides no other, and is never hidden."`
	Fallback        bool     `yaml:"fallback" doc:"Marks a general rule that every other built-in rule supersedes."`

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
	Command     string   `yaml:"command" doc:"The words that the operands start with, such as compose down or ... delete|destroy. In a word, * stands for any text and ? for one character, and | separates choices. ... stands for up to six words."`
	Valued      []string `yaml:"valued" doc:"Adds to the grammar's flags that take a value."`
	Flags       Terms    `yaml:"flags" doc:"The flags that are on. -f|--force offers spellings, and --mode=drop asks for a value. A flag is off with the value false or none, or after a later --no-X or --noX. List a short flag directly before its long form, and that covers both. A switch that would let a command pass is also off with an unknown or empty value, or with 0, f, n, no or off."`
	Operands    Terms    `yaml:"operands" doc:"The operands after the command, at any position, written like the words of command. A lone * under any asks for at least one."`
	Predicate   string   `yaml:"predicate" names:"predicate" doc:"A built-in condition, for what data cannot say."`
	LosesWork   bool     `yaml:"loses_work" doc:"Makes a match count only if measuring finds that the command loses something. The rule needs a probe."`
	IgnoresHelp bool     `yaml:"ignores_help" doc:"Marks a command that does its work even when asked for help."`

	Acts   []effect.Act `yaml:"acts" names:"act" doc:"Operations on files, whichever program or redirection does them: remove (rm, find -delete), remove-tree (rm -r), remove-folder (rmdir), clear (a tool that empties a folder), discard (mv to /dev/null), shred, empty (> with nothing to write), truncate, overwrite (any other >), replace (the destination of cp, mv, tee and the like), edit (>>, sed -i, an editor), move-away (the source of mv), chmod, chown, and chmod-tree and chown-tree (with -R). A cleanup of what the line itself made never matches."`
	Target Terms        `yaml:"target" names:"target" doc:"What the file of such an operation is. By its name: precious, dump, start-up (.bashrc), vital (/etc/fstab) or device (a disk). Otherwise: filled (it exists and is not empty), wide (the working folder, one above it, or *), many (from a glob, xargs or a command's output), found (from find), collides (several files are put there in turn), unseen (its path cannot be looked at) or remote (on another machine)."`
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
