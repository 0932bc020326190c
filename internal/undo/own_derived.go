package undo

import (
	"maps"
	"path"
	"slices"
	"strings"

	"shellfirm/internal/effect"
	"shellfirm/internal/sys/host"
)

// maxInputs bounds the inputs that are looked at for one line.
const maxInputs = 256

// derivation is what an archive or a program's output was made of, and by when.
type derivation struct {
	from []Path
	by   int64
}

// inputsOf returns the files and folders of someone else's that a file was made of.
func (c *Conversation) inputsOf(file Path) []Path {
	if d, noted := c.derived[file]; noted && bornAt(file) <= d.by {
		return d.from
	}
	return nil
}

func (c *Conversation) hasGone(original Path) bool {
	return !c.own[original] && !host.Exists(string(original))
}

// noteDerived records whose work ends up in the files that a line makes of others, and in their copies.
func (d *Draft) noteDerived(a *authorship, isOthers func(Path) bool) {
	inputsOf := func(file Path) []Path { return slices.Concat(a.Derived[file], a.conversation.inputsOf(file)) }
	left := maxInputs
	for _, made := range d.derived {
		file := Path(d.store.Paths.Follow(made.Path).Path)
		from := inputsOf(file) // It may be added to.
		for _, input := range made.From[:min(left, len(made.From))] {
			name, isTree := strings.CutSuffix(input, "/")
			source := Path(d.store.Paths.Follow(path.Clean(name + "/")).Path)
			state, _ := stateOf(source)
			switch original := a.conversation.originOf(source); {
			case source == file || state.Type.IsDir() && !isTree:
			case original != "":
				from = append(from, original)
			case a.Origins[source] != "":
				from = append(from, a.Origins[source])
			case state.exists() && isOthers(source):
				from = append(from, source)
			}
			from, left = append(from, inputsOf(source)...), left-1
			for inside, o := range a.conversation.origins {
				if isTree && inside.within(source) {
					from = append(from, o.from)
				}
			}
		}
		a.addInputs(file, from)
	}
	known := slices.Concat(slices.Collect(maps.Keys(a.Derived)), slices.Collect(maps.Keys(a.conversation.derived)))
	for to, source := range d.sources {
		for _, file := range known {
			if file.within(source) {
				a.addInputs(to+file[len(source):], inputsOf(file))
			}
		}
	}
}

func (a *authorship) addInputs(file Path, inputs []Path) {
	if len(inputs) > 0 {
		a.Derived[file] = slices.Compact(slices.Sorted(slices.Values(append(inputs, a.Derived[file]...))))
	}
}

// noteMembers adds the work that a checkpoint has found in the folders that go into an archive.
// Elsewhere only the loss of the whole folder is seen.
func (a *authorship) noteMembers(c *checkpoint, own []Path) {
	if a == nil {
		return
	}
	for file, inputs := range a.Derived {
		var members []Path
		for _, f := range c.Files {
			if f.exists() && f.Path != file && slices.ContainsFunc(inputs, f.Path.within) && !slices.Contains(own, f.Path) {
				members = append(members, f.Path)
			}
		}
		a.addInputs(file, members)
	}
}

func derivedBy(plan effect.Plan) (derived []effect.Derived) {
	for _, step := range plan.Steps {
		derived = append(derived, step.Derived...)
	}
	return derived
}
