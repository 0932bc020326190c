package argv

import "shellfirm/internal/lang/shell"

// carrier describes a program that runs something besides what it does itself.
type carrier struct {
	wrapper
	operands handling
	// otherwise are the flags that swap asCommand and asScript.
	otherwise string
	// script flags hold text for a shell.
	script string
	// place moves the payload, if it does not run where the carrier does.
	place func(*shell.Command) *shell.Command
}

// handling is what a carrier does with its operands.
type handling int

const (
	asCommand handling = iota // runs them
	asScript                  // joins them and hands them to a shell
	asLogin                   // the same, and with none hands over its input
	asScripts                 // hands each to a shell
	notRun                    // keeps them for itself
)

// payloads returns what cmd runs. It fails if the description is of another subcommand.
func (c carrier) payloads(cmd *shell.Command) ([]Payload, bool) {
	c.valued += " " + c.script
	args, ok := c.parse(cmd.Args())
	if !ok {
		return nil, false
	}
	operands := args.Operands
	if c.operands == asScripts || c.operands == notRun { // Flags may then stand anywhere.
		args = Valued(c.valued).Parse(cmd.Args())
		operands = args.Operands
	}
	if cmd = c.moved(cmd, args); c.place != nil {
		cmd = c.place(cmd)
	}
	payloads, swapped := scripts(cmd, args.Values(list(c.script)...)...), args.Has(list(c.otherwise)...)
	switch {
	case c.operands == notRun, args.Has(list(c.idle)...):
		return payloads, true
	case c.operands == asScripts:
		return append(payloads, scripts(cmd, operands...)...), true
	case c.operands == asLogin && len(operands) == 0:
		return append(payloads, fromInput(cmd, cmd.Stdin)...), true
	case (c.operands == asCommand) != swapped:
		return append(payloads, command(cmd, operands)...), true
	}
	return append(payloads, joined(cmd, operands)...), true
}

// localCarriers describes the programs that run things on this machine.
var localCarriers = table[carrier]{
	{"watch", carrier{wrapper: wrapper{valued: "-n --interval -q --equexit"}, operands: asScript, otherwise: "-x --exec"}},
	{"entr", carrier{otherwise: "-s"}},
	{"watchexec", carrier{wrapper: wrapper{valued: watchexecValued, chdir: "--workdir"}, operands: asScript, otherwise: "-n"}},
	{"nodemon", carrier{operands: notRun, script: "-x --exec"}},
	{"concurrently", carrier{wrapper: wrapper{valued: "-n --names -c --prefix-colors -p --prefix -s --success"}, operands: asScripts}},
	{"hyperfine", carrier{wrapper: wrapper{valued: "-n --command-name"}, operands: asScripts, script: "-p --prepare -s --setup -c --cleanup"}},
	{"cross-env-shell", carrier{operands: asScript}},
	{"script", carrier{wrapper: wrapper{skip: 1}, script: "-c --command"}},
	{"sg", carrier{wrapper: wrapper{skip: 1}, operands: asScript, script: "-c"}},
	{"flock npx mise", carrier{operands: notRun, script: "-c --command --call"}},
	{"nix-shell", carrier{operands: notRun, script: "--run --command"}},
	{"sops", carrier{wrapper: wrapper{subcommand: "exec-env|exec-file", skip: 1}, operands: asScript}},
	{"lerna", carrier{wrapper: wrapper{subcommand: "exec", valued: "--scope --ignore --concurrency"}, operands: asScript, place: somewhere}},
	{"gnome-terminal", carrier{wrapper: wrapper{afterDashes: true}, place: somewhere}},
}

const watchexecValued = "-e --exts -w --watch -W -i --ignore -f --filter -d --debounce -s --signal -o --on-busy-update -E --env --shell"
