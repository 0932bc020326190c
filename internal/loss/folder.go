package loss

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"golang.org/x/sys/unix"

	"shellfirm/internal/sys/git"
	"shellfirm/internal/sys/host"
	"shellfirm/internal/sys/paths"
)

// account holds the files that one entry destroys in one repository, or outside any.
type account struct {
	accountKey
	mu sync.Mutex
	// kept holds the files that are lost only if the repository turns out to be damaged.
	// own holds those of a git folder.
	lost, kept, own Files
	changed         []changedFile
	// unanswered is set if git could not be asked about some of the kept files.
	unanswered, changesIgnores bool
	// guessed is set if git was not asked about some files, to save time.
	guessed bool
}

type accountKey struct {
	entry *Entry
	repo  *repository
}

// listKept adds the files that are not lost to the entry.
func (a *account) listKept() {
	kept := &a.entry.Kept
	kept.Unlisted = kept.Unlisted || a.kept.HasUnlisted() || a.own.HasUnlisted()
	for item := range a.own.Items.All() {
		kept.GitFiles = append(kept.GitFiles, item.Path())
	}
	for item := range a.kept.Items.All() {
		switch {
		case item.staged:
		case item.Blob == "":
			kept.Copies = append(kept.Copies, item.Path())
		case kept.Committed == nil:
			kept.Committed = map[string][]Item{a.repo.CommonDir: {item}}
		default:
			kept.Committed[a.repo.CommonDir] = append(kept.Committed[a.repo.CommonDir], item)
		}
	}
}

// changedFile is a version of a tracked file that the current commit lacks. Another
// commit may hold it, which git is asked about once for all of them.
type changedFile struct {
	Item
	content git.ID
	// onlyStaged is set when the entry leaves the working file alone, and so has not counted it.
	onlyStaged bool
}

// Dir is a folder in which an entry destroys files. It knows its repository,
// so that a walk need not look for one at every file.
type Dir struct {
	tally *Tally
	*account
	itemFolder
	// patterns are the precious paths that apply here.
	patterns paths.Patterns
	// inRepository is the path from the top of the working tree.
	inRepository string
	// evidence is for this folder itself if direct is set, and otherwise for one above it.
	evidence evidence
	direct   bool

	isScratch, inToolFolder bool
}

// In returns the folder at a real path.
func (t *Tally) In(entry *Entry, dir string) *Dir {
	at, _ := t.Git.Find(dir)
	dir = strings.TrimSuffix(dir, "/") + "/"
	return t.dir(dir, t.account(entry, at), t.Precious.At(dir))
}

// IsMarker reports whether a name may make its folder a repository, or list precious paths in it.
func (t *Tally) IsMarker(name string) bool {
	return git.MarksRepository(name) || t.Precious.MayAdd(name)
}

// Enter returns a subfolder, which must not be a link. A caller that has seen its names may know that none of them is a marker; see [Tally.IsMarker].
func (d *Dir) Enter(name string, mayHoldMarker bool) *Dir {
	dir, inside, patterns := d.path+name+"/", d.account, d.patterns
	if mayHoldMarker {
		patterns = d.tally.Precious.At(dir)
		if at, ok := git.At(d.path + name); ok {
			inside = d.tally.account(d.entry, at)
		}
	}
	return d.tally.dir(dir, inside, patterns)
}

func (t *Tally) account(entry *Entry, at git.Location) *account {
	t.mu.Lock()
	defer t.mu.Unlock()
	key := accountKey{entry, t.repository(at)}
	if t.accounts[key] == nil {
		t.accounts[key] = &account{accountKey: key}
		if key.repo != nil {
			key.repo.accounts = append(key.repo.accounts, t.accounts[key])
		}
	}
	return t.accounts[key]
}

func (t *Tally) dir(dir string, a *account, patterns paths.Patterns) *Dir {
	d := &Dir{tally: t, account: a, itemFolder: newItemFolder(dir, patterns), patterns: patterns}
	if a.repo != nil && a.repo.Root != "" {
		d.inRepository = a.repo.relative(d.path)
		d.evidence, d.direct = t.rebuildable.around(a.repo, d.inRepository)
	}
	d.isScratch = t.isScratch(d.path, a.repo)
	d.inToolFolder = a.repo == nil && (InToolFolder(d.path) || inDownloadCache(d.path)) || InToolFolder(d.inRepository)
	return d
}

func (d *Dir) item(name string) Item {
	if d.repo != nil && d.repo.Root == "" || d.evidence.covers(name, d.direct) {
		return d.newItem(name, generated)
	}
	return d.newItem(name, ordinary)
}

// Destroy counts a file or link in the folder. A caller that has its lstat passes it, and otherwise nil.
func (d *Dir) Destroy(name string, stat *unix.Stat_t) {
	item := d.item(name)
	var recoverable bool
	var content git.ID
	var err error
	switch {
	case d.repo == nil || d.repo.Root == "":
	case name == ".git" && d.inRepository == "": // This only points to the git folder of a submodule or linked worktree.
		d.Fill(name)
		return
	case item.rank != generated && !d.entry.Step.Followed() && d.tally.sparesGit(stat):
		d.guess(item)
		return
	default:
		recoverable, content, err = d.ask(item, stat)
	}
	if !recoverable && content == "" {
		item.expendable = d.isExpendable(item, true)
	}
	holdsIgnores := MayHoldIgnores(name)
	d.mu.Lock() // Every core of a walk takes it for every file, so it is held for as little as can be.
	defer d.mu.Unlock()
	if holdsIgnores {
		d.changesIgnores = true
	}
	switch {
	case d.repo != nil && d.repo.Root == "":
		d.own.add(item, hasRoom(&d.tally.otherItems))
	case recoverable && content == "": // It is rebuildable.
	case recoverable || err != nil:
		if d.unanswered = d.unanswered || err != nil; err == nil {
			item.Blob = content
		}
		d.kept.add(item, hasRoom(&d.tally.otherItems))
	case content != "":
		d.changed = append(d.changed, changedFile{Item: item, content: content})
	default:
		d.lost.add(item, hasRoom(&d.tally.lostItems))
	}
}

// hasRoom counts one more listed file, and reports whether it fits. Past the limit it no longer writes the counter, which all cores share.
func hasRoom(listed *atomic.Int64) bool { return listed.Load() < maxItems && listed.Add(1) <= maxItems }

// isExpendable reports whether a file that git does not track is scratch or a by-product: one in
// a tool's own folder, or an ignored one of a generated kind. Unless it may ask git, it goes by the name.
// A script is taken to know its own output: any ignored file, and any that looks built.
func (d *Dir) isExpendable(item Item, asks bool) bool {
	switch {
	case item.rank == listed:
		return false
	case d.isScratch && (d.tally.IsLastCopy == nil || !d.tally.IsLastCopy(item.Path())):
		return true
	case item.rank == precious || d.repo != nil && d.repo.Root == "":
		return false
	case d.inToolFolder || strings.HasSuffix(item.name, ".pyc") || item.name == ".DS_Store" || item.name == "CMakeCache.txt":
		return true
	case d.entry.Step.Followed() && d.looksBuilt(item):
		return true
	case d.repo == nil || !paths.ByProduct(d.inRepository+item.name) && !d.entry.Step.Followed():
		return false
	case !asks:
		return true
	}
	snapshot, err := d.repo.snapshot()
	if err != nil {
		return false
	}
	ignored, _ := snapshot.Ignored(d.inRepository + item.name) // In doubt it is work.
	return ignored
}

// looksBuilt reports whether a file is a by-product, a program or in a build folder, by its place below where its command runs.
func (d *Dir) looksBuilt(item Item) bool {
	file := strings.TrimPrefix(item.Path(), cmp.Or(d.entry.Step.Command.Dir, d.tally.Host.Dir))
	if d.repo != nil {
		file = d.inRepository + item.name
	} else if file == item.Path() {
		file = item.name
	}
	return paths.ByProduct(file) || slices.ContainsFunc(strings.Split(path.Dir(file), "/"), func(folder string) bool { return IsBuildFolder(folder) || folder == "out" }) ||
		unix.Access(item.Path(), unix.X_OK) == nil && !host.StartsAsText(item.Path())
}

// guess counts a file without starting git.
func (d *Dir) guess(item Item) {
	staged := d.repo.HasStaged(item.Path())
	item.expendable = d.isExpendable(item, false)
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.guessed = true; staged {
		d.kept.add(item, true)
	} else {
		d.lost.add(item, true)
	}
}

// Fill lists a file that is changed, and holds nothing to lose.
func (d *Dir) Fill(name string) { d.tally.list(&d.entry.Kept, &d.entry.Kept.Copies, d.path+name) }

// RemoveFolder lists a subfolder that is removed.
func (d *Dir) RemoveFolder(name string) {
	if d.tally.ForUndo && d.Enter(name, false).evidence == noEvidence {
		d.tally.list(&d.entry.Kept, &d.entry.Kept.Folders, d.path+name)
	}
}

// Unstage counts the staged version of a file in the folder, which the current commit lacks.
// If the entry has not counted the file as touched, it will once that version turns out to be lost.
func (d *Dir) Unstage(name string, staged git.ID, counted bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	item := d.item(name)
	item.staged = true
	d.changed = append(d.changed, changedFile{item, staged, !counted})
}

func (d *Dir) ask(item Item, stat *unix.Stat_t) (recoverable bool, content git.ID, err error) {
	snapshot, err := d.repo.snapshot()
	if err != nil {
		return false, "", err
	}
	path := d.inRepository + item.name
	if item.rank == generated {
		if ignored, err := snapshot.Ignored(path); ignored || err != nil {
			return ignored, "", err
		}
	}
	return snapshot.IsCommitted(path, stat)
}
