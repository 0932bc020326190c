package rule

import (
	"slices"
	"strings"

	"shellfirm/internal/argv"
	"shellfirm/internal/fileop"
	"shellfirm/internal/shell"
)

// killsInitOrAll reports whether kill is aimed at process 1, or at -1, which
// stands for every process. As the first word, -1 is a signal instead.
func killsInitOrAll(m Match) bool {
	words := m.Command.Args()
	switch {
	case len(words) == 0, words[0].Is("-1"):
		return false
	case words[0].Is("-s"), words[0].Is("-n"), words[0].Is("--signal"):
		words = words[min(2, len(words)):]
	}
	return slices.ContainsFunc(words, func(word shell.Word) bool { return word.Is("1") || word.Is("-1") })
}

// matchesAnyName reports whether pkill's pattern is one that every process fits.
func matchesAnyName(m Match) bool {
	return slices.ContainsFunc(m.Args.Operands, func(pattern shell.Word) bool {
		return slices.ContainsFunc([]string{"", ".", ".*", ".+", "^"}, pattern.Is)
	})
}

// crontabDropsJobs reports whether crontab installs a table that was not made from the present one.
func crontabDropsJobs(m Match) bool {
	in := argv.ScriptSource(m.Command, m.Args.Operands)
	if m.Command.Unordered && in == (shell.Input{}) {
		return false // The output of a group, as below, with none of it spelled out.
	}
	for depth := 0; in.From != nil && depth < shell.MaxDepth; in, depth = in.From.Stdin, depth+1 {
		if isCrontab(in.From) || quotesCrontab(in.Text) {
			return false
		}
	}
	// The commands of a piped group are not visible from here. One that prints
	// something unknown is taken for the idiom `(crontab -l; echo JOB) | crontab -`.
	pipedGroup := m.Command.Unordered && in.Text != nil && !in.Text.Known()
	return !pipedGroup && !quotesCrontab(in.Text)
}

func isCrontab(cmd *shell.Command) bool { return cmd != nil && argv.Peel(cmd).Program() == "crontab" }

// quotesCrontab reports whether text holds `$(crontab -l)`.
func quotesCrontab(text *shell.Word) bool {
	return text != nil && slices.ContainsFunc(text.Gaps(), func(gap *shell.Gap) bool { return isCrontab(gap.From) })
}

// fatalSysrqKeys reboot, crash, power off, end processes or make every file system read-only.
const fatalSysrqKeys = "bceiou"

// sysrqStopsMachine reports whether a write to the kernel's SysRq trigger may be one of the fatal keys.
func sysrqStopsMachine(m Match) bool {
	if !slices.ContainsFunc(m.Ops, func(op fileop.Op) bool { return op.Target.Is("/proc/sysrq-trigger") }) {
		return false
	}
	key := m.Command.Stdin.Text
	if operands := m.Args.Operands; m.Command.Program() != "tee" && len(operands) > 0 {
		key = &operands[len(operands)-1]
	}
	return key == nil || !key.Known() || strings.ContainsAny(key.Text, fatalSysrqKeys)
}
