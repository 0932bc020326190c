package selfguard

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"shellfirm/internal/config"
	"shellfirm/internal/effect"
	"shellfirm/internal/setup/connect"
	"shellfirm/internal/sys/host"
)

// auditPrefix starts the names of the audit log and its older pieces.
const auditPrefix = "audit."

// place is a file or folder that holds an asset, or a link on the way to one.
type place struct {
	asset Asset
	// path has no link in it, unless as its last element.
	path string
	// link is set for a link on the way. Whatever else it leads to is not ours.
	link bool
	// file is nil unless the asset is there, and so can go with a folder above it.
	file os.FileInfo
}

// places is everywhere that the assets are. Paths compare in any letter case,
// as they do on a Mac.
type places struct {
	fixed []place
	// hookFiles count in whichever project they are.
	hookFiles []string
	// folders remembers where the folders of many operands really are.
	folders map[string]string
}

func locate(h host.Host, files []config.File) *places {
	p := &places{folders: map[string]string{}}
	for _, file := range files {
		if file.Kind == config.PolicyFile {
			p.add(Policy, file.Path)
		} else {
			p.add(Settings, file.Path)
		}
	}
	if dir := config.Dir(h); dir != "" {
		p.add(Settings, dir)
		p.add(AuditLog, filepath.Join(dir, auditPrefix+"log"))
	}
	user, project := connect.HookFiles(h)
	p.hookFiles = project
	for _, file := range user {
		p.add(Hook, file)
	}
	if binary, err := connect.Binary(h); err == nil {
		p.add(Program, binary)
	}
	return p
}

func (p *places) add(asset Asset, path string) {
	end, links := follow(path)
	file, _ := os.Lstat(end) // Nil if it is absent.
	p.fixed = append(p.fixed, place{asset, end, false, file})
	for _, link := range links {
		p.fixed = append(p.fixed, place{asset, link, true, file})
	}
}

// at returns the asset that an act on a path changes.
func (p *places) at(path string, act effect.Act) Asset {
	dir, name := filepath.Split(path)
	if _, known := p.folders[dir]; !known {
		p.folders[dir], _ = follow(dir)
	}
	entry := filepath.Join(p.folders[dir], name)
	switch act {
	case effect.Remove, effect.Discard:
		return p.holding(entry, true)
	case effect.RemoveTree, effect.MoveAway:
		return cmp.Or(p.holding(entry, true), p.below(entry))
	case effect.RemoveFolder:
		return 0 // An empty folder holds nothing of ours.
	default: // Every other act goes through a link, to its target.
		target := entry
		if _, err := os.Readlink(entry); err == nil {
			target, _ = follow(entry)
		}
		return cmp.Or(p.holding(entry, false), p.holding(target, false), p.hardLinked(target))
	}
}

// hardLinked returns the asset that path is another name for.
func (p *places) hardLinked(path string) Asset {
	if file, err := os.Lstat(path); err == nil {
		for _, place := range p.fixed {
			if os.SameFile(file, place.file) {
				return place.asset
			}
		}
	}
	return 0
}

// holding returns the asset that path is, or is inside of. If unlinked, the
// path itself goes away, so it matters even if it only leads to an asset.
func (p *places) holding(path string, unlinked bool) Asset {
	for _, place := range p.fixed {
		switch {
		case place.link && !unlinked, !inside(path, place.path):
		case place.asset == Settings && strings.HasPrefix(filepath.Base(path), auditPrefix):
			return AuditLog
		default:
			return place.asset
		}
	}
	return p.inAnyProject(path)
}

// inAnyProject returns the asset that a path is by its ending alone.
func (p *places) inAnyProject(path string) Asset {
	path = "/" + strings.ToLower(path)
	switch {
	case strings.HasSuffix(path, "/"+config.PolicyName):
		return Policy
	case slices.ContainsFunc(p.hookFiles, func(file string) bool { return strings.HasSuffix(path, "/"+file) }):
		return Hook
	}
	return 0
}

// below returns an asset that would go with a folder. It searches no tree: a
// policy deep inside the folder is not in force where the command runs.
func (p *places) below(folder string) Asset {
	for _, place := range p.fixed {
		if place.file != nil && inside(place.path, folder) {
			return place.asset
		}
	}
	if info, err := os.Lstat(folder); err != nil || !info.IsDir() {
		return 0
	}
	if host.Exists(filepath.Join(folder, config.PolicyName)) {
		return Policy
	}
	for _, file := range p.hookFiles {
		for dir := filepath.Dir(file); dir != "."; dir = filepath.Dir(dir) {
			if project, ok := strings.CutSuffix(folder, "/"+dir); ok && strings.Contains(textOf(project+"/"+file), "shellfirm") {
				return Hook
			}
		}
	}
	return 0
}

// named returns the asset that a path seems to be, when only its spelling is
// known: "$CONFIG/shellfirm/settings.yaml".
func (p *places) named(path string) Asset {
	slashed := "/" + strings.Trim(strings.ToLower(path), "/") + "/"
	has := func(part string) bool { return strings.Contains(slashed, part) }
	switch {
	case has("/shellfirm/" + auditPrefix):
		return AuditLog
	case has("/.config/shellfirm/"), has("/shellfirm/settings.yaml/"), has("xdg_config_home") && has("/shellfirm/"):
		return Settings
	case has("/hooks/shellfirm.json/"), has("/plugins/shellfirm.js/"):
		return Hook
	}
	return p.inAnyProject(path)
}

// textOf returns nothing for a file that cannot be read, or is too large for a patch or for settings.
func textOf(file string) string {
	const limit = 16 << 20
	text, _ := host.ReadSmall(file, limit)
	return string(text)
}

// follow resolves an absolute path as the kernel does, and lists the links on
// the way. Unlike [filepath.EvalSymlinks], it goes on past what does not exist.
func follow(path string) (end string, links []string) {
	const maxLinks = 40 // The kernel gives up here too.
	end = "/"
	for path != "" {
		var name string
		name, path, _ = strings.Cut(path, "/")
		next := filepath.Join(end, name)
		target, err := os.Readlink(next)
		if err != nil || len(links) == maxLinks {
			end = next
			continue
		}
		links = append(links, next)
		path = target + "/" + path
		if filepath.IsAbs(target) {
			end = "/"
		}
	}
	return end, links
}

// inside ignores letter case, as some file systems do.
func inside(path, folder string) bool {
	return effect.Within(strings.ToLower(path), strings.ToLower(folder))
}
