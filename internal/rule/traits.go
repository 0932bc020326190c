package rule

import (
	"os"
	"path"
	"slices"
	"strings"

	"shellfirm/internal/effect"
	"shellfirm/internal/lang/shell"
	"shellfirm/internal/sys/paths"
)

// traitNamed returns the test for a property of an operation's target, or nil if there is none.
func traitNamed(name string) func(effect.File) bool {
	switch name {
	case "precious":
		return func(f effect.File) bool { return f.Listed || nameIs(f, paths.Precious) }
	case "dump":
		return func(f effect.File) bool { return nameIs(f, paths.Dump) }
	case "start-up":
		return func(f effect.File) bool { return nameIs(f, paths.StartUp) }
	case "collides":
		return func(f effect.File) bool { return f.Collides }
	case "vital":
		return func(f effect.File) bool { return nameIs(f, paths.Vital) }
	case "device":
		return isDisk
	case "filled":
		return isFilled
	case "unseen":
		return func(f effect.File) bool { return f.Path == "" && !isNewName(f) }
	case "remote":
		return func(f effect.File) bool { return f.Command.Elsewhere != "" }
	case "wide":
		return isWide
	case "many":
		return func(f effect.File) bool { return f.Target.Many() }
	case "found":
		return func(f effect.File) bool { _, _, found := f.Finder(); return found && f.Target.Glob == "" }
	}
	return nil
}

// nameIs tests the target's path as it is written and, for a write or on a Mac, as the disk has it.
func nameIs(f effect.File, test func(string) bool) bool {
	if f.Path == "" {
		text := f.Target.Text
		return test(path.Clean(text[max(0, len(text)-shell.MaxPath):])) || isGlobMatch(f) && test(f.Target.Glob)
	}
	return test(path.Clean(f.Path)) || (f.Reach.InPlace || f.Command.OnMac()) && test(f.Real)
}

// isNewName reports whether only a time or an id is unknown in a written name, as in .env.$(date +%s).
func isNewName(f effect.File) bool {
	gaps := f.Target.Gaps()
	return len(gaps) > 0 && (f.Act == effect.Overwrite || f.Act == effect.Replace) &&
		!slices.ContainsFunc(gaps, func(gap *shell.Gap) bool { return !effect.IsSerial(gap) || gap.Split != shell.Whole })
}

// isGlobMatch reports whether the target stands for a glob's matches themselves, and not for names made from them.
func isGlobMatch(f effect.File) bool {
	gaps := f.Target.Gaps()
	return f.Target.Glob != "" && len(gaps) == 1 && gaps[0].Source == f.Target.Text && !strings.HasPrefix(f.Target.Text, "${")
}

// isFilled reports whether the target is a file with something in it.
func isFilled(f effect.File) bool {
	if f.Path == "" {
		return isGlobMatch(f)
	}
	info, err := os.Stat(f.Path)
	// Writing to the kernel's files only sets a value.
	return err == nil && !f.Vacant && info.Mode().IsRegular() && info.Size() > 0 &&
		!paths.IsStream(f.Real) && !paths.Within(f.Real, "/proc") && !paths.Within(f.Real, "/sys")
}

// isWide reports whether the target is the working folder, one above it, or all that is in one.
func isWide(f effect.File) bool {
	return slices.Contains([]string{"*", ".*"}, path.Base(f.Target.Glob)) ||
		f.Path != "" && f.Command.Dir != "" && (paths.Within(f.Command.Dir, path.Clean(f.Path)) ||
			f.Command.OnMac() && paths.Within(strings.ToLower(f.Command.Dir), strings.ToLower(path.Clean(f.Path))))
}

// isDisk goes by the name, since the command may be meant for another machine.
// A name of no known kind counts for dd, or in the form /dev/GROUP/VOLUME; after
// ">" it is more likely a misspelt /dev/null.
func isDisk(f effect.File) bool {
	const (
		disks   = "sd hd vd xvd nvme mmcblk md dm- disk rdisk loop nbd rbd mtd dasd ada da nda $"
		streams = "null zero full random urandom std fd/ tty pts/ console shm/ mqueue/ tcp/ udp/ kmsg log " +
			"cu. lp usb/ bus/ net/ cpu/ snd/ dsp audio fb serial watchdog input/ hidraw"
	)
	return nameIs(f, func(file string) bool {
		name, inDev := strings.CutPrefix(file, "/dev/")
		among := func(prefixes string) bool {
			return slices.ContainsFunc(strings.Fields(prefixes), func(prefix string) bool { return strings.HasPrefix(name, prefix) })
		}
		return inDev && (among(disks) || !among(streams) && (f.Act == effect.Replace && f.Command.Program() == "dd" || strings.Contains(name, "/")))
	})
}
