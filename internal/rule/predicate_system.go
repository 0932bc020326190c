package rule

import (
	"slices"
	"strings"

	"shellfirm/internal/effect"
	"shellfirm/internal/lang/argv"
	"shellfirm/internal/lang/shell"
)

// crontabDropsJobs reports whether crontab installs a table that was not made from the present one.
func crontabDropsJobs(m Match) bool {
	in := argv.ScriptSource(m.Step.Command, m.Args.Operands)
	if m.Step.Command.Unordered && in == (shell.Input{}) {
		return false // The output of a group, as below, with none of it spelled out.
	}
	for ; in.From != nil; in = in.From.Stdin {
		if argv.Peel(in.From).Program() == "crontab" || quotesCrontab(in.Text) {
			return false
		}
	}
	// The commands of a piped group are not visible from here. One that prints
	// something unknown is taken for the idiom `(crontab -l; echo JOB) | crontab -`.
	pipedGroup := m.Step.Command.Unordered && in.Text != nil && !in.Text.Known()
	return !pipedGroup && !quotesCrontab(in.Text)
}

// quotesCrontab reports whether text holds `$(crontab -l)`.
func quotesCrontab(text *shell.Word) bool {
	return text != nil && slices.ContainsFunc(text.Gaps(), func(gap *shell.Gap) bool {
		return strings.Contains(gap.Source, "crontab ")
	})
}

// isInitScript tells /etc/init.d/mysql from the client of the same name.
func isInitScript(m Match) bool {
	path := m.Step.Command.Words[0].Text
	return strings.Contains(path, "init.d/") || strings.Contains(path, "rc.d/")
}

// fatalSysrqKeys reboot, crash, power off, end processes or make every file system read-only.
const fatalSysrqKeys = "bceiou"

// sysrqStopsMachine reports whether a write to the kernel's SysRq trigger may be one of the fatal keys.
func sysrqStopsMachine(m Match) bool {
	if !slices.ContainsFunc(m.Files, func(op effect.File) bool { return op.Target.Is("/proc/sysrq-trigger") }) {
		return false
	}
	key := m.Step.Command.Stdin.Text
	if operands := m.Args.Operands; m.Step.Command.Program() != "tee" && len(operands) > 0 {
		key = &operands[len(operands)-1]
	}
	return key == nil || !key.Known() || strings.ContainsAny(key.Text, fatalSysrqKeys)
}
