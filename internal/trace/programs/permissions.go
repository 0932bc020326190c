package programs

import (
	"slices"
	"strings"

	"shellfirm/internal/effect"
	"shellfirm/internal/lang/argv"
	"shellfirm/internal/lang/shell"
)

func init() {
	register(
		program{names: "chmod", parse: parseChmod, describe: chmod},
		program{names: "chown chgrp", valued: "--reference --from", describe: chown},
		program{names: "setfacl", valued: "-m --modify -x --remove -M -X --set", describe: func(c call) {
			c.Opaque = true
			c.mayChange(effect.Edit, c.Args.Operands...)
		}},
	)
}

// parseChmod makes a mode such as "-w" the first operand. "-w -x" is "-w,-x".
func parseChmod(cmd *shell.Command) argv.Args {
	var clauses []shell.Word
	words := slices.DeleteFunc(slices.Clone(cmd.Args()), func(word shell.Word) bool {
		isMode := strings.HasPrefix(word.Text, "-") && strings.IndexAny(word.Text, "rwxXst") == 1
		if isMode {
			clauses = append(clauses, word)
		}
		return isMode
	})
	args := argv.Grammar{Abbreviated: true, Valued: []string{"--reference"}}.For(cmd).Parse(words)
	if len(clauses) > 0 {
		args.Operands = slices.Insert(args.Operands, 0, shell.Join(clauses, ","))
	}
	return args
}

// permissions returns the files, the reach so far, and the last of -H, -L and -P or else links.
func (c call) permissions(links string) ([]shell.Word, effect.Reach, string) {
	files, reach := c.Args.Operands, effect.Reach{Tree: c.Args.Has("-R", "--recursive")}
	if len(files) > 0 && !c.Args.Has("--reference") {
		if files[0].Known() && !c.Args.Has("--from") {
			reach.Setting = files[0].Text
		}
		files = files[1:]
	}
	if flag, ok := c.Args.Last("-H", "-L", "-P"); ok {
		links = flag.Name
	}
	return files, reach, links
}

// chmod cannot change a link, so it follows one or passes over it.
func chmod(c call) {
	files, reach, links := c.permissions("-H")
	reach.Named, reach.Met = effect.EnterTarget, effect.PassOver
	switch {
	case reach.Tree && links == "-L":
		reach.Met = effect.EnterTarget
	case reach.Tree && links == "-P", !reach.Tree && c.Args.Has("-h", "--no-dereference"):
		reach.Named = effect.PassOver
	}
	if reach.Tree {
		c.add(effect.ChmodTree, reach, files...)
	} else {
		c.add(effect.Chmod, reach, files...)
	}
}

// chown changes links themselves in a tree, unless -H or -L is given.
func chown(c call) {
	files, reach, links := c.permissions("-P")
	switch {
	case c.Args.Has("-h", "--no-dereference") && (!reach.Tree || links == "-P"):
	case !reach.Tree:
		reach.Named = effect.TouchTarget
	case links == "-H":
		reach.Named, reach.Met = effect.EnterTarget, effect.TouchTarget
	case links == "-L":
		reach.Named, reach.Met = effect.EnterTarget, effect.EnterTarget
	}
	if c.name == "chgrp" && reach.Setting != "" {
		reach.Setting = ":" + reach.Setting
	}
	if reach.Tree {
		c.add(effect.ChownTree, reach, files...)
	} else {
		c.add(effect.Chown, reach, files...)
	}
}
