package git

import (
	"time"

	"golang.org/x/sys/unix"
)

// maxHashedSize is the largest working file that is read. A larger one that
// does not fit its index entry counts as changed.
const maxHashedSize = 32 << 20

// Working returns the version of a file that is on disk: the zero Blob for a
// folder or nothing, and one without an ID for a file that cannot be read.
// The file's index entry, which may be nil, spares reading an untouched file.
func (s *Snapshot) Working(path string, entry *Entry) Blob { return s.working(path, entry, nil) }

// working takes the file's lstat too, if the caller has it.
func (s *Snapshot) working(path string, entry *Entry, stat *unix.Stat_t) Blob {
	if entry == nil {
		return s.examine(path, nil, stat)
	}
	if known := entry.working.Load(); known != nil {
		return *known
	}
	now := s.examine(path, entry, stat)
	if now == entry.Blob { // As nearly all files are, which then take no more room.
		entry.working.Store(&entry.Blob)
	} else {
		entry.working.Store(new(now))
	}
	return now
}

func (s *Snapshot) examine(path string, entry *Entry, stat *unix.Stat_t) Blob {
	if stat == nil {
		stat = new(unix.Stat_t)
		if unix.Lstat(s.Root+"/"+path, stat) != nil {
			return Blob{}
		}
	}
	blob := Blob{Mode: Regular}
	switch kind := stat.Mode & unix.S_IFMT; {
	case kind == unix.S_IFDIR:
		return Blob{}
	case kind == unix.S_IFLNK:
		blob.Mode = Symlink
	case kind != unix.S_IFREG:
		return blob
	case stat.Mode&unix.S_IXUSR != 0:
		blob.Mode = Executable
	}
	switch {
	case entry != nil && s.untouched(entry, stat):
		blob.ID = entry.ID
	case stat.Size <= maxHashedSize && s.ctx.Err() == nil:
		blob.ID = s.identify(onDisk{s.Root + "/" + path, blob.Mode, stat.Size}, entry)
	}
	return blob
}

// untouched reports whether a file is as it was when it was staged. One that
// was written in the same instant as the index may have changed again unseen,
// and a size of zero is how git marks an entry that it distrusts.
func (s *Snapshot) untouched(entry *Entry, stat *unix.Stat_t) bool {
	now := stamp{
		uint32(stat.Ctim.Sec), uint32(stat.Ctim.Nsec), uint32(stat.Mtim.Sec), uint32(stat.Mtim.Nsec),
		uint32(stat.Ino), uint32(stat.Size),
	}
	return now == entry.stamp && now.size != 0 && time.Unix(stat.Ctim.Unix()).Before(s.indexTime)
}
