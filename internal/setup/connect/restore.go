package connect

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"shellfirm/internal/sys/userfile"
	"shellfirm/internal/undo"
)

// residue is what taking our entries out of a file cannot tell: whether the file, an empty
// list or a final newline was there before. It holds only the bytes that differ, since settings hold tokens.
type residue struct {
	// Digest is that of the file without our entries. The residue applies to no other text.
	Digest string `json:"digest"`
	// Absent is set when there was no file.
	Absent bool `json:"absent,omitempty"`
	// Text stood between the first Head and the last Tail bytes.
	Head int    `json:"head"`
	Tail int    `json:"tail"`
	Text []byte `json:"text"`
}

func digest(text []byte) string { return fmt.Sprintf("%x", sha256.Sum256(text)) }

func newResidue(original, bare []byte, absent bool) residue {
	r := residue{Digest: digest(bare), Absent: absent}
	shared := min(len(original), len(bare))
	for r.Head < shared && original[r.Head] == bare[r.Head] {
		r.Head++
	}
	for r.Head+r.Tail < shared && original[len(original)-1-r.Tail] == bare[len(bare)-1-r.Tail] {
		r.Tail++
	}
	r.Text = original[r.Head : len(original)-r.Tail]
	return r
}

// residuePath returns where the residue of a settings file is kept, or "" if there is no such place.
func (a Agent) residuePath(file string) string {
	dir := undo.Dir(a.host)
	if dir == "" {
		return ""
	}
	return filepath.Join(dir, "connect", digest([]byte(file))+".json")
}

// original returns a file as it was before it was connected, given its text
// without our entries. If the file has changed since, that text is the best there is.
func (a Agent) original(file string, bare []byte) (text []byte, absent bool) {
	var r residue
	stored, _ := userfile.Read(a.residuePath(file))
	if json.Unmarshal(stored, &r) != nil || r.Digest != digest(bare) || min(r.Head, r.Tail) < 0 || r.Head > len(bare)-r.Tail {
		return bare, false
	}
	return slices.Concat(bare[:r.Head], r.Text, bare[len(bare)-r.Tail:]), r.Absent
}

// bare returns the text of a file without our entries.
func (a Agent) bare(file string, text []byte, binary string) []byte {
	for _, e := range a.entries {
		if e.path != file {
			continue
		}
		if rest, err := e.remove(text, binary); err == nil {
			text = rest
		}
	}
	return text
}

// remember makes a change that connects a file keep its residue.
func (a Agent) remember(c *Change, binary string) {
	_, err := os.Lstat(c.Path)
	original, absent := c.before, err != nil
	if bare := a.bare(c.Path, c.before, binary); !bytes.Equal(bare, c.before) {
		original, absent = a.original(c.Path, bare)
	}
	c.residuePath = a.residuePath(c.Path)
	if bare := a.bare(c.Path, c.after, binary); absent || !bytes.Equal(bare, original) {
		c.residue, _ = json.Marshal(newResidue(original, bare, absent)) // These fields always encode.
	}
}

// restore makes a change that takes our last entry out of a file put its residue back.
func (a Agent) restore(c *Change, binary string) {
	if !bytes.Equal(c.after, a.bare(c.Path, c.after, binary)) {
		return
	}
	text, absent := a.original(c.Path, c.after)
	c.after, c.Deletes, c.residuePath = text, c.Deletes || absent, a.residuePath(c.Path)
}

// storeResidue reports no failure, since a lost residue costs only layout.
func (c Change) storeResidue() {
	switch {
	case c.residuePath == "":
	case c.residue == nil:
		_ = os.Remove(c.residuePath)
	case os.MkdirAll(filepath.Dir(c.residuePath), 0o700) == nil:
		_ = userfile.Replace(c.residuePath, c.residue, 0o600)
	}
}
