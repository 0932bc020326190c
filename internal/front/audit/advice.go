package audit

import (
	"cmp"
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"shellfirm/internal/config"
	"shellfirm/internal/guard"
	"shellfirm/internal/lang/shell"
	"shellfirm/internal/policy"
	"shellfirm/internal/rule"
	"shellfirm/internal/sys/paths"
	"shellfirm/internal/sys/printable"
)

// maxAdvisedPaths is how many paths of one project get an exception each. More get one for the project.
const maxAdvisedPaths = 3

// AdviceKind is a kind of change to the settings.
type AdviceKind string

// The kinds, the narrowest first.
const (
	OnPath           AdviceKind = "path"
	InProject        AdviceKind = "project"
	AllowRecoverable AdviceKind = "allow_recoverable"
	Ignore           AdviceKind = "ignore"
)

// Advice is a command after which a check would not have asked about some confirmed lines.
type Advice struct {
	Kind    AdviceKind `json:"kind" jsonschema:"path, project, allow_recoverable or ignore."`
	Command string     `json:"command" jsonschema:"The command that makes the change."`
	Effect  string     `json:"effect" jsonschema:"All that it changes."`
	Spares  int        `json:"spares" jsonschema:"How many of the confirmations it would have spared."`
}

// advise returns the checks that are always confirmed. It reads the catalogue only if there may be one.
func (hs *habits) advise(ctx context.Context) []Habit {
	found := []Habit{}
	var rules []*rule.Rule
	for _, check := range slices.Sorted(maps.Keys(hs.byCheck)) {
		if a := hs.byCheck[check]; a.isDeclined || a.confirmations < enoughConfirmations {
			continue
		}
		if rules == nil {
			rules = hs.personal.Rules()
		}
		if habit, stillAsks := (adviser{hs, rules}).habit(ctx, check); stillAsks {
			found = append(found, habit)
		}
	}
	slices.SortStableFunc(found, func(a, b Habit) int { return b.Confirmations - a.Confirmations })
	return found
}

// adviser turns people's answers into advice.
type adviser struct {
	*habits
	// rules are the built-in ones and the user's own.
	rules []*rule.Rule
}

func (ad adviser) habit(ctx context.Context, check string) (habit Habit, stillAsks bool) {
	a, own := ad.byCheck[check], named(ad.rules, check)
	if len(own) > 0 && !slices.ContainsFunc(own, ad.standing.Reports) {
		return habit, false
	}
	// The policies are read again, since one may be newer than the confirmations.
	dirs := []string{ad.host.Dir}
	groups := slices.DeleteFunc(slices.Clone(a.groups), func(g group) bool {
		dirs = append(dirs, g.dirs()...)
		return ad.holdsIn(g.dirs(), policy.Settings.Imposes, check)
	})
	isImposed := ad.holdsIn(dirs, policy.Settings.MayImpose, check)
	if len(own) == 0 && !isImposed { // There is no such check any more.
		return habit, false
	}
	if old, isKnown := ad.groupOfOld(ctx, check); isKnown {
		groups = append(groups, old)
	}
	for i, g := range groups {
		// These two apply everywhere, so also where a team wants the stop.
		if isImposed {
			groups[i].AllowRecoverable = false
		}
		if isImposed || !ad.mayIgnore(g) {
			groups[i].Ignore = nil
		}
	}

	habit = Habit{Check: check, Confirmations: a.confirmations, Advice: narrowest(check, groups)}
	switch {
	case len(habit.Advice) > 0:
	case isImposed:
		habit.Note = "A team policy or a deny list asks for this check, so your own settings should not quiet it."
	case a.old > 0 || slices.ContainsFunc(groups, func(g group) bool { return len(g.Paths) > 0 }):
		habit.Note = "The log does not hold the places. The next challenge offers the keys p and r if an exception can apply."
	default:
		habit.Note = "No setting quiets just this: the loss could not be saved, or another check would ask in its place."
	}
	return habit, true
}

func named(rules []*rule.Rule, id string) []*rule.Rule {
	return slices.DeleteFunc(slices.Clone(rules), func(r *rule.Rule) bool { return !strings.EqualFold(r.ID, id) })
}

// dirs returns the folders whose team policies the group's lines have reached.
func (g group) dirs() []string {
	dirs := []string{g.dir}
	for _, place := range g.Paths {
		dirs = append(dirs, path.Dir(place))
	}
	return dirs
}

// holdsIn reports whether a test holds for any of some checks, under the team policies of some folders.
func (ad adviser) holdsIn(dirs []string, test func(policy.Settings, *rule.Rule) bool, ids ...string) bool {
	cfg := ad.personal.Reaching(new(paths.Resolver), dirs...)
	rules := slices.Clip(ad.rules)
	for _, check := range cfg.Checks {
		rules = append(rules, check.Rule)
	}
	holds := func(r *rule.Rule) bool { return test(cfg.Settings, r) }
	return slices.ContainsFunc(ids, func(id string) bool { return slices.ContainsFunc(named(rules, id), holds) })
}

// mayIgnore reports whether nobody wants any of the checks that a group would have switched off.
func (ad adviser) mayIgnore(g group) bool {
	return !ad.holdsIn([]string{g.dir, ad.host.Dir}, policy.Settings.MayImpose, g.Ignore...) && !slices.ContainsFunc(g.Ignore, func(id string) bool {
		return len(named(ad.rules, id)) == 0 || ad.byCheck[id] != nil && ad.byCheck[id].isDeclined
	})
}

// groupOfOld finds the remedy for lines that were logged without a folder, by matching the last few again.
// It is known only if no exception could cover them in any folder.
func (ad adviser) groupOfOld(ctx context.Context, check string) (g group, isKnown bool) {
	a := ad.byCheck[check]
	nowhere := guard.Guard{Host: ad.host, Config: ad.personal}
	nowhere.Host.Dir, nowhere.Config.Settings.BlastRadius = "", false
	for _, command := range a.oldCommands {
		checked, err := nowhere.Check(ctx, guard.Request{Line: command})
		at := slices.IndexFunc(checked.Remedies, func(r policy.Remedy) bool { return r.Check == check })
		if err != nil || at < 0 || slices.ContainsFunc(checked.Findings, func(f policy.Finding) bool { return f.Rule.ID == check && f.MayBeExcepted() }) {
			return g, false
		}
		g.Ignore = union(g.Ignore, checked.Remedies[at].Ignore)
	}
	g.count = a.old
	return g, a.old > 0
}

// narrowest returns the least that quiets a check. Once some confirmations are a habit by themselves,
// the rest are left to ask: a path that was confirmed once is no reason for an exception.
func narrowest(check string, groups []group) []Advice {
	groups = slices.DeleteFunc(slices.Clone(groups), func(g group) bool { return g.kind() == "" })
	isOccasional := func(g group) bool { return g.count < enoughConfirmations }
	if slices.ContainsFunc(groups, func(g group) bool { return !isOccasional(g) }) {
		groups = slices.DeleteFunc(groups, isOccasional)
	}

	type scope struct {
		kind    AdviceKind
		project string
	}
	merged := map[scope]group{}
	for _, g := range groups {
		at := scope{kind: g.kind()}
		if at.kind == OnPath || at.kind == InProject {
			at.project = g.Project
		}
		if at.kind == OnPath && isPlace(g.Project) && needsProject(groups, g.Project) {
			at.kind = InProject
		}
		all := merged[at]
		all.count, all.Project, all.Paths, all.Ignore = all.count+g.count, at.project, union(all.Paths, g.Paths), union(all.Ignore, g.Ignore)
		merged[at] = all
	}
	advice := []Advice{}
	for at, g := range merged {
		if at.kind != Ignore || !isOccasional(g) { // To switch a check off takes a habit of its own.
			advice = append(advice, g.advice(check, at.kind))
		}
	}
	slices.SortFunc(advice, func(a, b Advice) int { return cmp.Or(b.Spares-a.Spares, cmp.Compare(a.Command, b.Command)) })
	return advice
}

// kind returns the narrowest kind of advice that can be given for a remedy, or "".
func (r Remedy) kind() AdviceKind {
	switch {
	case len(r.Paths) > 0 && !slices.ContainsFunc(r.Paths, func(place string) bool { return !isPlace(place) }):
		return OnPath
	case isPlace(r.Project):
		return InProject
	case r.AllowRecoverable:
		return AllowRecoverable
	case len(r.Ignore) > 0 && len(r.Paths) == 0 && r.Project == "": // Otherwise an exception would do, though it cannot be named.
		return Ignore
	}
	return ""
}

// needsProject reports whether a few paths cannot cover the confirmations in a project.
func needsProject(groups []group, project string) bool {
	var places []string
	for _, g := range groups {
		if g.Project != project {
			continue
		}
		if places = union(places, g.Paths); g.kind() != OnPath || len(places) > maxAdvisedPaths {
			return true
		}
	}
	return false
}

func (g group) advice(check string, kind AdviceKind) Advice {
	const saved = " What is destroyed is still saved for undo, and agents are checked as before."
	words, effect := []string{"exceptions", "--add", check}, ""
	switch kind {
	case OnPath:
		for _, place := range g.Paths {
			words = append(words, "--path", place)
		}
		effect = "Your shell stops asking about it there." + saved
	case InProject:
		words, effect = append(words, "--project", g.Project), "Your shell stops asking about it in this project."+saved
	case AllowRecoverable:
		words = []string{"set", config.KeyAllowRecoverable, "true"}
		effect = "Nothing was lost. This stops asking you about any check when that is proven; agents are checked as before."
	case Ignore:
		if words = []string{"ignore"}; strings.HasPrefix(g.Ignore[0], "-") {
			words = append(words, "--")
		}
		words = append(words, g.Ignore...)
		effect = "No exception can cover these lines. This switches " + printable.Series(g.Ignore) + " off everywhere, for agents too."
	}
	return Advice{kind, "shellfirm config " + shell.Quote(words...), effect, g.count}
}

// union returns a sorted list without repeats.
func union(a, b []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
}
