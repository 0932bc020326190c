package docker

import (
	"strings"

	"shellfirm/internal/lang/argv"
	"shellfirm/internal/lang/shell"
	"shellfirm/internal/loss/server"
	"shellfirm/internal/sys/host"
)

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
