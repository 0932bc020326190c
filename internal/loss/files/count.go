package files

import (
	"context"
	"io/fs"
	"sync"
	"sync/atomic"

	"shellfirm/internal/loss"
	"shellfirm/internal/loss/tally"
	"shellfirm/internal/sys/walk"
)

// total is how much a plan touches. Whatever is not a folder is a file.
type total struct {
	files, folders int
	// bytes counts a file with several names once.
	bytes   int64
	atLeast bool
	// shared is set when a write also reaches a file's other names.
	shared bool
}

// count adds up a plan, and its losses unless they are nil. It fails where a
// number would say nothing: a lower bound of zero, or a write to a device.
func (p *plan) count(ctx context.Context, losses *tally.Tally) (total, error) {
	c := &counter{linked: map[walk.ID]struct{}{}}
	complete, err := p.survey(ctx, witness{counter: c, losses: losses})
	if err != nil || c.device.Load() || !complete && c.files.Load() == 0 {
		return total{}, loss.ErrUnmeasurable
	}
	return total{int(c.files.Load()), int(c.folders.Load()), c.bytes.Load(), !complete, c.shared.Load()}, nil
}

// countInside adds up what some folders hold.
func countInside(ctx context.Context, folders []string) (total, error) {
	var p plan
	whole := &act{tree: true}
	for _, folder := range folders {
		p.starts = append(p.starts, start{path: folder, act: whole})
	}
	return p.count(ctx, nil)
}

func (t total) impact() loss.Impact {
	return loss.Impact{Count: t.files, Unit: loss.Files, Bytes: &t.bytes, AtLeast: t.atLeast}
}

// counter adds up a [total] from several goroutines.
type counter struct {
	files, folders, bytes atomic.Int64
	device, shared        atomic.Bool

	mu     sync.Mutex
	linked map[walk.ID]struct{}
}

func (c *counter) add(stat *walk.Stat, a *act) {
	if a.inPlace && stat.Type&fs.ModeDevice != 0 {
		c.device.Store(true)
	}
	if a.inPlace && stat.Links > 1 {
		c.shared.Store(true)
	}
	c.files.Add(1)
	if stat.Links <= 1 || c.firstName(stat.ID) {
		c.bytes.Add(stat.Size)
	}
}

func (c *counter) firstName(id walk.ID) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	_, known := c.linked[id]
	c.linked[id] = struct{}{}
	return !known
}
