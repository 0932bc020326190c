package git

import (
	"bytes"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"hash"
	"io"
	"os"
	"slices"
	"strconv"
	"sync"
	"time"

	"shellfirm/internal/sys/host"

	"golang.org/x/sys/unix"
)

// chunk is how much of a file is in memory at a time.
type chunk [64 << 10]byte

var chunks = sync.Pool{New: func() any { return new(chunk) }}

// onDisk is a working file or link, as lstat saw it.
type onDisk struct {
	path string
	mode Mode
	size int64
}

// copyTo writes the content that git would store, and reports whether that was
// all of it and still of the same size. In a repository that was copied, every
// file comes through here, so it makes fewer system calls than package os would.
func (f onDisk) copyTo(w io.Writer) bool {
	switch {
	case f.mode == Symlink:
		target, err := os.Readlink(f.path)
		n, _ := io.WriteString(w, target)
		return err == nil && int64(n) == f.size
	case f.size == 0:
		return true
	}
	const flags = unix.O_RDONLY | unix.O_NOFOLLOW | unix.O_NONBLOCK | unix.O_CLOEXEC
	fd, err := unix.Open(f.path, flags|keepAccessTime, 0)
	if errors.Is(err, unix.EPERM) { // The file is someone else's.
		fd, err = unix.Open(f.path, flags, 0)
	}
	if err != nil {
		return false
	}
	defer unix.Close(fd)
	buffer := chunks.Get().(*chunk)
	defer chunks.Put(buffer)
	left := f.size
	for left > 0 {
		n, err := unix.Read(fd, buffer[:])
		if err != nil || n == 0 {
			return false
		}
		_, _ = w.Write(buffer[:n]) // Neither a hash nor a buffer can fail.
		left -= int64(n)
	}
	return left == 0
}

// emptyBlobs holds the ID of an empty file, in both kinds.
var emptyBlobs = sync.OnceValue(func() []ID { return []ID{newDigest(0, false).ID(), newDigest(0, true).ID()} })

// identify returns the ID that a file's content has as a blob, or "" if it cannot be read.
func (r *Repo) identify(file onDisk, entry *Entry) ID {
	if file.size == 0 && entry != nil && slices.Contains(emptyBlobs(), entry.ID) { // Every empty file comes here, since the index never counts as proof for one.
		return entry.ID
	}
	id := r.hash(file.size, file.copyTo)
	if entry == nil || id == entry.ID || uint32(file.size) != entry.stamp.size {
		return id
	}
	// A file that was staged with CRLF line ends is stored without the CRs.
	var content bytes.Buffer
	if !file.copyTo(&content) {
		return ""
	}
	stored := bytes.ReplaceAll(content.Bytes(), []byte("\r\n"), []byte("\n"))
	if r.hash(int64(len(stored)), func(w io.Writer) bool { _, err := w.Write(stored); return err == nil }) == entry.ID {
		return entry.ID
	}
	return id
}

// hash returns the ID of the blob that write gives, or "" if write fails.
func (r *Repo) hash(size int64, write func(io.Writer) bool) ID {
	digest := newDigest(size, r.Config.Get("extensions.objectformat") == "sha256")
	if !write(digest) {
		return ""
	}
	return digest.ID()
}

// Digest works out the ID of a blob that is written to it.
type Digest struct{ hash.Hash }

// NewDigest starts a blob of some size, for an ID of the same kind as like. The empty ID stands for the usual kind.
func NewDigest(size int64, like ID) Digest { return newDigest(size, len(like) == 2*sha256.Size) }

func newDigest(size int64, long bool) Digest {
	digest := Digest{sha1.New()}
	if long {
		digest.Hash = sha256.New()
	}
	digest.Write([]byte("blob " + strconv.FormatInt(size, 10) + "\x00"))
	return digest
}

// ID returns the ID, once all has been written.
func (d Digest) ID() ID { return ID(hex.EncodeToString(d.Sum(nil))) }

// HashText returns the ID of a blob, of the same kind as like.
func HashText(text []byte, like ID) ID {
	digest := NewDigest(int64(len(text)), like)
	digest.Write(text)
	return digest.ID()
}

// HasStaged reports whether the index seems to hold what a small file does. It starts no process and
// parses nothing: every format of the index has the IDs of its entries as plain bytes.
func (l Location) HasStaged(file string) bool {
	text, err := host.ReadSmall(file, maxHashedSize)
	index, openErr := os.OpenFile(l.GitDir+"/index", os.O_RDONLY|unix.O_NONBLOCK, 0)
	if err != nil || openErr != nil {
		return false
	}
	defer index.Close()
	settings, _ := host.ReadSmall(l.CommonDir+"/config", maxHashedSize) // With the wrong hash, a file only counts as lost.
	digest := newDigest(int64(len(text)), bytes.Contains(settings, []byte("objectformat = sha256")))
	digest.Write(text)
	id := digest.Sum(nil)
	buffer := chunks.Get().(*chunk)
	defer chunks.Put(buffer)
	for at := int64(0); ; at += int64(len(buffer) - len(id)) {
		n, err := index.ReadAt(buffer[:], at)
		if found := bytes.Contains(buffer[:n], id); found || err != nil {
			return found
		}
	}
}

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
