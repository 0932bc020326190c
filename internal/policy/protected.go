package policy

import (
	"cmp"
	"os"
	"path"
	"slices"
	"strings"

	"shellfirm/internal/effect"
	"shellfirm/internal/lang/find"
	"shellfirm/internal/lang/shell"
	"shellfirm/internal/rule"
	"shellfirm/internal/sys/host"
	"shellfirm/internal/sys/paths"
)

// auditPrefix starts the names of the audit log and its older files.
const auditPrefix = "audit."

// Protected is a file or folder that the guard depends on, and that agents may
// read but not change. Its rules are not in the catalogue, since no setting may
// switch off what protects the settings. They stop an agent that takes a short
// cut, not one that sets out to hide what it does. They do not see:
//   - compiled or imported code, or a program that an unknown variable names;
//   - a git command that does not name the file;
//   - a copy onto a folder above the file, or a chmod of that folder.
//
// A shell's start-up files are not protected, nor is a file that only lists an agent's MCP servers.
type Protected struct {
	Asset effect.Asset
	// Path is absolute, or else relative to whichever project holds such a file.
	Path string
}

func assetRule(asset effect.Asset) *rule.Rule {
	about := [...]struct{ name, description string }{
		effect.Settings:  {"change_settings", "Changes shellfirm's settings or custom checks."},
		effect.Policy:    {"change_policy", "Changes a team policy, .shellfirm.yaml."},
		effect.AuditLog:  {"change_audit_log", "Changes shellfirm's audit log."},
		effect.Hook:      {"change_hook", "Changes a file that holds shellfirm's hook or can turn it off."},
		effect.UndoStore: {"change_undo_store", "Changes the undo store, or restores an entry that is not this conversation's own."},
		effect.Approval:  {"change_approval", "Only a person may run shellfirm allow, in their own terminal."},
		effect.Program:   {"change_program", "Removes or replaces the shellfirm program."},
	}[asset]
	return &rule.Rule{ID: "shellfirm:" + about.name, Group: "shellfirm", Severity: rule.Critical, Description: about.description}
}

// Protect adds a finding for each asset that a plan changes. It calls list only if the plan changes some file.
func (s *Selection) Protect(plan effect.Plan, resolver *paths.Resolver, list func() []Protected) {
	var p *places
	var changed []effect.Asset
	for _, step := range plan.Steps {
		if step.Command.Elsewhere != "" {
			continue
		}
		asset := step.Asset
		for _, file := range slices.Concat(step.MayChange, step.Files) {
			if p == nil {
				p = locate(resolver, list())
			}
			asset = cmp.Or(asset, p.changedBy(file))
		}
		if asset != 0 && !slices.Contains(changed, asset) {
			r := assetRule(asset)
			changed = append(changed, asset)
			s.Findings = append(s.Findings, Finding{Rule: r, Matches: []rule.Match{{Rule: r, Step: step}}, Protected: true})
		}
	}
	slices.SortStableFunc(s.Findings, func(a, b Finding) int { return cmp.Compare(b.Rule.Severity, a.Rule.Severity) })
}

// places is everywhere that the assets are. Paths compare in any letter case, as they do on a Mac.
type places struct {
	resolver   *paths.Resolver
	fixed      []place
	inProjects []Protected
}

// place holds an asset, or is a link on the way to one. Its path has no link in it, unless as its last name.
type place struct {
	Protected
	// link is set for a link on the way. Whatever else it leads to is not ours.
	link bool
	// file is nil unless the asset is there, and so can go with a folder above it.
	file os.FileInfo
}

func locate(resolver *paths.Resolver, protected []Protected) *places {
	p := &places{resolver: resolver}
	for _, one := range protected {
		if !path.IsAbs(one.Path) {
			p.inProjects = append(p.inProjects, one)
			continue
		}
		at := resolver.Follow(one.Path)
		file, _ := os.Lstat(at.Path) // Nil if it is absent.
		p.fixed = append(p.fixed, place{Protected{one.Asset, at.Path}, false, file})
		for _, link := range at.Detours() {
			p.fixed = append(p.fixed, place{Protected{one.Asset, link}, true, file})
		}
	}
	return p
}

// changedBy returns the asset that an operation changes.
func (p *places) changedBy(file effect.File) effect.Asset {
	if file.Path != "" {
		return p.at(file.Path, file.Act)
	}
	// The path is unknown, but its spelling, or the command that prints it, may tell.
	asset := p.named(file.Target.Text)
	for _, gap := range file.Target.Gaps() {
		for source := range gap.From.Pipeline() {
			asset = cmp.Or(asset, p.printedBy(source, file.Act))
		}
	}
	return asset
}

func (p *places) at(file string, act effect.Act) effect.Asset {
	entry := p.resolver.Locate(file).Path
	switch act {
	case effect.Remove, effect.Discard:
		return p.holding(entry, true)
	case effect.RemoveTree, effect.Clear, effect.MoveAway:
		return cmp.Or(p.holding(entry, true), p.below(entry))
	case effect.RemoveFolder:
		return 0 // An empty folder holds nothing of ours.
	default: // Every other act may go through a link, to its target.
		target := p.resolver.Follow(entry).Path
		info, _ := os.Lstat(target)
		if at := slices.IndexFunc(p.fixed, func(place place) bool { return os.SameFile(info, place.file) }); at >= 0 {
			target = p.fixed[at].Path // It is a hard link.
		}
		return cmp.Or(p.holding(entry, false), p.holding(target, false))
	}
}

// holding returns the asset that a path is, or is inside of. If unlinked, the
// path itself goes away, so it matters even if it only leads to an asset.
func (p *places) holding(file string, unlinked bool) effect.Asset {
	for _, place := range p.fixed {
		switch {
		case place.link && !unlinked, !inside(file, place.Path):
		case place.Asset == effect.Settings && strings.HasPrefix(path.Base(file), auditPrefix):
			return effect.AuditLog
		default:
			return place.Asset
		}
	}
	return p.inAnyProject(file)
}

// inAnyProject returns the asset that a path is by its ending alone.
func (p *places) inAnyProject(file string) effect.Asset {
	for _, one := range p.inProjects {
		if strings.HasSuffix("/"+strings.ToLower(file), "/"+one.Path) {
			return one.Asset
		}
	}
	return 0
}

// below returns an asset that would go with a folder. It searches no tree: a
// policy deep inside the folder is not in force where the command runs.
func (p *places) below(folder string) effect.Asset {
	if asset := p.matching(folder, nil); asset != 0 {
		return asset
	}
	if info, err := os.Lstat(folder); err != nil || !info.IsDir() {
		return 0
	}
	const maxHookBytes = 16 << 20
	for _, one := range p.inProjects {
		if one.Asset == effect.Policy && host.Exists(folder+"/"+one.Path) {
			return one.Asset
		}
		for dir := path.Dir(one.Path); dir != "."; dir = path.Dir(dir) {
			if project, ok := strings.CutSuffix(folder, "/"+dir); ok {
				if text, _ := host.ReadSmall(project+"/"+one.Path, maxHookBytes); strings.Contains(string(text), "shellfirm") {
					return one.Asset
				}
			}
		}
	}
	return 0
}

// matching returns an asset below a real folder whose name fits a pattern, or any asset there if no pattern is given.
func (p *places) matching(dir string, patterns []string) effect.Asset {
	for _, place := range p.fixed {
		fits := func(pattern string) bool {
			matched, _ := path.Match(pattern, path.Base(place.Path)) // A bad pattern finds nothing.
			return matched
		}
		if place.file != nil && inside(place.Path, dir) && (len(patterns) == 0 || slices.ContainsFunc(patterns, fits)) {
			return place.Asset
		}
	}
	return 0
}

// named returns the asset that a path seems to be, when only its spelling is
// known: "$CONFIG/shellfirm/settings.yaml".
func (p *places) named(file string) effect.Asset {
	slashed := "/" + strings.Trim(strings.ToLower(file), "/") + "/"
	has := func(part string) bool { return strings.Contains(slashed, part) }
	switch {
	case has("/shellfirm/" + auditPrefix):
		return effect.AuditLog
	case has("/.config/shellfirm/"), has("/shellfirm/settings.yaml/"), has("/shellfirm/settings.yml/"),
		has("xdg_config_home") && has("/shellfirm/"):
		return effect.Settings
	case has("/.local/state/shellfirm/"), has("/shellfirm/allow/"), has("xdg_state_home") && has("/shellfirm/"):
		return effect.UndoStore
	case has("/hooks/shellfirm.json/"), has("/plugins/shellfirm.js/"):
		return effect.Hook
	}
	return p.inAnyProject(file)
}

// printedBy returns the asset whose path a command prints, for act to work on.
func (p *places) printedBy(source *shell.Command, act effect.Act) (asset effect.Asset) {
	among := func(words []shell.Word, act effect.Act) {
		for _, word := range words {
			asset = cmp.Or(asset, p.changedBy(effect.File{Act: act, Target: word, Path: source.Path(word)}))
		}
	}
	switch source.Program() {
	case "which", "command", "type", "whereis":
		if slices.Contains(shell.Texts(source.Args()), "shellfirm") {
			return effect.Program
		}
	case "ls", "echo", "printf", "realpath", "readlink":
		among(source.Args(), act)
	}
	// A find reaches what it starts in, asks for by name, or would come across.
	search, _ := find.Read(source)
	among(search.Roots, effect.Edit)
	patterns, understood := search.NamePatterns()
	for _, pattern := range patterns {
		asset = cmp.Or(asset, p.named(pattern))
	}
	for _, root := range search.Roots {
		// Like "chmod -R", a sweep of permissions is not aimed at what it comes across.
		if dir := source.Path(root); dir != "" && understood && !act.SetsPermissions() {
			asset = cmp.Or(asset, p.matching(p.resolver.Follow(dir).Path, patterns))
		}
	}
	return asset
}

func inside(file, folder string) bool {
	return paths.Within(strings.ToLower(file), strings.ToLower(folder))
}
