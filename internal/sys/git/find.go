package git

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"shellfirm/internal/sys/host"
	"shellfirm/internal/sys/paths"
)

const (
	// maxPointerSize bounds the small files that name a folder or a branch.
	maxPointerSize = 64 << 10
	// maxPackedRefsSize bounds the list of all refs.
	maxPackedRefsSize = 64 << 20
)

// Location is where a repository lives. Its paths are absolute and hold no links.
type Location struct {
	// Root is the top of the working tree. It is empty for a bare repository,
	// and for one that was found from inside its git folder.
	Root string
	// GitDir holds this working tree's HEAD and index.
	GitDir string
	// CommonDir holds the objects and refs, which linked worktrees share.
	CommonDir string
}

// At returns the repository whose working tree or git folder is exactly dir,
// a clean path without links.
func At(dir string) (Location, bool) {
	dotGit := filepath.Join(dir, ".git")
	if host.Exists(dotGit) {
		if target, ok := strings.CutPrefix(readPointer(dotGit), "gitdir: "); ok {
			dotGit = follow(dir, target)
		}
		if at, ok := gitFolder(dotGit); ok {
			at.Root = dir
			return at, true
		}
	}
	return gitFolder(dir)
}

// MarksRepository reports whether [At] could find a repository in a folder that holds name.
func MarksRepository(name string) bool {
	return len(name) == len(".git") && (strings.EqualFold(name, ".git") || strings.EqualFold(name, "HEAD"))
}

// gitFolder recognises a git folder as git does: by its HEAD, objects and refs.
func gitFolder(dir string) (Location, bool) {
	if !host.Exists(dir + "/HEAD") {
		return Location{}, false
	}
	dir = follow("/", dir)
	common := dir
	if target := readPointer(dir + "/commondir"); target != "" {
		common = follow(dir, target)
	}
	for _, name := range []string{"objects", "refs"} {
		if info, err := os.Stat(filepath.Join(common, name)); err != nil || !info.IsDir() {
			return Location{}, false
		}
	}
	return Location{GitDir: dir, CommonDir: common}, true
}

// Branch returns the current branch, or "" if HEAD is detached. It starts no
// process, and so also gives "" where refs are kept in the reftable format.
func (l Location) Branch() string {
	branch, ok := strings.CutPrefix(readPointer(l.GitDir+"/HEAD"), "ref: "+Heads)
	if !ok || branch == ".invalid" {
		return ""
	}
	return branch
}

// CheckedOut returns the branch of each of the repository's working trees by
// its git folder, as [Location.Branch] gives it.
func (r *Repo) CheckedOut() map[string]string {
	branches := map[string]string{}
	if !r.Config.Bool("core.bare", false) {
		branches[r.CommonDir] = Location{GitDir: r.CommonDir}.Branch()
	}
	linked, _ := os.ReadDir(r.CommonDir + "/worktrees") // Most repositories have none.
	for _, worktree := range linked {
		dir := r.CommonDir + "/worktrees/" + worktree.Name()
		branches[dir] = Location{GitDir: dir}.Branch()
	}
	return branches
}

// InProgress reports whether a merge, rebase, cherry-pick or revert has stopped halfway.
func (l Location) InProgress() bool {
	marks := []string{"MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "rebase-merge", "rebase-apply"}
	return slices.ContainsFunc(marks, func(mark string) bool { return host.Exists(l.GitDir + "/" + mark) })
}

// HasRef reports whether a ref exists, by its full name. It starts no process,
// and so finds nothing where refs are kept in the reftable format.
func (l Location) HasRef(name string) bool {
	if readPointer(l.CommonDir+"/"+name) != "" {
		return true
	}
	return strings.Contains(readRegular(l.CommonDir+"/packed-refs", maxPackedRefsSize), " "+name+"\n")
}

// Objects returns the folder that holds the repository's own commits.
func (l Location) Objects() string { return follow(l.CommonDir, "objects") }

// Stores returns the folders that the repository needs to bring a file back,
// including those of other repositories that it borrows objects from.
func (l Location) Stores() []string {
	objects := l.Objects()
	stores := []string{l.GitDir, l.CommonDir, objects}
	for line := range strings.Lines(readPointer(objects + "/info/alternates")) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			stores = append(stores, follow(objects, line))
		}
	}
	return stores
}

func readPointer(path string) string {
	return strings.TrimRight(readRegular(path, maxPointerSize), "\r\n")
}

// readRegular returns the text of a file. Unreadable is the same as absent.
func readRegular(path string, limit int64) string {
	text, _ := host.ReadSmall(path, limit)
	return string(text)
}

// follow returns the real path of target, which may be relative to dir.
func follow(dir, target string) string {
	if !filepath.IsAbs(target) {
		target = dir + "/" + target
	}
	return paths.Real(target)
}
