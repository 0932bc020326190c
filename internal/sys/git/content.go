package git

import (
	"bytes"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"os"
	"strconv"
	"sync"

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

// identify returns the ID that a file's content has as a blob, or "" if it cannot be read.
func (r *Repo) identify(file onDisk, entry *Entry) ID {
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
	newDigest := sha1.New
	if r.Config.Get("extensions.objectformat") == "sha256" {
		newDigest = sha256.New
	}
	digest := newDigest()
	digest.Write([]byte("blob " + strconv.FormatInt(size, 10) + "\x00"))
	if !write(digest) {
		return ""
	}
	return ID(hex.EncodeToString(digest.Sum(nil)))
}
