package programs

import (
	"shellfirm/internal/effect"
)

// The clients of forges are here because checking out a pull request switches to a branch that only the forge knows.
func init() {
	register(program{names: "gh glab", parse: exactly(""), describe: func(c call) {
		if c.Opaque = true; c.checksOutRequest() {
			c.Selects.Branch = effect.AnyBranch
		}
	}})
}

// checksOutRequest knows "pr checkout", "mr checkout", and gh's alias "co".
func (c call) checksOutRequest() bool {
	var words []string
	for at, operand := range c.Args.Operands {
		if !c.Args.MayBeValue(at) { // As the repository in "gh -R shop/app pr checkout" is.
			words = append(words, operand.Text)
		}
	}
	return len(words) > 0 && words[0] == "co" || len(words) > 1 && hasField("pr mr", words[0]) && hasField("checkout co", words[1])
}
