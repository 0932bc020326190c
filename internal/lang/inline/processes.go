package inline

import (
	"slices"
	"strings"
)

// process records a call that starts another program, or amounts to one.
func (p *program) process(c call) bool {
	dir := c.arguments.option("cwd")
	switch method := c.method(); {
	case p.takesScript(c):
		p.runScript(c.arguments.first(), dir)
	case p.takesWords(c):
		p.runWords(commandWords(c.arguments), c.arguments.option("input"), dir)
	case c.in("os") && strings.HasPrefix(method, "exec"): // The program is named twice.
		words := c.arguments.positional()
		p.runWords(words[min(1, len(words)):], value{}, dir)
	case method == "call_command":
		p.runWords(append(fields("manage.py").items, c.arguments.positional()...), value{}, dir)
	case c.name == "Artisan.call":
		p.runScript(concatenate(plainValue("artisan "), c.subject()), dir)
	case c.in(awsClient) && strings.Count(c.name, ".") == 2 && strings.Contains(method, "_") && !c.arguments.enabled("DryRun"):
		p.runWords(fields(strings.NewReplacer(awsClient, "aws", ".s3.", " s3api ", ".", " ", "_", "-").Replace(c.name)).items, value{}, dir)
	case method == "chdir":
		p.cd = p.enter(c.subject())
	case c.name == "eval", c.name == "exec" && p.language == Python:
		p.reread(c.subject().String())
	default:
		return false
	}
	return true
}

// awsClient starts the name of a boto3 client, whose methods are the subcommands of aws.
const awsClient = ":aws:"

// takesScript reports whether a call hands its first argument to a shell.
func (p *program) takesScript(c call) bool {
	switch c.method() {
	case "execSync", "shell_exec", "passthru", "create_subprocess_shell", "execaCommand", "execaCommandSync":
		return true
	case "system", "popen", "exec", "proc_open":
		return c.in("os", "child_process", "shelljs") || p.language == PHP && p.builtin(c)
	}
	return c.tagged && c.method() == "$"
}

// takesWords reports whether a call runs its arguments, or a lone one in a shell.
func (p *program) takesWords(c call) bool {
	switch c.method() {
	case "spawnSync", "execFileSync", "create_subprocess_exec":
		return true
	case "list2cmdline", "CompletedProcess":
		return false
	}
	return isAnyOf(c.owner(), "subprocess", "child_process", "Open3", "execa") ||
		isAnyOf(c.name, "IO.popen", "Process.spawn", "Bun.spawn", "Deno.Command", "execa") ||
		p.builtin(c) && isAnyOf(c.method(), "system", "exec", "spawn")
}

// commandWords returns the command in the arguments of a call: whatever follows
// a list is an option or a callback.
func commandWords(arguments value) []value {
	named := arguments.option("args")
	if arguments.first().literal == "{" && len(arguments.items) > 1 { // Ruby's environment.
		arguments.items = arguments.items[1:]
	}
	if at := slices.IndexFunc(arguments.items, func(v value) bool { return v.literal != "" }); at >= 0 {
		arguments.items = arguments.items[:at+1]
	}
	if named.parts != nil {
		return append(arguments.positional(), named)
	}
	return append(arguments.positional(), named.items...)
}
