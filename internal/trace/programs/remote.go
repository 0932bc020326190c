package programs

import (
	"path"
	"slices"
	"strings"

	"shellfirm/internal/effect"
	"shellfirm/internal/lang/argv"
	"shellfirm/internal/lang/shell"
	"shellfirm/internal/sys/paths"
)

// copier is a form of a tool that takes "SOURCE… DESTINATION", with one side on another machine.
type copier struct {
	form
	direction direction
}

// direction is how a copier's operands show which side is the remote one.
type direction uint8

const (
	byColon direction = iota // It is written "host:path".
	push                     // It is the destination.
	pull                     // It is the sources, and the destination may be left out.
	// bucket is like byColon, but an upload to object storage is taken for a backup.
	bucket
)

// copiers leaves out "fly sftp", which refuses to replace a file on either side.
var copiers = []copier{
	{form{names: argv.DockerNames, command: "cp", valued: "--index", unless: "--dry-run"}, byColon},
	{form{names: argv.DockerNames, command: "container|compose cp", valued: "--index " + argv.ComposeValued, unless: "--dry-run"}, byColon},
	{form{names: argv.KubectlNames, command: "cp", valued: "-c --container -n --namespace --context --kubeconfig --retries"}, byColon},
	{form{names: "gcloud", command: "compute scp", valued: "--zone --port --ssh-key-file --scp-flag " + gcloudValued, unless: "--dry-run"}, byColon},
	{form{names: "multipass limactl vagrant", command: "transfer|copy|cp|scp"}, byColon},
	{form{names: "adb", command: "push", valued: "-s -t -H -P -z", unless: "-n"}, push},
	{form{names: "adb", command: "pull", valued: "-s -t -H -P -z"}, pull},
	{form{names: "lxc incus", command: "file push", valued: "--uid --gid --mode --project"}, push},
	{form{names: "lxc incus", command: "file pull", valued: "--project"}, pull},
	{form{names: "aws", command: "s3 cp|mv", valued: "--sse --acl --exclude --include " + awsValued, unless: "--dryrun --no-overwrite"}, bucket},
	{form{names: "gsutil", command: "cp|mv", unless: "-n"}, bucket},
	{form{names: "gcloud", command: "storage cp|mv", valued: gcloudValued, unless: "-n --no-clobber"}, bucket},
	{form{names: "rclone", command: "copy|copyto", valued: "--config", unless: "-n --dry-run --ignore-existing --immutable --backup-dir --suffix"}, bucket},
}

func init() {
	register(program{names: "sftp", parse: exactly("-B -b -c -D -F -i -J -l -o -P -R -S -s -X"), describe: sftp})
}

func (c call) copiesRemotely(name string, words []shell.Word) {
	for i := range copiers {
		if args, _, ok := copiers[i].read(name, words); ok {
			c.copyFiles(copiers[i].direction, args.Operands)
			return
		}
	}
}

func (c call) copyFiles(way direction, operands []shell.Word) {
	operands = slices.Clone(operands)
	if way == pull && len(operands) == 1 {
		operands = append(operands, shell.Literal("."))
	}
	for i, operand := range operands {
		if last := i == len(operands)-1; way == push && last || way == pull && !last {
			operands[i] = shell.Join([]shell.Word{{}, operand}, ":")
		}
	}
	t := c.remoteTransfer(operands)
	t.reach = inPlace
	if !t.destination.Is("-") && (way != bucket || !t.remote) {
		t.record()
	}
}

// sftp reads "sftp host:file [local]", and the commands that the line feeds to it.
func sftp(c call) {
	c.Opaque = true
	if len(c.Args.Operands) == 0 {
		return
	}
	host, start, _ := c.Args.Operands[0].Cut(":")
	script := c.Command.Stdin.Text
	if script == nil {
		if start.Text != "" && !strings.HasSuffix(start.Text, "/") {
			c.copyFiles(pull, append([]shell.Word{start}, c.operandsAfter(1)...))
		}
		return
	}
	dir := start.Text
	resolve := func(file string) string {
		if path.IsAbs(file) {
			return file
		}
		return path.Join(dir, file)
	}
	for line := range strings.Lines(script.Text) {
		args := argv.Grammar{}.Parse(shell.Literals(strings.Fields(strings.NewReplacer(`"`, "", "'", "").Replace(strings.TrimLeft(line, "-@ \t")))...))
		if len(args.Operands) < 2 {
			continue
		}
		from, to := args.Operands[1], "."
		if len(args.Operands) > 2 {
			to = args.Operands[2].Text
		}
		switch args.Subcommand() {
		case "cd":
			dir = resolve(from.Text)
		case "put", "mput":
			c.copyFiles(byColon, []shell.Word{from, shell.Literal(host.Text + ":" + resolve(to))})
		case "get", "mget":
			c.copyFiles(pull, []shell.Word{from, shell.Literal(to)})
		}
	}
}

// remoteTransfer reads operands that may be "host:path". What another machine holds is not worked out.
func (c call) remoteTransfer(operands []shell.Word) transfer {
	t := c.transfer(effect.Copy, operands)
	t.nameOf, t.remote = remoteName, isRemote(t.destination)
	c.Opaque = c.Opaque || slices.ContainsFunc(operands, func(word shell.Word) bool { return strings.Contains(word.Text, ":") })
	c.OnlyCopies = true
	return t
}

// isRemote allows a slash before the colon, as in kubectl's "namespace/pod:path", unless the word starts like a path.
func isRemote(word shell.Word) bool {
	host, _, found := word.Cut(":")
	return found && strings.IndexAny(host.Text, "./") != 0
}

func remoteName(source string) string { return path.Base(source[strings.IndexByte(source, ':')+1:]) }

// recordUploads adds an effect for each source that may replace a database, a dump or secrets
// that are in use. The other side cannot be looked at, so only the names tell.
// A first upload is therefore flagged too, and a precious file inside a copied folder is not seen.
func (t transfer) recordUploads() {
	host, place, _ := t.destination.Cut(":")
	if t.reach.Keeps || len(place.Text) > shell.MaxPath || strings.Contains(strings.ToLower(host.Text), "backup") {
		return
	}
	there := *t.Command
	there.Elsewhere, there.Dir, there.Env = t.name, "", nil
	excluded := shell.Texts(t.Args.Values("--exclude"))
	for _, source := range t.sources {
		name, landing := t.nameOf(source.Text), place
		if len(t.sources) > 1 || looksLikeFolder(place.Text) {
			folder := place.Slice(0, len(strings.TrimRight(place.Text, "/")))
			if place.Text == "" {
				folder = shell.Literal(".")
			}
			landing = shell.Join([]shell.Word{folder, shell.Literal(name)}, "/")
		}
		isNew := slices.ContainsFunc(slices.Concat(place.Gaps(), source.Gaps()), effect.IsSerial)
		if !isNew && !fitsAny(excluded, name) && mayBeInUse(path.Clean(landing.Text)) {
			t.Files = append(t.Files, effect.File{Act: effect.Replace, Reach: t.reach, Target: landing, Command: &there})
		}
	}
}

// looksLikeFolder guesses from a remote path's last name, which for a site is often its domain.
func looksLikeFolder(place string) bool {
	name := place[strings.LastIndexByte(place, '/')+1:]
	ext := path.Ext(name)
	return hasField(". .. .ssh .gnupg", name) || !paths.Precious(place) && (ext == "" || ext == name || hasField(".d .com .org .net .io .dev .app", ext))
}

// mayBeInUse reports whether a remote path names a database, a dump or secrets, and is not where copies are put aside.
func mayBeInUse(file string) bool {
	const (
		aside  = "tmp temp tmpdir shm bak old new orig copy backup backups archive archives snapshot snapshots download downloads incoming"
		public = "ca.pem cert.pem chain.pem fullchain.pem"
	)
	dir, name := path.Split(strings.ToLower(file))
	switch {
	case hasField(public, name) || isDated(file):
		return false
	case paths.Precious(file):
		dir += name // As in .env.bak. A dump is called backup.sql wherever it is.
	case !paths.Dump(file), hasField("/ ~/ /docker-entrypoint-initdb.d/", dir), dir == "": // A dump is dropped there to be loaded.
		return false
	default:
		dir += path.Ext(name)
	}
	words := strings.FieldsFunc(dir, func(r rune) bool { return r < 'a' || r > 'z' })
	return !slices.ContainsFunc(words, func(word string) bool { return hasField(aside, word) })
}

// isDated reports whether a path holds a date such as 2025-01-31 or 20250131, which makes it a new one.
func isDated(file string) bool {
	numbers := strings.FieldsFunc(strings.ReplaceAll(file, "-", ""), func(r rune) bool { return r < '0' || r > '9' })
	return slices.ContainsFunc(numbers, func(number string) bool { return len(number) >= len("20250131") && strings.HasPrefix(number, "20") })
}
