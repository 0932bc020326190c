// Has shellfirm check each shell command before OpenCode runs it.
// "shellfirm connect opencode" writes this file, and replaces any edit to it.
import { execFile } from "node:child_process"

const binary = "shellfirm"
const timeoutMs = 10_000

function askShellfirm(payload) {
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

// Throwing refuses the call, and returning leaves it to OpenCode's own permissions.
async function check(tool, input, cwd, session) {
  if (tool !== "bash" && tool !== "shell") return
  let answer
  try {
    const stdout = await askShellfirm({ tool_name: tool, tool_input: input, cwd, session_id: session })
    if (stdout === "") return
    answer = JSON.parse(stdout)
  } catch (error) {
    throw new Error(`shellfirm could not check this command, so it was refused: ${error.message}`)
  }
  throw new Error(answer.reason)
}

export default {
  id: "shellfirm",

  // OpenCode 1
  async server({ directory }) {
    return {
      "tool.execute.before": (call, { args }) => check(call.tool, args, directory, call.sessionID),
    }
  },

  // OpenCode 2
  async setup(context) {
    await context.tool.hook("execute.before", (call) =>
      check(call.tool, call.input, context.location.directory, call.sessionID),
    )
  },
}
