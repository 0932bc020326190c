//go:build integration

package e2e

import (
	"encoding/json"
	"os/exec"
	"strings"
	"testing"

	"shellfirm/internal/front/report"
	"shellfirm/internal/sandbox"
)

// mustPrint runs a program in the sandbox and returns its standard output.
func mustPrint(t *testing.T, box *sandbox.Sandbox, program string, args ...string) string {
	t.Helper()
	var stderr strings.Builder
	cmd := box.Command(program, args...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s %q: %v\n%s%s", program, args, err, out, &stderr)
	}
	return string(out)
}

// The inspector is the MCP project's own client, and checks each result against its schema.
func TestMCPInspector(t *testing.T) {
	box := sandbox.New(t)
	box.Files("src/a.go", "src/b.go")
	// It starts the server from the entry that connect wrote.
	mustPrint(t, box, "shellfirm", "connect", "cursor", "--mcp-only")
	for _, era := range []string{"legacy", "modern"} {
		inspect := func(args ...string) string {
			return mustPrint(t, box, "mcp-inspector", append([]string{
				"--cli", "--config", box.Host.Home() + "/.cursor/mcp.json", "--server", "shellfirm", "--protocol-era", era,
			}, args...)...)
		}
		if tools := inspect("--method", "tools/list", "--strict"); strings.Count(tools, `"outputSchema"`) != 4 {
			t.Errorf("%s: the tools are %s", era, tools)
		}
		out := inspect("--method", "tools/call", "--tool-name", "check_command", "--tool-arg", "command=rm -rf src", "cwd="+box.Host.Dir)
		var result struct{ StructuredContent report.Report }
		err := json.Unmarshal([]byte(out), &result)
		if report := result.StructuredContent; err != nil || report.Allowed || report.Impact == nil || report.Impact.Count != 2 {
			t.Errorf("%s: got %s (%v)", era, out, err)
		}
	}
}

// openCodeHost stands in for OpenCode 1 and 2: it hands the plugin one tool
// call in the form of each, and prints what comes of it. It runs no command.
const openCodeHost = `
import { readFileSync } from "node:fs"
const [file, directory, command] = process.argv.slice(1)
const { default: plugin } = await import("data:text/javascript," + encodeURIComponent(readFileSync(file, "utf8")))
const input = { command, workdir: "web" }

const one = (await plugin.server({ directory }))["tool.execute.before"]
let two
await plugin.setup({ location: { directory }, tool: { hook: (name, f) => { if (name === "execute.before") two = f } } })

const outcome = (call) => call.then(() => "passed", (error) => error.message)
console.log(JSON.stringify(await Promise.all([
  one({ tool: "bash", sessionID: "s" }, { args: input }),
  two({ tool: "shell", sessionID: "s", input }),
  one({ tool: "read", sessionID: "s" }, { args: input }),
].map(outcome))))
`

func TestOpenCodePlugin(t *testing.T) {
	box := sandbox.New(t)
	box.Files("web/src/a.go", "web/src/b.go")
	binary, err := exec.LookPath("shellfirm")
	if err != nil {
		t.Fatal(err)
	}
	// Connect registers this link, which the test can then take away.
	box.Link("bin/shellfirm", binary)
	box.Setenv("PATH", box.Path("bin")+":"+box.Host.Getenv("PATH"))
	mustPrint(t, box, "shellfirm", "connect", "opencode", "--hooks-only")

	expect := func(command, want string) {
		t.Helper()
		plugin := box.Host.Home() + "/.config/opencode/plugins/shellfirm.js"
		out := mustPrint(t, box, "node", "--input-type=module", "--eval", openCodeHost, plugin, box.Host.Dir, command)
		var got [3]string
		if err := json.Unmarshal([]byte(out), &got); err != nil ||
			!strings.Contains(got[0], want) || !strings.Contains(got[1], want) || got[2] != "passed" {
			t.Errorf("%s: got %s, want %q", command, out, want)
		}
	}
	expect("ls src", "passed")
	expect("rm -rf src", "Blast radius: Deletes ~2 files")
	mustPrint(t, box, "rm", "bin/shellfirm")
	expect("ls src", "shellfirm could not check this command")
}

// openCodeCall takes one call through both events of OpenCode 1 and 2, and prints the toasts and the outputs.
const openCodeCall = `
import { readFileSync } from "node:fs"
const { default: plugin } = await import("data:text/javascript," + encodeURIComponent(readFileSync(process.argv[1], "utf8")))
const args = { command: "ls" }, toasts = [], two = {}

const one = await plugin.server({ directory: ".", client: { tui: { showToast: ({ body }) => toasts.push(body.message) } } })
const result = { output: "out" }
await one["tool.execute.before"]({ tool: "bash", callID: "1" }, { args })
await one["tool.execute.after"]({ tool: "bash", callID: "1", args }, result)

await plugin.setup({ location: { directory: "." }, tool: { hook: (name, f) => { two[name] = f } } })
const call = { tool: "shell", id: "2", input: args, result: { content: "out" } }
await two["execute.before"](call)
await two["execute.after"](call)
console.log(JSON.stringify([toasts, result.output, call.result.content]))
`

func TestOpenCodePluginPassesNoticesOn(t *testing.T) {
	box := sandbox.New(t)
	binary, err := exec.LookPath("shellfirm")
	if err != nil {
		t.Fatal(err)
	}
	box.Link("bin/shellfirm", binary)
	box.Setenv("PATH", box.Path("bin")+":"+box.Host.Getenv("PATH"))
	mustPrint(t, box, "shellfirm", "connect", "opencode", "--hooks-only")
	expect := func(want string) {
		t.Helper()
		plugin := box.Host.Home() + "/.config/opencode/plugins/shellfirm.js"
		if got := mustPrint(t, box, "node", "--input-type=module", "--eval", openCodeCall, plugin); strings.TrimSpace(got) != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	expect(`[[],"out","out"]`)

	// This stand-in answers with the event and the id that it was sent.
	mustPrint(t, box, "rm", "bin/shellfirm")
	box.Write("bin/shellfirm", `#!/bin/sh
sed -E 's/.*execute[.]([a-z]+).*"tool_use_id":"(.)".*/{"systemMessage":"\1","additionalContext":"\1 \2"}/'
`)
	mustPrint(t, box, "chmod", "+x", "bin/shellfirm")
	expect(`[["before","after"],"out\n\nbefore 1\nafter 1","out\n\nbefore 2\nafter 2"]`)
}
