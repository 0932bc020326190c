// Package docker measures what a docker or podman command would remove.
//
// It lists the daemon's containers, images and volumes once, then simulates the
// line's commands on that inventory, in order. So a prune counts what an earlier
// "docker stop" frees, and nothing counts twice. The client is only ever asked
// for "version", "ls" and "inspect".
//
// A command behind "&&", "||" or "if" is taken to run. Compose is modelled as it
// is from version 2 on. Docker's containerd image store is untested.
package docker

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"shellfirm/internal/lang/argv"
	"shellfirm/internal/lang/shell"
	"shellfirm/internal/loss"
	"shellfirm/internal/loss/server"
	"shellfirm/internal/sys/disk"
	"shellfirm/internal/sys/host"
)

// Measurer measures what the rules about containers report.
var Measurer = loss.Measurer{Scope: scope, Server: measure}

func scope(_ disk.View, subject *loss.Subject) loss.Scope {
	switch subject.Probe {
	case "docker-prune":
		return loss.Machine
	case "docker-compose-down":
		return loss.Project
	case "docker-remove-containers", "docker-stop-containers", "docker-remove-volumes":
		return selectionScope(subject)
	}
	return 0
}

// selectionScope is Machine for what a listing or --all selects, and narrower
// for things that are named.
func selectionScope(subject *loss.Subject) loss.Scope {
	named := 0
	for _, target := range subject.Targets {
		fed := slices.ContainsFunc(target.Args.Operands, func(word shell.Word) bool { return word.Feed() != nil })
		if fed || target.Args.Has("-a", "--all") {
			return loss.Machine
		}
		named += len(target.Args.Operands)
	}
	if named > 1 {
		return loss.Project
	}
	return loss.Resource
}

// measure returns what the subject's own commands remove.
func measure(ctx context.Context, line loss.Line, subject *loss.Subject) (*loss.Entry, error) {
	calls, err := callsOf(line, subject)
	if err != nil {
		return nil, err
	}
	prunesImages := slices.ContainsFunc(calls, func(c call) bool { return c.verb == systemPrune || c.verb == imagePrune })
	d, err := takeInventory(ctx, calls[len(calls)-1].client, line.Host, prunesImages)
	if err != nil {
		return nil, err
	}
	counted, own := &removal{}, map[*shell.Command]bool{}
	for _, target := range subject.Targets {
		own[target.Step.Command] = true
	}
	for _, c := range calls {
		if c.verb.lists() {
			d.snapshots[c.command] = d.snapshot(c)
			continue
		}
		done := counted
		if !own[c.command] {
			done = &removal{}
		}
		if err := cmp.Or(ctx.Err(), d.apply(ctx, c, done)); err != nil {
			return nil, err
		}
		d.changed = true
	}
	return &loss.Entry{Touched: &loss.Count{}, Containers: counted.details()}, nil
}

// callsOf returns the calls that list or change what the daemon holds, up to
// the subject's last one. The changes must all be understood, and all go to one daemon.
func callsOf(line loss.Line, subject *loss.Subject) ([]call, error) {
	last, ok := parse(line.Host, subject.Targets[len(subject.Targets)-1].Step.Command)
	if !ok || !last.simulated() {
		return nil, loss.ErrUnmeasurable
	}
	var calls []call
	for _, step := range server.Preceding(line.Plan, subject) {
		switch c, ok := parse(line.Host, step.Command); {
		case !ok:
			return nil, loss.ErrUnmeasurable
		case c.verb.lists(), c.simulated() && c.client == last.client:
			calls = append(calls, c)
		case !c.verb.sparesCounts():
			return nil, loss.ErrUnmeasurable
		}
	}
	return append(calls, last), nil
}

func (d *daemon) apply(ctx context.Context, c call, done *removal) error {
	switch c.verb {
	case systemPrune, containerPrune, imagePrune, volumePrune:
		return d.prune(c, done)
	case containerStop, containerKill:
		return d.stopContainers(ctx, c, done)
	case containerRemove:
		return d.removeContainers(ctx, c, done)
	case volumeRemove:
		return d.removeVolumes(ctx, c, done)
	case composeDown:
		return d.composeDown(c, done)
	default:
		return loss.ErrUnmeasurable
	}
}

// call is one docker, podman or docker-compose command on the line.
type call struct {
	command *shell.Command
	client  client
	verb    verb
	// args follows the verb, and compose stands between "compose" and its verb.
	args, compose argv.Args
}

// verb is a subcommand in its long spelling: "container ls" for "ps".
type verb string

const (
	systemPrune     verb = "system prune"
	containerPrune  verb = "container prune"
	imagePrune      verb = "image prune"
	volumePrune     verb = "volume prune"
	containerList   verb = "container ls"
	containerStop   verb = "container stop"
	containerKill   verb = "container kill"
	containerRemove verb = "container rm"
	volumeList      verb = "volume ls"
	volumeRemove    verb = "volume rm"
	composeDown     verb = "compose down"
)

// parse reads a command that goes to a daemon of the user's own configuration.
func parse(h host.Host, command *shell.Command) (call, bool) {
	c := call{command: command, client: client{program: command.Program()}}
	switch c.client.program {
	case "docker", "podman":
		c.args = argv.Docker(command)
	case "docker-compose":
		plugin := *command
		plugin.Words = append(shell.Literals("docker", "compose"), command.Args()...)
		c.client.program, c.args = "docker", argv.Docker(&plugin)
	default:
		return call{}, false
	}
	global := c.takeFlags(0)
	if !server.Same(h, command, "DOCKER_", "CONTAINER", "PODMAN_", "STORAGE_") || len(c.args.Operands) == 0 ||
		!global.Only("-c", "--context", "-l", "--log-level", "-D", "--debug") {
		return call{}, false
	}
	if name, given := global.Value("-c", "--context"); given {
		if !name.Known() || c.client.program != "docker" {
			return call{}, false
		}
		c.client.context = name.Text
	}
	c.readVerb()
	return c, true
}

// takeFlags moves the flags that follow exactly n operands out of the call's arguments.
func (c *call) takeFlags(n int) argv.Args {
	return argv.Args{Flags: extract(&c.args.Flags, func(flag argv.Flag) bool { return flag.Position == n })}
}

func (c *call) readVerb() {
	noun := "container"
	switch first := c.args.Subcommand(); first {
	case "compose":
		c.compose = c.takeFlags(1)
		fallthrough
	case "container", "image", "volume", "system", "network", "builder", "buildx", "context":
		noun, c.args = first, c.args.After(1)
	}
	action := c.args.Subcommand()
	switch action {
	case "":
		return
	case "ps", "list":
		action = "ls"
	case "remove":
		action = "rm"
	}
	c.verb, c.args = verb(noun+" "+action), c.args.After(1)
}

// simulated reports whether the effect of the verb, and of each of its flags, is known.
func (c call) simulated() bool {
	flags, known := map[verb]string{
		systemPrune:     "-f --force -a --all --filter --volumes",
		imagePrune:      "-f --force -a --all --filter",
		volumePrune:     "-f --force -a --all --filter",
		containerPrune:  "-f --force --filter",
		containerStop:   "-a --all -i --ignore -t --time --timeout",
		containerKill:   "-a --all -i --ignore -t --time --timeout",
		containerRemove: "-a --all -i --ignore -t --time -f --force -v --volumes",
		volumeRemove:    "-a --all -t --time -f --force",
		composeDown:     "-v --volumes --remove-orphans -t --timeout --rmi",
	}[c.verb]
	return known && c.args.Only(strings.Fields(flags)...)
}

func (v verb) lists() bool { return v == containerList || v == volumeList }

// sparesCounts reports whether the verb can never raise a later count.
func (v verb) sparesCounts() bool {
	noun, action, _ := strings.Cut(string(v), " ")
	switch action {
	case "ls", "images", "inspect", "logs", "info", "version", "df", "top", "stats", "show", "config", "cp", "save", "export":
		return true
	case "prune", "rm":
		return noun == "network" || noun == "builder" || noun == "buildx" || v == "image rm"
	}
	return action == "rmi"
}
