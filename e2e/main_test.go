// Package e2e tests the program as its users meet it: each script under
// testdata tells one story, and the Go tests drive terminals and shells.
package e2e

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"shellfirm/internal/front/cli"
)

// detach is the variable that keeps the program from prompting on the terminal
// of whoever runs the tests.
const detach = "TEST_WITHOUT_TERMINAL"

// TestMain puts the program on PATH as "shellfirm".
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){
		"shellfirm": func() {
			if os.Getenv(detach) != "" {
				_, _ = syscall.Setsid() // It fails only for a job leader, which a script never starts.
			}
			os.Exit(cli.Main())
		},
	})
}

func TestScripts(t *testing.T) {
	topics, err := filepath.Glob("testdata/*")
	if err != nil {
		t.Fatal(err)
	}
	for _, topic := range topics {
		t.Run(filepath.Base(topic), func(t *testing.T) {
			testscript.Run(t, testscript.Params{
				Dir:                 topic,
				Setup:               isolate,
				Cmds:                map[string]func(*testscript.TestScript, bool, []string){"exits": exits},
				RequireExplicitExec: true,
			})
		})
	}
}

// isolate makes $WORK/home the home folder, and keeps git inside $WORK.
func isolate(env *testscript.Env) error {
	home := filepath.Join(env.WorkDir, "home")
	env.Vars = append(env.Vars, "HOME="+home, detach+"=1", "GIT_CONFIG_NOSYSTEM=1", "GIT_CEILING_DIRECTORIES="+filepath.Dir(env.WorkDir),
		"GIT_AUTHOR_NAME=Test", "GIT_AUTHOR_EMAIL=test@example.com",
		"GIT_COMMITTER_NAME=Test", "GIT_COMMITTER_EMAIL=test@example.com")
	return os.MkdirAll(home, 0o755)
}
