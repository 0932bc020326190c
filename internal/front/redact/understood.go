package redact

import (
	"path"
	"slices"
	"strings"

	"shellfirm/internal/effect"
	"shellfirm/internal/guard"
	"shellfirm/internal/lang/argv"
	"shellfirm/internal/lang/find"
	"shellfirm/internal/lang/inline"
	"shellfirm/internal/lang/shell"
	"shellfirm/internal/rule"
)

type set map[string]bool

func (s set) add(texts ...string) {
	for _, text := range texts {
		if text != "" {
			s[text] = true
		}
	}
}

// understood holds the words of a line whose meaning the guard knows.
type understood struct {
	// programs are those that run. Those in carried are run by another command.
	programs, carried set
	// words are subcommands, targets, and what a matched rule spells out.
	words set
	// code holds the lower-case words of matched statements and of the commands
	// that inline code amounts to, and verbs the first of each.
	code, verbs set
	// parsed is false when the plan's own idea of the commands is a guess.
	parsed bool
}

func understand(a guard.Assessment) understood {
	u := understood{set{}, set{}, set{}, set{}, set{}, a.Plan.ParseError == nil}
	matched := map[*effect.Step]bool{}
	for _, match := range matchesOf(a) {
		u.addMatch(match)
		matched[match.Step] = true
	}
	evaluates := slices.ContainsFunc(a.Plan.Steps, func(step *effect.Step) bool { return among(step.Command.Program(), "eval trap") })
	hasSubcommands := map[string]bool{}
	for _, step := range a.Plan.Steps {
		cmd, program := step.Command, step.Command.Program()
		if _, asked := hasSubcommands[program]; !asked {
			hasSubcommands[program] = rule.HasSubcommands(program)
		}
		if args := cmd.Args(); hasSubcommands[program] && len(args) > 0 && isName(args[0].Text) {
			u.words.add(args[0].Text)
		}
		// In a line that does not parse, any piece of a string may pose as a program.
		if len(cmd.Words) > 0 && (u.parsed || matched[step] || len(step.Files) > 0 || hasSubcommands[program]) {
			names := append([]string{cmd.Words[0].Text}, strings.Fields(strings.Join(cmd.Via, " "))...)
			if u.programs.add(names...); step.Carrier != nil || evaluates {
				u.carried.add(names...)
			}
		}
		u.words.add(targetsOf(step)...)
	}
	u.addCarried(a.Plan, matched)
	return u
}

// addCarried keeps where carriers run their commands, and what the calls in inline code act on.
func (u understood) addCarried(plan effect.Plan, matched map[*effect.Step]bool) {
	runsCode := map[*effect.Step]bool{}
	for _, step := range plan.Steps {
		carrier := step.Carrier
		if carrier == nil {
			continue
		}
		if _, seen := runsCode[carrier]; !seen {
			runsCode[carrier] = len(argv.Codes(carrier.Command)) > 0
			if step.Command.Elsewhere != carrier.Command.Elsewhere {
				u.addDestination(carrier)
			}
		}
		if runsCode[carrier] && (matched[step] || len(step.Files) > 0) {
			u.addCode(append([]string{step.Command.Program()}, targetsOf(step)...))
		}
	}
}

func matchesOf(a guard.Assessment) (matches []rule.Match) {
	for _, finding := range slices.Concat(a.Findings, a.Minor) {
		matches = append(matches, finding.Matches...)
	}
	for _, dismissal := range a.Dismissed {
		matches = append(matches, dismissal.Match)
	}
	return matches
}

// targetsOf lists the words that name what a step's effects act on.
func targetsOf(step *effect.Step) []string {
	cmd := step.Command
	targets := []string{step.Selects.Branch, step.Selects.Cluster}
	for _, write := range cmd.Writes {
		targets = append(targets, write.Target.Text)
	}
	if cmd.Stdin.File != nil {
		targets = append(targets, cmd.Stdin.File.Text)
	}
	// Every operand of these is a path, a mode or a ref.
	plain := step.Git != nil && step.Git.Verb != effect.GitCommit || among(cmd.Program(), "cd pushd mkdir")
	folders := set{}
	for _, file := range step.Files {
		targets = append(targets, file.Target.Text, file.Target.Glob)
		plain = plain || file.Transfer != 0 || file.Act.SetsPermissions()
		folders.add(file.Folder)
	}
	for _, arg := range cmd.Args() {
		if len(folders) > 0 && folders[path.Clean(cmd.Path(arg))] {
			targets = append(targets, arg.Text)
		}
	}
	if plain {
		for _, operand := range step.Args.Operands {
			targets = append(targets, operand.Text, operand.Glob)
		}
	}
	if cmd.Program() == "find" {
		search, _ := find.Read(cmd)
		targets = append(targets, shell.Texts(search.Roots)...)
	}
	return targets
}

func (u understood) addMatch(m rule.Match) {
	switch {
	case m.Expression != "":
		spelled := strings.FieldsFunc(regexEscape.get().ReplaceAllString(m.Expression, " "), func(r rune) bool { return !isAtomRune(r) && r != '-' && r != '_' })
		u.words.add(spelled...)
		u.addCode(spelled)
	case m.Statement != nil:
		u.addCode(headOf(*m.Statement))
		u.addAddresses(m.Step.Command)
	case m.Step != nil && len(m.Files) == 0:
		u.addOperands(m)
		u.addAddresses(m.Step.Command.Stdin.From)
	}
}

// headOf returns the words of a statement that come before any value.
func headOf(statement effect.Statement) []string {
	words := statement.Words
	if statement.Language == inline.Redis {
		words = words[:min(len(words), 2)]
	}
	end := slices.IndexFunc(words, func(word string) bool { return among(word, "'' set values where identified password with using as to") })
	if end >= 0 {
		return words[:end+1]
	}
	return words
}

func (u understood) addCode(words []string) {
	for i, word := range words {
		word = strings.ToLower(strings.ReplaceAll(word, `"`, ""))
		if u.code.add(word); i == 0 {
			u.verbs.add(word)
		}
	}
}

// addAddresses keeps the URLs of a database client, or of a download that is piped into a match.
func (u understood) addAddresses(cmd *shell.Command) {
	if cmd == nil {
		return
	}
	for _, arg := range cmd.Args() {
		if urlStart.get().MatchString(arg.Text) {
			u.words.add(arg.Text)
		}
	}
}

// addDestination keeps the host or the container that a carrier runs its command in.
func (u understood) addDestination(carrier *effect.Step) {
	previous := ""
	for _, arg := range carrier.Command.Args() {
		if !isFlag(arg.Text) && !mayTakeValue(previous) && isPlain(arg.Text) {
			if u.words.add(arg.Text); !among(arg.Text, "compose container exec run") {
				return
			}
		}
		previous = arg.Text
	}
}

// addOperands keeps what a rule spells out, and the operands that it is aimed at.
func (u understood) addOperands(m rule.Match) {
	spelled, valued := set{}, set{}
	valued.add(m.Args.Grammar.Valued...)
	for _, p := range append([]rule.Pattern{m.Rule.Pattern}, m.Rule.Or...) {
		for _, term := range slices.Concat(strings.Fields(p.Command), p.Flags.Any, p.Flags.All, p.Operands.Any, p.Operands.All) {
			spelled.add(strings.FieldsFunc(term, func(r rune) bool { return r == '|' || r == '=' })...)
		}
	}
	isSwitch := func(flag string) bool {
		last := flag
		if isCluster(flag) && !m.Args.Grammar.SingleDash {
			last = "-" + flag[len(flag)-1:]
		}
		return slices.Contains(m.Args.Grammar.Switches, last) || !valued[last] && (spelled[last] || among(last, commonSwitches))
	}

	args := m.Step.Command.Args()
	room, previous := targetOperands(m.Step.Command.Program()), ""
	if m.Rule.ID == "network:http_delete" {
		room = 0 // The path of an unknown API may be its token, as a webhook's is.
	}
	for _, arg := range args {
		text := arg.Text
		switch {
		case spelled[text] || spelled[strings.ToLower(text)], m.Args.Grammar.SingleDash && isSingleDashName(text):
			u.words.add(text)
		case isFlag(text), mayTakeValue(previous) && !isSwitch(previous):
		case room > 0 && (isPlain(text) || urlStart.get().MatchString(text)):
			u.words.add(text, arg.Glob)
			if !among(text, "DELETE POST PUT") {
				room--
			}
		}
		if takesSecretOperand(text) {
			room = 0
		} else if among(text, "set put add create run exec") { // A name follows, and then its value or a command.
			room = min(room, 1)
		}
		previous = text
	}
}
