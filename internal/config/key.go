package config

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"shellfirm/internal/policy"
)

const keyVariables = "context.production_env_vars"

// Key is a setting, or a mapping of them, by its names from the top of the file.
type Key []string

func (k Key) String() string { return strings.Join(k, ".") }

// ParseKey reads a dotted key. The reader is the one list of keys and their values, so it is asked.
func ParseKey(text string) (Key, error) {
	key := Key(strings.Split(strings.ToLower(text), "."))
	for _, table := range []string{"group_escalation.", "check_escalation.", keyVariables + "."} {
		// The user chooses the names in these, so they keep their letter case and their dots.
		if len(text) > len(table) && strings.EqualFold(text[:len(table)], table) {
			key = append(strings.Split(strings.TrimSuffix(table, "."), "."), text[len(table):])
		}
	}
	c := key.try(textNode(""))
	for _, use := range c.nameUses {
		if use.kind == keyName {
			_, problem := Names{keyName, use.known}.Find(use.name)
			return nil, problem
		}
	}
	if len(c.Unused) > 0 {
		return nil, fmt.Errorf("%s is accepted in the file, but nothing reads it", key[0])
	}
	if len(key.try(&yaml.Node{Kind: yaml.ScalarNode, Tag: "!!null"}).Errors) > 0 {
		return nil, fmt.Errorf("unknown key %q: %s has no such part", text, key[:len(key)-1])
	}
	return key, nil
}

// try reads a file that holds nothing but a value under the key.
func (k Key) try(value *yaml.Node) Config {
	c := Config{Settings: policy.Defaults()}
	(&reader{Config: &c, File: File{Kind: SettingsFile}}).settings(with(new(yaml.Node), k, value))
	return c
}

func (k Key) takes(kind yaml.Kind) bool { return len(k.try(&yaml.Node{Kind: kind}).Errors) == 0 }

// Assign returns the changes that give a key its value, or all the items of its list.
func (c Config) Assign(key Key, words []string) ([]Change, error) {
	value := textNode(words[0])
	switch {
	case key[0] == keyExceptions:
		return nil, &Problem{Message: "exceptions cannot be set as a whole", Fix: `add one at a challenge, or with "shellfirm config edit"`}
	case key.takes(yaml.MappingNode) && (len(words) > 1 || !strings.EqualFold(words[0], "inherit")):
		return nil, &Problem{Message: key.String() + " holds other keys", Fix: fmt.Sprintf("set one of them, as %s.NAME", key)}
	case key.takes(yaml.SequenceNode):
		value = listNode(words)
	case len(words) > 1:
		return nil, &Problem{Message: key.String() + " takes one value", Fix: "put a value that has spaces in quotes"}
	case key[len(key)-1] == KeyMinSeverity && strings.EqualFold(words[0], "all"):
		value = &yaml.Node{Kind: yaml.ScalarNode, Value: "null"} // The Rust shellfirm reads this too.
	case value.Style == 0 && words[0] != "" && !strings.HasPrefix(key.String(), keyVariables):
		value.Tag = "" // Or "true" would get quotes.
	}
	if errs := slices.Concat(key.try(value).Errors, key.try(asText(value)).Errors); len(errs) > 0 {
		return nil, fmt.Errorf("%s: %s", key, errs[0].Message)
	}
	return append(c.keepDefaults(key), put(key, value)), nil
}

// asText keeps a word such as "~" from passing for no value at all.
func asText(value *yaml.Node) *yaml.Node {
	if value.Kind != yaml.ScalarNode {
		return value
	}
	return textNode(value.Value)
}

// listNode takes each word as text, unless the only one is written as a list: "[a, b]".
func listNode(words []string) *yaml.Node {
	if root, problem := parse([]byte(words[0])); len(words) == 1 && problem == nil && root.Kind == yaml.SequenceNode && root.Style == yaml.FlowStyle {
		return root
	}
	list := &yaml.Node{Kind: yaml.SequenceNode, Style: yaml.FlowStyle}
	for _, word := range words {
		list.Content = append(list.Content, textNode(word))
	}
	return list
}

// Unset returns the changes that take a key out of the file, with the mappings that this leaves empty.
func (c Config) Unset(key Key) []Change {
	changes := append(c.keepDefaults(key), put(key, nil))
	for parent := key[:len(key)-1]; len(parent) > 0; parent = parent[:len(parent)-1] {
		changes = append(changes, dropIfEmpty(parent))
	}
	return changes
}

// keepDefaults writes out the default variables before one of them changes, since the mapping replaces them all.
func (c Config) keepDefaults(key Key) (changes []Change) {
	table := key[:len(key)-1]
	if table.String() != keyVariables || len(c.setting(keyVariables).From) > 0 {
		return nil
	}
	for _, variable := range c.Settings.Context.ProductionVariables {
		changes = append(changes, put(append(slices.Clone(table), variable.Name), textNode(variable.Value)))
	}
	return changes
}

// Get returns the value in force: one line for each item of a list, and "key=value" lines for a mapping.
func (c Config) Get(key Key) (lines []string) {
	name, last := key.String(), key[len(key)-1]
	for _, setting := range c.Summary() {
		switch below, isBelow := strings.CutPrefix(setting.Key, name+"."); {
		case setting.Key == name:
			return setting.items
		case isBelow:
			lines = append(lines, below+"="+setting.Value)
		case setting.Key != key[:len(key)-1].String():
		case last == "enabled" && strings.HasSuffix(setting.Key, "severity_escalation"):
			return []string{strconv.FormatBool(setting.Value != "off")}
		default:
			for _, item := range setting.items {
				if other, value, _ := strings.Cut(item, "="); strings.EqualFold(other, last) {
					lines = []string{value}
				}
			}
		}
	}
	return lines
}
