package connect

import (
	_ "embed"
	"strings"
)

//go:embed opencode.js
var pluginSource string

// plugin is OpenCode's plugin, a whole file of ours.
type plugin struct{}

func (plugin) install(_ []byte, binary string) ([]byte, error) {
	const declaration = "const binary = "
	return []byte(strings.Replace(pluginSource, declaration+`"shellfirm"`, declaration+jsonString(binary), 1)), nil
}

func (plugin) remove([]byte, string) ([]byte, error) { return nil, nil }
