// Package connect adds shellfirm's hook and MCP server to the settings of
// coding agents, and takes them out again.
//
// An edit changes only shellfirm's own entry: every other key, the order, the
// comments and the line endings stay. A file that cannot be parsed is refused,
// and nothing is written until every file of the agent has been read.
package connect

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"unicode/utf8"

	"github.com/rogpeppe/go-internal/diff"

	"shellfirm/internal/config"
	"shellfirm/internal/sys/host"
	"shellfirm/internal/sys/userfile"
)

// Part is one of the two ways to connect an agent.
type Part string

// The parts. A hook enforces; the MCP server only advises.
const (
	Hook Part = "hook"
	MCP  Part = "MCP server"
)

// Agent is a program that shellfirm can be connected to, on one host.
type Agent struct {
	// Name is the argument of "shellfirm connect", and Title the product's name.
	Name, Title string

	// Either of folder and program shows that the agent is installed.
	folder, program string
	entries         []entry
	off             []offSwitch
	// trust is empty for an agent that runs a hook without the user's review.
	trust trustStore
	// otherFiles are those of the user's in which hooks would take the place of ours.
	otherFiles []string
	host       host.Host
	// projectFiles hold hooks, or can turn them off, relative to any project.
	projectFiles []string
	// upstreamFile is where only the Rust shellfirm registers its MCP server.
	upstreamFile string
}

// entry is shellfirm's hook or MCP server in one settings file.
type entry struct {
	part   Part
	path   string
	editor editor
	// step is what the user must still do once the entry is there.
	step string
	// strict is set when the agent rejects comments and trailing commas.
	strict bool
	// own is set when the file was made for this entry, and is deleted with it.
	own bool
	// executable is set when the agent runs the file itself.
	executable bool
}

// editor changes the text of a file, which is empty if there is none yet.
// Both methods return the text unchanged when there is nothing to do.
type editor interface {
	install(text []byte, binary string) ([]byte, error)
	remove(text []byte, binary string) ([]byte, error)
}

// hookEditor is the editor of a hook.
type hookEditor interface {
	// starts reports whether a file has a hook, of any age, that starts binary.
	starts(text []byte, binary string) bool
}

// Plan is what connecting or disconnecting would do.
type Plan struct {
	// Changes has one item for each file that would differ.
	Changes []Change
	// Steps are left to the user.
	Steps []string
	// Blocked is set when the hook will not run until one of the steps is done.
	Blocked bool
}

// Binary returns the absolute path by which agents should start this program.
// A link on PATH is preferred to its target, which an upgrade may move.
func Binary(h host.Host) (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	if onPath, err := h.LookPath("shellfirm"); err == nil && sameFile(onPath, self) {
		self = onPath
	}
	if !utf8.ValidString(self) {
		return "", fmt.Errorf("%s: settings files cannot hold a path that is not UTF-8", self)
	}
	return self, nil
}

// Has reports whether the agent can be connected in that way.
func (a Agent) Has(part Part) bool {
	return slices.ContainsFunc(a.entries, func(e entry) bool { return e.part == part })
}

// Mentions reports whether a file of that part may hold an entry of ours. If not, its syntax errors do not concern an uninstall.
func (a Agent) Mentions(part Part) bool {
	return slices.ContainsFunc(slices.Concat(a.entries, a.upstreamEntries()), func(e entry) bool {
		text, err := userfile.Read(e.path)
		return e.part == part && (err != nil || bytes.Contains(text, []byte(serverName)) || bytes.Contains(text, []byte(" hook "+a.Name)))
	})
}

// Install plans to register binary for the given parts.
func (a Agent) Install(binary string, parts ...Part) (Plan, error) {
	var plan Plan
	for _, e := range a.entries {
		if !slices.Contains(parts, e.part) {
			continue
		}
		after, err := plan.edit(e, func(text []byte) ([]byte, error) { return e.editor.install(text, binary) })
		if err != nil {
			return Plan{}, err
		}
		if e.strict && !json.Valid(bytes.TrimPrefix(after, []byte(byteOrderMark))) {
			plan.Steps = append(plan.Steps,
				fmt.Sprintf("Remove the comments and trailing commas from %s: %s may not load it otherwise.", e.path, a.Title))
		}
		if e.step != "" {
			plan.Steps = append(plan.Steps, e.step)
		}
	}
	if err := a.keepTrust(&plan, binary); err != nil {
		return Plan{}, err
	}
	hooks, _ := userfile.Read(a.trust.hooksFile) // It has been read above.
	for i, change := range plan.Changes {
		a.remember(&plan.Changes[i], binary)
		if change.Path == a.trust.hooksFile {
			hooks = change.after
		}
	}
	if fix := a.switchOn(hooks, binary); fix != "" && slices.Contains(parts, Hook) {
		plan.Steps, plan.Blocked = append(plan.Steps, a.Title+" will not run the hook until you "+fix+"."), true
	}
	return plan, nil
}

// Uninstall plans to take the given parts out, whichever shellfirm put them in.
func (a Agent) Uninstall(binary string, parts ...Part) (Plan, error) {
	var plan Plan
	for _, e := range slices.Concat(a.entries, a.upstreamEntries()) {
		if !slices.Contains(parts, e.part) {
			continue
		}
		if _, err := plan.edit(e, func(text []byte) ([]byte, error) { return e.remove(text, binary) }); err != nil {
			return Plan{}, err
		}
	}
	if err := a.keepTrust(&plan, binary); err != nil {
		return Plan{}, err
	}
	for i := range plan.Changes {
		a.restore(&plan.Changes[i], binary)
	}
	return plan, nil
}

// remove returns nil for a file of our own that holds nothing else.
func (e entry) remove(text []byte, binary string) ([]byte, error) {
	if len(text) == 0 {
		return nil, nil
	}
	rest, err := e.editor.remove(text, binary)
	if e.own && slices.Contains([]string{`{"version":1}`, "{}"}, string(bytes.Join(bytes.Fields(rest), nil))) {
		return nil, err
	}
	return rest, err
}

// edit records a change to an entry's file, on top of any that is planned
// already, and returns the new text.
func (p *Plan) edit(e entry, apply func([]byte) ([]byte, error)) ([]byte, error) {
	at := slices.IndexFunc(p.Changes, func(c Change) bool { return c.Path == e.path })
	var text []byte
	var err error
	if at >= 0 {
		text = p.Changes[at].after
	} else if text, err = userfile.Read(e.path); err != nil {
		return nil, err
	}
	after, err := apply(text)
	switch {
	case err != nil:
		return nil, uneditable(e.path, err)
	case bytes.Equal(text, after):
		return after, nil
	case at < 0:
		at = len(p.Changes)
		p.Changes = append(p.Changes, Change{Path: e.path, Deletes: e.own && len(after) == 0, before: text, executable: e.executable})
	}
	p.Changes[at].after = after
	if e.part != "" {
		p.Changes[at].Parts = append(p.Changes[at].Parts, e.part)
	}
	return after, nil
}

// Change is the new content of one file.
type Change struct {
	Path  string
	Parts []Part
	// Deletes is set when the file holds nothing but shellfirm's entry, and is deleted.
	Deletes bool

	before, after []byte
	executable    bool
	// residue is stored at residuePath, or deleted from there if it is nil.
	residue     []byte
	residuePath string
}

// uneditable reports a settings file that cannot be edited safely.
func uneditable(path string, err error) error {
	return &config.Problem{Path: path, Message: err.Error(), Fix: "nothing was changed; correct the file and try again"}
}

// Diff returns the change in unified form.
func (c Change) Diff() string { return string(diff.Diff(c.Path, c.before, c.Path, c.after)) }

// Apply replaces the file in one step. A symbolic link stays, and its target
// is replaced. A new file is private, since agents keep tokens in theirs.
func (c Change) Apply() (err error) {
	switch {
	case c.Deletes:
		err = os.Remove(c.Path)
	case c.executable:
		err = userfile.Replace(c.Path, c.after, 0o700)
	default:
		err = userfile.Replace(c.Path, c.after, 0o600)
	}
	if err == nil {
		c.storeResidue()
	}
	return err
}

func sameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}
