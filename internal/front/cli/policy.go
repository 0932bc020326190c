package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"shellfirm/internal/config"
	"shellfirm/internal/guard"
	"shellfirm/internal/sys/printable"
)

const policyExitCodes = `

Without FILE, it reads the policy in this folder. Personal settings play no part.

Exit codes:
  0   the policy is valid, and every example comes out as it says
  65  an example fails, or the policy has an error, a ban that can never match,
      a missing or unknown version, or a check without a description
  1   the file cannot be opened`

func (a *app) policyCommand() *cobra.Command {
	cmd := plainCommand("policy", "Create, validate or test a team policy ("+config.PolicyName+")", func(context.Context) error {
		return withHint(errors.New("policy needs a subcommand"), `use "policy init", "policy validate" or "policy test"`)
	})
	cmd.Long = cmd.Short + `.

The file may also be named .shellfirm.yml. If a folder has both, both apply.`
	create := plainCommand("init", "Write a starter policy in this folder", a.initPolicy)
	create.Long = `Write a starter policy in this folder. Its bans, checks and precious paths are
comments, so it changes nothing until you edit it.

Exit codes: 0 written, 64 a policy is already there, 1 it cannot be written.`
	return parentOf(cmd, create, &cobra.Command{
		Use: "validate [FILE]", Short: "Validate a policy, and try the examples of its checks and bans", Args: cobra.MaximumNArgs(1),
		Long:    `Report each mistake in a policy with its line, and try its examples as "policy test" does.` + policyExitCodes,
		Example: "  shellfirm policy validate\n  shellfirm policy validate services/api/.shellfirm.yaml",
		RunE:    a.forPolicies(a.validatePolicy),
	}, &cobra.Command{
		Use: "test [FILE]", Short: "Try the examples of a policy's checks and bans, and count them", Args: cobra.MaximumNArgs(1),
		Long: `Check the "match" and "no_match" lines of a policy, as if they were typed in its
folder. No command is run. A check must report its match lines, a ban must refuse
them, and neither may do so for a no_match line.

An example is a command line, or {command: LINE, branch: NAME}. Under a ban with
on_branches, a plain line is taken to be on a branch that the ban covers. The branch
that is checked out plays no part.

It prints each failure with its line, then the checks and bans that have no example,
then a count.` + policyExitCodes,
		Example: "  shellfirm policy test\n  shellfirm policy test services/api/.shellfirm.yaml",
		RunE:    a.forPolicies(a.testPolicy),
	})
}

func (a *app) initPolicy(context.Context) error {
	if found := config.PoliciesIn(a.host.Dir); len(found) > 0 {
		return fail(exitMisuse, errors.New(filepath.Base(found[0])+" is already there"))
	}
	if err := config.CreatePolicy(filepath.Join(a.host.Dir, config.PolicyName)); err != nil {
		return fail(exitFailed, err)
	}
	fmt.Fprintf(a.stderr, "Created %s. Commit it to share it.\n", config.PolicyName)
	return nil
}

// policyReview is all that is wrong with one policy.
type policyReview struct {
	// name is the file as the user gave it.
	name             string
	errors, warnings []*config.Problem
	trial            guard.Trial
	isValid          bool
}

// forPolicies reviews the policy that is named, or else those in the working folder, and has show present each.
func (a *app) forPolicies(show func(policyReview)) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, names []string) (failure error) {
		if len(names) == 0 {
			for _, path := range config.PoliciesIn(a.host.Dir) {
				names = append(names, filepath.Base(path))
			}
		}
		if len(names) == 0 {
			names = []string{config.PolicyName}
		}
		for _, name := range names {
			review, err := a.reviewPolicy(cmd.Context(), name)
			if err != nil {
				failure = cmp.Or(failure, fail(exitFailed, err))
				continue
			}
			if show(review); !review.isValid {
				failure = cmp.Or(failure, exit(exitBadPolicy))
			}
		}
		return failure
	}
}

func (a *app) reviewPolicy(ctx context.Context, name string) (policyReview, error) {
	cfg, path, err := config.LoadPolicy(a.host, name)
	if err != nil {
		return policyReview{}, err
	}
	review := policyReview{name: name, errors: problemsIn(path, cfg.Errors), warnings: problemsIn(path, cfg.Warnings())}
	review.trial = guard.Guard{Host: a.host, Config: cfg}.Try(ctx, config.File{Kind: config.PolicyFile, Path: path})
	dead, _ := cfg.DeadBans()
	review.isValid = len(problemsIn(path, slices.Concat(cfg.Errors, review.trial.Failures, cfg.StrictWarnings, dead))) == 0
	return review, nil
}

func (a *app) validatePolicy(review policyReview) {
	if a.reportProblems(slices.Concat(review.errors, review.trial.Failures), review.warnings); review.isValid {
		a.reportValid(review.name)
	}
}

// testPolicy puts its results on standard output, and the mistakes in the file on standard error.
func (a *app) testPolicy(review policyReview) {
	a.reportProblems(review.errors, review.warnings)
	trial := review.trial
	say := func(format string, args ...any) {
		fmt.Fprintln(a.stdout, printable.Brief(fmt.Sprintf(format, args...)))
	}
	for _, failure := range trial.Failures {
		say("%s:%d: FAIL: %s", review.name, failure.Line, failure.Message)
	}
	for _, untried := range trial.Untried {
		say("%s:%d: %s", review.name, untried.Line, untried.Message)
	}
	counts := []string{fmt.Sprintf("%d passed", trial.Examples-len(trial.Failures)), fmt.Sprintf("%d failed", len(trial.Failures))}
	if !review.isValid && len(trial.Failures) == 0 {
		counts = append(counts, "but the policy is not valid")
	}
	say("%s: %s: %s", review.name, printable.Count(trial.Examples, "example"), strings.Join(counts, ", "))
}
