// Command generate rewrites the JSON Schemas from the shapes that package config reads. It runs in the folder of package schemas.
package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"log"
	"maps"
	"os"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
	"go.yaml.in/yaml/v3"

	"shellfirm/internal/config"
	"shellfirm/internal/lang/inline"
	"shellfirm/internal/rule"
)

// draft is the version of JSON Schema that every editor reads.
const draft = "http://json-schema.org/draft-07/schema#"

var kinds = map[string]config.Kind{
	"settings.schema.json": config.SettingsFile,
	"policy.schema.json":   config.PolicyFile,
	"checks.schema.json":   config.ChecksFile,
}

func main() {
	for name, kind := range kinds {
		if err := os.WriteFile(name, generate(kind), 0o644); err != nil {
			log.Fatal(err)
		}
	}
}

func generate(kind config.Kind) []byte {
	c := converter{known: knownNames(), definitions: map[string]*jsonschema.Schema{}}
	schema := orNull(c.schema(config.ShapeOf(kind), ""))
	schema.Schema, schema.Title, schema.Definitions = draft, "shellfirm "+string(kind), c.definitions
	return append(must(json.MarshalIndent(schema, "", "  ")), '\n')
}

// knownNames returns the built-in names of each kind, for an editor to offer.
func knownNames() map[string][]string {
	known := map[string][]string{"language": {string(inline.SQL), string(inline.Redis), string(inline.Mongo)}}
	add := func(kind string, names ...string) { known[kind] = append(known[kind], names...) }
	for _, r := range rule.Builtin() {
		add("check id", r.ID)
		add("group", r.Group)
		add("probe", r.Probe)
		for _, p := range slices.Concat([]rule.Pattern{r.Pattern}, r.Or, r.Except) {
			add("predicate", p.Predicate)
			add("target", slices.Concat(p.Target.Any, p.Target.All, p.Target.None)...)
			for _, act := range p.Acts {
				add("act", string(act))
			}
		}
	}
	for kind, names := range known {
		slices.Sort(names)
		known[kind] = slices.DeleteFunc(slices.Compact(names), func(name string) bool { return name == "" })
	}
	return known
}

// converter turns shapes into one schema. What would be repeated is defined once.
type converter struct {
	known       map[string][]string
	definitions map[string]*jsonschema.Schema
}

// schema converts a shape whose single values, unless it says otherwise, are names of a given kind.
func (c converter) schema(shape *config.Shape, names string) *jsonschema.Schema {
	names = cmp.Or(shape.Names, names)
	switch {
	case shape.Or != nil:
		return &jsonschema.Schema{AnyOf: []*jsonschema.Schema{c.part(shape.Or[0], names), c.part(shape.Or[1], names)}}
	case shape.Kind == yaml.SequenceNode:
		return &jsonschema.Schema{Type: "array", Items: c.part(shape.Item, names)}
	case shape.Kind == yaml.MappingNode:
		return c.mapping(shape, names)
	case shape.Kind == 0:
		return &jsonschema.Schema{}
	case shape.IsBoolean:
		return &jsonschema.Schema{Type: "boolean"}
	case shape.Choices != nil:
		return enum(shape.Choices)
	case names != "":
		return &jsonschema.Schema{AnyOf: []*jsonschema.Schema{c.offered(names), {Type: "string"}}}
	}
	return &jsonschema.Schema{Types: []string{"string", "number"}}
}

// part converts a list's item or one form of a value. A mapping there, such as a rule's pattern, recurs
// in several places, so it is defined once, under the name of its first key and its number of keys.
func (c converter) part(shape *config.Shape, names string) *jsonschema.Schema {
	schema := c.schema(shape, names)
	if shape.Keys == nil {
		return schema
	}
	return c.define(fmt.Sprintf("mapping_%s_%d", shape.Keys[0].Name, len(shape.Keys)), schema)
}

func (c converter) define(name string, schema *jsonschema.Schema) *jsonschema.Schema {
	if other := c.definitions[name]; other != nil && !reflect.DeepEqual(other, schema) {
		log.Fatalf("two different schemas are named %s", name)
	}
	c.definitions[name] = schema
	return &jsonschema.Schema{Ref: "#/definitions/" + name}
}

func (c converter) mapping(shape *config.Shape, names string) *jsonschema.Schema {
	if shape.Key != nil {
		schema := &jsonschema.Schema{Type: "object", AdditionalProperties: c.schema(shape.Item, "")}
		if value := schema.AdditionalProperties; value.Types != nil { // A variable's value may look like a boolean.
			value.Types = append(value.Types, "boolean")
		}
		if shape.Key.Names == "" {
			return schema
		}
		// yaml-language-server offers the names only where "object" is the one type, so null has to be another form.
		schema.PropertyNames = c.schema(shape.Key, "")
		return &jsonschema.Schema{AnyOf: []*jsonschema.Schema{schema}}
	}
	// The reader warns of an unknown key, so the editor marks it too.
	schema := &jsonschema.Schema{Type: "object", Properties: map[string]*jsonschema.Schema{}, AdditionalProperties: &jsonschema.Schema{Not: &jsonschema.Schema{}}}
	for _, key := range shape.Keys {
		value := c.schema(key.Shape, names)
		if key.IsRequired {
			schema.Required = append(schema.Required, key.Name)
		} else {
			value = orNull(value)
		}
		if value.Description, value.Deprecated = key.Doc, key.IsUnused; key.Default != nil {
			value.Default = must(json.Marshal(key.Default))
		}
		schema.Properties[key.Name], schema.PropertyOrder = value, append(schema.PropertyOrder, key.Name)
	}
	return schema
}

// offered refers to the built-in names of a kind.
func (c converter) offered(kind string) *jsonschema.Schema {
	if c.known[kind] == nil {
		log.Fatalf("%q is none of the kinds of name: %q", kind, slices.Sorted(maps.Keys(c.known)))
	}
	return c.define(strings.ReplaceAll(kind, " ", "_"), enum(c.known[kind]))
}

func enum(words []string) *jsonschema.Schema {
	schema := new(jsonschema.Schema)
	for _, word := range words {
		if number, err := strconv.Atoi(word); err == nil {
			schema.Enum = append(schema.Enum, number)
		}
		schema.Enum = append(schema.Enum, word)
	}
	return schema
}

// orNull also accepts a key with no value, which the reader takes as unset.
func orNull(schema *jsonschema.Schema) *jsonschema.Schema {
	switch {
	case schema.AnyOf != nil:
		schema.AnyOf = append(schema.AnyOf, &jsonschema.Schema{Type: "null"})
	case schema.Enum != nil:
		schema.Enum = append(schema.Enum, nil)
	case schema.Type != "":
		schema.Type, schema.Types = "", []string{schema.Type, "null"}
	case schema.Types != nil:
		schema.Types = append(schema.Types, "null")
	}
	return schema
}

func must(text []byte, err error) []byte {
	if err != nil {
		log.Fatal(err)
	}
	return text
}
