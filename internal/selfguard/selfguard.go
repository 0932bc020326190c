// Package selfguard recognises commands that would weaken shellfirm itself, by
// changing its settings, a team policy, the audit log, its program or the hook
// that calls it. Reading any of them is fine.
//
// Its rules apply to agents alone, and are not in the catalogue: no setting may
// switch off what protects the settings. Like the rest of shellfirm, it stops
// an agent that takes a short cut, not one that sets out to hide what it does.
package selfguard

import (
	"sync"

	"shellfirm/internal/config"
	"shellfirm/internal/effect"
	"shellfirm/internal/lang/shell"
	"shellfirm/internal/rule"
	"shellfirm/internal/sys/host"
)

// Asset is something that the guard depends on. The zero value is none.
type Asset int

// The assets.
const (
	Settings Asset = iota + 1
	Policy
	AuditLog
	Hook
	Program
)

// Rule describes a change to the asset.
func (a Asset) Rule() *rule.Rule {
	about := [...]struct{ name, description string }{
		Settings: {"change_settings", "Changes shellfirm's settings or custom checks."},
		Policy:   {"change_policy", "Changes a team policy, " + config.PolicyName + "."},
		AuditLog: {"change_audit_log", "Changes shellfirm's audit log."},
		Hook:     {"change_hook", "Changes a file that holds shellfirm's hook or can turn it off."},
		Program:  {"change_program", "Removes or replaces the shellfirm program."},
	}[a]
	return &rule.Rule{ID: "shellfirm:" + about.name, Group: "shellfirm", Severity: rule.Critical, Description: about.description}
}

// Watch follows one line. It looks for the assets only once a command turns
// out to change a file.
type Watch struct {
	places func() *places
	// written holds, by path, what the line has put in files so far. It may be a patch.
	written map[string]string
}

// New returns a watch over a host, on which the given files are in force.
func New(h host.Host, files []config.File) Watch {
	return Watch{sync.OnceValue(func() *places { return locate(h, files) }), map[string]string{}}
}

// Changes returns the asset that a command changes, if any. The command has
// had its wrappers peeled off, and ops are its operations on files. Its inline
// code may change files whose paths hold any of the names.
func (w Watch) Changes(command *shell.Command, ops []effect.Op, names []string) (Asset, bool) {
	if command.Elsewhere == "" {
		w.noteWritten(command, ops)
		for _, name := range names {
			if asset := w.places().named(name); asset != 0 {
				return asset, true
			}
		}
		if asset := w.byProgram(command); asset != 0 {
			return asset, true
		}
	}
	for _, op := range ops {
		if asset := w.byOp(op); asset != 0 {
			return asset, true
		}
	}
	return 0, false
}

func (w Watch) byOp(op effect.Op) Asset {
	switch {
	case op.Path != "":
		return w.places().at(op.Path, op.Act)
	case op.Command.Elsewhere != "":
		return 0
	}
	// The path is unknown, but its spelling, or the command that prints it, may tell.
	if asset := w.places().named(op.Target.Text); asset != 0 {
		return asset
	}
	for _, gap := range op.Target.Gaps() {
		for source := gap.From; source != nil; source = source.Stdin.From {
			if asset := w.printedBy(source, op); asset != 0 {
				return asset
			}
		}
	}
	return 0
}
