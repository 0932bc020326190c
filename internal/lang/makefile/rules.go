package makefile

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"shellfirm/internal/lang/partial"
)

type rule struct {
	targets []string
	// pattern is the middle part of a static pattern rule.
	pattern string
	// prerequisites ends with the order-only ones, after a "|".
	prerequisites     []string
	recipe            []sourceLine
	double, uncertain bool
}

type target struct {
	rules       []*rule
	assignments []assignment
	phony       bool
	// A target that was only perhaps built is built again when it is surely needed.
	built, surelyBuilt bool
}

type patternAssignment struct {
	pattern string
	assignment
}

func targetName(word string) string { return strings.TrimPrefix(word, "./") }

func (r *reader) target(name string) *target {
	t := r.targets[name]
	if t == nil {
		t = &target{}
		r.targets[name] = t
	}
	return t
}

func (r *reader) addRule(names []string, prerequisites string, double bool) *rule {
	added := &rule{targets: names, double: double, uncertain: r.certainty != surely}
	if pattern, rest, static := strings.Cut(prerequisites, ":"); static {
		added.pattern, prerequisites = strings.TrimSpace(pattern), rest
	}
	added.prerequisites = strings.Fields(strings.Replace(prerequisites, "|", " | ", 1))
	if len(names) == 0 || !r.budget.Spend(len(names)*len(prerequisites)) {
		return added
	}
	r.rules = append(r.rules, added)
	if strings.Contains(names[0], "%") {
		// Rules that compile one file from another are many, and destroy nothing.
		if !strings.Contains(prerequisites, "%.") {
			r.patterns = append(r.patterns, added)
		}
		return added
	}
	for _, name := range names {
		switch name = targetName(name); name {
		case ".PHONY":
			for _, phony := range added.prerequisites {
				r.target(targetName(phony)).phony = true
			}
		case ".EXPORT_ALL_VARIABLES":
			r.exportAll = true
		}
		t := r.target(name)
		t.rules = append(t.rules, added)
		if r.variables[".DEFAULT_GOAL"].text == "" && (!strings.HasPrefix(name, ".") || strings.Contains(name, "/")) {
			r.variables[".DEFAULT_GOAL"] = variable{name, true, fromFile}
		}
	}
	return added
}

func (r *reader) addScoped(names []string, a assignment) {
	if r.certainty == never {
		return
	}
	a.name, a.uncertain = r.expand(a.name), r.certainty != surely
	if a.operator == ":" { // It is expanded here, and not when the target is built.
		a.operator, a.text = "=", strings.ReplaceAll(r.expand(a.text), "$", "$$")
	}
	for _, name := range names {
		if strings.Contains(name, "%") {
			r.scoped = append(r.scoped, patternAssignment{name, a})
		} else {
			t := r.target(targetName(name))
			t.assignments = append(t.assignments, a)
		}
	}
}

func (r *reader) exists(name string) bool {
	if !filepath.IsAbs(name) {
		name = r.Dir + "/" + name // Joining would drop a final slash, which only a folder may have.
	}
	_, err := os.Stat(name)
	return err == nil
}

func (u *rule) prerequisitesFor(stem string) []string {
	names := make([]string, len(u.prerequisites))
	for i, name := range u.prerequisites {
		names[i] = targetName(strings.Replace(name, "%", stem, 1))
	}
	return names
}

func (u *rule) hasRecipe() bool { return len(u.recipe) > 0 }

// rulesFor returns the rules of a target, with the one whose recipe counts first, as make orders them.
func (r *reader) rulesFor(name string, t *target) []*rule {
	if len(t.rules) > 0 && t.rules[0].double {
		return t.rules
	}
	var chosen, others []*rule
	replaced := false
	for _, u := range slices.Backward(t.rules) {
		switch {
		case !u.hasRecipe():
			others = append(others, u)
		case replaced:
			others = append(others, &rule{pattern: u.pattern, prerequisites: u.prerequisites, uncertain: u.uncertain})
		default:
			kept := *u
			kept.uncertain = u.uncertain || len(chosen) > 0
			chosen, replaced = append(chosen, &kept), !u.uncertain
		}
	}
	if len(chosen) == 0 && !t.phony {
		chosen = r.patternRule(name)
	}
	slices.Reverse(others)
	return append(chosen, others...)
}

// patternRule returns the matching pattern rule with the shortest stem, if there is one.
func (r *reader) patternRule(name string) []*rule {
	var best []*rule
	shortest := len(name) + 1
	for _, u := range r.patterns {
		r.budget.Spend(len(u.targets))
		for _, pattern := range u.targets {
			if stem, ok := match(pattern, name); ok && stem != "" && len(stem) < shortest && u.hasRecipe() {
				found := *u
				found.pattern = pattern
				best, shortest = []*rule{&found}, len(stem)
			}
		}
	}
	return best
}

// build lists the commands of a target after those of its prerequisites.
func (r *reader) build(name string, uncertain bool) {
	t := r.target(name)
	if t.surelyBuilt || t.built && uncertain || r.stopped || !partial.Known(name) || !r.budget.Enter() {
		return
	}
	defer r.budget.Leave()
	t.built, t.surelyBuilt = true, !uncertain
	defer r.enterScope(name)()

	rules := r.rulesFor(name, t)
	for len(rules) > 0 {
		group := rules
		if rules[0].double { // Each double-colon rule stands alone.
			group = rules[:1]
		}
		rules = rules[len(group):]
		r.buildGroup(name, group, uncertain)
	}
}

func (r *reader) buildGroup(name string, rules []*rule, uncertain bool) {
	var inputs []string
	forced := r.Always || r.targets[name].phony
	for _, u := range rules {
		stem, _ := match(u.pattern, name)
		orderOnly := false
		for _, prerequisite := range u.prerequisitesFor(stem) {
			if orderOnly = orderOnly || prerequisite == "|"; !orderOnly {
				inputs = append(inputs, prerequisite)
				forced = forced || r.target(prerequisite).phony && !u.uncertain
			}
			if prerequisite != "|" {
				r.build(prerequisite, uncertain || u.uncertain)
			}
		}
	}
	for _, u := range rules {
		if u.hasRecipe() {
			stem, ok := match(u.pattern, name)
			if !ok {
				stem = partial.Gap("$*")
			}
			r.runRecipe(u, name, stem, inputs, uncertain || u.uncertain || !forced && r.exists(name))
		}
	}
}
