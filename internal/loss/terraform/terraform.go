// Package terraform measures what Terraform or OpenTofu would destroy, from a local state or a saved plan.
//
// It never runs either program: even their reading commands start providers and key commands
// that the project chooses. A state holds secrets, so only addresses leave this package.
//
// The configuration is not read, so prevent_destroy is not seen. A remote state and
// Terragrunt give no number.
package terraform

import (
	"context"
	"flag"
	"io"
	"path"
	"slices"
	"strings"

	"shellfirm/internal/effect"
	"shellfirm/internal/lang/shell"
	"shellfirm/internal/loss"
	"shellfirm/internal/loss/server"
	"shellfirm/internal/sys/disk"
	"shellfirm/internal/sys/host"
)

// maxFile bounds a state, and a plan both packed and unpacked.
const maxFile = 64 << 20

// Measurer measures what the rules about destroying and applying report.
var Measurer = loss.Measurer{Scope: scope, Server: measure}

func scope(_ disk.View, subject *loss.Subject) loss.Scope {
	switch {
	case subject.Probe != "terraform":
		return 0
	case slices.ContainsFunc(subject.Targets, func(target loss.Target) bool { return !target.Args.Has("-target") }):
		return loss.Project
	}
	return loss.Resource
}

func measure(_ context.Context, line loss.Line, subject *loss.Subject) (*loss.Entry, error) {
	if len(subject.Targets) > 1 || slices.ContainsFunc(server.Preceding(line.Plan, subject), mayInterfere) {
		return nil, loss.ErrUnmeasurable
	}
	r, err := parse(line.Host, subject.Targets[0].Step.Command)
	if err != nil {
		return nil, err
	}
	var details loss.StackDetails
	switch {
	case r.plan != "":
		details, err = readPlan(r.path(r.plan))
	case r.destroys:
		details, err = r.readState()
	default: // What an apply without a plan does is only known to the providers.
		err = loss.ErrUnmeasurable
	}
	return &loss.Entry{Touched: &loss.Count{N: len(details.Destroyed)}, Stack: &details}, err
}

// run is one "destroy" or "apply".
type run struct {
	// dir is the folder of the root module, and dataDir the one that "init" fills.
	dir, dataDir string
	// workspace and state are empty unless the command or its environment names them.
	workspace, state, plan string
	targets                []string
	destroys               bool
}

func (r run) path(name string) string {
	if path.IsAbs(name) {
		return name
	}
	return r.dir + "/" + name
}

func parse(h host.Host, command *shell.Command) (run, error) {
	args, err := server.Known(command.Args())
	if err != nil || !isClient(command) || command.Dir == "" || !server.Same(h, command) {
		return run{}, loss.ErrUnmeasurable
	}
	r := run{dir: command.Dir}
	if dir, changes := strings.CutPrefix(args[0], "-chdir="); changes {
		r.dir, args = r.path(dir), args[1:]
	}
	env, err := server.Getenv(h, command, "TF_WORKSPACE", "TF_DATA_DIR", "TF_CLI_ARGS", "TF_CLI_ARGS_"+args[0])
	added := env[3] + " " + env[2]
	if err != nil || strings.ContainsAny(added, `"'\`) {
		return run{}, loss.ErrUnmeasurable
	}
	r.workspace, r.dataDir = env[0], env[1]

	// Any other flag, such as -exclude, may change what goes.
	flags := flag.NewFlagSet("", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.BoolVar(&r.destroys, "destroy", args[0] == "destroy", "")
	flags.StringVar(&r.state, "state", "", "")
	flags.Func("target", "", func(target string) error { r.targets = append(r.targets, target); return nil })
	for name := range strings.FieldsSeq("auto-approve compact-warnings concise input json lock no-color refresh show-sensitive") {
		flags.Bool(name, false, "")
	}
	for name := range strings.FieldsSeq("backup lock-timeout parallelism state-out var var-file") {
		flags.String(name, "", "")
	}
	if flags.Parse(append(strings.Fields(added), args[1:]...)) != nil || flags.NArg() > 1 || flags.NArg() == 1 && args[0] != "apply" {
		return run{}, loss.ErrUnmeasurable
	}
	r.plan = flags.Arg(0)
	return r, nil
}

func isClient(command *shell.Command) bool {
	return command.Program() == "terraform" || command.Program() == "tofu"
}

// mayInterfere reports whether an earlier command might change the state, the workspace or the plan.
func mayInterfere(step *effect.Step) bool {
	words := slices.DeleteFunc(shell.Texts(step.Command.Args()), func(word string) bool { return strings.HasPrefix(word, "-") })
	return !isClient(step.Command) || len(words) == 0 || len(step.Files) > 0 ||
		!slices.Contains([]string{"fmt", "output", "show", "validate", "version"}, words[0])
}
