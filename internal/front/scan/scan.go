// Package scan reports the risky commands in a project's scripts, task files, Dockerfiles and pipelines.
//
// It goes by rule, runs nothing and measures nothing, so the same files and settings give the same
// findings on any machine. A file that cannot be read is an error, and the others are still scanned.
//
// Every branch and function is read. Neither the environment nor the paths that a script names are
// looked at, so a rule that needs the disk, such as the one for ">" onto an existing file, never matches.
package scan

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"shellfirm/internal/config"
	"shellfirm/internal/effect"
	"shellfirm/internal/front/redact"
	"shellfirm/internal/guard"
	"shellfirm/internal/lang/shell"
	"shellfirm/internal/policy"
	"shellfirm/internal/rule"
	"shellfirm/internal/sys/disk"
	"shellfirm/internal/sys/host"
	"shellfirm/internal/sys/paths"
	"shellfirm/internal/sys/printable"
)

// Options say what to scan.
type Options struct {
	// Paths are files and folders. With none, it is the working folder or, with Staged, its whole repository.
	Paths []string
	// Staged scans what the next commit would add or change, as the index has it.
	Staged bool
	// Exclude holds patterns as a .gitignore in the working folder would.
	Exclude []string
	// MinSeverity, unless it is zero, replaces that of the settings.
	MinSeverity rule.Severity
}

// Finding is a rule that fits a line of a file.
type Finding struct {
	File        string        `json:"file" jsonschema:"The file's path."`
	Line        int           `json:"line" jsonschema:"The line's number, from 1."`
	Severity    rule.Severity `json:"severity" jsonschema:"From Info to Critical."`
	ID          string        `json:"id" jsonschema:"The check's id."`
	Description string        `json:"description" jsonschema:"What the command does."`
	Command     string        `json:"command" jsonschema:"The command, with known variables expanded and secrets masked."`
	Alternative string        `json:"alternative,omitempty" jsonschema:"A safer command."`
	Denied      bool          `json:"denied" jsonschema:"Whether the check is banned."`
	Ban         string        `json:"ban,omitempty" jsonschema:"Which team policy bans it, and why."`
}

// Problem is what kept a file from being read in full.
type Problem struct {
	File    string `json:"file" jsonschema:"The file's path."`
	Message string `json:"message" jsonschema:"What is wrong."`
}

func (p Problem) Error() string { return p.File + ": " + p.Message }

// Result is what a scan found, in order of file and line.
type Result struct {
	Files    int       `json:"files" jsonschema:"How many files were of a kind that is scanned."`
	Findings []Finding `json:"findings" jsonschema:"The risky commands, by file and line."`
	Errors   []Problem `json:"errors" jsonschema:"The files that could not be read."`
	Warnings []Problem `json:"warnings" jsonschema:"The files whose shell text does not parse, and was only split into words."`
}

// Run scans files on all cores.
func Run(ctx context.Context, h host.Host, options Options) (Result, error) {
	cfg := config.LoadPersonal(h)
	if len(cfg.Errors) > 0 {
		return Result{}, cfg.Errors[0]
	}
	cfg.Settings.MinSeverity = cmp.Or(options.MinSeverity, cfg.Settings.MinSeverity)
	view := disk.NewView(h)
	files, err := list(ctx, view, options)
	if err != nil {
		return Result{}, err
	}

	results, next := make([]Result, len(files)), make(chan int)
	var workers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			for i := range next {
				results[i] = scanFile(ctx, view, cfg, files[i])
			}
		})
	}
	for i := range files {
		next <- i
	}
	close(next)
	workers.Wait()

	all := Result{Findings: []Finding{}, Errors: []Problem{}, Warnings: []Problem{}}
	for _, r := range results {
		all.Files, all.Findings = all.Files+r.Files, append(all.Findings, r.Findings...)
		all.Errors, all.Warnings = append(all.Errors, r.Errors...), append(all.Warnings, r.Warnings...)
	}
	return all, nil
}

func scanFile(ctx context.Context, view disk.View, cfg config.Config, f file) Result {
	doc, err := read(f)
	if err != nil {
		return Result{Errors: []Problem{{f.name, err.Error()}}}
	} else if doc == nil {
		return Result{}
	}
	if cfg = cfg.Reaching(view.Paths, filepath.Dir(f.path)); len(cfg.Errors) > 0 {
		return Result{Errors: []Problem{{f.name, cfg.Errors[0].Error()}}}
	}

	result := Result{Files: 1}
	g := guard.Guard{Config: cfg}
	filter := filter{place: doc.place, variables: readVariables(doc.text), reportsMild: cfg.Settings.MinSeverity != 0}
	lines := strings.Split(doc.text, "\n")
	for _, s := range doc.scripts {
		a, err := g.Scan(ctx, shell.Script{Text: s.text, Dialect: s.dialect, Source: shell.Source{File: f.path, Line: s.line}}, s.env, filter.isOrdinary)
		if err != nil {
			result.Errors = append(result.Errors, Problem{f.name, fmt.Sprintf("the script at line %d: %v", s.line, err)})
		} else if a.Plan.ParseError != nil && result.Warnings == nil {
			result.Warnings = []Problem{{f.name, fmt.Sprintf("some of the script at line %d does not parse, and was only split into words", s.line)}}
		}
		for _, found := range a.Findings {
			ban := banOn(found, view.Host.Dir)
			for _, m := range found.Matches {
				finding := Finding{
					File: f.name, Line: min(s.lineOf(m), len(lines)), Severity: found.Rule.Severity, ID: found.Rule.ID, Description: found.Rule.Description,
					Command: commandOf(ctx, g, m), Alternative: found.Rule.Alternative, Denied: found.DenyListed, Ban: ban,
				}
				if !isSilenced(lines, finding) {
					result.Findings = append(result.Findings, finding)
				}
			}
		}
	}
	// A loop or a function is read many times, and is still one line.
	byPlace := func(a, b Finding) int { return cmp.Or(cmp.Compare(a.Line, b.Line), cmp.Compare(a.ID, b.ID)) }
	slices.SortStableFunc(result.Findings, byPlace)
	result.Findings = slices.CompactFunc(result.Findings, func(a, b Finding) bool { return byPlace(a, b) == 0 })
	return result
}

// banOn words the first ban on a finding. A policy in or below dir is named from there, as the scanned files are.
func banOn(found policy.Finding, dir string) string {
	bans := policy.FirstBans(found)
	if len(bans) == 0 {
		return ""
	}
	bans[0].Place = strings.TrimPrefix(bans[0].Place, dir+"/")
	return bans[0].String()
}

// lineOf returns the line of the file on which a match stands.
func (s script) lineOf(m rule.Match) int {
	if s.folded {
		return s.line
	}
	for step := m.Step; step != nil && s.dialect != shell.Fish; step = step.Carrier {
		if line := step.Command.Source.Line; line > 0 {
			return line
		}
	}
	// A regex check may fit text that is no one command, and fish is read in translation.
	// Then it is the first line that has the most of the words.
	best, most := 0, 0
	for i, line := range strings.Split(s.text.Text, "\n") {
		count := 0
		for _, word := range m.Step.Command.Words {
			if strings.Contains(line, word.Text) {
				count++
			}
		}
		if count > most && !strings.HasPrefix(strings.TrimSpace(line), "#") {
			best, most = i, count
		}
	}
	return s.line + best
}

// commandWidth keeps a finding to about one line of a log.
const commandWidth = 160

// commandOf spells out a match, and masks it as the audit log would.
func commandOf(ctx context.Context, g guard.Guard, m rule.Match) string {
	cmd := m.Step.Command
	var words []string
	for _, word := range cmd.Words {
		if word.Known() && strings.ContainsAny(word.Text, " \n;") {
			word.Text = shell.Quote(word.Text)
		}
		words = append(words, word.Text)
	}
	for _, write := range cmd.Writes {
		if !write.Append && !paths.IsStream(write.Target.Text) {
			words = append(words, ">", write.Target.Text)
		}
	}
	line := strings.Join(words, " ")
	a, err := g.Scan(ctx, shell.Script{Text: shell.Literal(line)}, nil, func(effect.Plan, rule.Match) bool { return false })
	if err != nil {
		a = guard.Assessment{Line: line} // Without a plan, more is masked.
	}
	return printable.Short(redact.Line(a), commandWidth)
}

// isSilenced looks for the comment on a finding's line, with those that continue it, and alone on the line above.
// A comment that lists ids silences only those. A denied command is silenced only by its id.
func isSilenced(lines []string, f Finding) bool {
	isComment := func(at int) bool { return strings.HasPrefix(strings.TrimLeft(lines[at], " \t@"), "#") }
	continues := func(at int) bool { return strings.HasSuffix(lines[at], `\`) }
	first, last := f.Line-1, f.Line-1
	for first > 0 && continues(first-1) {
		first--
	}
	for last+1 < len(lines) && continues(last) {
		last++
	}
	if first > 0 && isComment(first-1) {
		first--
	}
	return slices.ContainsFunc(lines[first:last+1], func(line string) bool {
		before, after, found := strings.Cut(line, "shellfirm:ignore")
		if !found || !strings.HasSuffix(strings.TrimRight(before, " "), "#") {
			return false
		}
		ids := strings.FieldsFunc(strings.ToLower(after), func(r rune) bool { return strings.ContainsRune(" \t,\"", r) })
		ids = slices.DeleteFunc(ids, func(word string) bool {
			return !strings.Contains(strings.Trim(word, ":"), ":") || strings.Contains(word, "/")
		})
		return len(ids) == 0 && !f.Denied || slices.Contains(ids, strings.ToLower(f.ID))
	})
}
