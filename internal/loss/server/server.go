// Package server holds what the probes of containers, clusters, databases and stacks share.
// Those that ask a server do so through the user's own client, in the user's own environment.
//
// Its promise is that they measure the server that the command would reach, or
// none: whatever on the line might point the client elsewhere rules a probe out.
package server

import (
	"errors"
	"slices"
	"strings"
	"sync"

	"shellfirm/internal/effect"
	"shellfirm/internal/lang/argv"
	"shellfirm/internal/lang/shell"
	"shellfirm/internal/loss"
	"shellfirm/internal/sys/host"
	"shellfirm/internal/sys/paths"
)

// maxAtOnce bounds the tasks that run together, each of which is a large process.
const maxAtOnce = 8

// Same reports whether a command's client reaches the same server, as the same
// user, as a probe's client would. Variables that start with one of prefixes
// configure that client. Flags are for the caller to judge.
func Same(h host.Host, command *shell.Command, prefixes ...string) bool {
	if command.Elsewhere != "" || !onPath(h, command) || slices.ContainsFunc(command.Via, changesIdentity) {
		return false
	}
	for name := range command.Env.All() {
		if steersEveryClient(name) || slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) }) {
			return false
		}
	}
	return true
}

// onPath reports whether the command's program is the one that a probe would run.
func onPath(h host.Host, command *shell.Command) bool {
	if command.Words[0].Is(command.Program()) {
		return true
	}
	found, err := h.LookPath(command.Program())
	return err == nil && command.Words[0].Is(found)
}

// changesIdentity is true of every wrapper that is not known to keep the user
// and the environment. Under sudo, a client reads root's configuration.
func changesIdentity(wrapper string) bool {
	const keepers = "xargs parallel command builtin exec eval env time timeout nice nohup stdbuf watch noglob sh bash dash zsh " + argv.Kuberc
	return !slices.Contains(strings.Fields(keepers), wrapper)
}

func steersEveryClient(variable string) bool {
	return variable == "HOME" || variable == "PATH" || strings.HasPrefix(variable, "XDG_") ||
		strings.HasSuffix(strings.ToUpper(variable), "_PROXY")
}

// Preceding returns the steps before a subject's last that may act on a server
// or on a client's configuration, as any script may.
func Preceding(plan effect.Plan, subject *loss.Subject) []*effect.Step {
	return slices.DeleteFunc(slices.Clone(plan.Before(subject.Targets[len(subject.Targets)-1].Step)), isInert)
}

func isInert(step *effect.Step) bool {
	if slices.ContainsFunc(step.Files, func(file effect.File) bool { return file.Act.Writes() && !paths.IsStream(file.Real) }) {
		return false
	}
	switch step.Command.Program() {
	case "yes", "awk":
		return true
	case "eval", "watch", "parallel": // What they run is on the line too, if it can be read.
		return !slices.ContainsFunc(step.Command.Words, unknown)
	}
	return !step.Opaque && step.Git == nil
}

// Known returns the text of the words, or [loss.ErrUnmeasurable] if one of
// them is only decided when the line runs.
func Known(words []shell.Word) ([]string, error) {
	if slices.ContainsFunc(words, unknown) {
		return nil, loss.ErrUnmeasurable
	}
	return shell.Texts(words), nil
}

// Getenv returns the values that some variables have for a command, if they are all known.
func Getenv(h host.Host, command *shell.Command, names ...string) ([]string, error) {
	words := make([]shell.Word, len(names))
	for i, name := range names {
		word, assigned := command.Env.Lookup(name)
		if words[i] = word; !assigned {
			words[i] = shell.Literal(h.Getenv(name))
		}
	}
	return Known(words)
}

func unknown(word shell.Word) bool { return !word.Known() }

// SideBySide runs the tasks, several at once, and waits for all of them.
func SideBySide(tasks ...func() error) error {
	errs := make([]error, len(tasks))
	var running sync.WaitGroup
	slots := make(chan struct{}, maxAtOnce)
	for i, task := range tasks {
		slots <- struct{}{}
		running.Go(func() {
			errs[i] = task()
			<-slots
		})
	}
	running.Wait()
	return errors.Join(errs...)
}
