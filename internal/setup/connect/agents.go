package connect

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"

	"shellfirm/internal/effect"
	"shellfirm/internal/policy"
	"shellfirm/internal/setup/uninstalled"
	"shellfirm/internal/sys/host"
)

// Agents returns every agent that can be connected, with its files on h.
func Agents(h host.Host) []Agent {
	agents := []Agent{
		claudeCode(h), codex(h), gemini(h), cursor(h), copilot(h), openCode(h), windsurf(h), zed(h), cline(h),
		qwen(h), crush(h), kiro(h), goose(h), droid(h), amp(h),
	}
	for i := range agents {
		agents[i].host = h
	}
	return agents
}

// Protected lists the program, and the files that hold an agent's hook or can switch it off.
func Protected(h host.Host) (protected []policy.Protected) {
	add := func(asset effect.Asset, path string) {
		protected = append(protected, policy.Protected{Asset: asset, Path: path})
	}
	for _, agent := range Agents(h) {
		own := slices.Clone(agent.otherFiles)
		for _, s := range agent.off {
			own = append(own, s.path)
		}
		for _, e := range agent.entries {
			if e.part == Hook {
				own = append(own, e.path)
			}
		}
		for _, path := range append(slices.DeleteFunc(slices.Compact(own), func(path string) bool { return !filepath.IsAbs(path) }), agent.projectFiles...) {
			add(effect.Hook, path)
		}
	}
	if dir := uninstalled.Dir(h); dir != "" {
		add(effect.Hook, dir)
		add(effect.UndoStore, filepath.Dir(dir)) // It is the store's too, unless XDG_STATE_HOME has moved that.
	}
	if binary, err := Binary(h); err == nil {
		add(effect.Program, binary)
	}
	return protected
}

// These are the forms of MCP entry that most agents share.
var (
	plainServer = serverEntry{list: "mcpServers", fields: `{"command":%s,"args":["mcp"]}`}
	typedServer = serverEntry{list: "mcpServers", fields: `{"type":"stdio","command":%s,"args":["mcp"]}`}
)

// commandHandler is the form of handler that most agents share.
const commandHandler = `{"type":"command","command":%s,"timeout":10}`

func claudeCode(h host.Host) Agent {
	moved := h.Getenv("CLAUDE_CONFIG_DIR")
	folder := cmp.Or(moved, filepath.Join(h.Home(), ".claude"))
	settings := filepath.Join(folder, "settings.json")
	return Agent{
		Name: "claude-code", Title: "Claude Code", folder: folder, program: "claude",
		entries: []entry{
			{part: Hook, path: settings, strict: true, editor: hookEntry{
				agent: "claude-code", key: "command", grouped: true,
				events: on("Bash|PowerShell|Monitor|Write|Edit|MultiEdit|NotebookEdit", commandHandler, "PreToolUse", "PostToolUse", "PostToolUseFailure"),
			}, step: "Trust each project folder when Claude Code asks: until then an interactive session runs no hook there."},
			{part: MCP, path: filepath.Join(cmp.Or(moved, h.Home()), ".claude.json"), strict: true, editor: typedServer,
				step: "Restart Claude Code to load the MCP server."},
		},
		upstreamFile: settings,
		off:          []offSwitch{{settings, "disableAllHooks", "true"}},
		projectFiles: []string{".claude/settings.json", ".claude/settings.local.json"},
	}
}

func codex(h host.Host) Agent {
	folder := cmp.Or(h.Getenv("CODEX_HOME"), filepath.Join(h.Home(), ".codex"))
	config, hooks := filepath.Join(folder, "config.toml"), filepath.Join(folder, "hooks.json")
	hook := hookEntry{
		agent: "codex", key: "command", grouped: true,
		events: on("^(Bash|apply_patch)$", commandHandler, "PreToolUse", "PostToolUse"),
	}
	return Agent{
		Name: "codex", Title: "Codex CLI", folder: folder, program: "codex",
		entries: []entry{
			{part: Hook, path: hooks, strict: true, editor: hook},
			{part: MCP, path: config, editor: tomlServer{}},
		},
		off:          []offSwitch{{config, "features.hooks", "false"}, {config, "features.codex_hooks", "false"}},
		trust:        trustStore{config, hooks, hook},
		projectFiles: []string{".codex/hooks.json", ".codex/config.toml"},
	}
}

func gemini(h host.Host) Agent {
	folder := filepath.Join(cmp.Or(h.Getenv("GEMINI_CLI_HOME"), h.Home()), ".gemini")
	settings := filepath.Join(folder, "settings.json")
	return Agent{
		Name: "gemini", Title: "Gemini CLI", folder: folder, program: "gemini",
		entries: []entry{
			{part: Hook, path: settings, editor: hookEntry{
				agent: "gemini", key: "command", grouped: true,
				// Gemini counts in milliseconds.
				events: on("^(run_shell_command|write_file|replace)$", `{"name":"shellfirm","type":"command","command":%s,"timeout":10000}`, "BeforeTool", "AfterTool"),
			}, step: "Restart Gemini CLI, and trust each project folder: it runs no hook in an untrusted one."},
			{part: MCP, path: settings, editor: plainServer},
		},
		off:          []offSwitch{{settings, "hooksConfig.enabled", "false"}, {settings, "hooksConfig.disabled", "shellfirm"}},
		projectFiles: []string{".gemini/settings.json"},
	}
}

func cursor(h host.Host) Agent {
	const (
		fileTools = "^(Write|Edit|StrReplace|EditNotebook|ApplyPatch|Delete)$"
		before    = `{"command":%s,"timeout":10,"failClosed":true}`
		// Failing closed would make an error of the empty answer after a call.
		after = `{"command":%s,"timeout":10}`
	)
	folder := filepath.Join(h.Home(), ".cursor")
	return Agent{
		Name: "cursor", Title: "Cursor", folder: folder, program: "cursor",
		entries: []entry{
			{part: Hook, path: filepath.Join(folder, "hooks.json"), strict: true, editor: hookEntry{
				agent: "cursor", key: "command", versioned: true,
				events: []event{
					{"beforeShellExecution", "", before}, {"afterShellExecution", "", after},
					{"preToolUse", fileTools, before}, {"postToolUse", fileTools, after},
				},
			}},
			{part: MCP, path: filepath.Join(folder, "mcp.json"), editor: typedServer},
		},
		upstreamFile: filepath.Join(h.Dir, ".cursor", "mcp.json"),
		projectFiles: []string{".cursor/hooks.json"},
	}
}

func copilot(h host.Host) Agent {
	folder := cmp.Or(h.Getenv("COPILOT_HOME"), filepath.Join(h.Home(), ".copilot"))
	return Agent{
		Name: "copilot", Title: "GitHub Copilot CLI", folder: folder, program: "copilot",
		entries: []entry{
			{part: Hook, path: filepath.Join(folder, "hooks", "shellfirm.json"), strict: true, own: true, editor: hookEntry{
				agent: "copilot", key: "bash", versioned: true,
				events: on("bash|powershell|create|edit|str_replace_editor|apply_patch", `{"type":"command","bash":%s,"timeoutSec":10}`,
					"preToolUse", "postToolUse", "postToolUseFailure"),
			}, step: "Restart Copilot CLI to load the hook."},
			{part: MCP, path: filepath.Join(folder, "mcp-config.json"), editor: serverEntry{
				list: "mcpServers", fields: `{"type":"stdio","command":%s,"args":["mcp"],"tools":["*"]}`,
			}},
		},
		off: []offSwitch{{filepath.Join(folder, "settings.json"), "disableAllHooks", "true"}},
		projectFiles: []string{
			".github/hooks/shellfirm.json", ".github/copilot/settings.json", ".github/copilot/settings.local.json",
		},
	}
}

func openCode(h host.Host) Agent {
	folder := filepath.Join(xdgConfig(h), "opencode")
	config := firstPresent(folder, "opencode.jsonc", "opencode.json")
	return Agent{
		Name: "opencode", Title: "OpenCode", folder: folder, program: "opencode",
		entries: []entry{
			{part: Hook, path: filepath.Join(folder, "plugins", "shellfirm.js"), own: true, editor: ownFile{source: openCodeSource, naming: binaryDeclaration},
				step: "Restart OpenCode (1.18.29 or later) to load the plugin."},
			// OpenCode 2 still reads version 1's list, so its own is used only where it exists.
			{part: MCP, path: config, editor: serverEntry{
				list: "mcp", sublist: "servers", fields: `{"type":"local","command":[%s,"mcp"]}`,
			}},
		},
		projectFiles: []string{".opencode/plugins/shellfirm.js"},
	}
}

func windsurf(h host.Host) Agent {
	folder := filepath.Join(h.Home(), ".codeium", "windsurf")
	return Agent{
		Name: "windsurf", Title: "Windsurf", folder: folder, program: "windsurf",
		entries: []entry{
			{part: Hook, path: filepath.Join(folder, "hooks.json"), strict: true, editor: hookEntry{
				agent: "windsurf", key: "command",
				events: on("", `{"command":%s,"show_output":true}`, "pre_run_command", "post_run_command", "pre_write_code", "post_write_code"),
			}, step: "Restart Windsurf to load the hook."},
			// It reads the first under its new name, Devin Desktop, and the second before that.
			{part: MCP, path: filepath.Join(xdgConfig(h), "devin", "mcp_config.json"), editor: plainServer},
			{part: MCP, path: filepath.Join(folder, "mcp_config.json"), editor: plainServer},
		},
		projectFiles: []string{".windsurf/hooks.json"},
	}
}

func zed(h host.Host) Agent {
	folder := filepath.Join(appConfig(h, ".config"), "zed")
	return Agent{Name: "zed", Title: "Zed", folder: folder, program: "zed", entries: []entry{
		{part: MCP, path: filepath.Join(folder, "settings.json"), editor: serverEntry{list: "context_servers", fields: plainServer.fields}},
	}}
}

func cline(h host.Host) Agent {
	const (
		mark    = `# "shellfirm connect cline" writes this file, and replaces any edit to it.`
		servers = "settings/cline_mcp_settings.json"
	)
	script := ownFile{
		source: "#!/bin/sh\n" + mark + "\nexec shellfirm hook cline\n", mark: mark,
		naming: func(binary string) string { return "exec " + shellWord(binary) + " hook" },
	}
	folder, hooks := filepath.Join(h.Home(), ".cline"), filepath.Join(h.Home(), "Documents", "Cline", "Hooks")
	agent := Agent{
		Name: "cline", Title: "Cline", folder: folder, program: "cline",
		entries: []entry{
			{part: Hook, path: filepath.Join(hooks, "PreToolUse"), own: true, executable: true, editor: script,
				step: "Switch hooks on in Cline's settings: until then it runs none."},
			{part: Hook, path: filepath.Join(hooks, "PostToolUse"), own: true, executable: true, editor: script},
			{part: MCP, path: filepath.Join(folder, "data", servers), strict: true, editor: plainServer},
		},
	}
	// Before version 4, the extension keeps its servers in VS Code's storage.
	storage := filepath.Join(appConfig(h, "Library/Application Support"), "Code", "User", "globalStorage", "saoudrizwan.claude-dev")
	if _, err := os.Stat(storage); err == nil {
		agent.folder = storage
		agent.entries = append(agent.entries, entry{part: MCP, path: filepath.Join(storage, servers), strict: true, editor: plainServer})
	}
	return agent
}

func qwen(h host.Host) Agent {
	folder := filepath.Join(h.Home(), ".qwen")
	settings := filepath.Join(folder, "settings.json")
	return Agent{
		Name: "qwen", Title: "Qwen Code", folder: folder, program: "qwen",
		entries: []entry{
			{part: Hook, path: settings, editor: hookEntry{
				agent: "qwen", key: "command", grouped: true,
				// Qwen Code counts in milliseconds.
				events: on("^(run_shell_command|write_file|edit|replace)$", `{"type":"command","command":%s,"timeout":10000}`,
					"PreToolUse", "PostToolUse", "PostToolUseFailure"),
			}, step: "Restart Qwen Code to load the hook."},
			{part: MCP, path: settings, editor: plainServer},
		},
		off:          []offSwitch{{settings, "disableAllHooks", "true"}},
		projectFiles: []string{".qwen/settings.json"},
	}
}

func crush(h host.Host) Agent {
	folder := filepath.Join(xdgConfig(h), "crush")
	settings := filepath.Join(folder, "crush.json")
	return Agent{
		Name: "crush", Title: "Crush", folder: folder, program: "crush",
		entries: []entry{
			{part: Hook, path: settings, strict: true, editor: hookEntry{
				agent: "crush", key: "command",
				events: on("^(bash|write|edit|multiedit)$", `{"command":%s,"timeout":10}`, "PreToolUse"),
			}, step: "Restart Crush to load the hook."},
			{part: MCP, path: settings, editor: serverEntry{list: "mcp", fields: typedServer.fields}},
		},
		projectFiles: []string{"crush.json", ".crush.json"},
	}
}

func kiro(h host.Host) Agent {
	// There is no matcher, because its tools go by several names.
	const source = `{
  "version": "v1",
  "hooks": [
    {"name": "shellfirm-before", "trigger": "PreToolUse", "action": {"type": "command", "command": "shellfirm hook kiro"}},
    {"name": "shellfirm-after", "trigger": "PostToolUse", "action": {"type": "command", "command": "shellfirm hook kiro"}}
  ]
}
`
	folder := filepath.Join(h.Home(), ".kiro")
	return Agent{
		Name: "kiro", Title: "Kiro", folder: folder, program: "kiro-cli",
		entries: []entry{
			{part: Hook, path: filepath.Join(folder, "hooks", "shellfirm.json"), own: true,
				editor: ownFile{source: source, naming: hookEntry{agent: "kiro"}.command},
				step:   "Use Kiro CLI 3 or later: older versions skip the hook."},
			{part: MCP, path: filepath.Join(folder, "settings", "mcp.json"), editor: plainServer},
		},
	}
}

func goose(h host.Host) Agent {
	const manifest = `{"name": "shellfirm", "version": "1.0.0", "description": "Checks commands and file changes before they run"}` + "\n"
	folder, plugin := filepath.Join(xdgConfig(h), "goose"), filepath.Join(h.Home(), ".agents", "plugins", "shellfirm")
	return Agent{
		// An unrelated database tool is also called goose, so only the folder counts.
		Name: "goose", Title: "Goose", folder: folder,
		entries: []entry{
			{part: Hook, path: filepath.Join(plugin, "hooks", "hooks.json"), strict: true, own: true, editor: hookEntry{
				agent: "goose", key: "command", grouped: true,
				events: on("^(developer__)?(shell|write|edit|text_editor)$", commandHandler, "PreToolUse", "PostToolUse", "PostToolUseFailure"),
			}, step: "Restart Goose to load the hook."},
			{part: Hook, path: filepath.Join(plugin, "plugin.json"), own: true, editor: ownFile{source: manifest}},
		},
		off:          []offSwitch{{filepath.Join(folder, "settings.json"), "disabledPlugins", "shellfirm"}},
		projectFiles: []string{".config/goose/settings.json"},
	}
}

func droid(h host.Host) Agent {
	folder := filepath.Join(h.Home(), ".factory")
	// Making a hooks.json would hide the hooks that the user has in settings.json.
	hooks := firstPresent(folder, "hooks.json", "hooks/hooks.json", "settings.json")
	return Agent{
		Name: "droid", Title: "Factory Droid", folder: folder, program: "droid",
		entries: []entry{
			{part: Hook, path: hooks, editor: hookEntry{
				agent: "droid", key: "command", grouped: true, unwrapped: filepath.Base(hooks) == "hooks.json",
				events: on("Execute|Create|Edit|MultiEdit|ApplyPatch", commandHandler, "PreToolUse", "PostToolUse"),
			}, step: "Restart Droid to load the hook."},
			{part: MCP, path: filepath.Join(folder, "mcp.json"), editor: typedServer},
		},
		otherFiles:   []string{filepath.Join(folder, "hooks.json"), filepath.Join(folder, "hooks", "hooks.json")},
		projectFiles: []string{".factory/hooks.json", ".factory/settings.json"},
	}
}

func amp(h host.Host) Agent {
	folder := filepath.Join(xdgConfig(h), "amp")
	return Agent{
		Name: "amp", Title: "Amp", folder: folder, program: "amp",
		entries: []entry{
			{part: Hook, path: filepath.Join(folder, "plugins", "shellfirm.ts"), own: true,
				editor: ownFile{source: ampSource, naming: binaryDeclaration}, step: "Restart Amp to load the plugin."},
			{part: MCP, path: firstPresent(folder, "settings.jsonc", "settings.json"), editor: serverEntry{list: "amp.mcpServers", fields: plainServer.fields}},
		},
	}
}

// firstPresent returns the first of some files in a folder that exists, or else the last.
func firstPresent(folder string, names ...string) (path string) {
	for _, name := range names {
		path = filepath.Join(folder, name)
		if _, err := os.Stat(path); err == nil {
			break
		}
	}
	return path
}

// appConfig returns the folder of a desktop program's settings, which on macOS is onMac within the home.
func appConfig(h host.Host, onMac string) string {
	if h.System == host.MacOS {
		return filepath.Join(h.Home(), onMac)
	}
	return xdgConfig(h)
}

func xdgConfig(h host.Host) string {
	if dir := h.Getenv("XDG_CONFIG_HOME"); filepath.IsAbs(dir) {
		return dir
	}
	return filepath.Join(h.Home(), ".config")
}
