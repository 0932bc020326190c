package files

import (
	"slices"
	"strings"

	"shellfirm/internal/effect"
	"shellfirm/internal/lang/argv"
	"shellfirm/internal/lang/shell"
	"shellfirm/internal/sys/perm"
	"shellfirm/internal/sys/walk"
)

// usualUmask stands in for the shell's own in a mode such as "+w".
const usualUmask = 0o022

// act is how one command spreads from the paths that it is given.
type act struct {
	// tree takes all that is inside a folder.
	tree bool
	// oneFileSystem stops at mount points.
	oneFileSystem bool
	// refusesDots leaves an operand alone that ends in "." or "..".
	refusesDots bool
	// inPlace writes into a file, and so under all its names.
	inPlace bool
	// named is for a link that is an operand, and met for one inside a tree.
	named, met onLink
	// changes tells which files the command makes a difference to. Nil is all.
	changes func(walk.Stat) bool
}

// onLink is what a command does on reaching a symbolic link.
type onLink int

const (
	touchLink onLink = iota
	passOver
	touchTarget
	// enterTarget treats the target as an operand, so a folder's tree goes too.
	enterTarget
)

// actOf models an operation as the GNU programs carry it out.
func actOf(op effect.Op) *act {
	program := op.Command.Program()
	switch op.Act {
	case effect.RemoveTree:
		if program != "rm" && program != "grm" {
			return &act{tree: true}
		}
		args := argv.Grammar{Abbreviated: true}.Parse(op.Command.Args())
		return &act{tree: true, refusesDots: true, oneFileSystem: args.Has("--one-file-system", "-x")}
	case effect.Shred, effect.Empty, effect.Truncate, effect.Overwrite:
		return &act{inPlace: true, named: touchTarget}
	case effect.Replace:
		if replacesName(op.Command) {
			return &act{}
		}
		return &act{inPlace: true, named: touchTarget}
	case effect.Chmod, effect.ChmodTree:
		return chmod(op.Command, op.Act == effect.ChmodTree)
	case effect.Chown, effect.ChownTree:
		return chown(op.Command, op.Act == effect.ChownTree)
	default:
		return &act{}
	}
}

// replacesName reports whether a command puts a new file in place of its
// destination, where others write through a link.
func replacesName(command *shell.Command) bool {
	switch command.Program() {
	case "mv", "ln", "install", "rsync":
		return true
	case "cp":
		return argv.Grammar{Abbreviated: true}.Parse(command.Args()).Has("--remove-destination")
	}
	return false
}

// permissionArgs reads chmod, chown or chgrp. It also returns the mode or
// owner, which is "" if it is unknown or a flag changes its meaning.
func permissionArgs(command *shell.Command) (args argv.Args, setting string) {
	words := slices.Clone(command.Args())
	if command.Program() == "chmod" {
		var clauses []string // "-w -x" is "-w,-x".
		for _, word := range words {
			if looksLikeMode(word) {
				clauses = append(clauses, word.Text)
			}
		}
		setting, words = strings.Join(clauses, ","), slices.DeleteFunc(words, looksLikeMode)
	}
	args = argv.Grammar{Abbreviated: true, Valued: []string{"--reference", "--from"}}.Parse(words)
	switch {
	case args.Has("--reference", "--from"):
		return args, ""
	case setting == "" && len(args.Operands) > 0 && args.Operands[0].Known():
		return args, args.Operands[0].Text
	}
	return args, setting
}

// looksLikeMode tells the mode "-w" from the flag "-R".
func looksLikeMode(word shell.Word) bool {
	return strings.HasPrefix(word.Text, "-") && strings.IndexAny(word.Text, "rwxXst") == 1
}

// traversal returns the last of -H, -L and -P.
func traversal(args argv.Args, unset string) string {
	if flag, ok := args.Last("-H", "-L", "-P"); ok {
		return flag.Name
	}
	return unset
}

// chmod cannot change a link, so it follows one or passes over it.
func chmod(command *shell.Command, tree bool) *act {
	args, setting := permissionArgs(command)
	a := &act{tree: tree, named: enterTarget, met: passOver}
	switch links := traversal(args, "-H"); {
	case tree && links == "-L":
		a.met = enterTarget
	case tree && links == "-P", !tree && args.Has("-h", "--no-dereference"):
		a.named = passOver
	}
	if mode, ok := perm.ParseMode(setting, usualUmask); ok {
		a.changes = func(s walk.Stat) bool { return mode(s.Perm, s.Type.IsDir()) != s.Perm }
	}
	return a
}

// chown changes links themselves in a tree, unless -H or -L is given.
func chown(command *shell.Command, tree bool) *act {
	args, setting := permissionArgs(command)
	a := &act{tree: tree}
	switch links := traversal(args, "-P"); {
	case args.Has("-h", "--no-dereference") && (!tree || links == "-P"):
	case !tree:
		a.named = touchTarget
	case links == "-H":
		a.named, a.met = enterTarget, touchTarget
	case links == "-L":
		a.named, a.met = enterTarget, enterTarget
	}
	if command.Program() == "chgrp" {
		setting = ":" + setting
	}
	a.changes = ownerChanges(setting)
	return a
}

// ownerChanges reads "user", "user:group" or ":group", and gives nil for the
// rest: names from a directory service, or "user:" for the login group.
func ownerChanges(setting string) func(walk.Stat) bool {
	user, group, hasGroup := strings.Cut(setting, ":")
	uid, userKnown := perm.UserID(user)
	gid, groupKnown := perm.GroupID(group)
	if setting == "" || user != "" && !userKnown || hasGroup && !groupKnown {
		return nil
	}
	return func(s walk.Stat) bool { return user != "" && s.UID != uid || hasGroup && s.GID != gid }
}
