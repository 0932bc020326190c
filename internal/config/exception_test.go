package config

import (
	"slices"
	"testing"

	"go.yaml.in/yaml/v3"
	"pgregory.net/rapid"

	"shellfirm/internal/policy"
	"shellfirm/internal/sandbox"
)

func TestAPathStaysText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		box := sandbox.New(t)
		path := SettingsPath(box.Host)
		box.Write(path, rapid.SampledFrom([]string{"", "exceptions: []\n", "exceptions:\nchallenge: Yes\n"}).Draw(t, "file"))
		name := rapid.StringOf(rapid.RuneFrom([]rune("a é\n\r\t\u2028\x1b:#'\"\\{}[],&*-")))
		var want []policy.Exception
		for _, start := range []string{"/a", "/b"} {
			want = append(want, policy.Exception{Check: "git:reset", Place: start + name.Draw(t, "name")})
		}
		for _, change := range []Change{AddException(want[0]), AddException(want[1]), AddException(want[1]), RemoveException(want[0])} {
			if err := Edit(path, change); err != nil {
				t.Fatal(err)
			}
		}
		if c := LoadPersonal(box.Host); len(c.Errors) > 0 || !slices.Equal(c.Settings.Exceptions, want[1:]) {
			t.Fatalf("got %q, %v; want %q", c.Settings.Exceptions, c.Errors, want[1:])
		}
	})
}

func TestEverySettingCanBeSetAndUnset(t *testing.T) {
	box := sandbox.New(t)
	path, defaults := SettingsPath(box.Host), LoadPersonal(box.Host)
	for _, setting := range defaults.Summary() {
		if setting.Key == keyExceptions {
			continue
		}
		key, err := ParseKey(setting.Key)
		if err == nil && key.takes(yaml.MappingNode) {
			key, err = ParseKey(setting.Key + ".high")
		}
		if err != nil {
			t.Fatal(err)
		}
		isSet := slices.ContainsFunc([]string{"Enter", "Low", "false", "true", "3d", "5.0 MB"}, func(word string) bool {
			changes, err := defaults.Assign(key, []string{word})
			return err == nil && Edit(path, changes...) == nil && slices.Equal(LoadPersonal(box.Host).Get(key), []string{word})
		})
		err = Edit(path, LoadPersonal(box.Host).Unset(key)...)
		if got := LoadPersonal(box.Host).Get(key); !isSet || err != nil || !slices.Equal(got, defaults.Get(key)) {
			t.Errorf("%s: set: %t; then unset: %q, %v", key, isSet, got, err)
		}
	}
}
