package files

import (
	"path"

	"shellfirm/internal/sys/disk"
	"shellfirm/internal/sys/paths"
)

// origin is where the user is: the working directory and the home folder, each
// as the shell spells it and as it really is.
type origin struct{ dirs, homes []string }

func newOrigin(view disk.View) origin {
	spellings := func(dir string) []string {
		if !path.IsAbs(dir) || dir == "/" { // The root holds everything, so it names nothing.
			return nil
		}
		return []string{path.Clean(dir), view.Paths.Follow(dir).Path}
	}
	return origin{spellings(view.Host.Dir), spellings(view.Host.Home())}
}

// name shows a clean path from the working directory if it was typed as
// relative and lies inside, or else from the home folder or the root.
func (o origin) name(file, typed string) string {
	for _, dir := range o.dirs {
		if paths.Within(file, dir) && !path.IsAbs(typed) && (file != dir || path.Clean(typed) == ".") {
			return "." + file[len(dir):]
		}
	}
	for _, home := range o.homes {
		if paths.Within(file, home) {
			return "~" + file[len(home):]
		}
	}
	return file
}
