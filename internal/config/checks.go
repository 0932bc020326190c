package config

import (
	"encoding"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"shellfirm/internal/policy"
	"shellfirm/internal/rule"
)

// loadChecks reads the files in a folder of custom checks. It skips hidden files,
// which editors leave behind.
func (c *Config) loadChecks(dir string) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		r := &reader{Config: c, File: File{ChecksFile, dir}}
		r.fail(&Problem{Message: withoutPath(err).Error()})
	}
	for _, entry := range entries {
		extension := strings.ToLower(filepath.Ext(entry.Name()))
		if (extension == ".yaml" || extension == ".yml") && !strings.HasPrefix(entry.Name(), ".") {
			c.load(File{ChecksFile, filepath.Join(dir, entry.Name())})
		}
	}
}

// checks reads custom checks. A mapping is the structured form, and a list may hold both.
func (r *reader) checks(node *yaml.Node) {
	hasRules := func(item *yaml.Node) bool { return valueOf(item, "rules") != nil }
	r.either(isMapping, r.loneSet, r.list(r.either(hasRules, r.structured, r.regex)))(node)
}

// loneSet reads checks that are written as a mapping, and names the two usual slips.
func (r *reader) loneSet(node *yaml.Node) {
	switch {
	case valueOf(node, "test") != nil:
		r.failf(node, `a check with a test belongs in a list: start it with "- "`)
	case valueOf(node, "checks") != nil:
		r.failf(node, `only a team policy has a "checks" key: keep just the list under it`)
	default:
		r.structured(node)
	}
}

// regex reads one check in the regex form. One with a mistake is left out whole,
// since without a filter it would match more than its author meant.
func (r *reader) regex(node *yaml.Node) {
	check := &rule.Regex{Rule: &rule.Rule{Severity: rule.Medium}}
	custom := check.Rule
	mistakes := len(r.Errors)
	var filters *yaml.Node
	var examples []Example
	readFilters := r.list(r.filter(check))
	r.fields(
		field{"id", r.required(r.text(&custom.ID)), "The id, as group:name."},
		field{"from", r.text(&custom.Group), "The group. It defaults to the id's prefix."},
		field{"description", r.text(&custom.Description), "One sentence on what is lost."},
		field{"severity", r.choice(&custom.Severity), "How bad a match is. Agents are refused from High up."},
		field{"alternative", r.text(&custom.Alternative), "A safer command."},
		field{"alternative_info", r.text(&custom.AlternativeInfo), "Why the alternative is safer."},
		field{"challenge", r.unusedChallenge(), "A key of the Rust shellfirm, which has no effect."},
		field{"test", r.required(r.expression(&check.Test)), "An unanchored regular expression, in the syntax of Go."},
		field{"filters", r.later(&filters, readFilters), "Further conditions, all of which must hold."},
		field{"match", r.examples(&examples, true), `Command lines that must report the check. "shellfirm policy test" and "config validate" try them, and never run them.`},
		field{"no_match", r.examples(&examples, false), "Command lines that must not report the check."},
	)(node)
	switch {
	case len(r.Errors) > mistakes:
	case custom.ID == "":
		r.failf(node, "the check has no id")
	case check.Test == nil:
		r.failf(node, "check %s has no test", custom.ID)
	case filters != nil:
		readFilters(filters)
	}
	if len(r.Errors) > mistakes {
		return
	}
	if custom.Group == "" {
		custom.Group, _, _ = strings.Cut(custom.ID, ":")
	}
	if custom.Description = strings.TrimSpace(custom.Description); custom.Description == "" {
		r.strictWarning(node, "check "+custom.ID+" has no description", "say in one sentence what is lost")
	}
	r.Regexes = append(r.Regexes, check)
	r.addCustom(custom, node, examples)
}

// addCustom records where a custom rule came from.
func (r *reader) addCustom(custom *rule.Rule, node *yaml.Node, examples []Example) {
	if r.Settings.Origins == nil {
		r.Settings.Origins = map[*rule.Rule]policy.Origin{}
	}
	r.Settings.Origins[custom] = policy.FromUser
	if r.Kind == PolicyFile {
		r.Settings.Origins[custom] = policy.FromTeam
	}
	r.Checks = append(r.Checks, Check{custom, Source{r.Path, node.Line, examples}})
}

func (r *reader) expression(into **rule.Expression) read {
	spent := &r.userUsage.regexCost
	if r.Kind == PolicyFile {
		spent = &r.teamUsage.regexCost
	}
	return func(node *yaml.Node) {
		source := textOf(node)
		if !r.is(node, yaml.ScalarNode) || source == "" {
			return
		}
		if node.Style&yaml.DoubleQuotedStyle != 0 {
			// YAML has taken these escapes for characters that nobody types into a command.
			source = strings.NewReplacer("\b", `\b`, "\u2029", `\P`).Replace(source)
		}
		switch {
		case node.Style&yaml.DoubleQuotedStyle != 0: // An odd character here is likely an escape, written on purpose.
		case strings.Contains(source, "\u00a0"):
			r.deadCheck(node, "the test has a no-break space, which a command must have too", `use a plain space, or \x{a0} if it is meant`)
		case strings.Contains(source, "\n") && !rule.IsVerbose(source):
			r.deadCheck(node, "the test has a line break, which a command must have too", "write it on one line, or start it with (?x)")
		case node.Style == 0 && inCurlyQuotes(source):
			r.deadCheck(node, "the test is in curly quotes, which a command must have too", "use straight single quotes")
		}
		expression, err := rule.ParseExpression(source, spent)
		*into = expression
		r.ok(node, err)
	}
}

func (r *reader) filter(check *rule.Regex) read {
	return func(node *yaml.Node) {
		var kind, value string
		r.fields(
			field{"type", r.required(r.oneOf(r.text(&kind), "Contains", "NotContains", "PathExists")), "Whether the command has the value, lacks it, or names something on disk in the capture of that number."},
			field{"value", r.required(r.text(&value)), "Some text, or the number of a capture."},
		)(node)
		if node.Kind == yaml.MappingNode {
			r.ok(node, addFilter(check, kind, value))
		}
	}
}

func addFilter(check *rule.Regex, kind, value string) error {
	switch strings.ToLower(kind) {
	case "contains":
		check.Contains = append(check.Contains, value)
	case "notcontains":
		check.NotContains = append(check.NotContains, value)
	case "pathexists":
		capture, err := strconv.Atoi(value)
		if err != nil || capture < 0 || capture > check.Test.Captures() {
			return fmt.Errorf("the test has no capture %q: use a number from 0 to %d", value, check.Test.Captures())
		}
		check.PathExists = append(check.PathExists, capture)
	default:
		return fmt.Errorf("unknown filter type %q: use PathExists, Contains or NotContains", kind)
	}
	if value == "" {
		return fmt.Errorf("the %s filter has no value", kind)
	}
	return nil
}

// Matching one command has no deadline, so a team policy's rules are limited in
// size. Each word of a subcommand multiplies the ways to match a line.
const (
	maxTeamRuleBytes    = 16 << 10
	maxTeamCommandWords = 4
)

// structured reads a set of checks in the form of the built-in rules. A mistake
// in a rule drops that rule. A mistake outside the rules drops the whole set.
func (r *reader) structured(node *yaml.Node) {
	if r.Kind == PolicyFile {
		left := maxTeamRuleBytes - r.teamUsage.ruleBytes
		if findOverBudget(node, &left, true) != nil {
			r.failf(node, "the structured checks are past the limit of %d KiB", maxTeamRuleBytes>>10)
			return
		}
		r.teamUsage.ruleBytes = maxTeamRuleBytes - left
	}
	file, rules, mistakes := new(rule.File), &yaml.Node{Kind: yaml.SequenceNode}, len(r.Errors)
	readRules := r.list(func(node *yaml.Node) { r.structuredRule(file, node) })
	r.fields(r.fieldsOf(reflect.ValueOf(file).Elem(), map[string]read{"rules": r.later(&rules, readRules)})...)(node)
	if len(r.Errors) > mistakes || !r.ok(node, file.Validate()) {
		return
	}
	readRules(rules)
	r.Custom = append(r.Custom, file)
}

func (r *reader) structuredRule(file *rule.File, node *yaml.Node) {
	custom, mistakes := new(rule.Rule), len(r.Errors)
	var examples []Example
	own := map[string]read{"match": r.examples(&examples, true), "no_match": r.examples(&examples, false)}
	r.fields(r.fieldsOf(reflect.ValueOf(custom).Elem(), own)...)(node)
	if len(r.Errors) > mistakes || r.Kind == PolicyFile && !r.ok(node, checkTeamLimits(file, custom)) {
		return
	}
	if r.ok(node, file.Add(custom)) {
		r.addCustom(custom, node, examples)
	}
}

func checkTeamLimits(file *rule.File, custom *rule.Rule) error {
	tooLong := func(p rule.Pattern) bool { return len(strings.Fields(p.Command)) > maxTeamCommandWords }
	switch {
	case custom.Probe != "":
		return fmt.Errorf("rule %s: a team policy runs nothing, so its rules have no probe", custom.ID)
	case tooLong(custom.Pattern), slices.ContainsFunc(slices.Concat(custom.Or, custom.Except, file.Except), tooLong):
		return fmt.Errorf("rule %s: a command is past the limit of %d words", custom.ID, maxTeamCommandWords)
	}
	return nil
}

// value reads a part of a rule by its type. The YAML library could, but it would
// stop at an unknown key, and word its errors in terms of Go.
func (r *reader) value(into reflect.Value) read {
	return func(node *yaml.Node) {
		choice, isChoice := reflect.TypeAssert[encoding.TextUnmarshaler](into.Addr())
		switch {
		case isChoice:
			r.choice(choice)(node)
		case into.Kind() == reflect.Struct:
			r.fields(r.fieldsOf(into, nil)...)(node)
		case into.Kind() == reflect.Slice:
			r.list(func(item *yaml.Node) {
				element := reflect.New(into.Type().Elem()).Elem()
				r.value(element)(item)
				into.Set(reflect.Append(into, element))
			})(node)
		case into.Kind() == reflect.Bool:
			r.boolean(into.Addr().Interface().(*bool))(node)
		case r.is(node, yaml.ScalarNode):
			into.SetString(textOf(node))
		}
	}
}

// fieldsOf takes the keys of a struct from its yaml tags, and their shapes from its other tags.
// Those in own are not read by their type.
func (r *reader) fieldsOf(into reflect.Value, own map[string]read) []field {
	var fields []field
	for structField, value := range into.Fields() {
		tag := structField.Tag
		switch key, option, _ := strings.Cut(tag.Get("yaml"), ","); {
		case option == "inline":
			fields = append(fields, r.fieldsOf(value, own)...)
		case key != "":
			read := own[key]
			if read == nil {
				read = r.value(value)
			}
			describe := func(s *Shape) { s.IsRequired, s.Names = tag.Get("required") != "", tag.Get("names") }
			fields = append(fields, field{key, r.described(read, describe), tag.Get("doc")})
		}
	}
	return fields
}
