package rule

import (
	"path"
	"slices"
	"strings"

	"shellfirm/internal/lang/argv"
	"shellfirm/internal/lang/shell"
)

// killsInitOrAll reports whether kill is aimed at process 1, or at -1, which
// stands for every process. As the first word, -1 is a signal instead.
func killsInitOrAll(m Match) bool {
	words := m.Step.Command.Args()
	switch {
	case len(words) == 0, words[0].Is("-1"):
		return false
	case words[0].Is("-s"), words[0].Is("-n"), words[0].Is("--signal"):
		words = words[min(2, len(words)):]
	}
	return slices.ContainsFunc(words, func(word shell.Word) bool { return word.Is("1") || word.Is("-1") })
}

// servers are the processes whose end is an outage.
const servers = "sshd|dockerd|containerd|kubelet|etcd|nginx|httpd|apache2|haproxy|NetworkManager|" +
	"postgres|postgresql|postmaster|mysql|mysqld|mariadb|mariadbd|mongod|redis|redis-server|elasticsearch"

// namesServer reports whether a server is named by an operand, or by the
// pipeline that supplies one, as in `pgrep postgres | xargs kill`.
func namesServer(m Match) bool {
	isServer := func(word shell.Word) bool { return matchesWord(servers, strings.TrimSuffix(word.Text, ".exe"), false) }
	return slices.ContainsFunc(m.Args.Operands, func(operand shell.Word) bool {
		feed := operand.Feed()
		if feed == nil {
			return isServer(operand)
		}
		for from := range feed.From.Pipeline() {
			if slices.ContainsFunc(from.Args(), isServer) {
				return true
			}
		}
		return false
	})
}

// matchesAnyName reports whether pkill's pattern is one that every process fits.
func matchesAnyName(m Match) bool {
	return slices.ContainsFunc(m.Args.Operands, func(pattern shell.Word) bool {
		return slices.ContainsFunc([]string{"", ".", ".*", ".+", "^"}, pattern.Is)
	})
}

// runtimes run many programs that have nothing to do with each other, editors
// and coding agents among them. The names have no version.
const runtimes = "node|nodejs|npm|npx|deno|bun|electron|python|pythonw|pypy|java|javaw|ruby|perl|php|dotnet|mono|beam|beam.smp|" +
	"sh|bash|zsh|fish|pwsh|powershell|cmd"

// killsRuntime reports whether processes are chosen by nothing but the name of a runtime.
func killsRuntime(m Match) bool {
	if selectionOf(m.Step.Command) == wholeRuntime || listsRuntime(m.Step.Command.Stdin.From) {
		return true
	}
	return slices.ContainsFunc(m.Args.Operands, func(operand shell.Word) bool {
		feed := operand.Feed()
		return feed != nil && listsRuntime(feed.From)
	})
}

// listsRuntime reports whether a pipeline prints every process of a runtime.
func listsRuntime(last *shell.Command) bool {
	chosen := noSelection
	for command := range last.Pipeline() {
		chosen = max(chosen, selectionOf(argv.Peel(command)))
	}
	return chosen == wholeRuntime
}

// selection is how a command chooses among processes. In a pipeline, the narrowest counts.
type selection int

const (
	noSelection selection = iota
	wholeRuntime
	narrower
)

func selectionOf(cmd *shell.Command) selection {
	switch strings.ToLower(argv.Tool(cmd.Program())) {
	case "pkill", "pgrep":
		args := argv.Valued("-u -U -G -d -P -g -s -t -F --signal").Parse(slices.DeleteFunc(slices.Clone(cmd.Args()), isSignal))
		if args.Has("-P", "--parent", "-g", "--pgroup", "-s", "--session", "-t", "--terminal", "-F", "--pidfile", "-n", "--newest", "-o", "--oldest", "--cgroup") {
			return narrower
		}
		return byName(args.Operands)
	case "killall", "skill":
		return byName(argv.Grammar{SingleDash: true, Valued: []string{"-u", "--user"}}.Parse(cmd.Args()).Operands)
	case "kill", "pidof", "stop-process", "spps", "get-process", "gps":
		return byName(cmd.Args())
	case "taskkill", "tskill":
		return taskkillSelection(cmd.Args())
	case "ps":
		return byName(argv.Valued("-C -o -u -U").Parse(cmd.Args()).Values("-C"))
	case "lsof":
		if args := argv.Valued("-c").Parse(cmd.Args()); args.Only("-c", "-t") && len(args.Operands) == 0 {
			return byName(args.Values("-c"))
		}
		return narrower
	case "grep", "egrep", "rg":
		if args := argv.Valued("-e").Parse(cmd.Args()); !args.Has("-v", "--invert-match", "-o") {
			return byName(append(args.Operands, args.Values("-e")...))
		}
	case "awk", "gawk":
		// A program that starts with a pattern, as in '/node/ {print $2}', is a filter.
		if parts := strings.Split(argv.Valued("-F -v").Parse(cmd.Args()).Subcommand(), "/"); len(parts) > 2 && parts[0] == "" {
			return byName(shell.Literals(parts[1]))
		}
	case "head", "ss", "netstat", "fuser", "jobs":
		return narrower
	}
	return noSelection
}

// isSignal tells "-HUP" from a cluster of flags that ends in -P.
func isSignal(word shell.Word) bool {
	return matchesWord("-SIG*|-HUP|-INT|-QUIT|-ABRT|-KILL|-TERM|-STOP|-USR?", word.Text, true)
}

// taskkillSelection reads "/IM node.exe", and filters such as `/FI "IMAGENAME eq node.exe"`.
func taskkillSelection(words []shell.Word) selection {
	var names []shell.Word
	for _, word := range words {
		switch filter := strings.Fields(strings.ToLower(word.Text)); {
		case len(filter) < 3:
			names = append(names, word)
		case filter[0] == "imagename":
			names = append(names, shell.Literal(filter[2]))
		case filter[1] == "eq" && (filter[0] == "pid" || filter[0] == "windowtitle"):
			return narrower
		}
	}
	return byName(names)
}

func byName(patterns []shell.Word) selection {
	switch {
	case len(patterns) == 0:
		return noSelection
	case slices.ContainsFunc(patterns, fitsRuntime):
		return wholeRuntime
	}
	return narrower
}

// fitsRuntime reports whether a name, a list or a regular expression has a choice that
// is only a runtime: "python3.12", "node,java", "^(vite|node)$", "[n]ode", "/usr/bin/node".
func fitsRuntime(pattern shell.Word) bool {
	if !pattern.Known() {
		return false // "$node" holds an id.
	}
	plain := strings.NewReplacer(`\b`, "", `\`, "", "[", "", "]", "").Replace(strings.ToLower(pattern.Text))
	choices := []string{plain}
	// In "vite (build|node)", the group is only a part of the pattern.
	if inner := strings.Trim(plain, "^$.*"); !strings.Contains(inner, "(") || strings.HasPrefix(inner, "(") && strings.HasSuffix(inner, ")") {
		choices = strings.FieldsFunc(plain, func(r rune) bool { return r == '|' || r == ',' })
	}
	return slices.ContainsFunc(choices, func(choice string) bool {
		name := strings.Trim(choice, "^$().*+? ")
		if matchesWord("bin|/bin|/usr/bin|/usr/local/bin|/opt/homebrew/bin", path.Dir(name), false) {
			name = path.Base(name)
		}
		return matchesWord(runtimes, strings.TrimRight(strings.TrimSuffix(name, ".exe"), "0123456789."), false)
	})
}
