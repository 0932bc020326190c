package config

import (
	"slices"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"shellfirm/internal/policy"
)

// maxDeadBans bounds the search for near names, which is slow, and what a hook prints.
const maxDeadBans = 20

// addFault records what an error at the reader's present place may have cost.
func (r *reader) addFault(problem *Problem) {
	fault := policy.Fault{Place: problem.place(), Path: r.Path}
	switch key, _, _ := strings.Cut(r.prefix, "."); {
	case r.Kind == ChecksFile, key == "checks":
		fault.AnyCommand = true
	case r.Kind == PolicyFile:
		fault.AnyRule, fault.AnyCommand = true, key == "" && r.mayHaveChecks
	case key == "", key == KeyDenied, key == KeyEnabledGroups:
		fault.AnyRule = true
	default:
		return // The setting keeps its default.
	}
	sameCost := func(f policy.Fault) bool {
		return f.Path == fault.Path && f.AnyRule == fault.AnyRule && f.AnyCommand == fault.AnyCommand
	}
	if !slices.ContainsFunc(r.Settings.Faults, sameCost) {
		r.Settings.Faults = append(r.Settings.Faults, fault)
	}
}

// mentionsChecks reports whether a policy, which may not parse, could have a "checks" key.
func mentionsChecks(text []byte) bool {
	for line := range strings.FieldsFuncSeq(strings.ToLower(string(text)), func(r rune) bool { return r == '\n' || r == '\r' }) {
		// Text with a NUL is in an encoding that cannot be searched.
		if strings.Contains(line, "\x00") || strings.Contains(line, "checks") && !strings.HasPrefix(strings.TrimSpace(line), "#") {
			return true
		}
	}
	return false
}

// deadCheck records a check or an override that is readable, and cannot do what it was written for.
func (r *reader) deadCheck(node *yaml.Node, message, fix string) {
	r.deadChecks = append(r.deadChecks, &Problem{r.Path, node.Line, message, fix})
}

// MayHaveDeadBans reports whether [Config.DeadBans] could find more than an unknown id. It is quick.
func (c Config) MayHaveDeadBans() bool {
	return len(c.deadChecks) > 0 || slices.ContainsFunc(c.nameUses, func(u nameUse) bool { return u.kind == keyName && u.Kind == PolicyFile })
}

// DeadBans returns the bans, overrides and checks that can never apply as they
// are written, and a fault for each ban whose meaning can be guessed.
func (c Config) DeadBans() (problems []*Problem, faults []policy.Fault) {
	problems = slices.Clone(c.deadChecks[:min(len(c.deadChecks), maxDeadBans)])
	var ids Names
	for _, use := range c.nameUses {
		if use.Kind == ChecksFile || use.kind == groupName || use.Kind == SettingsFile && use.kind == checkName && !isDenyKey(use.prefix) {
			continue
		}
		if ids.All == nil {
			ids = c.IDs()
		}
		problem, meant := use.deadBan(ids)
		if problem == nil {
			continue
		}
		problem.Path, problem.Line = use.Path, use.line
		if len(meant) > 0 {
			faults = append(faults, policy.Fault{Place: problem.place(), Path: use.Path, IDs: meant})
		}
		if problems = append(problems, problem); len(problems) > maxDeadBans {
			break
		}
	}
	return problems, faults
}

// deadBan returns the problem with a name that was meant to restrict something, and the ids that it was meant to ban.
func (u nameUse) deadBan(ids Names) (problem *Problem, meant []string) {
	if u.kind == checkName {
		if _, problem = ids.Find(u.name); problem == nil {
			return nil, nil
		}
		near := nearest(u.name, ids.All)
		switch {
		case near != "" && isDenyKey(u.prefix):
			return problem, []string{near}
		case u.Kind == SettingsFile:
			return nil, nil // It may be a check of a team policy that does not apply here.
		}
		return problem, nil
	}

	_, problem = Names{keyName, u.known}.Find(u.name)
	near, listed := nearest(u.name, u.known), idsIn(u.value)
	switch {
	case u.Kind == PolicyFile && isDenyKey(u.prefix): // The ban holds, on every branch if this was its limit.
		return problem, nil
	case isDenyKey(u.name), isDenyKey(near), isDenyKey(nearest(u.name, []string{"deny"})):
		return problem, listed
	case u.Kind != PolicyFile:
	case near == "checks", near == "overrides", near == keyPrecious, isInclude(u.name):
		return problem, nil
	case len(listed) > 0 && u.value.Anchor == "" && u.prefix == "": // An anchor shows that the key only holds shared values.
		if slices.ContainsFunc(listed, func(id string) bool { return slices.Contains(ids.All, id) }) {
			return problem, nil
		}
	}
	return nil, nil
}

// idsIn returns the values in a list, or the single value, that have the form of an id. A mapping stands for its "id".
func idsIn(node *yaml.Node) (ids []string) {
	for _, item := range append([]*yaml.Node{node}, node.Content...) {
		if item = resolve(item); valueOf(item, "id") != nil {
			item = valueOf(item, "id")
		}
		if text := item.Value; strings.Contains(text, ":") {
			ids = append(ids, strings.TrimSpace(text))
		}
	}
	return ids
}

func isDenyKey(key string) bool {
	key = strings.ToLower(key)
	return strings.HasPrefix(key, "deny") || strings.HasPrefix(key, "denie")
}

func isInclude(key string) bool {
	return slices.Contains([]string{"include", "includes", "import", "imports", "extends"}, strings.ToLower(key))
}

// curlyQuotes are what word processors and chat programs put for straight ones.
const curlyQuotes = "“”‘’„"

func inCurlyQuotes(text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	last, _ := utf8.DecodeLastRuneInString(text)
	return strings.ContainsRune(curlyQuotes, first) && strings.ContainsRune(curlyQuotes, last)
}
