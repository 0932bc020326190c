package programs

import "shellfirm/internal/lang/argv"

func init() { register(program{names: argv.DockerNames + " sail", parse: argv.Docker}) }
