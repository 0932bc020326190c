// Package remains lists what an uninstall leaves, and how to delete each part. It deletes nothing.
package remains

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"shellfirm/internal/config"
	"shellfirm/internal/front/audit"
	"shellfirm/internal/lang/shell"
	"shellfirm/internal/setup/uninstalled"
	"shellfirm/internal/sys/host"
	"shellfirm/internal/undo"
)

// Item is something that is left.
type Item struct {
	What  string
	Bytes int64
	// Command deletes it.
	Command string
}

// List returns what exists of the user's data, and the program.
func List(ctx context.Context, h host.Host, binary string) (items []Item) {
	add := func(what string, paths ...string) {
		if paths = slices.DeleteFunc(paths, func(path string) bool { return !host.Exists(path) }); len(paths) > 0 {
			items = append(items, Item{what, size(paths...), "rm -r " + shell.Quote(paths...)})
		}
	}
	logs := audit.Open(h).Files()
	add("Settings and custom checks", inside(config.Dir(h), logs...)...)
	add("The audit log", logs...)
	add("The undo store, which holds copies of your files", inside(undo.Dir(h), uninstalled.Dir(h))...)
	items = append(items, Item{"The program", size(binary), removal(ctx, h, binary)})
	add("What keeps open shells quiet; close them first", uninstalled.Dir(h))
	return items
}

// inside returns what a folder holds, but for some paths.
func inside(dir string, except ...string) (paths []string) {
	entries, _ := os.ReadDir(dir) // Most often there is no such folder.
	for _, entry := range entries {
		if path := filepath.Join(dir, entry.Name()); !slices.Contains(except, path) {
			paths = append(paths, path)
		}
	}
	return paths
}

// size leaves out what cannot be read.
func size(paths ...string) (bytes int64) {
	for _, path := range paths {
		_ = filepath.WalkDir(path, func(file string, _ fs.DirEntry, _ error) error {
			if info, err := os.Stat(file); err == nil && info.Mode().IsRegular() {
				bytes += info.Size()
			}
			return nil
		})
	}
	return bytes
}

// removal returns the command that deletes the program. What "go install" or an archive put there is a plain file.
func removal(ctx context.Context, h host.Host, binary string) string {
	sudo := "sudo "
	if h.UID == 0 {
		sudo = ""
	}
	files := []string{binary}
	if target, err := filepath.EvalSymlinks(binary); err == nil && target != binary {
		if files = append(files, target); !isLink(binary) { // Only a folder above it is a link.
			files = files[1:]
		}
	}
	// Without dpkg or the package, it lists nothing.
	packaged, _ := h.Run(ctx, host.Call{Program: "dpkg-query", Args: []string{"--listfiles", "shellfirm"}})
	switch {
	case slices.Contains(strings.Split(string(packaged), "\n"), files[len(files)-1]):
		return sudo + "dpkg --remove shellfirm"
	case slices.ContainsFunc(files, func(file string) bool { return unix.Access(filepath.Dir(file), unix.W_OK) != nil }):
		return sudo + "rm " + shell.Quote(files...)
	}
	return "rm " + shell.Quote(files...)
}

func isLink(path string) bool {
	_, err := os.Readlink(path)
	return err == nil
}
