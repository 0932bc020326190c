package programs

import (
	"shellfirm/internal/effect"
	"shellfirm/internal/lang/argv"
	"shellfirm/internal/lang/find"
	"shellfirm/internal/lang/shell"
)

func init() {
	removes := func(act effect.Act, reach effect.Reach) func(call) {
		return func(c call) { c.add(act, reach, c.Args.Operands...) }
	}
	register(
		program{names: "rm", describe: rm},
		program{names: "rimraf del-cli", describe: removes(effect.RemoveTree, effect.Reach{Tree: true})},
		program{names: "unlink", describe: removes(effect.Remove, effect.Reach{})},
		program{names: "rmdir", describe: removes(effect.RemoveFolder, effect.Reach{Keeps: true})},
		program{names: "shred", valued: "-n --iterations -s --size --random-source", describe: removes(effect.Shred, inPlace)},
		// Its expression is not flags, so package find reads it.
		program{names: "find", parse: func(*shell.Command) argv.Args { return argv.Args{Dashes: -1} }, describe: findDelete},
	)
}

func rm(c call) {
	act, reach := effect.Remove, effect.Reach{Maybe: c.Args.Has("-i", "--interactive")}
	if c.Args.Has("-r", "-R", "--recursive") {
		act, reach.Tree, reach.RefusesDots, reach.OneFileSystem = effect.RemoveTree, true, true, c.Args.Has("--one-file-system", "-x")
	}
	c.add(act, reach, c.Args.Operands...)
}

// findDelete leaves the commands of -exec to be steps of their own.
func findDelete(c call) {
	search, _ := find.Read(c.Command)
	c.Opaque = c.Opaque || argv.WritesOutputFile(c.Command)
	c.add(effect.Remove, effect.Reach{}, search.Deleted()...)
}
