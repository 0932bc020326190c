package programs

import (
	"path"
	"slices"
	"strings"

	"shellfirm/internal/effect"
	"shellfirm/internal/lang/argv"
	"shellfirm/internal/lang/shell"
)

const ownValued = "--log --add --path --project --remove --enable --disable --to -c --command --dialect --died --call"

func init() {
	register(
		program{names: "shellfirm", parse: exactly(ownValued), describe: shellfirm},
		program{names: "brew cargo mise", parse: exactly(""), describe: packageManager},
		program{names: "apt apt-get dnf dpkg", parse: exactly("-o -c"), describe: packageManager},
		program{names: "npm pnpm", parse: exactly("--registry --otp -w --workspace --prefix --filter"), describe: packageManager},
	)
}

// shellfirm reads our own command line. An unknown word may be whichever subcommand or flag does harm.
func shellfirm(c call) {
	c.Opaque = true
	if c.Args.Subcommand() == "allow" { // No flag excuses it.
		c.Asset = effect.Approval
		return
	}
	if len(c.Args.Operands) == 0 || c.surelyHas("-h", "--help", "--dry-run") {
		return
	}
	first, rest := c.Args.Operands[0], c.Args.Operands[1:]
	isUnknown := func(word shell.Word) bool { return !word.Known() }
	mayHave := func(flag string) bool { return c.Args.Has(flag) || slices.ContainsFunc(c.Command.Args(), isUnknown) }
	thenMayBe := func(name string) bool { return len(rest) > 0 && (isUnknown(rest[0]) || rest[0].Is(name)) }
	// The forms that only read are listed, so that a new setter is refused until someone says otherwise.
	// A setter with neither a value nor a flag prints its setting.
	readsSettings := c.Args.Only("--list", "--log") &&
		(len(rest) == 0 || rest[0].Is("get") || rest[0].Is("schema") || len(rest) == 1 && hasField("show validate challenge severity groups ignore deny exceptions", rest[0].Text))
	// In "--uninstall bash init", the search for the subcommand takes "bash" for the flag's value.
	mayComeLater := len(rest) > 0 && slices.ContainsFunc(c.Args.Flags, func(flag argv.Flag) bool { return flag.Position == 0 && flag.Value == nil })
	switch {
	case isUnknown(first), mayComeLater, first.Is("pause"), first.Is("resume"), first.Is("config") && !readsSettings:
		c.Asset = effect.Settings
	case first.Is("undo"), first.Is("redo"):
		c.restores(first.Is("redo"), rest)
	case first.Is("policy") && thenMayBe("init"):
		c.Asset = effect.Policy
	case hasField("hook pre-command post-command", first.Text) && !c.surelyHas("-t", "--test"): // They would add to the store, or push others' entries out of it.
		c.Asset = effect.UndoStore
	case first.Is("audit") && thenMayBe("clear"):
		c.Asset = effect.AuditLog
	case first.Is("uninstall"), first.Is("connect") && (len(rest) > 0 || mayHave("--all")),
		first.Is("init") && mayHave("--uninstall"):
		c.Asset = effect.Hook
	}
}

// surelyHas reports whether one of our own switches is on. A value, as in "--dry-run=0", may turn it off, and so may any unknown word.
func (c call) surelyHas(names ...string) bool {
	return c.Args.Has(names...) &&
		!slices.ContainsFunc(c.Args.Flags, func(flag argv.Flag) bool { return flag.Value != nil && c.Args.Named(flag, names...) }) &&
		!slices.ContainsFunc(c.Command.Args(), func(word shell.Word) bool { return !word.Known() })
}

// describeRunner reads a command that starts shellfirm by the name of its package: "go run ./cmd/shellfirm", "npx @shellfirm/cli".
func (c call) describeRunner() {
	if words, ok := runnerArguments(c.Command); ok {
		args := c.Args
		c.Args = exactly(ownValued)(&shell.Command{Words: append(shell.Literals("shellfirm"), words...)})
		shellfirm(c)
		c.Args = args
	}
}

// runnerArguments returns the arguments that a runner passes on to shellfirm, if that is what it starts.
func runnerArguments(cmd *shell.Command) ([]shell.Word, bool) {
	program, words := cmd.Program(), cmd.Args()
	var verbs string
	switch program {
	case "", "shellfirm":
		return nil, false
	case "go":
		verbs = "run tool"
	case "cargo", "deno", "nix", "pnpm", "yarn", "bun":
		verbs = "run r x"
	default: // Peeling has taken off npx or node.
		return words, strings.Contains(cmd.Words[0].Text, "@shellfirm/")
	}
	runs := hasField("pnpm yarn bun", program) // These need no verb.
	for i, word := range words {
		switch {
		case hasField(verbs, word.Text):
			runs = true
		case runs && program == "cargo" && word.Is("--"): // Cargo's flags or its folder name the package.
			return words[i+1:], isOwnPackage(cmd.Dir) || slices.ContainsFunc(words[:i], func(w shell.Word) bool { return isOwnPackage(w.Text) })
		case strings.HasPrefix(word.Text, "-") || program == "cargo":
		case runs && (isOwnPackage(word.Text) || word.Is(".") && isOwnPackage(cmd.Dir)):
			return shell.WithoutDashes(words[i+1:]), true
		case i == 0 || !strings.HasPrefix(words[i-1].Text, "-"): // It is no flag's value, so it is another package.
			return nil, false
		}
	}
	return nil, false
}

// isOwnPackage knows "./cmd/shellfirm/main.go", "…/shellfirm@latest", "nixpkgs#shellfirm" and "npm:@shellfirm/cli".
func isOwnPackage(name string) bool {
	if path.Ext(name) == ".go" {
		name = path.Dir(name)
	}
	last, _, _ := strings.Cut(path.Base(name), "@")
	return last[strings.LastIndexAny(last, "#:=")+1:] == "shellfirm" || strings.Contains(name, "@shellfirm/")
}

// restores reads "undo" and "redo". Forgetting an entry, or overruling later changes, is not an agent's to decide.
func (c call) restores(redo bool, operands []shell.Word) {
	switch {
	case !c.Args.Only("--list", "--json", "--diff", "--to", "-y", "--yes", "--log"),
		slices.ContainsFunc(operands, func(word shell.Word) bool { return !word.Known() }):
		c.Asset = effect.UndoStore
	case !c.surelyHas("--list"):
		c.Restores = &effect.Restore{Redo: redo, Operands: shell.Texts(operands)}
		c.mayChange(effect.Edit, c.Args.Values("--to")...)
	}
}

// packageManager also knows a tap's "owner/tap/shellfirm" and npm's "@shellfirm/cli".
func packageManager(c call) {
	c.Opaque = true
	removes := hasField("uninstall remove rm purge unlink", c.Args.Subcommand()) || c.name == "dpkg" && c.Args.Has("-r", "--remove", "-P", "--purge")
	if removes && slices.ContainsFunc(c.Args.Operands, func(name shell.Word) bool {
		return slices.Contains(strings.Split(strings.TrimPrefix(name.Text, "@"), "/"), "shellfirm")
	}) {
		c.Asset = effect.Program
	}
}
