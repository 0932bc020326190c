package programs

import (
	"bytes"
	"context"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"shellfirm/internal/effect"
	"shellfirm/internal/lang/argv"
	"shellfirm/internal/lang/shell"
	"shellfirm/internal/sys/host"
	"shellfirm/internal/sys/paths"
)

func init() {
	register(
		program{names: "tar bsdtar", parse: parseTar, describe: tar},
		program{names: "unzip", valued: "-d", describe: unzip},
		program{names: "zip", parse: parseZip, describe: zip},
		program{names: "gzip gunzip pigz", describe: compressor(".gz")},
		program{names: "xz unxz", describe: compressor(".xz")},
		program{names: "bzip2 bunzip2", describe: compressor(".bz2")},
		program{names: "zstd unzstd", valued: "-o", describe: compressor(".zst")},
		program{names: "7z 7za 7zz", parse: parseZip, describe: sevenZip},
		program{names: "trash trash-put rename", describe: renamer},
	)
}

// parseTar also reads the old form, "cfz FILE", whose letters need no dash and have their values after them all.
func parseTar(cmd *shell.Command) argv.Args {
	words := slices.Clone(cmd.Args())
	if len(words) > 0 && words[0].Known() && !strings.HasPrefix(words[0].Text, "-") {
		letters := words[0].Text
		words[0] = shell.Literal("-" + strings.ReplaceAll(letters, "f", "") + strings.Repeat("f", min(1, strings.Count(letters, "f"))))
	}
	return argv.Valued("-f --file -C --directory -T -X -I --strip-components --exclude").Parse(words)
}

// parseZip keeps options such as -db and -sd in one piece.
func parseZip(cmd *shell.Command) argv.Args { return argv.Grammar{SingleDash: true}.Parse(cmd.Args()) }

func tar(c call) {
	c.Opaque, c.OnlyCopies = true, !c.Args.Has("--remove-files")
	switch {
	case c.Args.Has("-c", "--create"):
		c.writesTo("-f", "--file")
	case c.Args.Has("-r", "--append", "-u", "--update"):
		archive, _ := c.Args.Value("-f", "--file")
		c.derives(archive, inputsOf(c.Command))
	case c.Args.Has("-x", "--extract", "--get"):
		c.mayChange(effect.Edit, append(c.Args.Values("-C", "--directory"), c.Args.Operands...)...)
		archive, _ := c.Args.Value("-f", "--file")
		strip, _ := c.Args.Value("--strip-components")
		depth, _ := strconv.Atoi(strip.Text) // Anything else strips nothing.
		if !c.Args.Has("-k", "--keep-old-files", "--skip-old-files", "--backup", "-O", "--to-stdout", "--one-top-level") {
			c.extract(extraction{host.Call{Program: "tar", Args: []string{"-tf"}}, archive, c.Args.Values("-C", "--directory"), c.Args.Operands, depth})
		}
	}
}

func zip(c call) {
	c.Opaque, c.OnlyCopies = true, !c.Args.Has("-m", "--move")
	c.packs(c.Args.Operands, ".zip")
}

func sevenZip(c call) {
	if c.Opaque = true; hasField("a u", c.Args.Subcommand()) {
		c.packs(c.operandsAfter(1), ".7z")
	}
}

func unzip(c call) {
	c.Opaque, c.OnlyCopies = true, true
	c.mayChange(effect.Edit, c.Args.Values("-d")...)
	if c.Args.Has("-o") && !c.Args.Has("-n", "-l", "-t", "-p", "-c", "-j") && len(c.Args.Operands) > 0 { // Without -o it asks.
		c.extract(extraction{host.Call{Program: "unzip", Args: []string{"-Z1"}}, c.Args.Operands[0], c.Args.Values("-d"), c.operandsAfter(1), 0})
	}
}

// listingDeadline bounds the reading of an archive. The members after that are unknown.
const listingDeadline = time.Second

// extraction is a command that unpacks an archive.
type extraction struct {
	// list prints the names in the archive that follows its arguments.
	list    host.Call
	archive shell.Word
	// folders lead to the destination, each from the one before. Members are all if none is named.
	folders, members []shell.Word
	strip            int
}

// extract records the files that an archive's members replace.
func (c call) extract(x extraction) {
	archive, dir := c.Command.Path(x.archive), c.Command.Dir
	for _, folder := range x.folders {
		dir = (&shell.Command{Dir: dir}).Path(folder)
	}
	if info, err := os.Stat(archive); err != nil || !info.Mode().IsRegular() || dir == "" || !host.Exists(dir) || c.Command.Elsewhere != "" {
		return
	}
	ctx, cancel := context.WithTimeout(c.ctx, listingDeadline)
	defer cancel()
	var listing bytes.Buffer
	// These variables add options, some of which run programs.
	x.list.Args, x.list.Env, x.list.Stdout = append(x.list.Args, archive), []string{"TAR_OPTIONS=", "UNZIP=", "ZIPINFO="}, &listing
	_, _ = c.view.Host.Run(ctx, x.list) // What it printed before it failed is in the archive all the same.
	for line := range strings.Lines(listing.String()) {
		name := strings.TrimSuffix(line, "\n")
		if unescaped, err := strconv.Unquote(`"` + strings.ReplaceAll(name, `"`, `\"`) + `"`); err == nil {
			name = unescaped
		}
		selects := func(member shell.Word) bool {
			return !member.Known() || strings.ContainsAny(member.Text, "*?[") || paths.Within(path.Clean(name), path.Clean(member.Text))
		}
		parts := strings.SplitN(name, "/", max(x.strip, 0)+1)
		file := dir + path.Clean("/"+parts[len(parts)-1])
		if len(parts) > x.strip && (len(x.members) == 0 || slices.ContainsFunc(x.members, selects)) {
			if info, err := os.Lstat(file); err == nil && !info.IsDir() {
				c.add(effect.Replace, effect.Reach{Maybe: true}, shell.Literal(file))
			}
		}
	}
}

// renamer describes a program that leaves the content of its operands under other names.
func renamer(c call) {
	c.Opaque = true
	if !c.Args.Has("-c", "--stdout", "-k", "--keep") && (c.name != "rename" || !c.Args.Has("-n", "--no-act", "--nono")) {
		c.mayChange(effect.MoveAway, c.Args.Operands...)
	}
}
