package connect

import (
	"strings"
	"testing"
)

const table = "[mcp_servers.shellfirm]\ncommand = \"/sf\"\nargs = [\"mcp\"]\n"

func TestTOMLGainsATableAndLosesItAgain(t *testing.T) {
	for _, before := range []string{
		"model = \"o\" # mine\n",
		"\ufeff# only a comment\n",
		"\ufeff[a]\r\nb = [\r\n  1, # c\r\n]\r\n",
		"a = 1\r\n[b]\r\nc = 'd'\r\n",
		"mcp_servers.other.command = \"x\"\n",
		"[mcp_servers]\nother = { command = \"x\", args = [] }\n",
		"prompt = \"\"\"\n[mcp_servers.shellfirm]\n\\\"\"\"\"\"\n",
		"prompt = '''\n[mcp_servers.shellfirm]\n'''\n",
		"grid = [\n  [1, 2], # ]\n  [\"]\"],\n]\nat = 1979-05-27 07:32:00Z\n",
		"[projects.\"/home/a.b\"]\ntrust_level = \"trusted\"\n\n[[hooks.PreToolUse]]\nmatcher = \"^Bash$\"\n",
	} {
		want := before + strings.ReplaceAll("\n"+table, "\n", lineEnding([]byte(before)))
		with, err := tomlServer{}.install([]byte(before), "/sf")
		if string(with) != want {
			t.Errorf("%q became %q (%v)", before, with, err)
		}
		if after, err := (tomlServer{}).remove(with, "/sf"); string(after) != before {
			t.Errorf("%q came back as %q (%v)", before, after, err)
		}
	}
}

func TestTOMLKeepsWhatTheUserAddedToOurTable(t *testing.T) {
	const before = "[ mcp_servers . 'shellfirm' ]\ncommand = 'old' # mine\nrequired = true\n\n" +
		"[mcp_servers.shellfirm.env]\nA = \"b\"\n\n# about next\n[next]\nx = 1"
	with, err := tomlServer{}.install([]byte(before), "/sf")
	if want := strings.Replace(before, "command = 'old'", "args = [\"mcp\"]\ncommand = \"/sf\"", 1); string(with) != want {
		t.Errorf("install gives %q (%v)", with, err)
	}
	if without, err := (tomlServer{}).remove(with, "/sf"); string(without) != "\n# about next\n[next]\nx = 1" {
		t.Errorf("remove gives %q (%v)", without, err)
	}
}

func TestTOMLThatCannotTakeATableIsRefused(t *testing.T) {
	for text, want := range map[string]string{
		"a = 1\n[b\n":                           "line 2",
		"a = \"open\n":                          "line 1",
		"a = [1,\n":                             "line 1",
		"\nnot toml at all\n":                   "line 2",
		"a = bare\n":                            "line 1",
		"mcp_servers = {}\n":                    "its own [mcp_servers.NAME] header",
		"[mcp_servers.shellfirm.args]\n":        "cannot be tables",
		"[[mcp_servers]]\n":                     "its own [mcp_servers.NAME] header",
		"[mcp_servers]\nshellfirm = {}\n":       "its own [mcp_servers.NAME] header",
		"mcp_servers.shellfirm.command = 'x'\n": "its own [mcp_servers.NAME] header",
	} {
		if _, err := (tomlServer{}).install([]byte(text), "/sf"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: error %v, want %q", text, err, want)
		}
	}
}

func FuzzTOML(f *testing.F) {
	f.Add("a = 1 # b\r\n[c.'d']\ne = [{f = \"\"\"g\n\"\"\"}]")
	f.Add("[mcp_servers.shellfirm]\ncommand = 'old'\n[mcp_servers.shellfirm.env]\nA = 'b'\n")
	f.Add("[mcp_servers.shellfirm.args]\n")
	f.Add("[mcp_servers.shellfirm]\ncommand.path = 'old'\n")
	f.Fuzz(func(t *testing.T, text string) { checkEdits(t, tomlServer{}, text) })
}

func TestTOMLEditsATableThatFollowsAByteOrderMark(t *testing.T) {
	const before = "\ufeff[mcp_servers.shellfirm] # ours\r\nargs = [\r\n  'old',\r\n] # mine\r\n[next]\r\n"
	const want = "\ufeff[mcp_servers.shellfirm] # ours\r\ncommand = \"/sf\"\r\nargs = [\"mcp\"] # mine\r\n[next]\r\n"
	with, err := tomlServer{}.install([]byte(before), "/sf")
	if string(with) != want {
		t.Errorf("install gives %q (%v)", with, err)
	}
	if without, err := (tomlServer{}).remove(with, "/sf"); string(without) != "\ufeff[next]\r\n" {
		t.Errorf("remove gives %q (%v)", without, err)
	}
}
