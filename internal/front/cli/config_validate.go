package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"shellfirm/internal/config"
	"shellfirm/internal/guard"
	"shellfirm/internal/sys/printable"
)

func (a *app) validateConfig(ctx context.Context) error {
	cfg, _ := config.Load(a.host) // Its errors are in cfg too.
	if len(cfg.Files) == 0 {
		fmt.Fprintln(a.stderr, "There are no files to validate: the defaults apply.")
		return nil
	}
	failures := slices.Concat(cfg.Errors, a.tryExamples(ctx, cfg, cfg.Checks))
	valid := a.reportProblems(failures, cfg.Warnings())
	for _, file := range cfg.Files {
		if len(problemsIn(file.Path, failures)) == 0 {
			a.reportValid(file.Path)
		}
	}
	if !valid {
		return exit(exitUsage)
	}
	return nil
}

// tryExamples checks, and never runs, the match and no_match lines of custom checks.
func (a *app) tryExamples(ctx context.Context, cfg config.Config, checks []config.Check) []*config.Problem {
	var failures []*config.Problem
	for _, check := range checks {
		if err := (guard.Guard{Host: a.host, Config: cfg}).Try(ctx, check.Rule); err != nil {
			for message := range strings.SplitSeq(err.Error(), "\n") {
				failures = append(failures, &config.Problem{Path: check.Path, Line: check.Line, Message: message})
			}
		}
	}
	return failures
}

// reportProblems prints failures and warnings, and reports whether there was no failure.
func (a *app) reportProblems(failures, warnings []*config.Problem) bool {
	for _, failure := range failures {
		a.report("error", failure)
	}
	for _, warning := range warnings {
		a.warn(warning)
	}
	return len(failures) == 0
}

func (a *app) reportValid(path string) { fmt.Fprintf(a.stderr, "%s: valid\n", printable.Line(path)) }

// problemsIn keeps the problems of one file.
func problemsIn(path string, problems []*config.Problem) []*config.Problem {
	return slices.DeleteFunc(slices.Clone(problems), func(p *config.Problem) bool { return p.Path != path })
}
