package connect

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/tailscale/hujson"
	"pgregory.net/rapid"

	"shellfirm/internal/sys/host"
)

func TestAnEntryTakesTheStyleOfTheFile(t *testing.T) {
	server := serverEntry{list: "mcp", sublist: "servers", fields: `{"command":%s}`}
	const entry = "\"mcp\": {\n  \"shellfirm\": {\n    \"command\": \"/sf\"\n  }\n}"
	twoSpaces := "  " + strings.ReplaceAll(entry, "\n", "\n  ")
	for name, c := range map[string]struct{ before, after string }{
		"no file":        {"", "{\n" + twoSpaces + "\n}\n"},
		"only a comment": {"// mine", "// mine\n{\n" + twoSpaces + "\n}\n"},
		"one line":       {`{"a":1}`, `{"a":1,"mcp":{"shellfirm":{"command":"/sf"}}}`},
		"comment":        {"{\n  \"a\": 1 // one\n}", "{\n  \"a\": 1, // one\n" + twoSpaces + "\n}"},
		"trailing comma": {"{\n  \"a\": 1,\n}", "{\n  \"a\": 1,\n" + twoSpaces + ",\n}"},
		"null":           {"{\n  \"mcp\": null\n}", "{\n" + twoSpaces + "\n}"},
		"tabs, CRLF and a byte order mark": {
			"\ufeff{\r\n\t\"a\": 1\r\n}\r\n",
			"\ufeff{\r\n\t\"a\": 1,\r\n" + strings.NewReplacer("  ", "\t", "\n", "\r\n").Replace(twoSpaces) + "\r\n}\r\n",
		},
		"the user's own fields": {
			`{"mcp":{"shellfirm":{"env":{"A":"b"},"command":"old"}}}`, `{"mcp":{"shellfirm":{"env":{"A":"b"},"command":"/sf"}}}`,
		},
		"a key given twice": {`{"mcp":{"a":1},"mcp":{"b":2}}`, `{"mcp":{"a":1},"mcp":{"b":2,"shellfirm":{"command":"/sf"}}}`},
		"a sublist":         {`{"mcp":{"servers":{"a":1}}}`, `{"mcp":{"servers":{"a":1,"shellfirm":{"command":"/sf"}}}}`},
	} {
		if got, err := server.install([]byte(c.before), "/sf"); err != nil || string(got) != c.after {
			t.Errorf("%s: got %q (%v), want %q", name, got, err, c.after)
		}
	}
}

func TestAFileOfAnotherShapeIsRefused(t *testing.T) {
	for text, want := range map[string]string{
		"{\n\"a\": 1\n\"b\": 2}": "line 3",
		`{"a": `:                 "unexpected EOF",
		`[]`:                     "does not hold a JSON object",
		`{"mcpServers": []}`:     `"mcpServers" should have the form {…}`,
	} {
		if _, err := plainServer.install([]byte(text), binary); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: error %v, want %q", text, err, want)
		}
	}
}

// settingsFile draws a file with other hooks and servers, laid out in any way.
func settingsFile(t *rapid.T) string {
	gaps := []string{"", " ", "\n", "\n  ", "\n\t", "\n\n    "}
	relaxed := rapid.Bool().Draw(t, "comments")
	if relaxed {
		gaps = append(gaps, " // note\n", "\n  // note\n  ", "/* note */", "\n /* note */ ")
	}
	gap := func() string { return rapid.SampledFrom(gaps).Draw(t, "gap") }
	list := func(brackets string, items ...string) string {
		items = rapid.Permutation(items).Draw(t, "order")[:rapid.IntRange(1, len(items)).Draw(t, "count")]
		for i := range items {
			items[i] = gap() + items[i]
		}
		comma := ""
		if relaxed && rapid.Bool().Draw(t, "comma") {
			comma = ","
		}
		return brackets[:1] + strings.Join(items, ",") + comma + gap() + brackets[1:]
	}
	group := fmt.Sprintf(`{"hooks":%s}`, list("[]", `{"command":"lint"}`, `{"command":"log"}`))
	return gap() + list("{}", `"theme": "dark"`, `"big": 1.10e400`,
		`"mcpServers":`+list("{}", `"a":{}`, `"b":{"command":"b"}`),
		`"hooks":`+list("{}", `"Stop":[]`, `"BeforeTool":`+list("[]", group, group))) + gap()
}

func TestRemovingAnEntryRestoresTheFile(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		before := settingsFile(t)
		editor := rapid.SampledFrom(gemini(host.Host{}).entries).Draw(t, "entry").editor
		entries := 1
		if hook, ok := editor.(hookEntry); ok {
			entries = len(hook.events)
		}
		with, err := editor.install([]byte(before), binary)
		if _, invalid := hujson.Parse(with); err != nil || invalid != nil || strings.Count(string(with), binary) != entries {
			t.Fatalf("install gives %s (%v, %v)", with, err, invalid)
		}
		if json.Valid([]byte(before)) && !json.Valid(with) {
			t.Fatalf("no longer strict JSON: %s", with)
		}
		if again, _ := editor.install(with, binary); string(again) != string(with) {
			t.Fatalf("the second time gives %s", again)
		}
		if after, err := editor.remove(with, binary); string(after) != before {
			t.Fatalf("%q became %q, then %q (%v)", before, with, after, err)
		}
	})
}

func TestRemovingAnEntryKeepsTheCommentsAroundIt(t *testing.T) {
	for before, want := range map[string]string{
		"{\"mcpServers\": {\n// first\n\"shellfirm\": {}, \"b\": 2}}":        "{\"mcpServers\": {\n// first\n \"b\": 2}}",
		"{\"mcpServers\": {\"a\": 1 /* one */, \"shellfirm\": {}}}":          "{\"mcpServers\": {\"a\": 1 /* one */}}",
		"{\"mcpServers\": {\n\"shellfirm\": {}\n// \"other\": {}\n}}":        "{\"mcpServers\": {\n// \"other\": {}\n}}",
		"{\"mcpServers\": {\"a\": 1, // one\n\"shellfirm\": {},\n\"b\": 2}}": "{\"mcpServers\": {\"a\": 1, // one\n\"b\": 2}}",
	} {
		if got, err := plainServer.remove([]byte(before), binary); string(got) != want {
			t.Errorf("%q became %q (%v), want %q", before, got, err, want)
		}
	}
}

func FuzzJSON(f *testing.F) {
	f.Add("// a\n{\"mcpServers\": {/* b */ \"shellfirm\": {\"args\": []}, // c\n},}")
	f.Add(`{"hooks":{"BeforeTool":[{"hooks":[{"command":"shellfirm hook gemini"}, 1]}, null]}}`)
	f.Fuzz(func(t *testing.T, text string) {
		for _, e := range gemini(host.Host{}).entries {
			checkEdits(t, e.editor, text)
		}
	})
}
