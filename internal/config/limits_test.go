package config

import (
	"fmt"
	"os"
	"strings"
	"syscall"
	"testing"

	"shellfirm/internal/sandbox"
)

func aliasBomb() string {
	text := "a0: &a0 [x, x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 30; i++ {
		text += fmt.Sprintf("a%d: &a%d [%s]\n", i, i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 9))
	}
	return text + "deny: *a29\n"
}

// Whatever a stranger puts in a nested policy, the one above it stays in force.
func TestHostilePolicies(t *testing.T) {
	write := func(text string) func(*sandbox.Sandbox) error {
		return func(box *sandbox.Sandbox) error { return os.WriteFile(box.Path(PolicyName), []byte(text), 0o644) }
	}
	link := func(target string) func(*sandbox.Sandbox) error {
		return func(box *sandbox.Sandbox) error { return os.Symlink(target, box.Path(PolicyName)) }
	}
	tests := []struct {
		name   string
		create func(*sandbox.Sandbox) error
		want   string
	}{
		{"alias bomb", write(aliasBomb()), "aliases expand past the limit of 64 KiB"},
		{"alias of a long text", write("a: &a " + strings.Repeat("x", 50_000) + "\ndeny: [*a, *a]"), "aliases expand past"},
		{"alias of itself", write("deny: &a [*a]"), "aliases expand past"},
		{"deep nesting", write(strings.Repeat("[", 50_000)), "not valid YAML"},
		{"too large", write(strings.Repeat("#", maxFileBytes+1)), "the file is past the limit of 256 KiB"},
		{"too large together", write(strings.Repeat("#", maxFileBytes)), "this policy and those above it are past the limit"},
		{"costly expressions", write("checks:\n" + strings.Repeat("- {id: a:b, test: '.{1000}'}\n", 101)), "past the limit of 100000 states"},
		{"many rules", write("checks:\n" + strings.Repeat("- {programs: ["+strings.Repeat("a,", 3000)+"], rules: []}\n", 3)), "past the limit of 16 KiB"},
		{"a long subcommand", write("checks: {programs: [a], rules: [{or: [{command: '* * * * *'}]}]}"), "past the limit of 4 words"},
		{"a long context", write("context: {sensitive_paths: [" + strings.Repeat("a,", 201) + "]}"), "past the limit of 200 entries"},
		{"many precious paths", write("precious_paths: [" + strings.Repeat("a,", 300) + "]"), "past the limit of 200 entries"},
		{"a long precious path", write("precious_paths: [" + strings.Repeat("a", 257) + "]"), "past the limit of 256 bytes"},
		{"pipe", func(box *sandbox.Sandbox) error { return syscall.Mkfifo(box.Path(PolicyName), 0o644) }, "not a regular file"},
		{"folder", link("."), "not a regular file"},
		{"broken link", link("absent"), "no such file"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			box := sandbox.New(t)
			box.Write("../"+PolicyName, "ids: &ids [a:b]\ndeny: *ids")
			if err := test.create(box); err != nil {
				t.Fatal(err)
			}
			c, err := Load(box.Host)
			if err == nil || !strings.HasPrefix(err.Error(), box.Path(PolicyName)) || !strings.Contains(err.Error(), test.want) {
				t.Errorf("got %v, want %q", err, test.want)
			}
			expectEqual(t, c.Settings.Team.Denied(), []string{"a:b"})
		})
	}
}

func TestPersonalFilesHaveLimitsToo(t *testing.T) {
	for _, file := range []string{settingsFile, checksFolder + "a.yaml"} {
		for text, want := range map[string]string{
			aliasBomb():                         ":5: aliases expand past the limit of 64 KiB",
			strings.Repeat("#", maxFileBytes+1): ": the file is past the limit of 256 KiB",
		} {
			box := sandbox.New(t)
			box.Write(file, text)
			_, err := Load(box.Host)
			expectEqual(t, fmt.Sprint(err), box.Path(file)+want)
		}
	}
}

func FuzzLoad(f *testing.F) {
	for _, text := range []string{
		starterPolicy, starterSettings, "deny: &a [*a]",
		stored(f, "settings.yaml"), stored(f, "policy.yaml"), stored(f, "checks/regex.yaml"), stored(f, "checks/structured.yaml"),
	} {
		f.Add(text)
	}
	box := sandbox.New(f)
	box.Files(settingsFile, checksFolder+"a.yaml")
	box.Write("../"+PolicyName, "deny: [a:b]")
	f.Fuzz(func(t *testing.T, text string) {
		for _, file := range []string{settingsFile, checksFolder + "a.yaml", PolicyName} {
			if err := os.WriteFile(box.Path(file), []byte(text), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		if c, _ := Load(box.Host); !c.Settings.Denies("a:b") {
			t.Error("the outer policy was lost")
		}
	})
}
