package shell

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

func (r *Reader) changeDir(args []Word, cmd *Command) result {
	physical := r.physical
	for len(args) > 0 && len(args[0].Text) > 1 && strings.HasPrefix(args[0].Text, "-") {
		physical = physical || isOption(args[0], "P")
		args = args[1:]
	}
	var target Word
	switch {
	case len(args) == 0:
		target = r.gaps.decode(r.value("HOME"))
	case args[0].Is("-"):
		target = r.gaps.decode(r.value("OLDPWD"))
	case len(args) > 1 && args[0].Known(): // An error in bash, and a substitution in zsh.
		return r.moveTo("")
	default:
		target = args[0]
	}
	if target.Is("") {
		return result{status: succeeds}
	}

	dir := r.locate(target, physical, cmd)
	if dir != "" && !r.isDir(dir, cmd) {
		return result{status: fails, missed: dir}
	}
	return r.moveTo(dir)
}

// locate returns the folder that cd is asked for, or "" if that is unknown.
func (r *Reader) locate(target Word, physical bool, cmd *Command) string {
	path := r.path(target)
	if path == "" {
		return ""
	}
	if first, _, _ := strings.Cut(target.Text, "/"); first != "" && first != "." && first != ".." {
		for _, base := range r.cdPath(cmd.Env) {
			candidate := r.path(r.gaps.decode(cmp.Or(base, ".") + "/" + target.Text))
			if candidate == "" {
				return ""
			}
			if r.isDir(filepath.Clean(candidate), cmd) {
				path = candidate
				break
			}
		}
	}
	if physical {
		path = r.options.Paths.Follow(path).Path
	}
	return filepath.Clean(path)
}

// cdPath returns the folders in which cd looks for a name, in order.
func (r *Reader) cdPath(env *Env) []string {
	b, _ := r.lookup("CDPATH")
	if own, ok := env.Lookup("CDPATH"); ok && b.List == nil { // It may be set for this cd alone.
		b = r.item(own)
	}
	if list, ok := r.bindings[key{name: "cdpath"}]; ok && r.dialect == Zsh {
		b = list
	}
	bases := b.List
	if bases == nil {
		bases = filepath.SplitList(b.Str)
	}
	// The other shells try the current folder last.
	if r.dialect == Zsh && len(bases) > 0 && !slices.Contains(bases, ".") && !slices.Contains(bases, "") {
		return append([]string{"."}, bases...)
	}
	return bases
}

// path is [Command.Path] for the shell itself.
func (r *Reader) path(word Word) string {
	return (&Command{Dir: r.dir, Elsewhere: r.elsewhere}).Path(word)
}

func (r *Reader) isDir(dir string, cmd *Command) bool {
	// Looking up "." needs the same permission as entering.
	_, err := os.Stat(dir + "/.")
	return err == nil || r.options.WillExist(dir, cmd)
}

// moveTo changes to dir, which is empty if it is unknown.
func (r *Reader) moveTo(dir string) result {
	r.bind(key{name: "OLDPWD"}, scalar(r.value("PWD")))
	r.dir = dir
	if dir == "" {
		return result{}
	}
	return result{status: succeeds}
}

type pushedDir struct {
	dir   string
	below *pushedDir
}

func (r *Reader) pushDir(args []Word, cmd *Command) result {
	if len(args) != 1 || strings.HasPrefix(args[0].Text, "+") || strings.HasPrefix(args[0].Text, "-") {
		r.pushed = nil
		return r.moveTo("")
	}
	from := r.dir
	res := r.changeDir(args, cmd)
	if res.status != fails {
		r.pushed = &pushedDir{from, r.pushed}
	}
	return res
}

func (r *Reader) popDir(args []Word) result {
	if len(args) > 0 || r.pushed == nil {
		r.pushed = nil
		return r.moveTo("")
	}
	top := r.pushed
	r.pushed = top.below
	return r.moveTo(top.dir)
}
