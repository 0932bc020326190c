package e2e

import (
	"os"
	"strings"
	"testing"

	"shellfirm/internal/config"
	"shellfirm/internal/sandbox"
)

func TestConfigResetAsksFirst(t *testing.T) {
	const settings = "challenge: Enter\n"
	for keys, want := range map[string]struct {
		code int
		kept bool
	}{"\x03": {1, true}, "yes\r": {0, false}} {
		box := sandbox.New(t)
		path := config.SettingsPath(box.Host)
		box.Write(path, settings)
		tm := startTerminal(t, box.Command("shellfirm", "config", "reset"))
		tm.expect("to the defaults.")
		tm.expect("›")
		tm.send(keys)
		code := tm.wait()
		text, err := os.ReadFile(path)
		if kept := strings.Contains(string(text), settings); err != nil || code != want.code || kept != want.kept {
			t.Errorf("%q: exit code %d, settings kept: %t, %v; want %+v", keys, code, kept, err, want)
		}
	}
}
