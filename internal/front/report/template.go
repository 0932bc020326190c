package report

import (
	"cmp"
	"os"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"shellfirm/internal/guard"
	"shellfirm/internal/lang/shell"
	"shellfirm/internal/rule"
)

// The placeholders that stand for a command's operands: any number of them, or exactly one.
const (
	manyOperands = "path files branch container image package service"
	oneOperand   = "node namespace release volume machine dataset repository stream app array"
)

// filler puts the words of a matched command into a rule's alternative.
// The placeholders are:
//
//   - <path>, <file>, <files> and <device>, in a rule about files: the targets.
//   - Any name after a flag, as in "--stack-name <stack>": the command's value for that flag.
//   - A name in [manyOperands] or [oneOperand]: the operands after the subcommand.
//   - <device>: the one operand under /dev.
//   - <new file>: a name that is free, such as saved-1.out. An extension may follow.
//   - <command>, before ">>": the whole command without its redirection.
//   - <same> and <rest>, in a rule's Runnable: the words up to the end of the subcommand, and those
//     after it. <rest -f --force> leaves flags out, and <rest -delete=-print> replaces one.
//
// If any of them has no value, the alternative is shown as written. So a rule should use
// some other name for what the line does not hold.
type filler struct {
	a     guard.Assessment
	match rule.Match
	cmd   *shell.Command
	// sameProgram is set when the advice is for the program that matched, so its flags mean the same.
	sameProgram bool
	// usedFlags have had their values put in, and operandsAs is the placeholder that got the operands.
	usedFlags  []string
	operandsAs string
	// failed is set once anything would be a guess.
	failed bool
}

// fill returns an alternative as a command that can be run where the line was typed.
func fill(a guard.Assessment, m rule.Match, template string) (command string, ok bool) {
	if m.Statement != nil {
		return "", false
	}
	program, _, _ := strings.Cut(template, " ")
	f := &filler{a: a, match: m, cmd: m.Step.Command, sameProgram: runsProgram(m, program)}
	if f.sameProgram {
		template = cmp.Or(m.Rule.Runnable, template)
	}
	switch {
	case strings.HasPrefix(template, "<same>"):
		command = f.inDir(f.wrappers() + f.expand(template, nil))
	case strings.HasPrefix(template, "<command> >>"):
		f.require(len(f.cmd.Writes) == 1 && len(m.Files) == 1 && f.cmd.Writes[0].Target.Text == m.Files[0].Target.Text && f.cmd.Stdin == shell.Input{})
		command = f.inDir(f.wrappers() + f.words(f.cmd.Words) + " >> " + strings.Join(f.targets(""), " "))
	case len(m.Files) > 0:
		command = f.onFiles(template)
	default:
		command = f.expand(template, nil)
		if f.sameProgram && f.cmd.Program() == program {
			command = f.wrappers() + f.words(f.cmd.Words[:1]) + f.serverFlags() + command[len(program):]
		} else {
			// Another program would need the server, the account and the settings in its own terms.
			f.require(strings.Contains(template, "<device>") || len(f.cmd.Via)+len(m.Args.Flags) == 0 && f.cmd.Env == nil)
			command = f.sudo() + command
		}
		command = f.inDir(command)
	}
	return command, !f.failed
}

func (f *filler) require(condition bool) { f.failed = f.failed || !condition }

// onFiles fills in the targets. A template that names a file twice, to copy it, is repeated for each.
func (f *filler) onFiles(template string) string {
	targets := f.targets(f.relativeDir())
	if strings.Count(template, "<") < 2 {
		return f.sudo() + f.expand(template, targets)
	}
	var commands []string
	for _, target := range firstFew(targets) {
		f.require(len(targets) <= namesShown && !strings.ContainsAny(target, "*?") && !strings.HasSuffix(target, "/"))
		commands = append(commands, f.sudo()+f.expand(template, []string{target}))
	}
	for _, file := range f.match.Files {
		f.require(!strings.HasSuffix(template, ".bak") || isVacant(file.Path+".bak"))
	}
	return strings.Join(commands, " && ")
}

// expand replaces each placeholder. What it puts in is never read again, so a file may be named "<path>".
func (f *filler) expand(template string, targets []string) string {
	// The groups are a flag before the placeholder, its name, and a file's extension after it.
	placeholder := regexp.MustCompile(`( --?[\w-]+[ =]| > )?<([a-z][^<>]*)>(\.[a-z]+)?`)
	// Advice that writes to a fixed name must not replace an earlier backup.
	if output := regexp.MustCompile(`(?: > |of=)([\w.]+)$`).FindStringSubmatch(template); output != nil {
		f.require(isVacant(f.cmd.Dir+"/"+output[1]) && isVacant(f.a.Dir+"/"+output[1]))
	}
	return strings.TrimSpace(placeholder.ReplaceAllStringFunc(template, func(text string) string {
		parts := placeholder.FindStringSubmatch(text)
		before, name, extension := parts[1], parts[2], parts[3]
		switch words := strings.Fields(name); {
		case name == "new file":
			return before + f.newFile(cmp.Or(extension, ".out"))
		case name == "same":
			head, _ := f.split()
			return f.words(head)
		case words[0] == "rest":
			_, rest := f.split()
			return before + f.words(without(rest, words[1:]))
		case len(targets) > 0:
			f.require(slices.Contains([]string{"path", "file", "files", "device"}, name))
			return before + strings.Join(targets, " ") + extension
		}
		return before + f.value(strings.Trim(before, " ="), name, strings.HasSuffix(before, "=")) + extension
	}))
}

// value returns what the command gave to the same flag, or else its operands if the name stands for those.
func (f *filler) value(flagName, name string, onlyFlag bool) string {
	args := f.match.Args
	if flag, given := args.Last(flagName); given && f.sameProgram && (flag.Value != nil || strings.HasPrefix(flagName, "--")) {
		value, ok := flag.PossibleValue()
		f.require(ok)
		f.usedFlags = append(f.usedFlags, flag.Name)
		return f.words([]shell.Word{value})
	}
	operands := args.Operands
	switch {
	case name == "device":
		operands = slices.DeleteFunc(slices.Clone(operands), func(w shell.Word) bool { return !strings.HasPrefix(w.Text, "/dev/") })
		f.require(len(operands) == 1)
	case name == "path" && args.Dashes >= 0:
		operands = operands[args.Dashes:]
	case name == "path" && len(operands) > 1 && isVacant(f.cmd.Path(operands[0])):
		// Without "--", git takes a first operand that is no file for a revision.
		operands = operands[1:]
	default:
		f.require(slices.Contains(strings.Fields(manyOperands), name) || slices.Contains(strings.Fields(oneOperand), name) && len(operands) == 1)
	}
	f.require(len(operands) > 0 && !onlyFlag && (f.sameProgram || name == "device") && cmp.Or(f.operandsAs, name) == name)
	f.operandsAs = name
	return f.words(operands)
}

// split cuts the command after the subcommand that the rule matched.
func (f *filler) split() (head, rest []shell.Word) {
	f.require(f.cmd.Stdin == shell.Input{})
	all, end := f.match.Args.Grammar.Parse(f.cmd.Args()).Operands, 1
	for _, operand := range all[:max(len(all)-len(f.match.Args.Operands), 0)] {
		end += slices.IndexFunc(f.cmd.Words[end:], func(w shell.Word) bool { return w.Text == operand.Text }) + 1
	}
	return f.cmd.Words[:end], f.cmd.Words[end:]
}

// without leaves some flags out, or replaces those that are given as "old=new".
func without(words []shell.Word, flags []string) (kept []shell.Word) {
	isCluster := regexp.MustCompile(`^-[a-zA-Z]{2,4}$`).MatchString
	for i, word := range words {
		if word.Is("--") {
			return append(kept, words[i:]...)
		}
		text := word.Text
		for _, flag := range flags {
			if old, replacement, _ := strings.Cut(flag, "="); text == old {
				text = replacement
			} else if len(old) == 2 && isCluster(text) {
				text = strings.ReplaceAll(text, old[1:], "")
			}
		}
		if text == word.Text {
			kept = append(kept, word)
		} else if text != "" && text != "-" {
			kept = append(kept, shell.Literal(text))
		}
	}
	return kept
}

// serverFlags repeats the flags that say which server is meant. Any other value might do that too.
func (f *filler) serverFlags() (text string) {
	const selectors = "--context --kube-context --kubeconfig --namespace -n --profile --region --project --endpoint-url --host -H"
	for _, flag := range f.match.Args.Flags {
		switch {
		case slices.Contains(f.usedFlags, flag.Name):
		case slices.Contains(strings.Fields(selectors), flag.Name):
			if f.require(flag.Value != nil); flag.Value != nil {
				text += " " + flag.Name + " " + f.words([]shell.Word{*flag.Value})
			}
		default:
			f.require(flag.Value == nil && flag.Position >= 0 && flag.Name != "--user" || f.match.Step.Git != nil && flag.Position >= 0)
		}
	}
	return text
}

// targets returns the files that the rule is about, as seen from the folder above dir.
func (f *filler) targets(dir string) []string {
	var words []shell.Word
	for _, file := range f.match.Files {
		f.require(file.Path != "")
		words = append(words, file.Target)
	}
	return slices.Compact(f.spell(words, func(text string) string {
		if dir != "" && !path.IsAbs(text) {
			text = dir + "/" + text
		}
		if strings.HasPrefix(text, "-") {
			return "./" + text
		}
		return text
	}))
}

// words spells words that the line shows. One that comes from a variable may be a secret.
func (f *filler) words(words []shell.Word) string {
	isFlag := regexp.MustCompile(`^(-[a-zA-Z]{1,4}|--[a-z-]*|-print)$`).MatchString
	for _, word := range words {
		typed := strings.TrimPrefix(word.Text, f.a.View.Host.Home()+"/")
		f.require(word.Glob != "" || isFlag(word.Text) || word.Text == f.cmd.Program() || strings.Contains(f.a.Line, typed))
	}
	return strings.Join(f.spell(words, func(text string) string { return text }), " ")
}

// spell quotes words. The many matches of a plain glob are given as the glob.
func (f *filler) spell(words []shell.Word, place func(string) string) (spelled []string) {
	for len(words) > 0 {
		word := words[0]
		run := 1
		for word.Glob != "" && run < len(words) && words[run].Glob == word.Glob {
			run++
		}
		pattern := place(word.Glob)
		if fits, _ := path.Match(word.Glob, word.Text); fits && run > namesShown && strings.Contains(f.a.Line, word.Glob) && shell.NeedsNoQuotes(pattern, "*?") {
			spelled = append(spelled, pattern)
		} else {
			for _, word := range words[:run] {
				f.require(word.Known() && !word.Listed)
				spelled = append(spelled, shell.Quote(place(word.Text)))
			}
		}
		words = words[run:]
	}
	return spelled
}

// wrappers returns the variables and the programs, such as sudo or npx, that stand before the command.
func (f *filler) wrappers() (text string) {
	for name, value := range f.cmd.Env.All() {
		text = name + "=" + f.words([]shell.Word{value}) + " " + text
	}
	via := slices.DeleteFunc(slices.Clone(f.cmd.Via), func(name string) bool {
		return name == f.cmd.Program() || slices.Contains([]string{"sh", "bash", "zsh", "env", "time", "timeout", "nice", "nohup", "command"}, name)
	})
	if len(via) == 0 {
		return text
	}
	// A wrapper's own flags are not kept, so it must have had none.
	wrappers := strings.Join(via, " ") + " "
	f.require(text == "" && shell.NeedsNoQuotes(wrappers, " ") && len(f.cmd.Words) > 0 && strings.Contains(f.a.Line, wrappers+f.cmd.Words[0].Text))
	return wrappers
}

// sudo keeps the rights of a command that another program takes the place of.
func (f *filler) sudo() string {
	if !slices.Contains(f.cmd.Via, "sudo") {
		return ""
	}
	f.require(!strings.Contains(f.a.Line, "sudo -"))
	return "sudo "
}

// relativeDir returns the command's folder as seen from the user's, or "" if they are the same.
func (f *filler) relativeDir() string {
	if f.cmd.Dir == f.a.Dir {
		return ""
	}
	return strings.TrimPrefix(f.cmd.Dir, strings.TrimSuffix(f.a.Dir, "/")+"/")
}

// inDir makes a command run in the folder of the one that matched.
func (f *filler) inDir(command string) string {
	f.require(f.cmd.Dir != "")
	dir := f.relativeDir()
	if dir == "" {
		return command
	}
	if rest, isGit := strings.CutPrefix(command, "git "); isGit {
		return "git -C " + shell.Quote(dir) + " " + rest
	}
	if !path.IsAbs(dir) {
		dir = "./" + dir // It is then neither a flag nor looked up in CDPATH.
	}
	return "cd " + shell.Quote(dir) + " && " + command
}

// newFile returns a name that is free in the command's folder.
func (f *filler) newFile(extension string) string {
	name := freeName(f.cmd.Dir, extension)
	f.require(name != "")
	return name
}

// freeName returns a name that nothing in a folder has, or "".
func freeName(dir, extension string) string {
	const tries = 100
	for n := 1; n <= tries; n++ {
		if name := "saved-" + strconv.Itoa(n) + extension; isVacant(dir + "/" + name) {
			return name
		}
	}
	return ""
}

func isVacant(file string) bool {
	_, err := os.Lstat(file)
	return os.IsNotExist(err)
}
