package connect

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"time"

	"shellfirm/internal/setup/probe"
	"shellfirm/internal/sys/host"
)

// hookDeadline is what agents allow a hook.
const hookDeadline = 10 * time.Second

// Probe runs the hook of a [Connected] agent as the agent would, and reports why it did not refuse a harmless line.
// In that state the entry is exactly what [Agent.Install] writes, so no command of the user's own is run.
func (a Agent) Probe(ctx context.Context, binary string) error {
	command := shellWord(binary) + " hook " + a.Name
	if at := slices.IndexFunc(a.entries, func(e entry) bool { return e.executable }); at >= 0 {
		command = shellWord(a.entries[at].path)
	}
	// Every hook reads this form. Only Cursor's looks for the command at the top.
	payload, err := json.Marshal(map[string]any{"command": probe.Line, "tool_input": map[string]string{"command": probe.Line}})
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, hookDeadline)
	defer cancel()
	out, err := a.host.Run(ctx, host.Call{Program: "/bin/sh", Args: []string{"-c", command}, Dir: a.host.Home(), Stdin: bytes.NewReader(payload)})
	failure, failed := errors.AsType[*host.ToolError](err)
	switch {
	case bytes.Contains(out, []byte(probe.Refused)), failed && strings.Contains(failure.Stderr, probe.Refused):
		return nil
	case err != nil:
		return err
	}
	return errors.New("it let the line through")
}
