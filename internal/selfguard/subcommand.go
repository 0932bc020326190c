package selfguard

import (
	"slices"
	"strings"

	"shellfirm/internal/lang/argv"
	"shellfirm/internal/lang/shell"
)

// bySubcommand reads shellfirm's own command line. An unknown word may be
// whichever subcommand or flag does harm.
func bySubcommand(command *shell.Command) Asset {
	args := argv.Grammar{Valued: []string{"--log", "--remove", "--enable", "--disable"}}.Parse(command.Args())
	if len(args.Operands) == 0 || args.Has("-h", "--help", "--dry-run") {
		return 0
	}
	first, rest := args.Operands[0], args.Operands[1:]
	isUnknown := func(word shell.Word) bool { return !word.Known() }
	thenMayBe := func(name string) bool { return len(rest) > 0 && (isUnknown(rest[0]) || rest[0].Is(name)) }
	switch {
	case isUnknown(first), first.Is("config") && !readsSettings(rest, args):
		return Settings
	case first.Is("policy") && thenMayBe("init"):
		return Policy
	case first.Is("audit") && thenMayBe("clear"):
		return AuditLog
	case first.Is("connect") && len(rest) > 0,
		first.Is("init") && (args.Has("--uninstall") || slices.ContainsFunc(rest, isUnknown)):
		return Hook
	}
	return 0
}

// readsSettings lists the forms of "shellfirm config" that only read, so that
// a new setter is refused until someone says otherwise. A setter with neither
// a value nor a flag prints its setting.
func readsSettings(words []shell.Word, args argv.Args) bool {
	switch strings.Join(shell.Texts(words), " ") {
	case "", "show", "validate", "challenge", "severity", "groups", "ignore", "deny":
		return args.Only("--list", "--log")
	}
	return false
}
