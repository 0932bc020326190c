package undo

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"sync/atomic"

	"golang.org/x/sys/unix"

	"shellfirm/internal/sys/git"
	"shellfirm/internal/sys/host"
)

const (
	// largeFile is the size from which content gets a file of its own, which can be a clone.
	largeFile = 1 << 20
	// copyTries is how often a file is read that changes meanwhile.
	copyTries = 3
)

var errNoRoom = errors.New("past the limit")

// writer puts content into a folder of the store. Small contents share a file,
// since making a file for each takes longer than copying them.
type writer struct {
	ctx    context.Context
	folder string
	// host runs the program that copies a database.
	host host.Host
	// separate gives every content a file of its own.
	separate bool
	// room is the most that written may reach.
	room    int64
	written *atomic.Int64

	shared *os.File
	buffer *bufio.Writer
	offset int64
}

func newWriter(ctx context.Context, folder string, room int64) *writer {
	return &writer{ctx: ctx, folder: folder, room: room, written: new(atomic.Int64)}
}

// saveFile returns a file or link as it is now, with its content.
func (w *writer) saveFile(file Path) (state State, content Content, err error) {
	for range copyTries {
		if state, err = stateOf(file); err != nil || !state.hasContent() {
			return state, Content{}, err
		}
		source, err := openContent(file, state)
		if err != nil {
			return state, Content{}, err
		}
		content, err = w.save(source, state.Size, "")
		source.Close()
		// A log that only grows is whole as far as it was read.
		if after, _ := stateOf(file); after == state || after.Inode == state.Inode && after.Size > state.Size {
			return state, content, err
		}
	}
	return state, Content{}, fmt.Errorf("%s keeps changing", file)
}

// openContent opens a file, or the target of a link as text. It follows no link and waits for no pipe.
func openContent(file Path, state State) (io.ReadCloser, error) {
	if state.Type == fs.ModeSymlink {
		target, err := os.Readlink(string(file))
		return io.NopCloser(strings.NewReader(target)), err
	}
	return os.OpenFile(string(file), os.O_RDONLY|unix.O_NOFOLLOW|unix.O_NONBLOCK, 0)
}

// save stores some bytes, under an ID of the same kind as like.
func (w *writer) save(source io.Reader, size int64, like git.ID) (Content, error) {
	if w.written.Load()+size > w.room {
		return Content{}, errNoRoom
	} else if w.ctx.Err() != nil { // A copy that has its last byte reports no error, so small files would never notice.
		return Content{}, context.Cause(w.ctx)
	}
	content, digest := Content{Size: size, In: newID() + newID()}, git.NewDigest(size, like)
	copyTo := func(out io.Writer) error {
		_, err := io.CopyN(io.MultiWriter(out, digest, w), source, size)
		return err
	}
	var err error
	switch file, isFile := source.(*os.File); {
	case size >= largeFile && isFile && clone(file, w.folder+"/"+content.In) == nil:
		err = copyTo(io.Discard)
	case size >= largeFile || w.separate:
		err = w.writeAlone(content.In, copyTo)
	default:
		content.In, content.Offset, err = w.writeShared(copyTo)
	}
	content.ID = digest.ID()
	return content, err
}

// Write counts what is being stored, and ends a save that runs out of time or room.
func (w *writer) Write(data []byte) (int, error) {
	if w.written.Add(int64(len(data))) > w.room {
		return 0, errNoRoom
	}
	return len(data), context.Cause(w.ctx)
}

func (w *writer) writeAlone(name string, write func(io.Writer) error) error {
	out, err := createFile(w.folder + "/" + name)
	if err != nil {
		return err
	}
	if err = errors.Join(write(out), closeWritten(out)); err != nil {
		_ = os.Remove(out.Name()) // It would only take room.
	}
	return err
}

func (w *writer) writeShared(write func(io.Writer) error) (name string, offset int64, err error) {
	if w.shared == nil {
		if w.shared, err = createFile(w.folder + "/" + newID()); err != nil {
			return "", 0, err
		}
		w.buffer = bufio.NewWriterSize(counter{w.shared, &w.offset}, 64<<10)
	}
	offset = w.offset + int64(w.buffer.Buffered())
	return w.shared.Name()[len(w.folder+"/"):], offset, write(w.buffer)
}

// counter adds up what has been written.
type counter struct {
	out   io.Writer
	count *int64
}

func (c counter) Write(data []byte) (int, error) {
	n, err := c.out.Write(data)
	*c.count += int64(n)
	return n, err
}

// savePack stores the objects that tips hold and others do not.
func (w *writer) savePack(repo *git.Repo, tips, others []git.ID) (Content, error) {
	content := Content{In: newID() + ".pack"}
	err := w.writeAlone(content.In, func(out io.Writer) error {
		err := repo.Pack(w.ctx, tips, others, io.MultiWriter(counter{out, &content.Size}, w))
		if w.written.Load() > w.room {
			w.written.Add(-content.Size)
			return errNoRoom
		}
		return err
	})
	if err == nil { // An ID starts from the size, which is known only now.
		content.ID, err = hashFile(w.folder+"/"+content.In, content.Size)
	}
	return content, err
}

func hashFile(name string, size int64) (git.ID, error) {
	file, err := os.Open(name)
	if err != nil {
		return "", err
	}
	defer file.Close()
	digest := git.NewDigest(size, "")
	_, err = io.Copy(digest, file)
	return digest.ID(), err
}

// saveBlobs stores some of a repository's blobs. One that it lacks is passed over.
func (w *writer) saveBlobs(repo *git.Repo, blobs []git.ID) (saved []Content, err error) {
	if len(blobs) == 0 {
		return nil, nil
	}
	err = repo.ReadBlobs(w.ctx, blobs, func(at int, size int64, blob io.Reader) error {
		if blob == nil {
			return nil
		}
		content, err := w.save(blob, size, blobs[at])
		if err == nil {
			saved = append(saved, content)
		}
		return err
	})
	return saved, err
}

// copyFrom stores again what another folder of the store holds.
func (w *writer) copyFrom(folder string, c Content) (Content, error) {
	file, err := os.Open(folder + "/" + c.In)
	if err != nil {
		return c, err
	}
	defer file.Close()
	copied, err := w.save(file, c.Size, c.ID)
	if err == nil && copied.ID != c.ID {
		err = errDiffers
	}
	return copied, err
}

func (w *writer) close() error {
	if w.shared == nil {
		return nil
	}
	return cmp.Or(w.buffer.Flush(), closeWritten(w.shared))
}

var errDiffers = errors.New("its content is not what was saved")

// holds reports whether a file or link has some content, as it is or with the line ends that git stores.
func holds(file Path, state State, id git.ID, convertible bool) bool {
	source, err := openContent(file, state)
	if err != nil || !state.hasContent() {
		return false
	}
	defer source.Close()
	if convertible && state.Size <= maxConverted {
		text, err := io.ReadAll(source)
		return err == nil && (git.HashText(text, id) == id || git.HashText([]byte(strings.ReplaceAll(string(text), "\r\n", "\n")), id) == id)
	}
	digest := git.NewDigest(state.Size, id)
	_, err = io.Copy(digest, source)
	return err == nil && digest.ID() == id
}

// maxConverted is the largest file whose line ends are converted, which is done in memory.
const maxConverted = 32 << 20

// identify returns the ID of what a small file holds, or "".
func identify(file Path) git.ID {
	state, _ := stateOf(file)
	if !state.hasContent() || state.Size > largeFile {
		return ""
	}
	source, err := openContent(file, state)
	if err != nil {
		return ""
	}
	defer source.Close()
	text, _ := io.ReadAll(source) // Half of it is only a wrong forecast.
	return git.HashText(text, "")
}
