// Has shellfirm check each command and file change before OpenCode makes it, and tells it afterwards.
// "shellfirm connect opencode" writes this file, and replaces any edit to it.
import { execFile } from "node:child_process"

const binary = "shellfirm"
const timeoutMs = 10_000

const guardedTools = ["bash", "shell", "write", "edit", "multiedit", "patch", "apply_patch"]

function run(payload) {
  return new Promise((resolve, reject) => {
    const options = { timeout: timeoutMs, killSignal: "SIGKILL" }
    const child = execFile(binary, ["hook", "opencode"], options, (error, stdout) =>
      error ? reject(error) : resolve(stdout),
    )
    // shellfirm stops reading an oversized payload, and says so in its answer.
    child.stdin.on("error", () => {})
    child.stdin.end(JSON.stringify(payload))
  })
}

async function askShellfirm(event, { tool, input, sessionID, id }, cwd) {
  const stdout = await run({
    hook_event_name: event,
    tool_name: tool,
    tool_use_id: id,
    session_id: sessionID,
    cwd,
    tool_input: input,
  })
  return stdout === "" ? {} : JSON.parse(stdout)
}

function hooks(directory, toast) {
  // The model can be told only in a call's output, so a notice from before the call waits here.
  const waiting = new Map()
  const key = (call) => `${call.sessionID} ${call.id}`

  // A toast that cannot be shown must not fail the call.
  async function show(message) {
    try {
      if (message) await toast?.(message)
    } catch {}
  }

  return {
    // Throwing refuses the call, and returning leaves it to OpenCode's own permissions.
    async before(call) {
      if (!guardedTools.includes(call.tool)) return
      const answer = await askShellfirm("tool.execute.before", call, directory).catch((error) => {
        throw new Error(`shellfirm could not check this command, so it was refused: ${error.message}`)
      })
      show(answer.systemMessage)
      if (answer.decision) throw new Error(answer.reason)
      if (answer.additionalContext) waiting.set(key(call), answer.additionalContext)
    },

    // This returns the text to add to the output. It never throws, since the command has run.
    async after(call) {
      if (!guardedTools.includes(call.tool)) return ""
      const earlier = waiting.get(key(call))
      waiting.delete(key(call))
      const answer = await askShellfirm("tool.execute.after", call, directory).catch(() => ({}))
      show(answer.systemMessage)
      return [earlier, answer.additionalContext].filter(Boolean).join("\n")
    },
  }
}

export default {
  id: "shellfirm",

  // OpenCode 1
  async server({ directory, client }) {
    const { before, after } = hooks(directory, (message) => client.tui.showToast({ body: { message, variant: "info" } }))
    return {
      "tool.execute.before": (call, { args }) => before({ ...call, id: call.callID, input: args }),
      async "tool.execute.after"(call, result) {
        const text = await after({ ...call, id: call.callID, input: call.args })
        if (text && result) result.output += `\n\n${text}`
      },
    }
  },

  // OpenCode 2
  async setup(context) {
    const { before, after } = hooks(context.location.directory)
    await context.tool.hook("execute.before", before)
    await context.tool.hook("execute.after", async (call) => {
      const text = await after(call)
      const content = call.result?.content
      if (!text || content === undefined) return
      call.result = {
        ...call.result,
        content: Array.isArray(content) ? [...content, { type: "text", text }] : `${content}\n\n${text}`,
      }
    })
  },
}
