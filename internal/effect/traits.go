package effect

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"shellfirm/internal/lang/argv"
	"shellfirm/internal/lang/find"
	"shellfirm/internal/lang/shell"
)

// Trait returns the test for a property of an operation's target, by the name
// that rules use, or nil if there is none.
func Trait(name string) func(Op) bool {
	switch name {
	case "precious":
		return func(op Op) bool { return op.named(Precious) }
	case "device":
		return Op.onDisk
	case "vital":
		return func(op Op) bool { return op.named(isVital) }
	case "filled":
		return Op.filled
	case "unseen":
		return func(op Op) bool { return op.Path == "" && !op.stamped() }
	case "remote":
		return func(op Op) bool { return op.Command.Elsewhere != "" }
	case "wide":
		return Op.wide
	case "many":
		return func(op Op) bool { return op.Target.Many() }
	case "found":
		return func(op Op) bool { _, ok := op.finder(); return ok && op.Target.Glob == "" }
	}
	return nil
}

// named tests the target's path and, since a write follows links, where it leads.
func (op Op) named(test func(string) bool) bool {
	if op.Path == "" {
		text := op.Target.Text
		return test(path.Clean(text[max(0, len(text)-shell.MaxPath):])) || op.matchOfGlob() && test(op.Target.Glob)
	}
	if test(filepath.Clean(op.Path)) {
		return true
	}
	if !slices.Contains([]Act{Overwrite, Replace, Empty, Truncate, Shred, Edit}, op.Act) || absent(op.Path) {
		return false
	}
	resolved, err := filepath.EvalSymlinks(op.Path)
	return err == nil && test(resolved)
}

// stamped reports whether only a time or an id is unknown in the target, which
// makes it a new name: .env.$(date +%s).
func (op Op) stamped() bool {
	gaps := op.Target.Gaps()
	return len(gaps) > 0 && (op.Act == Overwrite || op.Act == Replace) &&
		!slices.ContainsFunc(gaps, func(gap *shell.Gap) bool { return !isSerial(gap) || gap.Split != shell.Whole })
}

// matchOfGlob reports whether the target stands for a glob's matches themselves, and not for names made from them.
func (op Op) matchOfGlob() bool {
	gaps := op.Target.Gaps()
	return op.Target.Glob != "" && len(gaps) == 1 && gaps[0].Source == op.Target.Text && !strings.HasPrefix(op.Target.Text, "${")
}

// filled reports whether the target is a file with something in it.
func (op Op) filled() bool {
	if op.Path == "" {
		return op.matchOfGlob()
	}
	if slices.Contains(op.Command.Vacant, op.Path) {
		return false
	}
	info, err := os.Stat(op.Path)
	// Writing to the kernel's files sets a value, and /dev/stdout only leads to a file.
	return err == nil && info.Mode().IsRegular() && info.Size() > 0 &&
		!slices.ContainsFunc([]string{"/proc", "/sys", "/dev/fd", "/dev/stdout", "/dev/stderr"},
			func(dir string) bool { return Within(filepath.Clean(op.Path), dir) })
}

// wide reports whether the target is the working folder, one above it, or all that is in one.
func (op Op) wide() bool {
	return slices.Contains([]string{"*", ".*"}, path.Base(op.Target.Glob)) ||
		op.Path != "" && op.Command.Dir != "" && Within(op.Command.Dir, filepath.Clean(op.Path))
}

// finder returns the find command that supplies the target, if one does.
func (op Op) finder() (find.Command, bool) {
	if feed := op.Target.Feed(); feed != nil {
		return find.Read(argv.Peel(feed.From))
	}
	return find.Command{}, false
}

// onDisk goes by the name, since the command may be meant for another machine.
// A name of no known kind counts for dd, or in the form /dev/GROUP/VOLUME; after
// ">" it is more likely a misspelt /dev/null.
func (op Op) onDisk() bool {
	const (
		disks   = "sd hd vd xvd nvme mmcblk md dm- disk rdisk loop nbd rbd mtd dasd ada da nda $"
		streams = "null zero full random urandom std fd/ tty pts/ console shm/ mqueue/ tcp/ udp/ kmsg log " +
			"cu. lp usb/ bus/ net/ cpu/ snd/ dsp audio fb serial watchdog input/ hidraw"
	)
	return op.named(func(file string) bool {
		name, inDev := strings.CutPrefix(file, "/dev/")
		among := func(prefixes string) bool {
			return slices.ContainsFunc(strings.Fields(prefixes), func(prefix string) bool { return strings.HasPrefix(name, prefix) })
		}
		return inDev && (among(disks) || !among(streams) && (op.Act == Replace && op.Command.Program() == "dd" || strings.Contains(name, "/")))
	})
}

// isVital reports whether a machine stops booting or letting people in without the file.
func isVital(file string) bool {
	const vital = `/ /bin /boot /dev /etc /home /lib /lib64 /opt /root /sbin /usr /var /usr/bin /usr/lib /usr/sbin /var/lib
		/System /Library /Users /Applications /bin/sh /bin/bash /usr/bin/sudo
		/etc/passwd /etc/shadow /etc/group /etc/sudoers /etc/fstab /etc/crypttab /etc/ssh`
	name := path.Base(file)
	return hasField(vital, file) || path.Dir(file) == "/home" || path.Dir(file) == "/Users" ||
		strings.HasPrefix(file, "/boot/") && (strings.HasPrefix(name, "vmlinu") || strings.HasPrefix(name, "initr") || name == "grub.cfg") ||
		(strings.HasPrefix(file, "/lib") || strings.HasPrefix(file, "/usr/lib")) &&
			(strings.HasPrefix(name, "libc.so") || strings.HasPrefix(name, "ld-linux") || strings.HasSuffix(name, "-linux-gnu"))
}

func hasField(fields, text string) bool {
	for field := range strings.FieldsSeq(fields) {
		if field == text {
			return true
		}
	}
	return false
}
