package loss

import (
	_ "embed"
	"path"
	"slices"
	"strings"
	"sync"

	"shellfirm/internal/sys/git"
	"shellfirm/internal/sys/host"
	"shellfirm/internal/sys/paths"
)

//go:embed rebuildable.txt
var builtinRebuildable string

// evidence is how sure it is that a folder holds only what a tool can make again.
type evidence uint8

const (
	noEvidence evidence = iota
	// namedOnly is an ignored folder with a common name and no builder in sight. Each file must look generated.
	namedOnly
	// builderInSight is an ignored folder with a common name, and toolsOwn one that a single tool uses or the user lists.
	builderInSight
	toolsOwn
)

// rebuildable knows the folders that a build or an install fills.
type rebuildable struct {
	// listed holds the settings' names, each between slashes. One may span folders, as "/public/assets/" does.
	listed []string
	// judged holds a function for each real path, which weighs the evidence once.
	judged sync.Map
}

// builtinBuilders holds, by a folder's name, the files that show its builder.
var builtinBuilders = sync.OnceValue(func() map[string][]string {
	builders := map[string][]string{}
	for line := range strings.Lines(builtinRebuildable) {
		if fields := strings.Fields(line); len(fields) > 0 && fields[0] != "#" {
			builders[fields[0]] = fields[1:]
		}
	}
	return builders
})

func newRebuildable(listed []string) *rebuildable {
	r := &rebuildable{}
	for _, name := range listed {
		r.listed = append(r.listed, "/"+strings.Trim(name, "/")+"/")
	}
	return r
}

// around returns the best evidence for a folder or one above it, and whether it is that folder itself.
// The path starts at the top of the repository, and is empty or ends in a slash.
func (r *rebuildable) around(repo *repository, folder string) (best evidence, itself bool) {
	if slices.ContainsFunc(r.listed, func(name string) bool { return strings.Contains("/"+folder, name) }) {
		return toolsOwn, false
	}
	for start, end := 0, 0; start < len(folder) && best != toolsOwn; start = end + 1 {
		end = start + strings.IndexByte(folder[start:], '/')
		builders, known := builtinBuilders()[folder[start:end]]
		found := toolsOwn
		if len(builders) > 0 {
			weigh, _ := r.judged.LoadOrStore(repo.Root+"/"+folder[:end], sync.OnceValue(func() evidence { return weigh(repo, folder[:end], builders) }))
			found = weigh.(func() evidence)()
		}
		if known && found > best {
			best, itself = found, end == len(folder)-1
		}
	}
	return best, itself
}

// weigh judges a folder with a common name. Unless it holds its builder's marker, git must
// ignore the folder by its name, and track nothing in it but a placeholder.
func weigh(repo *repository, folder string, builders []string) evidence {
	dir, found := repo.Root+"/"+folder, namedOnly
	for _, name := range builders {
		switch inside := strings.HasPrefix(name, "./"); {
		case inside && host.Exists(dir+name[1:]):
			return toolsOwn
		case !inside && host.Exists(path.Dir(dir)+"/"+name):
			found = builderInSight
		}
	}
	snapshot, err := repo.snapshot()
	if err != nil || !snapshot.IgnoresByName(folder) {
		return noEvidence
	}
	index, err := snapshot.Index()
	isSource := func(entry *git.Entry) bool {
		return !strings.HasSuffix(entry.Path, "keep") && path.Base(entry.Path) != ".gitignore"
	}
	if err != nil || slices.ContainsFunc(index.Below(folder), isSource) {
		return noEvidence
	}
	return found
}

// covers reports whether an ignored file can be made again. SQL that lies
// directly in a build folder is more likely a dump than a copied migration.
func (e evidence) covers(name string, direct bool) bool {
	return e >= builderInSight && (!direct || path.Ext(name) != ".sql") || e == namedOnly && paths.Generated(name)
}

// IsBuildFolder reports whether a name is one that builds and installs give their folders.
func IsBuildFolder(name string) bool {
	_, known := builtinBuilders()[name]
	return known
}

// InToolFolder reports whether a path leads through a folder whose name a single tool uses.
func InToolFolder(file string) bool {
	for folder := range strings.SplitSeq(path.Dir(file), "/") {
		if builders, known := builtinBuilders()[folder]; known && len(builders) == 0 || strings.HasSuffix(folder, ".egg-info") {
			return true
		}
	}
	return false
}

// inDownloadCache reports whether a folder, which ends in a slash, is in a cache that a package manager or a compiler fills again.
func inDownloadCache(dir string) bool {
	const tools = " pip uv go-build yarn node-gyp composer pre-commit ms-playwright ccache matplotlib "
	for _, caches := range []string{"/.cache/", "/Library/Caches/"} {
		_, below, found := strings.Cut(dir, caches)
		if tool, _, _ := strings.Cut(below, "/"); found && slices.Contains(strings.Fields(tools), strings.ToLower(tool)) {
			return true
		}
	}
	return strings.Contains(dir, "/.npm/_cacache/")
}
