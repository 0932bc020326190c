package undo

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"shellfirm/internal/sys/git"
	"shellfirm/internal/sys/host"
)

// Apply makes the plan's changes, conflicts included. It first saves all that they replace, and does
// nothing if that fails. After that, one thing that cannot be restored does not stop the others.
// It returns where it has put the folders that stood in the way of files.
func (p *Plan) Apply(ctx context.Context) (setAside []Path, err error) {
	s := p.store
	err = s.whileLocked(ctx, func() error {
		if !host.Exists(p.Entry.folder + recordName) {
			return fmt.Errorf("entry %s: %w", p.Entry.ID, errChanged)
		}
		failure := p.addObjects(ctx)
		if failure != nil {
			p.Changes = slices.DeleteFunc(p.Changes, func(c Change) bool { return p.lacksCommit(ctx, c) })
		}
		reverse, err := p.saveReplaced(ctx)
		if err != nil {
			return fmt.Errorf("nothing was changed, since what would be replaced cannot be saved: %w", err)
		}
		files := newFileRestorer(p)
		failure = errors.Join(failure, files.restore(ctx), p.restoreRecords(ctx))
		if setAside = files.setAside; reverse != nil {
			s.observe(ctx, reverse, time.Time{})
			failure = errors.Join(failure, s.publish(reverse))
		}
		// Where trying again cannot help, the entry must not stand before the older ones.
		if len(p.only) == 0 && p.to == "" && (failure == nil || errors.As(failure, new(*DamageError)) || errors.Is(failure, errFiltered)) {
			failure = errors.Join(failure, writeRecord(p.Entry.folder+doneName))
		}
		return failure
	})
	// A call that is still open must not be blamed for what was just restored.
	return setAside, errors.Join(err, s.eachCheckpoint(ctx, func(c *checkpoint) error {
		c.Calls = slices.DeleteFunc(c.Calls, func(open openCall) bool { return open.Entry == Path(p.Entry.folder) })
		if len(c.Calls) > 0 && (c.Root.within(p.Entry.Place) || p.Entry.Place.within(c.Root)) {
			return c.update(ctx, c.look(ctx))
		}
		return nil
	}))
}

// addObjects gives the repositories the commits and staged versions that they may have pruned.
func (p *Plan) addObjects(ctx context.Context) (err error) {
	for r, now := range p.present {
		restorer := git.Restorer{Repo: now.repo}
		for _, pack := range r.Packs {
			err = errors.Join(err, p.read(pack, func(content io.Reader) error { return restorer.AddPack(ctx, content) }))
		}
		for _, blob := range r.Blobs {
			err = errors.Join(err, p.read(blob, func(content io.Reader) error { return restorer.AddBlob(ctx, content) }))
		}
	}
	return err
}

// lacksCommit reports a ref that cannot come back, since neither the entry nor the repository has its object.
func (p *Plan) lacksCommit(ctx context.Context, c Change) bool {
	if c.Subject != ARef {
		return false
	}
	found, _ := p.present[c.repository].repo.Resolve(ctx, string(c.repository.Refs[c.item].Was)+"^{}") // An error leaves it empty.
	return found == ""
}

// read shows use some of the entry's content.
func (p *Plan) read(c Content, use func(io.Reader) error) error {
	file, err := os.Open(p.Entry.folder + "/" + c.In)
	if err != nil {
		return &DamageError{p.Entry.ID, err}
	}
	defer file.Close()
	digest := git.NewDigest(c.Size, c.ID)
	content := io.TeeReader(io.NewSectionReader(file, c.Offset, c.Size), digest)
	err = use(content)
	// The rest tells whether use has failed because of damage.
	if _, failure := io.Copy(io.Discard, content); failure != nil || c.ID != "" && digest.ID() != c.ID {
		return &DamageError{p.Entry.ID, cmp.Or(failure, errDiffers)}
	}
	return err
}

// saveReplaced stores the entry that takes this plan back. It returns nil if none is needed.
func (p *Plan) saveReplaced(ctx context.Context) (*Entry, error) {
	s, kind := p.store, OfUndo
	if p.Entry.Kind == OfUndo {
		kind = OfRedo
	}
	e := s.newEntry(kind, p.Entry.Origin)
	e.Project = p.Entry.Project
	w := newWriter(ctx, e.folder, s.limits.maxSave())
	w.host = s.Host
	err := errors.Join(p.saveReplacedFiles(w, e), p.saveReplacedRecords(w, e), w.close())
	// Even an empty one is kept for an undo, or "redo" would go back to an earlier one.
	if e.Bytes = w.written.Load(); err == nil && e.count() == 0 && (kind == OfRedo || p.to != "") {
		return nil, nil
	}
	if errors.Is(err, errNoRoom) {
		err = s.limits.tooLarge()
	}
	if err == nil {
		err = s.publish(e)
	}
	if err != nil {
		_ = os.RemoveAll(e.folder) // Tidying removes what this cannot.
		if e.count() == 0 && !slices.ContainsFunc(p.Changes, func(c Change) bool { return c.Effect != Adds }) {
			return nil, nil // A full store must not keep files from coming back.
		}
	}
	return e, err
}

func (p *Plan) saveReplacedFiles(w *writer, e *Entry) error {
	var bytes int64
	for _, c := range p.Changes {
		if c.Subject != ItsPermissions && c.now.hasContent() {
			bytes += c.now.Size
		}
	}
	if err := p.store.makeRoom(bytes); err != nil {
		return err
	}
	for _, c := range p.Changes {
		var err error
		if c.Subject == AMove {
			there, _ := stateOf(c.file.MovedTo)
			err = e.addFile(w, File{Path: c.file.MovedTo, Role: moved, State: there, MovedTo: c.file.Path})
		}
		if c.Subject == ItsPermissions && c.now.exists() {
			err = e.addFile(w, File{Path: c.at, Role: permissions, State: c.now})
		} else if c.now.hasContent() {
			err = errors.Join(err, e.addFile(w, File{Path: c.at, IsDatabase: c.replacesDatabase()}))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (p *Plan) saveReplacedRecords(w *writer, e *Entry) error {
	for r, now := range p.present {
		draft := newRepoDraft()
		for _, c := range p.Changes {
			switch {
			case c.repository != r:
			case c.Subject == ARef && c.Effect != Adds:
				draft.refs[c.Name] = &r.Refs[c.item].Was
			case c.Subject == AnIndexEntry:
				staged := r.Index[c.item]
				draft.index[string(staged.Path)] = Staged{staged.Path, now.staged(staged.Path), &staged.Was}
			}
		}
		if len(draft.refs)+len(draft.index) > 0 {
			saved, err := draft.save(w, now.repo, now.refs, nil)
			if e.Repositories = append(e.Repositories, saved); err != nil {
				return err
			}
		}
	}
	return nil
}

func (p *Plan) restoreRecords(ctx context.Context) (err error) {
	for r, now := range p.present {
		restorer, entries := git.Restorer{Repo: now.repo}, map[string]git.Blob{}
		// Git has no compare-and-swap for the index or for HEAD, and the user may have been long in answering.
		latest, failure := p.store.look(ctx, r)
		if failure != nil {
			err = errors.Join(err, failure)
			continue
		}
		for _, c := range p.Changes {
			switch {
			case c.repository != r:
			case c.Subject == AnIndexEntry:
				if staged := r.Index[c.item]; latest.staged(staged.Path) == now.staged(staged.Path) {
					entries[string(staged.Path)] = staged.Was
				} else if latest.staged(staged.Path) != staged.Was {
					err = errors.Join(err, fmt.Errorf("the staged version of %s: %w", c.Name, errChanged))
				}
			case c.Subject == AStash:
				err = errors.Join(err, restorer.PushStash(ctx, r.Stashes[c.item]))
			case c.Name == git.Head && latest.refs[git.Head] != now.refs[git.Head]:
				err = errors.Join(err, fmt.Errorf("%s: %w", c.Name, errChanged))
			case c.Name == git.Head:
				err = errors.Join(err, restorer.MoveHead(ctx, r.Refs[c.item].Was))
			default:
				err = errors.Join(err, restorer.MoveRef(ctx, c.Name, now.refs[c.Name], r.Refs[c.item].Was))
			}
		}
		if len(entries) > 0 {
			err = errors.Join(err, p.stage(ctx, now.repo, entries))
		}
	}
	return err
}

// stage leaves out the versions that the repository lacks. Git would take them, and then fail to commit.
func (p *Plan) stage(ctx context.Context, repo *git.Repo, entries map[string]git.Blob) (err error) {
	var names []string
	var blobs []git.ID
	for name, blob := range entries {
		if blob.ID != "" && blob.Mode != git.Submodule {
			names, blobs = append(names, name), append(blobs, blob.ID)
		}
	}
	failure := repo.ReadBlobs(ctx, blobs, func(at int, _ int64, blob io.Reader) error {
		if blob == nil {
			delete(entries, names[at])
			err = errors.Join(err, fmt.Errorf("the staged version of %s: %w", names[at], &DamageError{p.Entry.ID, errPruned}))
		}
		return nil
	})
	if failure == nil {
		failure = git.Restorer{Repo: repo}.Stage(ctx, entries)
	}
	return errors.Join(err, failure)
}

// maxShown is the largest file whose text [Plan.Texts] returns.
const maxShown = 4 << 20

// ErrTooLarge is the answer of [Plan.Texts] for a file that is not worth comparing by lines.
var ErrTooLarge = errors.New("too large to compare")

// Texts returns what a file holds now, and what it will hold once it is restored.
func (p *Plan) Texts(ctx context.Context, c Change) (now, saved []byte, err error) {
	if max(c.now.Size, c.file.Size) > maxShown {
		return nil, nil, ErrTooLarge
	}
	if c.now.hasContent() {
		source, err := openContent(c.at, c.now)
		if err != nil {
			return nil, nil, err
		}
		defer source.Close()
		if now, err = io.ReadAll(source); err != nil {
			return nil, nil, err
		}
	}
	var text bytes.Buffer
	err = p.eachContent(ctx, []Change{c}, func(_ Change, content func(io.Writer) error) error { return content(&text) })
	return now, text.Bytes(), err
}

// eachContent shows visit each change with a function that writes its content. Those that git
// holds come last, since the git folder may be among the others.
func (p *Plan) eachContent(ctx context.Context, changes []Change, visit func(Change, func(io.Writer) error) error) (err error) {
	inGit := map[Path][]Change{}
	for _, c := range changes {
		if content := c.file.Content; content.GitDir != "" {
			inGit[content.GitDir] = append(inGit[content.GitDir], c)
		} else if ctx.Err() == nil {
			err = errors.Join(err, visit(c, func(out io.Writer) error {
				return p.read(content, func(saved io.Reader) error { _, err := io.Copy(out, saved); return err })
			}))
		}
	}
	for gitDir, changes := range inGit {
		blobs := make([]git.ID, len(changes))
		for i, c := range changes {
			blobs[i] = c.file.Content.ID
		}
		at, _ := git.At(string(gitDir))
		repo, failure := p.store.Git.Open(ctx, at)
		if failure != nil {
			err = errors.Join(err, fmt.Errorf("the committed files cannot be read from %s: %w", gitDir, failure))
			continue
		}
		failure = repo.ReadBlobs(ctx, blobs, func(at int, size int64, blob io.Reader) error {
			err = errors.Join(err, visit(changes[at], func(out io.Writer) error { return p.checkOut(out, changes[at].file, size, blob) }))
			return nil
		})
		err = errors.Join(err, failure)
	}
	return cmp.Or(err, ctx.Err())
}

var (
	errPruned   = errors.New("its repository no longer holds it")
	errFiltered = errors.New(`git converts it with a filter, which undo does not run; "git restore" brings it back`)
)

// checkOut writes a committed file with the line ends that it had, or with git's if they were mixed.
func (p *Plan) checkOut(out io.Writer, f *File, size int64, blob io.Reader) error {
	switch {
	case blob == nil:
		return &DamageError{p.Entry.ID, errPruned}
	case f.Size < 0 || f.Size == size:
		_, err := io.Copy(out, blob)
		return err
	case f.Size < size || size > maxConverted:
		return errFiltered
	}
	text, err := io.ReadAll(blob)
	if err != nil {
		return err
	}
	if converted := bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n")); f.Size == int64(len(converted)) {
		text = converted
	} else if f.Size > int64(len(converted)) {
		return errFiltered
	}
	_, err = out.Write(text)
	return err
}
