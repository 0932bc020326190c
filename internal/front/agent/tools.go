package agent

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"shellfirm/internal/lang/patch"
	"shellfirm/internal/lang/shell"
)

// tool is a call of one of an agent's tools, whatever the form of its payload.
type tool struct {
	name string
	// input is an object, a string that holds one, or the bare text of a patch.
	input json.RawMessage
}

// fileTools holds the names of the agents' file tools, in lower case, by what each does.
var fileTools = map[patch.Action]string{
	patch.Write: "write write_file create create_file write_to_file fs_write text_editor editor",
	patch.Edit: "edit multiedit notebookedit replace edit_file strreplace str_replace str_replace_editor str_replace_based_edit_tool search_replace " +
		"fs_append replace_in_file replace_string_in_file multi_replace_string_in_file insert_edit_into_file edit_notebook_file editnotebook",
	patch.Delete: "delete delete_file",
}

var (
	patchTools = []string{"apply_patch", "applypatch", "patch"}
	pathKeys   = []string{"file_path", "filePath", "path", "notebook_path", "absolute_path", "target_file", "target_notebook"}
)

// read returns the line that a call amounts to. A tool that is not known counts as a shell
// if its input holds a command, since agents load each other's hooks and name their tools as they like.
func (t tool) read(shellTools []string) (Call, error) {
	name, input := strings.ToLower(t.name), object{"input": t.input}.object("input")
	if t.name == "" || slices.Contains(shellTools, t.name) {
		command, err := input.command()
		return Call{Command: command}, err
	}
	if slices.Contains(patchTools, name) {
		text := cmp.Or(input.text("command"), input.text("patchText"), input.text("patch"), input.text("input"), object{"input": t.input}.text("input"))
		return fileCall(patch.Changes(text))
	}
	for action, names := range fileTools {
		if slices.Contains(strings.Fields(names), name) && input.text("command") != "view" {
			return fileCall(changesIn(input, action))
		}
	}
	// Our own MCP tools take a command in order to check it.
	if command := input.text("command"); command != "" && !strings.Contains(name, "shellfirm") && !slices.Contains(mcpTools, name) && input.text("path") == "" {
		return Call{Command: command}, nil
	}
	return Call{}, errOtherTool
}

var mcpTools = []string{"check_command", "suggest_alternative", "explain_risk"}

// changesIn returns a change for the file that an input names, and for each in its list of edits.
func changesIn(input object, action patch.Action) (changes []patch.Change) {
	var parts []object
	_ = json.Unmarshal(input["replacements"], &parts) // Most tools take one file.
	for _, part := range append(parts, input) {
		if at := slices.IndexFunc(pathKeys, func(key string) bool { return part.text(key) != "" }); at >= 0 {
			changes = append(changes, patch.Change{Action: action, Path: part.text(pathKeys[at])})
		}
	}
	return changes
}

// fileCall words some changes as a line, so that rules, undo, approvals and the audit log need nothing else.
// A call that names no file is one that the agent itself will refuse.
func fileCall(changes []patch.Change) (Call, error) {
	if len(changes) == 0 {
		return Call{}, errOtherTool
	}
	var commands []string
	for _, change := range changes {
		if strings.ContainsRune(change.Path+change.To, 0) {
			return Call{}, errors.New("a path in the input holds a NUL byte")
		}
		command := string(change.Action) + " " + quotePath(change.Path)
		if change.Action == patch.Move {
			command += " " + quotePath(change.To)
		}
		commands = append(commands, command)
	}
	return Call{Command: strings.Join(commands, "; "), isFileTool: true}, nil
}

// quotePath returns one word for a path, in which only a leading "~/" means anything, as it does to the agents.
func quotePath(file string) string {
	home := ""
	if rest, atHome := strings.CutPrefix(file, "~/"); atHome {
		home, file = "~/", rest
	} else if strings.HasPrefix(file, "-") {
		file = "./" + file
	}
	return home + shell.Quote(file)
}
