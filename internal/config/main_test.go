package config

import (
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"shellfirm/internal/sandbox"
)

func TestMain(m *testing.M) {
	sandbox.Seed()
	os.Exit(m.Run())
}

// Paths from a sandbox's working directory.
const (
	settingsFile = "../.config/shellfirm/settings.yaml"
	checksFolder = "../.config/shellfirm/checks/"
)

func stored(tb testing.TB, name string) string {
	tb.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", "stored", name))
	if err != nil {
		tb.Fatal(err)
	}
	return string(text)
}

func mustLoad(t *testing.T, box *sandbox.Sandbox) Config {
	t.Helper()
	c, err := Load(box.Host)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func expectEqual[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}
