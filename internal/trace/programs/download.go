package programs

import (
	"shellfirm/internal/lang/argv"
	"shellfirm/internal/lang/shell"
)

func init() {
	// Each of these reaches a server or makes keys, so none is described in full.
	output := func(flags ...string) func(call) {
		return func(c call) {
			c.Opaque = true
			c.writesTo(flags...)
		}
	}
	openssl := func(cmd *shell.Command) argv.Args {
		return argv.Grammar{SingleDash: true, Valued: []string{"-out", "-keyout"}}.Parse(cmd.Args())
	}
	register(
		// -d and --json take a value in curl, but not in HTTPie or xh.
		program{names: "curl http https xh xhs", parse: exactly("-X --request -H --header --data --data-raw -u --user -o --output"), describe: output("-o", "--output")},
		program{names: "wget", valued: "-O --output-document", describe: output("-O", "--output-document")},
		program{names: "openssl", parse: openssl, describe: output("-out", "-keyout")},
	)
}
