package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"shellfirm/internal/config"
)

func (a *app) policyCommand() *cobra.Command {
	cmd := plainCommand("policy", "Create or validate a team policy ("+config.PolicyName+")", func(context.Context) error {
		return withHint(errors.New("policy needs a subcommand"), `use "policy init" or "policy validate"`)
	})
	return parentOf(cmd, plainCommand("init", "Write a starter policy in this folder", a.initPolicy), &cobra.Command{
		Use: "validate [FILE]", Short: "Validate a policy, and try the examples of its checks", Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				for _, path := range config.PoliciesIn(a.host.Dir) {
					args = append(args, filepath.Base(path))
				}
			}
			if len(args) == 0 {
				args = []string{config.PolicyName}
			}
			var failure error
			for _, name := range args {
				failure = cmp.Or(failure, a.validatePolicy(cmd.Context(), name))
			}
			return failure
		},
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

func (a *app) validatePolicy(ctx context.Context, name string) error {
	cfg, path, err := config.LoadPolicy(a.host, name)
	if err != nil {
		return fail(exitFailed, err)
	}
	own := slices.DeleteFunc(slices.Clone(cfg.Checks), func(check config.Check) bool { return check.Path != path })
	failures := slices.Concat(problemsIn(path, cfg.Errors), a.tryExamples(ctx, cfg, own))
	dead, _ := cfg.DeadBans()
	if !a.reportProblems(failures, problemsIn(path, cfg.Warnings())) || len(problemsIn(path, slices.Concat(cfg.StrictWarnings, dead))) > 0 {
		return exit(exitBadPolicy)
	}
	a.reportValid(name)
	return nil
}
