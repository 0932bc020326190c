package shell

import (
	"os"
	"path/filepath"
	"strings"
)

func (r *Reader) changeDir(args []Word) result {
	physical := false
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

	dir := r.locate(target, physical)
	if dir != "" && !r.isDir(dir) {
		return result{status: fails, missed: dir}
	}
	return r.moveTo(dir)
}

// locate returns the folder that cd is asked for, or "" if that is unknown.
func (r *Reader) locate(target Word, physical bool) string {
	path := r.path(target)
	if path == "" {
		return ""
	}
	if cdpath, ok := r.lookup("CDPATH"); ok && !filepath.IsAbs(target.Text) && !strings.HasPrefix(target.Text, ".") {
		for _, base := range filepath.SplitList(cdpath.Str) {
			if !filepath.IsAbs(base) {
				base = filepath.Join(r.dir, base)
			}
			if candidate := filepath.Join(base, target.Text); r.isDir(candidate) {
				return candidate
			}
		}
	}
	if physical {
		path = r.options.Paths.Follow(path).Path
	}
	return filepath.Clean(path)
}

// path is [Command.Path] for the shell itself.
func (r *Reader) path(word Word) string {
	return (&Command{Dir: r.dir, Elsewhere: r.elsewhere}).Path(word)
}

func (r *Reader) isDir(dir string) bool {
	// Looking up "." needs the same permission as entering.
	_, err := os.Stat(dir + "/.")
	return err == nil || r.options.WillExist(dir)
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

func (r *Reader) pushDir(args []Word) result {
	if len(args) != 1 || strings.HasPrefix(args[0].Text, "+") || strings.HasPrefix(args[0].Text, "-") {
		r.pushed = nil
		return r.moveTo("")
	}
	from := r.dir
	res := r.changeDir(args)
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
