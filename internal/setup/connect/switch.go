package connect

import (
	"path/filepath"
	"strings"

	"shellfirm/internal/sys/userfile"
)

// offSwitch is a setting of an agent's own that turns every hook off.
type offSwitch struct {
	// path is a JSON or TOML file, and is empty for an agent that has no such setting.
	path string
	// key has dots between its names, and value is written as in the file.
	key, value string
}

// remedy says how to get hooks to run again, or is empty if the switch is not thrown.
func (s offSwitch) remedy() string {
	if s.path == "" || s.setting() != s.value {
		return ""
	}
	return "remove " + s.key + " from " + s.path
}

// setting takes a file that cannot be read for one without the key, as the agent would.
func (s offSwitch) setting() (value string) {
	text, _ := userfile.Read(s.path)
	key := strings.Split(s.key, ".")
	if filepath.Ext(s.path) == ".toml" {
		statements, _ := parseTOML(text)
		found, _ := findStatement(statements, key...)
		return string(text[found.valueStart:found.valueEnd])
	}
	_, _ = editJSON(text, func(root node) error {
		value = root.text(key...)
		return nil
	})
	return value
}
