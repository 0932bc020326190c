package config

import (
	"testing"

	"shellfirm/internal/sandbox"
	"shellfirm/internal/sys/host"
)

func TestDir(t *testing.T) {
	box := sandbox.New(t)
	ours, upstreams := box.Path("../.config/shellfirm"), box.Path("../Library/Application Support/shellfirm")
	expectEqual(t, dirOn(host.MacOS, box.Host), ours)
	box.Files(upstreams + "/settings.yaml")
	expectEqual(t, dirOn(host.MacOS, box.Host), upstreams)
	expectEqual(t, dirOn(host.Linux, box.Host), ours)
	box.Files(ours + "/audit.log")
	expectEqual(t, dirOn(host.MacOS, box.Host), ours)

	box.Setenv("XDG_CONFIG_HOME", "relative")
	expectEqual(t, dirOn(host.Linux, box.Host), ours)
	box.Setenv("XDG_CONFIG_HOME", "/base")
	expectEqual(t, dirOn(host.Linux, box.Host), "/base/shellfirm")
	expectEqual(t, SettingsPath(host.Host{}), "")
}

func BenchmarkLoadWithoutFiles(b *testing.B) {
	box := sandbox.New(b)
	for b.Loop() {
		if _, err := Load(box.Host); err != nil {
			b.Fatal(err)
		}
	}
}

func dirOn(system host.System, h host.Host) string {
	h.System = system
	return Dir(h)
}
