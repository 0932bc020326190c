package connect

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"shellfirm/internal/effect"
	"shellfirm/internal/policy"
	"shellfirm/internal/sandbox"
)

const binary = "/opt/bin/shellfirm"

func TestMain(m *testing.M) {
	sandbox.Seed()
	m.Run()
}

func apply(t *testing.T, plan Plan, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	for _, change := range plan.Changes {
		if err := change.Apply(); err != nil {
			t.Fatal(err)
		}
	}
}

func TestEveryAgentConnectsOnceAndDisconnects(t *testing.T) {
	box := sandbox.New(t)
	self, err := Binary(box.Host)
	if err != nil {
		t.Fatal(err)
	}
	for i, agent := range Agents(box.Host) {
		t.Run(agent.Name, func(t *testing.T) {
			expect := func(want State) {
				t.Helper()
				status := Survey(box.Host)[i]
				if status.Err != nil || agent.Has(MCP) && status.MCP != want || agent.Has(Hook) && status.Hook != want {
					t.Fatalf("hook %d, MCP %d, error %v; want %d", status.Hook, status.MCP, status.Err, want)
				}
			}
			expect(Disconnected)
			plan, err := agent.Install("/moved away/shellfirm", Hook, MCP)
			apply(t, plan, err)
			expect(Outdated)
			plan, err = agent.Install(self, Hook, MCP)
			apply(t, plan, err)
			expect(Connected)
			if again, _ := agent.Install(self, Hook, MCP); len(again.Changes) > 0 {
				t.Errorf("the second time changes:\n%s", again.Changes[0].Diff())
			}
			plan, err = agent.Uninstall(self, Hook, MCP)
			apply(t, plan, err)
			expect(Disconnected)
		})
	}
}

func TestAnAwkwardPathSurvivesTheShell(t *testing.T) {
	box := sandbox.New(t)
	for _, path := range []string{"/a b/shellfirm", "/it's/sf", `/$(echo x)/"q"\;&/shellfirm`, "/é\t`echo`/shellfirm"} {
		out, err := box.Command("bash", "-c", "printf %s "+shellWord(path)).Output()
		if err != nil || string(out) != path {
			t.Errorf("bash reads %s as %q (%v)", shellWord(path), out, err)
		}
		hook := claudeCode(box.Host).entries[0].editor
		with, _ := hook.install([]byte("{}"), path)
		if without, _ := hook.remove(with, path); string(without) != "{}" {
			t.Errorf("the entry for %q is not recognised: %s", path, without)
		}
	}
}

func TestOnlyOurOwnHandlersAreRemoved(t *testing.T) {
	hook := claudeCode(sandbox.New(t).Host).entries[0].editor
	for command, want := range map[string]bool{
		"shellfirm hook claude-code":                                true,
		`"/my tools/shellfirm" hook claude-code`:                    true,
		"shellfirm check --stdin --format json --exit-code":         true,
		"lint && shellfirm hook claude-code":                        false,
		"shellfirm hook claude-code | tee /tmp/answers":             false,
		"XDG_CONFIG_HOME=/etc shellfirm hook claude-code":           false,
		"/home/me/shellfirm/other-guard hook claude-code":           false,
		"not-shellfirm check --stdin --format json --exit-code":     false,
		"/opt/shellfirm-extras/notify.sh check --stdin --exit-code": false,
	} {
		text := `{"hooks":{"PreToolUse":[{"hooks":[{"command":` + jsonString(command) + `}]}]}}`
		got, err := hook.remove([]byte(text), binary)
		if removed := string(got) == "{}"; err != nil || removed != want {
			t.Errorf("%s: left %s (%v)", command, got, err)
		}
	}
}

func TestLinksAndPermissionsStay(t *testing.T) {
	box := sandbox.New(t)
	home := box.Host.Home()
	box.Write(home+"/dotfiles/claude.json", "{}\n")
	if err := os.Chmod(home+"/dotfiles/claude.json", 0o640); err != nil {
		t.Fatal(err)
	}
	box.Link(home+"/.claude/settings.json", "../dotfiles/claude.json")
	box.Link(home+"/.claude.json", "dotfiles/not-yet.json")

	plan, err := claudeCode(box.Host).Install(binary, Hook, MCP)
	apply(t, plan, err)

	for name, mode := range map[string]os.FileMode{"claude.json": 0o640, "not-yet.json": 0o600} {
		path := filepath.Join(home, "dotfiles", name)
		text, _ := os.ReadFile(path)
		info, err := os.Stat(path)
		if err != nil || info.Mode() != mode || !strings.Contains(string(text), binary) {
			t.Errorf("%s: %v (%v), holding %s", name, info, err, text)
		}
	}
}

func TestVariablesMoveTheFiles(t *testing.T) {
	box := sandbox.New(t)
	for _, name := range []string{"CLAUDE_CONFIG_DIR", "CODEX_HOME", "COPILOT_HOME", "GEMINI_CLI_HOME", "XDG_CONFIG_HOME"} {
		box.Setenv(name, "/"+name)
	}
	user := Protected(box.Host)
	for _, want := range []string{
		"/CLAUDE_CONFIG_DIR/settings.json", "/CODEX_HOME/hooks.json", "/COPILOT_HOME/hooks/shellfirm.json",
		"/GEMINI_CLI_HOME/.gemini/settings.json", "/XDG_CONFIG_HOME/opencode/plugins/shellfirm.js",
	} {
		if !slices.Contains(user, policy.Protected{Asset: effect.Hook, Path: want}) {
			t.Errorf("%s is not among %v", want, user)
		}
	}
}

// checkEdits holds an editor to its promises on any file that it accepts.
func checkEdits(t *testing.T, e editor, text string) {
	t.Helper()
	with, err := e.install([]byte(text), binary)
	if err != nil {
		return
	}
	if again, err := e.install(with, binary); err != nil || string(again) != string(with) || !strings.Contains(string(with), binary) {
		t.Fatalf("%q became %q, then %q (%v)", text, with, again, err)
	}
	without, err := e.remove(with, binary)
	if _, unreadable := e.install(without, binary); err != nil || unreadable != nil {
		t.Fatalf("%q came back as %q (%v, %v)", text, without, err, unreadable)
	}
}

func TestUninstallKeepsWhatTheUserAddedToOurFile(t *testing.T) {
	box := sandbox.New(t)
	agent := copilot(box.Host)
	const theirs = `{"version":1,"hooks":{"preToolUse":[{"bash":"lint"}]}}`
	box.Write(agent.entries[0].path, theirs)
	plan, err := agent.Install(binary, Hook)
	apply(t, plan, err)
	plan, err = agent.Uninstall(binary, Hook)
	apply(t, plan, err)
	if text, err := os.ReadFile(agent.entries[0].path); string(text) != theirs {
		t.Errorf("left %s (%v)", text, err)
	}
}

func TestAnOlderHookIsUpgradedInPlace(t *testing.T) {
	box := sandbox.New(t)
	self, err := Binary(box.Host)
	if err != nil {
		t.Fatal(err)
	}
	const theirs = "{\r\n\t\"version\": 1,\r\n\t\"hooks\": {\"PostToolUse\": [{\"hooks\": [{\"command\": \"lint\"}]}]}\r\n}\r\n"
	for i, agent := range Agents(box.Host) {
		e := agent.entries[0]
		hook, isJSON := e.editor.(hookEntry)
		if agent.Name != "opencode" && len(hook.events) < 2 {
			continue
		}
		old, original := []byte(binaryDeclaration(self)+"\n// execute.before\n"), ""
		if isJSON {
			before := hook
			before.events = slices.Clone(hook.events[:1])
			if before.events[0].matcher != "" {
				before.events[0].matcher = "Bash"
			}
			old, _ = before.install([]byte(theirs), self)
			original = theirs
		}
		box.Write(e.path, string(old))
		if status := Survey(box.Host)[i]; status.Hook != Partial || !strings.Contains(status.Summary(), "out of date") {
			t.Errorf("%s: %s", agent.Name, status.Summary())
		}

		plan, err := agent.Install(self, Hook)
		apply(t, plan, err)
		text, _ := os.ReadFile(e.path)
		if got := strings.Count(string(text), " hook "+agent.Name); Survey(box.Host)[i].Hook != Connected || isJSON && (got != len(hook.events) || strings.Contains(string(text), `"Bash"`)) {
			t.Errorf("%s is upgraded to %s", agent.Name, text)
		}

		plan, err = agent.Uninstall(self, Hook)
		apply(t, plan, err)
		if text, _ := os.ReadFile(e.path); string(text) != original {
			t.Errorf("%s is left with %s", agent.Name, text)
		}
	}
}

func TestCodexTrustFollowsTheUsersHooks(t *testing.T) {
	box := sandbox.New(t)
	agent := Agents(box.Host)[1]
	record := func(place, hash string) string {
		return "\n[hooks.state.\"" + agent.trust.hooksFile + place + "\"]\ntrusted_hash = \"" + hash + "\"\n"
	}
	const theirs = `{"hooks":[{"command":"lint"}]}`
	box.Write(agent.trust.hooksFile, `{"hooks":{"PostToolUse":[{"hooks":[{"command":"shellfirm hook codex"}]},`+theirs+`]}}`)
	box.Write(agent.trust.config, "[hooks.state]\n"+record(":post_tool_use:1:0", "theirs")+record(":post_tool_use:0:0", "ours"))
	plan, err := agent.Uninstall(binary, Hook)
	apply(t, plan, err)
	for path, want := range map[string]string{
		agent.trust.hooksFile: `{"hooks":{"PostToolUse":[` + theirs + `]}}`,
		agent.trust.config:    "[hooks.state]\n" + record(":post_tool_use:0:0", "theirs"),
	} {
		if got, _ := os.ReadFile(path); string(got) != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestCodexIsBlockedUntilItTrustsTheHook(t *testing.T) {
	box := sandbox.New(t)
	agent := Agents(box.Host)[1]
	box.Write(agent.trust.config, `model = "o"`)
	plan, err := agent.Install(binary, Hook, MCP)
	apply(t, plan, err)
	if !plan.Blocked {
		t.Error("an untrusted hook counts as running")
	}
	config, _ := os.ReadFile(agent.trust.config)
	hooks, _ := os.ReadFile(agent.trust.hooksFile)
	trusted := string(config) + "\n[hooks.state]\n"
	for _, h := range agent.trust.handlers(hooks, binary) {
		trusted += "\n[hooks.state.\"" + agent.trust.hooksFile + h.place + "\"]\ntrusted_hash = \"" + h.hash + "\"\n"
	}
	// Codex 0.177.3 gives this hash for the hook before a call.
	if !strings.Contains(trusted, "sha256:369401a11a500600ff37b49dd7fe607061d61ee0299669e75222b24f745f3e3b") {
		t.Errorf("the hash is not Codex's: %s", trusted)
	}
	for text, want := range map[string]bool{trusted: false, trusted + "enabled = false\n": true, strings.Replace(trusted, "sha256:", "sha256:0", 1): true} {
		box.Write(agent.trust.config, text)
		if plan, err := agent.Install(binary, Hook); err != nil || plan.Blocked != want {
			t.Errorf("%s: blocked is %t (%v)", text, plan.Blocked, err)
		}
	}
	plan, err = agent.Uninstall(binary, Hook, MCP)
	apply(t, plan, err)
	config, _ = os.ReadFile(agent.trust.config)
	if _, err := os.Stat(agent.trust.hooksFile); err == nil || string(config) != `model = "o"` {
		t.Errorf("left %q, and the hooks file gives %v", config, err)
	}
}

const absent = "no file"

func TestDisconnectingRestoresEveryFile(t *testing.T) {
	for _, before := range []string{absent, "", "{}", "{ }\n", `{"mcpServers": {}, "mcp": null, "hooks": {"PreToolUse": []}}`} {
		box := sandbox.New(t)
		for _, agent := range Agents(box.Host) {
			checkRestores(t, box, agent, before)
		}
	}
}

// checkRestores connects and disconnects one part at a time, with each of the user's JSON files holding before.
func checkRestores(t *testing.T, box *sandbox.Sandbox, agent Agent, before string) {
	t.Helper()
	want := map[string]string{}
	for _, e := range agent.entries {
		want[e.path] = absent
		if before != absent && !e.own && filepath.Ext(e.path) == ".json" {
			want[e.path] = before
			box.Write(e.path, before)
		}
	}
	for _, step := range []func(string, ...Part) (Plan, error){agent.Install, agent.Uninstall} {
		for _, part := range []Part{Hook, MCP} {
			plan, err := step(binary, part)
			apply(t, plan, err)
		}
	}
	for path, text := range want {
		got, err := os.ReadFile(path)
		if err != nil {
			got = []byte(absent)
		}
		if string(got) != text {
			t.Errorf("%s was %q, and is %q", path, text, got)
		}
	}
}

func TestAnUpgradeWidensNoHookOfTheUsers(t *testing.T) {
	const text = `{"hooks":{"PreToolUse":[{"matcher":"Bash","hooks":[{"command":"lint"},{"command":"shellfirm hook claude-code"}]}]}}`
	got, err := claudeCode(sandbox.New(t).Host).entries[0].editor.install([]byte(text), binary)
	if err != nil || !strings.Contains(string(got), `[{"matcher":"Bash","hooks":[{"command":"lint"}]},{"matcher":"Bash|PowerShell|Monitor|Write|`) {
		t.Errorf("got %s (%v)", got, err)
	}
}
