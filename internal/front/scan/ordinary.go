package scan

import (
	"path"
	"slices"
	"strings"

	"shellfirm/internal/effect"
	"shellfirm/internal/lang/shell"
	"shellfirm/internal/rule"
	"shellfirm/internal/sys/paths"
	"shellfirm/internal/trace"
)

// filter tells the everyday work of one file's scripts from what is worth a look.
type filter struct {
	place     place
	variables variables
	// reportsMild is set when the user has chosen a minimum severity. Otherwise it is High.
	reportsMild bool
}

func (f filter) isOrdinary(plan effect.Plan, m rule.Match) bool {
	if m.Rule.Severity < rule.High && !f.reportsMild {
		return true
	}
	files := m.Files
	if len(files) == 0 && m.Rule.Group == "fs" { // The rules about rsync and its like name no files.
		files = slices.DeleteFunc(slices.Clone(m.Step.Files), func(file effect.File) bool { return !file.Reach.Mirrors })
	}
	switch {
	case len(files) > 0:
		return !slices.ContainsFunc(files, func(file effect.File) bool { return f.endangers(plan, m.Step, file) })
	case m.Step.Git != nil:
		return m.Step.Git.Verb != effect.GitPush && (f.placeOf(m.Step.Command) != onMachine || isGitCleanup(plan, m))
	case slices.ContainsFunc(m.Args.Operands, isTemporary) && m.Rule.Group == "fs":
		return true
	case f.placeOf(m.Step.Command) == onMachine:
		return false
	}
	// These groups are about the machine itself, which here is made to be changed.
	return m.Rule.Severity < rule.Critical && slices.Contains([]string{"base", "fs", "packages", "process", "systemd", "network", "docker"}, m.Rule.Group)
}

// isGitCleanup reports whether a git command works in a temporary folder, or only puts back files that it names.
func isGitCleanup(plan effect.Plan, m rule.Match) bool {
	operands := m.Args.Operands
	isWide := func(word shell.Word) bool { return isEverything(word.Text) || strings.HasPrefix(word.Text, ":") }
	return slices.ContainsFunc(m.Step.Command.Args(), isTemporary) || isTemporary(afterCd(plan, m.Step, shell.Literal("."))) ||
		(m.Step.Git.Paths || m.Step.Git.Verb == effect.GitRestore) && len(operands) > 0 && !slices.ContainsFunc(operands, isWide)
}

// isTemporary reports whether a path starts with the output of mktemp.
func isTemporary(word shell.Word) bool {
	gaps := word.Gaps()
	return len(gaps) > 0 && gaps[0].From != nil && gaps[0].From.Program() == "mktemp" && strings.HasPrefix(word.Text, gaps[0].Source)
}

// placeOf takes a command that is carried further, as by ssh, to reach a machine that matters.
func (f filter) placeOf(cmd *shell.Command) place {
	if cmd.Elsewhere != trace.Anywhere {
		return onMachine
	}
	return f.place
}

// target is a path that an operation is aimed at.
type target struct {
	word  shell.Word
	act   effect.Act
	place place
	// whole is set when all that lies below the path is reached.
	whole bool
}

func (f filter) endangers(plan effect.Plan, step *effect.Step, file effect.File) bool {
	t := target{file.Target, file.Act, f.placeOf(file.Command), file.Reach.Tree || file.Reach.Mirrors || file.Act == effect.RemoveTree}
	isTarget := func(word shell.Word) bool { return word.Text == file.Target.Text }
	if paths.IsStream(file.Target.Text) && file.Act.Writes() {
		return false
	}
	if file.Act == effect.Empty && slices.ContainsFunc(file.Command.Args(), isTarget) {
		return true // A filter that is sent to its own input is a mistake wherever the file is.
	}
	if file.Reach.Mirrors {
		if t.act = effect.RemoveTree; file.Command.Elsewhere != step.Command.Elsewhere {
			return true
		}
	}
	words := []shell.Word{file.Target}
	if search, from, found := file.Finder(); found {
		if slices.ContainsFunc(from.Args(), selectsLeftovers) && !slices.ContainsFunc(from.Args(), widensSelection) {
			return false
		}
		words, t.whole = search.Roots, !slices.ContainsFunc(from.Args(), selectsFiles)
	}
	return slices.ContainsFunc(words, func(word shell.Word) bool {
		if t.word = word; word.Known() && isEverything(word.Text) {
			t.word = afterCd(plan, step, word)
		}
		return f.isRisky(t)
	})
}

// selectsFiles reports whether a word is a test of find that spares some files.
func selectsFiles(word shell.Word) bool {
	return strings.HasPrefix(word.Text, "-") &&
		slices.ContainsFunc([]string{"name", "path", "regex", "time", "mmin", "newer", "empty", "size"}, func(test string) bool { return strings.Contains(word.Text, test) })
}

// selectsLeftovers reports whether a word of find picks only what is empty or what Python has compiled.
func selectsLeftovers(word shell.Word) bool {
	return word.Is("-empty") || word.Is("__pycache__") || strings.HasSuffix(word.Text, ".pyc") || strings.HasSuffix(word.Text, ".py[co]")
}

func widensSelection(word shell.Word) bool {
	return slices.Contains([]string{"!", "-not", "-o", "-or"}, word.Text)
}

// isEverything reports whether a relative path is the working folder, one above it, all that is in one, or its repository.
func isEverything(name string) bool {
	return name != "" && !path.IsAbs(name) && !slices.ContainsFunc(strings.Split(name, "/"), func(part string) bool { return strings.Trim(part, ".*") != "" && part != ".git" })
}

// afterCd puts the folder of the script's latest cd before a relative path.
func afterCd(plan effect.Plan, step *effect.Step, name shell.Word) shell.Word {
	for _, earlier := range slices.Backward(plan.Before(step)) {
		cmd := earlier.Command
		if args := cmd.Args(); (cmd.Program() == "cd" || cmd.Program() == "pushd") && len(args) > 0 && cmd.Elsewhere == step.Command.Elsewhere {
			return shell.Join([]shell.Word{args[len(args)-1], name}, "/")
		}
	}
	return name
}

func (f filter) isRisky(t target) bool {
	gaps := t.word.Gaps()
	if len(gaps) > 0 && strings.HasPrefix(t.word.Text, gaps[0].Source) {
		return f.isRiskyBelow(gaps[0], t.word.Text[len(gaps[0].Source):], t)
	}
	name := path.Clean(t.word.Text)
	if !path.IsAbs(name) && !strings.HasPrefix(name, "~") {
		return t.place == onMachine && t.whole && t.act.Removes() && isEverything(t.word.Text) && t.word.Known()
	}
	folder := folderOf(name)
	switch {
	case paths.Within(name, "/dev") && !paths.Within(name, "/dev/shm"), folder == "/" && t.whole:
		return true
	case t.place == inImage:
		return false
	case paths.Vital(folder), folder == "~":
		return t.whole || t.place == onMachine
	case t.place == onRunner, t.act.SetsPermissions():
		return false
	}
	return !isDisposable(folder) || folder == "/tmp" && t.whole
}

// isRiskyBelow judges a path that starts with a gap.
func (f filter) isRiskyBelow(root *shell.Gap, rest string, t target) bool {
	ifEmpty := folderOf(path.Clean(rest))
	switch {
	case t.place == inImage:
		return false
	case isProjectFolder(root):
		return t.place == onMachine && t.whole && t.act.Removes() && isEverything("."+rest) && strings.Contains(rest, "*")
	case f.variables.guards(root):
		return false
	case t.whole && t.act.Removes() && !f.variables.hasOthers:
		return true
	}
	return t.whole && paths.Vital(ifEmpty)
}

// isProjectFolder reports whether a gap is one of the usual ways to name the working folder or the script's own.
func isProjectFolder(gap *shell.Gap) bool {
	return slices.ContainsFunc([]string{"$PWD", "pwd)", "$(CURDIR)", "$(dirname ", "--show-toplevel"}, func(way string) bool { return strings.Contains(gap.Source, way) })
}

// folderOf returns the folder whose whole content a clean path stands for, or else the path.
func folderOf(name string) string {
	for base := path.Base(name); base == "*" || base == ".*"; base = path.Base(name) {
		name = path.Dir(name)
	}
	return name
}

// isDisposable reports whether an absolute path is temporary, a cache or something that a build makes again.
func isDisposable(name string) bool {
	return paths.Within(name, "/var/lib/apt/lists") || paths.Within(name, "/dev/shm") || paths.Generated(name) || path.Ext(name) == ".tmp" ||
		slices.ContainsFunc(strings.Split(strings.ToLower(name), "/"), func(part string) bool {
			return slices.Contains([]string{"tmp", "temp", "cache", ".cache", "caches", "__pycache__", "node_modules", "build", "dist", "deriveddata"}, part)
		})
}
