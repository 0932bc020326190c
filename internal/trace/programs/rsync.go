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
	t.reach.Filtered = t.reach.Mirrors && c.Args.Has("--exclude", "--exclude-from", "-f", "-F", "--filter", "-C", "--cvs-exclude", "--files-from", "--max-delete")
	t.reach.Maybe = !c.Args.Has("-c", "--checksum")
	c.Opaque = c.Opaque || !c.Args.Only("-a", "--archive", "-r", "--recursive", "-v", "--verbose", "-q", "--quiet", "-z", "--compress",
		"-h", "-P", "--progress", "-p", "-t", "-l", "-c", "--checksum", "-u", "--update", "-n", "--dry-run", "-T", "--exclude", "--include")
	t.record()
}

func scp(c call) {
	t := c.remoteTransfer(c.Args.Operands)
	t.reach = inPlace
	t.reach.Tree = c.Args.Has("-r")
	t.record()
}
