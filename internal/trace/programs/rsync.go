package programs

import (
	"slices"
	"strings"

	"shellfirm/internal/effect"
	"shellfirm/internal/lang/argv"
	"shellfirm/internal/lang/shell"
)

func init() {
	const rsyncValued = "-e --rsh -f --filter --exclude --include --exclude-from --include-from --files-from -T --temp-dir " +
		"-B --block-size -M --remote-option --rsync-path --backup-dir --suffix --partial-dir --compare-dest --copy-dest --link-dest " +
		"--chmod --chown --max-size --min-size --max-delete --bwlimit --timeout --port --log-file --password-file --out-format --info"
	register(
		program{names: "rsync openrsync", parse: exactly(rsyncValued), describe: rsync},
		program{names: "scp pscp", parse: exactly("-i -o -P -F -J -c -l -S -D -X"), describe: scp},
	)
}

// exactly returns the parser for a program that takes no abbreviated flags.
func exactly(valued string) func(*shell.Command) argv.Args {
	return func(cmd *shell.Command) argv.Args { return argv.Valued(valued).Parse(cmd.Args()) }
}

func rsync(c call) {
	t := c.remoteTransfer(c.Args.Operands)
	t.nameOf = func(source string) string {
		if strings.HasSuffix(source, "/") { // Its contents are meant.
			return "."
		}
		return remoteName(source)
	}
	if c.Args.Has("--remove-source-files", "--remove-sent-files") {
		t.how = effect.Move
	}
	t.reach.Tree = c.Args.Has("-a", "--archive", "-r", "--recursive")
	t.reach.Keeps = c.Args.Has("-n", "--dry-run", "--list-only", "-b", "--backup", "--ignore-existing")
	t.reach.Syncs = !c.Args.Has("-c", "--checksum", "-I", "--ignore-times")
	t.reach.Mirrors = slices.ContainsFunc(c.Args.Flags, func(flag argv.Flag) bool {
		return strings.HasPrefix(flag.Name, "--del") && flag.Name != "--delay-updates"
	})
	excluded, isPlain := plainExclusions(c.Args)
	if isPlain && c.Args.Only(strings.Fields(plainRsyncFlags)...) && len(c.Args.Operands) == 2 {
		t.reach.Excluded = excluded
	} else {
		t.reach.Filtered = t.reach.Mirrors
	}
	t.reach.Maybe = !c.Args.Has("-c", "--checksum")
	c.Opaque = c.Opaque || !c.Args.Only("-a", "--archive", "-r", "--recursive", "-v", "--verbose", "-q", "--quiet", "-z", "--compress",
		"-h", "-P", "--progress", "-p", "-t", "-l", "-c", "--checksum", "-u", "--update", "-n", "--dry-run", "-T", "--exclude", "--include")
	t.record()
}

// plainRsyncFlags leave a mirror's destination like its source, but for what --exclude names.
const plainRsyncFlags = "-a --archive -r --recursive -l --links -p --perms -t --times -o --owner -g --group -D -H --hard-links -A --acls -X --xattrs " +
	"-S --sparse -W --whole-file -c --checksum -I --ignore-times -u --update -n --dry-run -v --verbose -q --quiet -z --compress -h --human-readable " +
	"-i --itemize-changes -P --progress --partial --stats --info --numeric-ids --bwlimit --timeout --force -e --rsh --exclude " +
	"--del --delete --delete-before --delete-during --delete-delay --delete-after"

// plainExclusions returns the patterns of --exclude, if each is for a name at any depth, in a form that [path.Match] reads alike.
func plainExclusions(args argv.Args) (excluded string, ok bool) {
	for _, pattern := range args.Values("--exclude") {
		name := strings.TrimSuffix(pattern.Text, "/")
		if !pattern.Known() || strings.ContainsAny(name, `/\[! `) || strings.Contains(name, "**") {
			return "", false
		}
		excluded += pattern.Text + "\x00"
	}
	return excluded, true
}

func scp(c call) {
	t := c.remoteTransfer(c.Args.Operands)
	t.reach = inPlace
	t.reach.Tree = c.Args.Has("-r")
	t.record()
}
