// Has shellfirm check each command and file change before Amp makes it, and tells it afterwards.
// "shellfirm connect amp" writes this file, and replaces any edit to it.
import { execFile } from "node:child_process"

const binary = "shellfirm"
const timeoutMs = 10_000

const fileTools = ["create_file", "edit_file", "delete_file", "apply_patch"]

function run(payload) {
  return new Promise((resolve, reject) => {
    const options = { timeout: timeoutMs, killSignal: "SIGKILL" }
    const child = execFile(binary, ["hook", "amp"], options, (error, stdout) => (error ? reject(error) : resolve(stdout)))
    // shellfirm stops reading an oversized payload, and says so in its answer.
    child.stdin.on("error", () => {})
    child.stdin.end(JSON.stringify(payload))
  })
}

export default function (amp) {
  async function askShellfirm(event, call, context) {
    const shell = amp.helpers.shellCommandFromToolCall(call)
    if (!shell && !fileTools.includes(call.tool)) return {}
    const root = amp.system?.workspaceRoot
    const stdout = await run({
      hook_event_name: event,
      tool_name: shell ? "Bash" : call.tool,
      tool_use_id: call.toolUseID,
      session_id: call.thread?.id,
      cwd: root ? amp.helpers.filePathFromURI(root) : process.cwd(),
      tool_input: shell ?? call.input,
    })
    const answer = stdout === "" ? {} : JSON.parse(stdout)
    // A message that cannot be shown must not fail the call.
    try {
      if (answer.systemMessage) await context.ui.notify(answer.systemMessage)
    } catch {}
    return answer
  }

  // Neither handler may throw, since that stops the thread.
  amp.on("tool.call", async (call, context) => {
    const answer = await askShellfirm("PreToolUse", call, context).catch((error) => ({
      decision: "deny",
      reason: `shellfirm could not check this command, so it was refused: ${error.message}`,
    }))
    return answer.decision ? { action: "reject-and-continue", message: answer.reason } : { action: "allow" }
  })
  amp.on("tool.result", async (call, context) => {
    await askShellfirm("PostToolUse", call, context).catch(() => {})
  })
}
