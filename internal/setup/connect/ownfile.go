package connect

import (
	"bytes"
	_ "embed"
	"errors"
	"strings"
)

var (
	//go:embed opencode.js
	openCodeSource string
	//go:embed amp.js
	ampSource string
)

// ownFile is a whole file of ours, such as a plugin.
type ownFile struct {
	source string
	// naming returns the text that names a binary. In source, that binary is "shellfirm".
	naming func(binary string) string
	// mark is set where the agent fixes the file's name. A file without it is the user's.
	mark string
}

func binaryDeclaration(binary string) string { return "const binary = " + jsonString(binary) }

func (f ownFile) isTheUsers(text []byte) bool {
	return len(text) > 0 && !bytes.Contains(text, []byte(f.mark))
}

func (f ownFile) install(text []byte, binary string) ([]byte, error) {
	switch {
	case f.isTheUsers(text):
		return nil, errors.New("this hook is your own, and the agent takes only one file for the event")
	case f.naming == nil:
		return []byte(f.source), nil
	}
	return []byte(strings.ReplaceAll(f.source, f.naming("shellfirm"), f.naming(binary))), nil
}

func (f ownFile) starts(text []byte, binary string) bool {
	return f.naming != nil && bytes.Contains(text, []byte(f.naming(binary)))
}

func (f ownFile) remove(text []byte, _ string) ([]byte, error) {
	if f.isTheUsers(text) {
		return text, nil
	}
	return nil, nil
}
