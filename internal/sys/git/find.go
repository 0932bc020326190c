package git

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"time"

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

// StoppedAt returns when a merge, rebase, cherry-pick or revert stopped halfway, if one has.
func (l Location) StoppedAt() (time.Time, bool) {
	for _, mark := range []string{"MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "rebase-merge", "rebase-apply"} {
		if info, err := os.Lstat(l.GitDir + "/" + mark); err == nil && l.GitDir != "" {
			return info.ModTime(), true
		}
	}
	return time.Time{}, false
}

// DetachedFrom returns the branch that a rebase or a bisection in progress will go back to, or "".
func (l Location) DetachedFrom() string {
	rebased := cmp.Or(readPointer(l.GitDir+"/rebase-merge/head-name"), readPointer(l.GitDir+"/rebase-apply/head-name"))
	if branch, ok := strings.CutPrefix(rebased, Heads); ok {
		return branch
	}
	// A bisection that began on no branch records a commit.
	if start := readPointer(l.GitDir + "/BISECT_START"); len(start) < 40 || strings.Trim(start, "0123456789abcdef") != "" {
		return start
	}
	return ""
}

// WorkingTree returns the working tree that a git folder belongs to, if it has one.
func (r *Repo) WorkingTree() (Location, bool) {
	root := filepath.Dir(cmp.Or(readPointer(r.GitDir+"/gitdir"), r.GitDir))
	if tree := r.Config.Get("core.worktree"); tree != "" && r.GitDir == r.CommonDir {
		root = tree
	}
	at, found := At(follow(r.GitDir, root))
	return at, found && at.GitDir == r.GitDir && at.Root != ""
}

// Objects returns the folder that holds the repository's own commits.
func (l Location) Objects() string { return follow(l.CommonDir, "objects") }

// OwnStores is how many of [Location.Stores] belong to the repository itself.
const OwnStores = 3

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
