package programs

import (
	"shellfirm/internal/effect"
	"shellfirm/internal/lang/argv"
	"shellfirm/internal/lang/find"
	"shellfirm/internal/lang/shell"
	"shellfirm/internal/sys/host"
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
		program{names: "srm", describe: wipe},
		program{names: "wipe", valued: "-Q -R -S -M -l -o -X -x -P -T -b", describe: wipe},
		program{names: "scrub", valued: "-p --pattern -b --blocksize -D --dirent -s --device-size", describe: scrub},
		// Its expression is not flags, so package find reads it.
		program{names: "find", parse: func(*shell.Command) argv.Args { return argv.Args{Dashes: -1} }, describe: findDelete},
	)
}

func rm(c call) {
	act, reach := effect.Remove, effect.Reach{Maybe: c.Args.Has("-i", "--interactive")}
	if c.Args.Has("-r", "-R", "--recursive") {
		act, reach.Tree, reach.RefusesDots, reach.OneFileSystem = effect.RemoveTree, true, true, c.Args.Has("--one-file-system", "-x")
	}
	reach.Wipes = c.Args.Has("-P") && c.view.Host.System == host.MacOS // GNU rm has no such flag.
	c.add(act, reach, c.Args.Operands...)
}

// wipe reads srm and wipe, which remove what they have overwritten.
func wipe(c call) {
	if c.Args.Has("-r", "-R", "--recursive") && (c.name == "srm" || c.Args.Has("-r")) { // The -R of wipe names a device.
		c.add(effect.RemoveTree, effect.Reach{Tree: true, Wipes: true}, c.Args.Operands...)
	} else {
		c.add(effect.Shred, effect.Reach{InPlace: true}, c.Args.Operands...)
	}
}

// scrub overwrites no file when it only fills the free space.
func scrub(c call) {
	if !c.Args.Has("-n", "--dry-run", "-X", "--freespace") {
		c.add(effect.Shred, inPlace, c.Args.Operands...)
	}
}

// findDelete leaves the commands of -exec to be steps of their own.
func findDelete(c call) {
	search, _ := find.Read(c.Command)
	c.Opaque = c.Opaque || argv.WritesOutputFile(c.Command)
	c.add(effect.Remove, effect.Reach{}, search.Deleted()...)
}
