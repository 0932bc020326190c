package main

import (
	"bytes"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"go.yaml.in/yaml/v3"

	"shellfirm/internal/config"
	"shellfirm/internal/sandbox"
)

func expectNoError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	expectNoError(t, err)
	return string(text)
}

// stored returns the schema that is checked in.
func stored(t *testing.T, name string) *jsonschema.Schema {
	t.Helper()
	schema := new(jsonschema.Schema)
	expectNoError(t, json.Unmarshal([]byte(read(t, "../"+name+".schema.json")), schema))
	return schema
}

// validator returns a function that validates YAML against a schema.
func validator(t *testing.T, name string) func(string) error {
	t.Helper()
	resolved, err := stored(t, name).Resolve(&jsonschema.ResolveOptions{ValidateDefaults: true})
	expectNoError(t, err)
	return func(text string) error {
		var value any
		expectNoError(t, yaml.Unmarshal([]byte(text), &value))
		return resolved.Validate(value)
	}
}

// complaints returns what the program's own reader makes of a file.
func complaints(box *sandbox.Sandbox, name, text string) []*config.Problem {
	path := map[string]string{"settings": "../.config/shellfirm/settings.yaml", "checks": "../.config/shellfirm/checks/a.yaml", "policy": config.PolicyName}[name]
	box.Write(path, text)
	defer os.Remove(box.Path(path))
	c, _ := config.Load(box.Host)
	return slices.Concat(c.Errors, c.Warnings())
}

func TestSchemasAreCurrent(t *testing.T) {
	for name, kind := range kinds {
		if got, err := os.ReadFile("../" + name); err != nil || !bytes.Equal(got, generate(kind)) {
			t.Errorf(`%s is out of date (%v): run "go generate ./..."`, name, err)
		}
	}
}

func TestRealFilesAreValid(t *testing.T) {
	const internal = "../../internal/"
	commented := regexp.MustCompile(`(?m)^#(  |\w)`)
	for name, globs := range map[string][]string{
		"settings": {"testdata/settings.*", internal + "config/starter/settings.yaml", internal + "config/testdata/stored/settings.yaml"},
		"policy":   {"testdata/policy.*", internal + "config/starter/policy.yaml", internal + "config/testdata/stored/policy.yaml"},
		"checks":   {"testdata/checks.*", internal + "config/testdata/stored/checks/*", internal + "rule/catalogue/*.yaml"},
	} {
		validate := validator(t, name)
		for _, glob := range globs {
			paths, _ := filepath.Glob(glob)
			if len(paths) == 0 {
				t.Errorf("nothing fits %s", glob)
			}
			for _, path := range paths {
				texts := []string{read(t, path)}
				if strings.Contains(path, "starter") {
					texts = append(texts, commented.ReplaceAllString(texts[0], "$1"))
				}
				for _, text := range texts {
					if err := validate(text); err != nil {
						t.Errorf("%s: %v", path, err)
					}
				}
			}
		}
	}
}

func TestSchemaAndReaderAgree(t *testing.T) {
	const rules = "{programs: [a], rules: [{id: 'a:b', description: c"
	box := sandbox.New(t)
	tests := []struct {
		name, text string
		valid      bool
	}{
		{"settings", "agent: {min_severity: inherit, severity_escalation: {high: Yes}}", true},
		{"settings", "context: {production_env_vars: {CI: true, TIER: 1}}", true},
		{"settings", "challenge: Hard", false},
		{"settings", "undo: {enabled: 3}", false},
		{"settings", "check_escalation: {'git:reset': Hard}", false},
		{"settings", "exceptions: [{path: /a}]", false},
		{"policy", "{version: 1, deny: ['a:b', {id: 'a:b', match: [a, {command: a, branch: b}]}], checks: [" + rules + ", severity: Low}]}]}", true},
		{"policy", "deny: []", false},
		{"policy", "version: 2", false},
		{"policy", "{version: 1, deny: [{message: a}]}", false},
		{"policy", "{version: 1, deny: [{id: 'git:reset', on_branches: main}]}", false},
		{"policy", "{version: 1, deny: [{id: 'git:reset', match: [{branch: a}]}]}", false},
		{"policy", "{version: 1, overrides: [{id: 'git:reset'}]}", false},
		{"checks", rules + "}]}", false},
		{"checks", "[{id: 'a:b', description: c}]", false},
		{"checks", "[{id: 'a:b', description: c, test: a, filters: [{type: Has, value: a}]}]", false},
	}
	for _, test := range tests {
		err, problems := validator(t, test.name)(test.text), complaints(box, test.name, test.text)
		if (err == nil) != test.valid || (len(problems) == 0) != test.valid {
			t.Errorf("%s: the schema says %v, and the reader %v", test.text, err, problems)
		}
	}
}

// At each mapping of a schema, the reader is given an unknown key. Its hint lists the keys that it knows there.
func TestSchemasHaveTheReadersKeys(t *testing.T) {
	box := sandbox.New(t)
	var root *jsonschema.Schema
	var walk func(name string, schema *jsonschema.Schema, before, after string) int
	walk = func(name string, schema *jsonschema.Schema, before, after string) (mappings int) {
		if schema.Ref != "" {
			schema = root.Definitions[filepath.Base(schema.Ref)]
		}
		for _, form := range schema.AnyOf {
			mappings += walk(name, form, before, after)
		}
		if schema.Items != nil {
			mappings += walk(name, schema.Items, before+"[", "]"+after)
		}
		if schema.Properties == nil {
			return mappings
		}
		text := before + opening(schema, "") + "qqqqqq: 1}" + after
		known := keysOffered(complaints(box, name, text))
		if !slices.Equal(known, slices.Sorted(maps.Keys(schema.Properties))) {
			t.Errorf("%s: the reader knows %q, and the schema %q", text, known, slices.Sorted(maps.Keys(schema.Properties)))
		}
		for key, value := range schema.Properties {
			if value.Description == "" {
				t.Errorf("%s: %s has no description", text, key)
			}
			mappings += walk(name, value, before+opening(schema, key)+key+": ", "}"+after)
		}
		return mappings + 1
	}
	for _, name := range []string{"settings", "policy", "checks"} {
		root = stored(t, name)
		if mappings := walk(name, root, "", ""); mappings < 8 {
			t.Errorf("%s has only %d mappings", name, mappings)
		}
	}
}

// opening starts a mapping that will have a key. It tells the forms of a check apart, and gets the reader as far as the filters.
func opening(schema *jsonschema.Schema, key string) string {
	switch {
	case schema.Properties["test"] != nil && key != "id" && key != "test":
		return "{id: 'a:b', test: a, "
	case schema.Properties["rules"] != nil && key != "rules":
		return "{rules: [], "
	}
	return "{"
}

// keysOffered returns, sorted, the keys that the reader offers in place of the unknown one.
func keysOffered(problems []*config.Problem) []string {
	for _, problem := range problems {
		if list, ok := strings.CutPrefix(problem.Fix, "use one of "); ok && problem.Message == `unknown key "qqqqqq"` {
			return slices.Sorted(strings.SplitSeq(list, ", "))
		}
	}
	return nil
}
