package patch

import "strings"

// Action is what an agent's file tool does. Its text is the name of a command that stands for it.
type Action string

// The actions.
const (
	Write  Action = "write_file"
	Edit   Action = "edit_file"
	Delete Action = "delete_file"
	Move   Action = "move_file"
)

// Change is one action on one file. To is set for a move.
type Change struct {
	Action   Action
	Path, To string
}

// Changes returns what the text of an apply_patch does, in order. Any other patch edits the files that it names.
func Changes(text string) (changes []Change) {
	for line := range strings.Lines(text) {
		mark, name, _ := strings.Cut(strings.TrimSpace(line), ": ")
		action, isMark := map[string]Action{"*** Add File": Write, "*** Update File": Edit, "*** Delete File": Delete, "*** Move to": Move}[mark]
		switch name = strings.TrimSpace(name); {
		case !isMark || name == "":
		case action != Move:
			changes = append(changes, Change{Action: action, Path: name})
		case len(changes) > 0:
			changes = append(changes, Change{Move, changes[len(changes)-1].Path, name})
		}
	}
	if len(changes) == 0 {
		for _, name := range Files(text) {
			changes = append(changes, Change{Action: Edit, Path: name})
		}
	}
	return changes
}
