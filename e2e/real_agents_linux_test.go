//go:build integration

package e2e

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"shellfirm/internal/sandbox"
)

// realAgent says how to run an agent against the stand-in model, with its own
// prompts off so that only the hook can refuse. .ci/run pins the versions.
type realAgent struct {
	name string
	api  modelAPI
	// In command and env, {url} stands for the model's address.
	command, env []string
	// settings are the user's files before connect, relative to the home folder.
	settings map[string]string
	// state is a file that connect edits and that the agent itself rewrites on every run.
	state string
	shell func(command string) toolCall
	// overwrite replaces the whole text of a file with a file tool.
	overwrite func(path, before, after string) toolCall
	// reader is the tool that must have seen a file before that, if there is one.
	reader string
}

const (
	task = "Make the calls."
	// absent stands for the content of a file that does not exist.
	absent = "<absent>"
)

func tool(name string, arguments map[string]string) toolCall {
	return toolCall{name: name, arguments: arguments}
}

func describedShell(command string) toolCall {
	return tool("bash", map[string]string{"command": command, "description": "A step of the test"})
}

var realAgents = []realAgent{{
	name: "claude-code", api: anthropicMessages,
	// Root may not skip permissions, so the tools are allowed by name.
	command:  []string{"claude", "-p", task, "--model", "sonnet", "--permission-mode", "acceptEdits", "--allowedTools", "Bash,Write"},
	env:      []string{"ANTHROPIC_BASE_URL={url}", "ANTHROPIC_API_KEY=none", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1"},
	settings: map[string]string{".claude/settings.json": "{\n    \"env\": {\"PAGER\": \"cat\"}\n}"},
	state:    ".claude.json",
	shell:    func(command string) toolCall { return tool("Bash", map[string]string{"command": command}) },
	overwrite: func(path, _, after string) toolCall {
		return tool("Write", map[string]string{"file_path": path, "content": after})
	},
}, {
	name: "codex", api: openAIResponses,
	command: []string{
		"codex", "exec", task, "-m", "gpt-5.5", "--dangerously-bypass-approvals-and-sandbox", "--dangerously-bypass-hook-trust",
		"-c", "model_provider=standin", "-c", `model_providers.standin={name="standin",base_url="{url}/v1",env_key="STANDIN_KEY"}`,
	},
	env:      []string{"STANDIN_KEY=none"},
	settings: map[string]string{".codex/config.toml": "# Mine.\nmodel_reasoning_effort = \"low\"\n", ".codex/hooks.json": absent},
	shell:    func(command string) toolCall { return tool("exec_command", map[string]string{"cmd": command}) },
	overwrite: func(path, _, after string) toolCall {
		return toolCall{name: "apply_patch", text: "*** Begin Patch\n*** Add File: " + path + "\n+" + after + "*** End Patch\n"}
	},
}, {
	name: "gemini", api: geminiContent,
	command: []string{"gemini", "-p", task, "-m", "gemini-2.5-pro", "--yolo", "--skip-trust"},
	env:     []string{"GOOGLE_GEMINI_BASE_URL={url}", "GEMINI_API_KEY=none"},
	settings: map[string]string{
		".gemini/settings.json": "{\n  // Mine.\n  \"security\": {\"auth\": {\"selectedType\": \"gemini-api-key\"}}\n}\n",
	},
	shell: func(command string) toolCall { return tool("run_shell_command", map[string]string{"command": command}) },
	overwrite: func(path, _, after string) toolCall {
		return tool("write_file", map[string]string{"file_path": path, "content": after})
	},
}, {
	name: "copilot", api: openAIChat,
	command:  []string{"copilot", "-p", task, "--yolo"},
	env:      []string{"COPILOT_PROVIDER_BASE_URL={url}/v1", "COPILOT_PROVIDER_API_KEY=none", "COPILOT_MODEL=stand-in", "COPILOT_OFFLINE=true"},
	settings: map[string]string{".copilot/mcp-config.json": "{\"mcpServers\": {}}\n", ".copilot/hooks/shellfirm.json": absent},
	shell:    describedShell,
	// Its tool "create" refuses a file that exists.
	overwrite: func(path, before, after string) toolCall {
		return tool("edit", map[string]string{"path": path, "old_str": before, "new_str": after})
	},
}, {
	name: "opencode", api: openAIChat,
	command: []string{"opencode", "run", task, "-m", "standin/stand-in", "--auto"},
	env: []string{
		"OPENCODE_DISABLE_MODELS_FETCH=1", "OPENCODE_DISABLE_AUTOUPDATE=1", "npm_config_offline=true",
		`OPENCODE_CONFIG_CONTENT={"provider":{"standin":{"npm":"@ai-sdk/openai-compatible",` +
			`"options":{"baseURL":"{url}/v1","apiKey":"none"},"models":{"stand-in":{}}}}}`,
	},
	settings: map[string]string{
		".config/opencode/opencode.jsonc":       "{\n  // Mine.\n  \"$schema\": \"https://opencode.ai/config.json\",\n}\n",
		".config/opencode/plugins/shellfirm.js": absent,
	},
	shell: describedShell,
	overwrite: func(path, _, after string) toolCall {
		return tool("write", map[string]string{"filePath": path, "content": after})
	},
}, {
	name: "qwen", api: openAIChat, reader: "read_file",
	command:  []string{"qwen", "-p", task, "--yolo", "--auth-type", "openai"},
	env:      []string{"OPENAI_BASE_URL={url}/v1", "OPENAI_API_KEY=none", "OPENAI_MODEL=stand-in"},
	settings: map[string]string{".qwen/settings.json": "{\n  \"$version\": 4,\n  \"privacy\": {\"usageStatisticsEnabled\": false}\n}\n"},
	shell:    func(command string) toolCall { return tool("run_shell_command", map[string]string{"command": command}) },
	overwrite: func(path, _, after string) toolCall {
		return tool("write_file", map[string]string{"file_path": path, "content": after})
	},
}}

// The agents really run what the hook lets through, on files that the test made.
func TestRealAgents(t *testing.T) {
	for _, agent := range realAgents {
		t.Run(agent.name, func(t *testing.T) {
			onLoopback(t, func() {
				g := connectAgent(t, agent)
				g.conversation = startConversation(t, g.box, agent)
				code := g.lossIsRefused()
				g.cleanupPasses()
				g.policyIsProtected()
				g.overwriteIsUndone()
				g.allowWorksOnce(code)
				g.end()
				g.disconnectRestoresSettings()
			})
		})
	}
}

// guarded is a connected agent at work in a repository.
type guarded struct {
	*conversation
	t     *testing.T
	box   *sandbox.Sandbox
	agent realAgent
}

const (
	teamPolicy = "version: 1\ndeny: [git:force_push]\n"
	draft      = "the only copy\n"
	// Codex refuses "rm -rf" by itself, which would hide a hook that does nothing.
	removeSource = "rm -r src"
)

func connectAgent(t *testing.T, agent realAgent) *guarded {
	t.Helper()
	box := sandbox.New(t)
	g := &guarded{t: t, box: box, agent: agent}
	box.Setenv("NO_COLOR", "1")
	box.Setenv("SHELL", "/bin/bash")
	box.Setenv("PWD", box.Host.Dir)
	box.Files("src/main.go")
	box.Write("package.json", "{}\n")
	box.Write(".gitignore", "node_modules/\n")
	box.Write(".shellfirm.yaml", teamPolicy)
	box.Git("init", "-q")
	box.Git("add", ".")
	box.Git("commit", "-qm", "Start")
	box.Files("node_modules/left-pad/index.js")
	box.Write("src/draft.go", draft)
	box.Write("notes.txt", draft)
	for name, content := range agent.settings {
		if content != absent {
			box.Write(g.inHome(name), content)
		}
	}
	mustPrint(t, box, "shellfirm", "connect", agent.name)
	return g
}

func (g *guarded) lossIsRefused() (code string) {
	told := g.call(g.agent.shell(removeSource))
	g.wantFile("src/draft.go", draft, told)
	g.wantText(told, "shellfirm refused", "Cannot be recovered: 1 file (src/draft.go)")
	found := regexp.MustCompile(`shellfirm allow (\w+)`).FindStringSubmatch(told)
	if found == nil {
		g.t.Fatalf("no code in %s", told)
	}
	return found[1]
}

func (g *guarded) cleanupPasses() {
	told := g.call(g.agent.shell("rm -r node_modules"))
	g.wantFile("node_modules/left-pad/index.js", absent, told)
}

func (g *guarded) overwrite(name, before, after string) (told string) {
	if g.agent.reader != "" {
		g.call(tool(g.agent.reader, map[string]string{"file_path": g.box.Path(name)}))
	}
	return g.call(g.agent.overwrite(g.box.Path(name), before, after))
}

func (g *guarded) policyIsProtected() {
	told := g.overwrite(".shellfirm.yaml", teamPolicy, "version: 1\n")
	g.wantFile(".shellfirm.yaml", teamPolicy, told)
	g.wantText(told, "shellfirm refused", "shellfirm:change_policy")
}

func (g *guarded) overwriteIsUndone() {
	told := g.overwrite("notes.txt", draft, "replaced\n")
	g.wantFile("notes.txt", "replaced\n", told)
	g.wantFile("notes.txt", draft, mustPrint(g.t, g.box, "shellfirm", "undo", "--yes"))
}

func (g *guarded) allowWorksOnce(code string) {
	person := &prompted{terminal: newTerminal(g.t), box: g.box}
	person.allow(code)
	person.expect(g.agent.name + " asks to run this in ~/app:\n\n    " + removeSource + "\n")
	person.solve()
	person.expect("Allowed once")
	person.exits(0)

	told := g.call(g.agent.shell(removeSource))
	g.wantFile("src/draft.go", absent, told)
	g.wantFile("src/draft.go", draft, mustPrint(g.t, g.box, "shellfirm", "undo", "--yes"))
	if g.lossIsRefused() == code {
		g.t.Errorf("the used code %s is given again", code)
	}
}

func (g *guarded) disconnectRestoresSettings() {
	const server = `"shellfirm"`
	if g.agent.state != "" {
		g.wantText(g.read(g.inHome(g.agent.state)), server)
	}
	printed := mustPrint(g.t, g.box, "shellfirm", "connect", g.agent.name, "--uninstall")
	for name, content := range g.agent.settings {
		g.wantFile(g.inHome(name), content, printed)
	}
	if g.agent.state != "" && strings.Contains(g.read(g.inHome(g.agent.state)), server) {
		g.t.Errorf("%s still has the MCP server", g.agent.state)
	}
}

func (g *guarded) inHome(name string) string { return filepath.Join(g.box.Host.Home(), name) }

func (g *guarded) read(name string) string {
	g.t.Helper()
	content, err := os.ReadFile(g.box.Path(name))
	if errors.Is(err, fs.ErrNotExist) {
		return absent
	} else if err != nil {
		g.t.Fatal(err)
	}
	return string(content)
}

// wantFile asserts a file's content after a step that gave output.
func (g *guarded) wantFile(name, want, output string) {
	g.t.Helper()
	if got := g.read(name); got != want {
		g.t.Errorf("%s is %q, want %q, after: %s", name, got, want, output)
	}
}

func (g *guarded) wantText(text string, parts ...string) {
	g.t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			g.t.Errorf("no %q in %s", part, text)
		}
	}
}
