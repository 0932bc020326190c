package main

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
)

func TestPagesAreCurrent(t *testing.T) {
	for name, write := range pages {
		stored, err := os.ReadFile(filepath.Join(folder, name))
		if !bytes.Equal(stored, render(write)) {
			t.Errorf(`%s is out of date (%v): run "go generate ./..."`, name, err)
		}
	}
}
