package surroundings

import (
	"path/filepath"
	"slices"
	"strings"

	"shellfirm/internal/lang/shell"
	"shellfirm/internal/policy"
	"shellfirm/internal/rule"
	"shellfirm/internal/sys/paths"
)

// sensitivePaths raises the level for a command that works in a sensitive path, or on a
// folder that holds one.
func (d *detector) sensitivePaths(match rule.Match) {
	if len(d.settings.SensitivePaths) == 0 {
		return
	}
	targets, places := d.reach(match)
	for _, setting := range d.settings.SensitivePaths {
		written := d.sensitivePath(setting)
		for _, sensitive := range []string{written, d.Paths.Follow(written).Path} {
			if anyWithin(places, sensitive) || anyWithin(targets, sensitive) || withinAny(sensitive, targets) {
				d.label("path=" + written)
				d.raise(policy.Critical, "sensitive path "+written)
			}
		}
	}
}

// sensitivePath takes a relative setting to be under the home folder.
func (d *detector) sensitivePath(setting string) string {
	path := strings.TrimSuffix(strings.TrimSuffix(setting, "/**"), "/*")
	if !filepath.IsAbs(setting) {
		return filepath.Join("/", d.Host.Home(), strings.TrimPrefix(path, "~"))
	}
	return filepath.Join("/", path)
}

// reach returns the paths that a match is known to act on. When those are not
// all known, places are its directory and the paths that it mentions.
func (d *detector) reach(match rule.Match) (targets, places []string) {
	known := len(match.Files) > 0
	for _, op := range match.Files {
		spellings := d.spellings(match.Step.Command, op.Target)
		targets = append(targets, spellings...)
		if feed := op.Target.Feed(); feed != nil {
			places = append(places, d.mentioned(feed.From)...)
		}
		known = known && len(spellings) > 0
	}
	if !known {
		places = append(places, d.mentioned(match.Step.Command)...)
	}
	return targets, places
}

func (d *detector) mentioned(command *shell.Command) []string {
	var places []string
	if command.Dir != "" {
		places = []string{command.Dir, d.Paths.Follow(command.Dir).Path}
	}
	for _, word := range command.Args() {
		// The known start of "/srv/data/$NAME" says enough.
		places = append(places, d.spellings(command, shell.Literal(word.Text))...)
	}
	return places
}

// spellings returns a word's path as written, and with the links of its folder followed.
func (d *detector) spellings(command *shell.Command, word shell.Word) []string {
	path := command.Path(word)
	if path == "" {
		if word.Known() && filepath.IsAbs(word.Text) {
			return []string{filepath.Clean(word.Text)} // It is on another machine.
		}
		return nil
	}
	return []string{filepath.Clean(path), d.Paths.Locate(path).Path}
}

func anyWithin(files []string, folder string) bool {
	return slices.ContainsFunc(files, func(path string) bool { return paths.Within(path, folder) })
}

func withinAny(path string, folders []string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return paths.Within(path, folder) })
}
