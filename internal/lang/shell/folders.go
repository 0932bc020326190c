package shell

import (
	"errors"
	"io/fs"
	"os"
	"syscall"
	"time"
)

const (
	// globTime is how long the globs of one line may take, on a slow disk.
	globTime = time.Second
	// spareEntries is what a glob may read when others have used up the line's share.
	spareEntries = 1_000
	// maxGlobBytes bounds the paths that one glob puts together, as "*/../*/../*" does without reading more.
	maxGlobBytes = 32 << 20
)

var errGlobTooWide = errors.New("the glob reads too much")

// folderCache lists folders for the globs of a line. It reads a small folder only once.
type folderCache struct {
	entries map[string][]fs.DirEntry
	count   int
	spent   time.Duration

	// These are about the current glob.
	patternBytes, pathBytes, ownCount int
	exhausted                         bool
}

func (c *folderCache) startGlob(patternBytes int) {
	c.patternBytes, c.pathBytes, c.ownCount, c.exhausted = patternBytes, 0, 0, false
}

// read returns all that is in a folder.
func (c *folderCache) read(dir string) ([]fs.DirEntry, error) {
	var entries []fs.DirEntry
	err := c.scan(dir, func(batch []fs.DirEntry) bool {
		entries = append(entries, batch...)
		return true
	})
	if c.pathBytes += (len(entries) + 1) * c.patternBytes; c.pathBytes > maxGlobBytes {
		c.exhausted, err = true, errGlobTooWide
	}
	if err != nil {
		return nil, err
	}
	c.entries[dir] = entries
	return entries, nil
}

// scan shows visit a folder a batch at a time, for as long as it returns true.
func (c *folderCache) scan(dir string, visit func([]fs.DirEntry) bool) error {
	if c.exhausted {
		return errGlobTooWide
	}
	if entries, ok := c.entries[dir]; ok {
		visit(entries)
		return nil
	}
	start := time.Now()
	defer func() { c.spent += time.Since(start) }()
	folder, err := os.OpenFile(dir, os.O_RDONLY|syscall.O_DIRECTORY, 0)
	if errors.Is(err, fs.ErrPermission) { // A shell passes over what it may not read.
		return nil
	} else if err != nil {
		return err
	}
	defer folder.Close()
	var small []fs.DirEntry
	for seen := 0; ; {
		batch, _ := folder.ReadDir(spareEntries) // What could be listed is all that a shell would see.
		seen, c.count, c.ownCount = seen+len(batch), c.count+len(batch), c.ownCount+len(batch)
		c.exhausted = c.ownCount > spareEntries && (c.count > maxGlobEntries || c.spent+time.Since(start) > globTime)
		switch {
		case c.exhausted:
			return errGlobTooWide
		case len(batch) == 0 && seen == len(small):
			c.entries[dir] = small
			return nil
		case len(batch) == 0 || !visit(batch):
			return nil
		case seen <= maxGlobMatches:
			small = append(small, batch...)
		}
	}
}
