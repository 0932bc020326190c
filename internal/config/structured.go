package config

import (
	"encoding"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"shellfirm/internal/rule"
)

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
	fields := slices.DeleteFunc(r.fieldsOf(reflect.ValueOf(file).Elem()), func(f field) bool { return f.key == "rules" })
	r.fields(append(fields, field{"rules", func(node *yaml.Node) { rules = node }})...)(node)
	if len(r.Errors) > mistakes || !r.ok(node, file.Validate()) {
		return
	}
	r.list(func(node *yaml.Node) { r.structuredRule(file, node) })(rules)
	r.Custom = append(r.Custom, file)
}

func (r *reader) structuredRule(file *rule.File, node *yaml.Node) {
	custom, mistakes := new(rule.Rule), len(r.Errors)
	r.value(reflect.ValueOf(custom).Elem())(node)
	if len(r.Errors) > mistakes || r.Kind == PolicyFile && !r.ok(node, checkTeamLimits(file, custom)) {
		return
	}
	if r.ok(node, file.Add(custom)) {
		r.addCustom(custom, node)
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
			r.fields(r.fieldsOf(into)...)(node)
		case into.Kind() == reflect.Slice:
			r.list(func(item *yaml.Node) {
				element := reflect.New(into.Type().Elem()).Elem()
				r.value(element)(item)
				into.Set(reflect.Append(into, element))
			})(node)
		case into.Kind() == reflect.Bool:
			r.boolean(into.Addr().Interface().(*bool))(node)
		case r.is(node, yaml.ScalarNode):
			into.SetString(node.Value)
		}
	}
}

// fieldsOf takes the keys of a struct from its yaml tags.
func (r *reader) fieldsOf(into reflect.Value) []field {
	var fields []field
	for structField, value := range into.Fields() {
		switch key, option, _ := strings.Cut(structField.Tag.Get("yaml"), ","); {
		case option == "inline":
			fields = append(fields, r.fieldsOf(value)...)
		case key != "":
			fields = append(fields, field{key, r.value(value)})
		}
	}
	return fields
}
