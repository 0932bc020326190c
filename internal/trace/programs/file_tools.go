package programs

import (
	"shellfirm/internal/effect"
	"shellfirm/internal/lang/patch"
)

// An agent's file tools reach the guard as these commands.
func init() {
	does := func(action patch.Action, act effect.Act, reach effect.Reach) program {
		return program{names: string(action), describe: func(c call) { c.add(act, reach, c.Args.Operands...) }}
	}
	register(
		does(patch.Write, effect.Replace, inPlace),
		does(patch.Edit, effect.Edit, inPlace),
		does(patch.Delete, effect.Remove, effect.Reach{}),
		program{names: string(patch.Move), describe: func(c call) { c.transfer(effect.Move, c.Args.Operands).record() }},
	)
}
