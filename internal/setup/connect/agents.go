package connect

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"

	"shellfirm/internal/effect"
	"shellfirm/internal/policy"
	"shellfirm/internal/sys/host"
)

// Agents returns every agent that can be connected, with its files on h.
func Agents(h host.Host) []Agent {
	return []Agent{claudeCode(h), codex(h), gemini(h), cursor(h), copilot(h), openCode(h), windsurf(h), zed(h), cline(h)}
}

// Protected lists the program, and the files that hold an agent's hook or can switch it off.
func Protected(h host.Host) (protected []policy.Protected) {
	add := func(asset effect.Asset, path string) {
		protected = append(protected, policy.Protected{Asset: asset, Path: path})
	}
	for _, agent := range Agents(h) {
		own := []string{agent.off.path}
		for _, e := range agent.entries {
			if e.part == Hook {
				own = append(own, e.path)
			}
		}
		for _, path := range append(slices.DeleteFunc(own, func(path string) bool { return !filepath.IsAbs(path) }), agent.projectFiles...) {
			add(effect.Hook, path)
		}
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
			}, step: "Trust each project folder when Claude Code asks: until then it runs no hook there."},
			{part: MCP, path: filepath.Join(cmp.Or(moved, h.Home()), ".claude.json"), strict: true, editor: typedServer,
				step: "Restart Claude Code to load the MCP server."},
		},
		upstreamFile: settings,
		off:          offSwitch{settings, "disableAllHooks", "true"},
		projectFiles: []string{".claude/settings.json", ".claude/settings.local.json"},
	}
}

func codex(h host.Host) Agent {
	folder := cmp.Or(h.Getenv("CODEX_HOME"), filepath.Join(h.Home(), ".codex"))
	config := filepath.Join(folder, "config.toml")
	return Agent{
		Name: "codex", Title: "Codex CLI", folder: folder, program: "codex",
		entries: []entry{
			{part: Hook, path: filepath.Join(folder, "hooks.json"), strict: true, editor: hookEntry{
				agent: "codex", key: "command", grouped: true, positional: true,
				events: on("^(Bash|apply_patch)$", commandHandler, "PreToolUse", "PostToolUse"),
			}, step: "Open /hooks in Codex and trust the shellfirm hooks: until then Codex skips them."},
			{part: MCP, path: config, editor: tomlServer{}},
		},
		off:          offSwitch{config, "features.hooks", "false"},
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
		off:          offSwitch{settings, "hooksConfig.enabled", "false"},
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
		off: offSwitch{filepath.Join(folder, "settings.json"), "disableAllHooks", "true"},
		projectFiles: []string{
			".github/hooks/shellfirm.json", ".github/copilot/settings.json", ".github/copilot/settings.local.json",
		},
	}
}

func openCode(h host.Host) Agent {
	folder := filepath.Join(xdgConfig(h), "opencode")
	config := filepath.Join(folder, "opencode.jsonc")
	if _, err := os.Stat(config); err != nil {
		config = filepath.Join(folder, "opencode.json")
	}
	return Agent{
		Name: "opencode", Title: "OpenCode", folder: folder, program: "opencode",
		entries: []entry{
			{part: Hook, path: filepath.Join(folder, "plugins", "shellfirm.js"), own: true, editor: plugin{},
				step: "Restart OpenCode (1.18.29 or later) to load the plugin."},
			// OpenCode 2 still reads version 1's list, so its own is used only where it exists.
			{part: MCP, path: config, editor: serverEntry{
				list: "mcp", sublist: "servers", fields: `{"type":"local","command":[%s,"mcp"]}`,
			}},
		},
		projectFiles: []string{".opencode/plugins/shellfirm.js"},
	}
}

// serverOnly describes an agent that has no hook. Its settings are in file, within folder.
func serverOnly(name, title, folder, file string, server entry) Agent {
	server.part, server.path = MCP, filepath.Join(folder, file)
	return Agent{Name: name, Title: title, folder: folder, program: name, entries: []entry{server}}
}

func windsurf(h host.Host) Agent {
	return serverOnly("windsurf", "Windsurf", filepath.Join(h.Home(), ".codeium", "windsurf"), "mcp_config.json", entry{editor: plainServer})
}

func zed(h host.Host) Agent {
	server := serverEntry{list: "context_servers", fields: plainServer.fields}
	return serverOnly("zed", "Zed", filepath.Join(appConfig(h, ".config"), "zed"), "settings.json", entry{editor: server})
}

func cline(h host.Host) Agent {
	folder := filepath.Join(appConfig(h, "Library/Application Support"), "Code", "User", "globalStorage", "saoudrizwan.claude-dev")
	return serverOnly("cline", "Cline", folder, "settings/cline_mcp_settings.json", entry{strict: true, editor: plainServer})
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
