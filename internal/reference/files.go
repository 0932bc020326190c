package main

import (
	"encoding/json"
	"log"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"shellfirm/internal/config"
)

func settings(p *page) {
	p.block("# Settings")
	p.block("The keys of `settings.yaml`, which [`shellfirm config`](commands.md#shellfirm-config) shows and changes.\n" +
		"Keys, values and ids match in any letter case.")
	keyTable(p, config.ShapeOf(config.SettingsFile))
}

func teamPolicy(p *page) {
	p.block("# Team policy")
	p.block("The keys of [`.shellfirm.yaml`](../teams.md).")
	shape := config.ShapeOf(config.PolicyFile)
	for i, key := range shape.Keys {
		if key.Name == "checks" { // They have a page of their own.
			shape.Keys[i].Shape = &config.Shape{Names: "[custom checks](checks.md)"}
		}
	}
	keyTable(p, shape)
}

func checks(p *page) {
	p.block("# Custom checks")
	p.block("A file of [custom checks](../custom-checks.md) is one structured set, or a list of sets and regex checks.")
	forms := config.ShapeOf(config.ChecksFile).Or[1].Item.Or
	p.block("## The structured form")
	keyTable(p, forms[0])
	p.block("## The regex form")
	keyTable(p, forms[1])
}

func keyTable(p *page, shape *config.Shape) {
	p.table("Key", "Value", "Default", "Meaning")
	keyRows(p, "", shape, map[string]string{})
}

// keyRows lists the keys of a shape and all below them. A set of keys is listed once, and listed holds where.
func keyRows(p *page, prefix string, shape *config.Shape, listed map[string]string) {
	for _, key := range shape.Keys {
		name, meaning := prefix+key.Name, prose(key.Doc)
		inner, step := mappingIn(key.Shape)
		if earlier := listed[signature(inner)]; earlier != "" {
			inner, meaning = nil, meaning+" It has the keys of "+code(earlier)+"."
		} else if inner != nil && strings.Contains(signature(shape), signature(inner)) {
			first, last := prefix+inner.Keys[0].Name, prefix+inner.Keys[len(inner.Keys)-1].Name
			listed[signature(inner)] = name
			inner, meaning = nil, meaning+" It has the keys from "+code(first)+" to "+code(last)+"."
		}
		p.row(code(name), valueOf(key.Shape), defaultOf(key.Shape), meaning)
		if inner != nil {
			listed[signature(inner)] = name
			keyRows(p, name+step+".", inner, listed)
		}
	}
}

// mappingIn returns the mapping with fixed keys that a value can be or list, and "[]" if it lists it.
func mappingIn(shape *config.Shape) (mapping *config.Shape, step string) {
	for _, form := range shape.Or {
		if mapping, step = mappingIn(form); mapping != nil {
			return mapping, step
		}
	}
	if shape.Kind == yaml.SequenceNode {
		mapping, _ = mappingIn(shape.Item)
		return mapping, "[]"
	} else if shape.Keys != nil {
		return shape, ""
	}
	return nil, ""
}

func signature(mapping *config.Shape) (text string) {
	if mapping != nil {
		for _, key := range mapping.Keys {
			text += key.Name + key.Doc
		}
	}
	return text
}

func valueOf(shape *config.Shape) string {
	var forms []string
	for _, form := range shape.Or {
		forms = append(forms, valueOf(form))
	}
	switch {
	case forms != nil:
		return strings.Join(slices.Compact(forms), " or ")
	case shape.IsBoolean:
		return "`true`, `false`"
	case len(shape.Choices) > 0:
		return codeList(shape.Choices)
	case shape.Kind == yaml.SequenceNode:
		return "list"
	case shape.Kind == yaml.MappingNode:
		return "mapping"
	case shape.Kind == yaml.ScalarNode && shape.Names == "":
		return "text"
	}
	return shape.Names
}

func defaultOf(shape *config.Shape) string {
	if shape.IsRequired {
		return "required"
	}
	text, err := json.Marshal(shape.Default)
	if err != nil {
		log.Fatal(err)
	}
	if shape.Default == nil {
		return ""
	}
	return code(strings.NewReplacer(`"`, "", ",", ", ", ":", ": ").Replace(string(text)))
}
