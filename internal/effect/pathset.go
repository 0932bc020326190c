package effect

import "path/filepath"

// pathSet holds absolute paths as true, and the folders above them as false.
type pathSet map[string]bool

// add passes over "", the path that is unknown.
func (set pathSet) add(file string) {
	if file == "" {
		return
	}
	file = filepath.Clean(file)
	set[file] = true
	for dir := filepath.Dir(file); dir != "/" && !set.reaches(dir); dir = filepath.Dir(dir) {
		set[dir] = false
	}
}

// reaches reports whether the set has a path that is file or lies below it.
func (set pathSet) reaches(file string) bool {
	_, ok := set[filepath.Clean(file)]
	return ok
}
