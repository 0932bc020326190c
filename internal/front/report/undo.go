package report

import (
	"fmt"
	"path"
	"strings"
	"time"

	"shellfirm/internal/sys/host"
	"shellfirm/internal/sys/paths"
	"shellfirm/internal/sys/printable"
	"shellfirm/internal/undo"
)

// Saved returns the one line that says what an entry holds, or "" if it all exists somewhere else.
// The command that it offers names the entry if named is set.
func Saved(h host.Host, r undo.Receipt, named bool) string {
	var things []string
	switch len(r.Files) {
	case 0:
	case 1, 2:
		for _, file := range r.Files {
			things = append(things, printable.Short(ShortPath(h, string(file)), 60))
		}
	default:
		things = append(things, printable.Count(len(r.Files), "file"))
	}
	if r.Commits > 0 {
		things = append(things, printable.Count(r.Commits, "commit"))
	}
	if r.Stashes > 0 {
		things = append(things, printable.Count(r.Stashes, "stash"))
	}
	if len(things) == 0 || r.ID == "" {
		return ""
	}
	command, pronoun := "shellfirm undo", "them"
	if named {
		command += " --yes " + r.ID
	}
	if len(r.Files)+r.Commits+r.Stashes == 1 {
		pronoun = "it"
	}
	size := strings.Replace(printable.Size(r.Bytes), "KB", "kB", 1)
	return fmt.Sprintf("shellfirm: saved %s (%s). %q brings %s back.", printable.Series(things), size, command, pronoun)
}

// Unsaved words the reason why a line's loss cannot be undone.
func Unsaved(cause string) string {
	return "What this destroys cannot be saved for undo: " + cause + "."
}

// NotSaved returns the line for a failed save that does not stop the command.
func NotSaved(cause error) string {
	return "shellfirm: not saved for undo: " + printable.Brief(cause.Error()) + "."
}

// ShortPath shows a real path from the working folder or the home folder, if it lies in one.
func ShortPath(h host.Host, file string) string {
	if dir := paths.Real(h.Dir); h.Dir != "" && dir != "/" && file != dir && paths.Within(file, dir) {
		return file[len(dir+"/"):]
	}
	if home := paths.Real(h.Home()); h.Home() != "" && home != "/" && paths.Within(file, home) {
		return path.Join("~", file[len(home):])
	}
	return file
}

// Who names the one who ran an entry's command.
func Who(e undo.Summary) string {
	if e.Agent == "" {
		return "you"
	}
	return e.Agent
}

// ListedEntry is an undo entry in the JSON form that programs rely on. Fields are only ever added.
type ListedEntry struct {
	ID         string    `json:"id" jsonschema:"What undo takes to restore it."`
	Time       time.Time `json:"time" jsonschema:"When it was saved."`
	Kind       undo.Kind `json:"kind" jsonschema:"What it was saved from: a command, an undo or a redo."`
	Agent      string    `json:"agent,omitempty" jsonschema:"The agent. It is absent for a person."`
	Session    string    `json:"session,omitempty" jsonschema:"The agent's conversation."`
	Dir        string    `json:"dir" jsonschema:"The working folder."`
	Command    string    `json:"command" jsonschema:"The line, masked as in the audit log."`
	Items      int       `json:"items" jsonschema:"How many things it holds."`
	Bytes      int64     `json:"bytes" jsonschema:"Their size."`
	Restored   bool      `json:"restored" jsonschema:"Whether it has been restored."`
	Incomplete string    `json:"incomplete,omitempty" jsonschema:"Why not everything was saved."`
}

// Listed returns an entry's JSON form.
func Listed(e undo.Summary) ListedEntry {
	return ListedEntry{e.ID, e.Time, e.Kind, e.Agent, e.Session, string(e.Dir), e.Command, e.Count, e.Bytes, e.Done, e.Incomplete}
}

// EntryTitle says what an entry was saved from.
func EntryTitle(e undo.Summary) string {
	if e.Kind == undo.OfCommand {
		return e.Command
	}
	return "(" + string(e.Kind) + " of) " + e.Command
}

// ChangeLine words one change of a plan.
func ChangeLine(h host.Host, c undo.Change) string {
	what := ShortPath(h, c.Name)
	switch c.Subject {
	case undo.AFolder:
		what += "/"
	case undo.ItsPermissions:
		what = "the mode and owner of " + what
	case undo.AMove:
		what += ", from " + ShortPath(h, c.From)
	case undo.AnIndexEntry:
		what = "the staged version of " + what
	case undo.ARef:
		what = strings.NewReplacer("refs/heads/", "branch ", "refs/tags/", "tag ").Replace(c.Name)
	case undo.AStash:
		what = "stash " + c.Name
	default:
	}
	verb := map[undo.Effect]string{undo.Adds: "restore", undo.Replaces: "replace", undo.Conflicts: "CONFLICT"}[c.Effect]
	if c.Effect == undo.Conflicts {
		what += " (changed since)"
	}
	return fmt.Sprintf("  %-9s%s", verb, printable.Brief(what))
}
