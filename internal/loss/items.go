package loss

import (
	"slices"
	"strings"

	"shellfirm/internal/sys/git"
	"shellfirm/internal/sys/paths"
)

// SampleSize is how many names stand for a larger number of things.
const SampleSize = 5

// rank orders files, the one that is missed most first.
type rank uint8

const (
	// listed is precious because someone has said so, which outweighs even a scratch folder.
	listed rank = iota
	precious
	ordinary
	generated
)

// Item is a file. Its path stays in two parts, since joining them for every
// file of a large tree takes longer than judging it.
type Item struct {
	// dir is real and ends in a slash.
	dir, name string
	// Blob is set for a file whose content a commit holds.
	Blob git.ID
	rank rank
	// expendable marks a by-product or scratch, which is lost but is nobody's work.
	expendable bool
	// staged is set when the item stands for the version in the index, and not the working file.
	staged bool
}

// itemFolder is a folder, with what it says about the rank of its files.
type itemFolder struct {
	// path is real and ends in a slash.
	path   string
	listed paths.Folder
	// tellsMore is set for a hidden folder such as .aws, or one for backups. Only there can a common name be precious.
	tellsMore bool
}

func newItemFolder(dir string, patterns paths.Patterns) itemFolder {
	name := dir[strings.LastIndexByte(dir[:len(dir)-1], '/')+1:]
	return itemFolder{dir, patterns.In(dir), strings.HasPrefix(name, ".") || strings.HasPrefix(name, "backup") || strings.HasPrefix(name, "dump")}
}

// newItem ranks a file as listed or precious, or else as given.
func (f *itemFolder) newItem(name string, otherwise rank) Item {
	switch {
	case f.listed.Has(name):
		otherwise = listed
	case (f.tellsMore || paths.PreciousOrDump(name)) && paths.PreciousOrDump(f.path+name):
		otherwise = precious
	}
	return Item{dir: f.path, name: name, rank: otherwise}
}

// Path returns the real path.
func (i Item) Path() string { return i.dir + i.name }

// IsWork reports whether a lost file is neither a by-product nor scratch.
func (i Item) IsWork() bool { return !i.expendable }

func (i Item) before(other Item) bool {
	switch {
	case i.rank != other.rank:
		return i.rank < other.rank
	case i.dir != other.dir:
		return i.dir < other.dir
	}
	return i.name < other.name
}

// Files is a set of files.
type Files struct {
	// Work is how many of Count are neither by-products nor scratch.
	Count, Work int
	// Items lists them all, unless the line touches more than a ledger keeps.
	Items List
	// Sample holds the first few by rank, folder and name, whatever the order of a parallel walk.
	Sample []Item
}

// HasUnlisted reports whether some of the files are only counted.
func (s Files) HasUnlisted() bool { return s.Count > s.Items.Len() }

func (s *Files) add(item Item, keep bool) {
	if s.Count++; item.IsWork() {
		s.Work++
	}
	if keep {
		s.Items.add(item)
	}
	s.sample(item)
}

func (s *Files) sample(item Item) {
	at := len(s.Sample)
	for at > 0 && item.before(s.Sample[at-1]) {
		at--
	}
	if at < SampleSize && (at == 0 || s.Sample[at-1].name != item.name || s.Sample[at-1].dir != item.dir) {
		s.Sample = slices.Insert(s.Sample[:min(len(s.Sample), SampleSize-1)], at, item)
	}
}

// mergeFiles joins sets that each hold no file twice.
func mergeFiles(sets []*Files) Files {
	if sets = slices.DeleteFunc(sets, func(set *Files) bool { return set.Count == 0 }); len(sets) == 1 {
		return *sets[0]
	}
	return distinct(sets...)
}

// distinct counts each listed file once.
func distinct(sets ...*Files) Files {
	var all Files
	seen := map[[2]string]bool{}
	for _, set := range sets {
		all.Count, all.Work = all.Count+set.Count, all.Work+set.Work
		for item := range set.Items.All() {
			if key := [2]string{item.dir, item.name}; !seen[key] {
				seen[key] = true
				all.Items.add(item)
			} else if all.Count--; item.IsWork() {
				all.Work--
			}
		}
		for _, item := range set.Sample {
			all.sample(item)
		}
	}
	return all
}
