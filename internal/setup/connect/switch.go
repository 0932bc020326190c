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

// fix says how to get hooks to run again, or is empty if they are not switched off.
func (s offSwitch) fix() string {
	if s.path == "" || s.setting() != s.value {
		return ""
	}
	return "remove " + s.key + " from " + s.path
}

// setting returns the key's value. An unreadable file gives "", since the agent ignores it too.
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
