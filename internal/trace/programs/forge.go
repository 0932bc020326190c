package programs

import (
	"slices"

	"shellfirm/internal/effect"
	"shellfirm/internal/lang/shell"
)

// The clients of forges are here because checking out a pull request switches to a branch that only the forge knows.
func init() {
	register(program{names: "gh glab", parse: exactly(""), describe: func(c call) {
		operands := shell.Texts(c.Args.Operands)
		if c.Opaque = true; slices.Contains(operands, "checkout") || slices.Contains(operands, "co") {
			c.Selects.Branch = effect.AnyBranch
		}
	}})
}
