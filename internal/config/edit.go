package config

import (
	"bytes"
	_ "embed"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"shellfirm/internal/sys/host"
	"shellfirm/internal/sys/userfile"
)

const byteOrderMark = "\ufeff"

// Change is one edit of a key of the settings.
type Change struct {
	key   Key
	apply func(*entry) error
}

// Set gives a top-level key a single value, which must be a plain word.
func Set(key, word string) Change {
	return put(Key{key}, &yaml.Node{Kind: yaml.ScalarNode, Value: word})
}

// Add puts a name on a top-level list, unless it is there.
func Add(key, name string) Change {
	return Change{Key{key}, func(e *entry) error {
		return e.add(&yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: name}, named(name))
	}}
}

// Remove takes a name off a top-level list, if it is there.
func Remove(key, name string) Change {
	return Change{Key{key}, func(e *entry) error { return e.remove(named(name)) }}
}

// put gives a key a value, or with nil removes the key.
func put(key Key, value *yaml.Node) Change {
	return Change{key, func(e *entry) error { return e.put(value) }}
}

func dropIfEmpty(key Key) Change {
	return Change{key, func(e *entry) error {
		if value := e.target(); value != nil && len(value.Content) == 0 && (isNull(value) || value.Kind == yaml.MappingNode) {
			return e.put(nil)
		}
		return nil
	}}
}

// Edit applies all the changes to the settings at path, or none. It rewrites
// only the lines that change, since encoding the whole document again would
// lose its blank lines and move its comments.
func Edit(path string, changes ...Change) error {
	return rewrite(path, func(old []byte) ([]byte, error) {
		if !utf8.Valid(old) {
			return nil, errors.New("only a file saved as UTF-8 can be edited")
		}
		if bytes.ContainsAny(bytes.ReplaceAll(old, []byte("\r\n"), nil), "\r\u0085\u2028\u2029") {
			return nil, errors.New("only a file whose lines end in LF or CRLF can be edited")
		}
		text, marked := strings.CutPrefix(string(old), byteOrderMark)
		text = strings.ReplaceAll(text, "\r\n", "\n")
		for _, change := range changes {
			var err error
			if text, err = change.applyTo(text); err != nil {
				return nil, err
			}
		}
		if bytes.Contains(old, []byte("\r\n")) {
			text = strings.ReplaceAll(text, "\n", "\r\n")
		}
		if marked {
			text = byteOrderMark + text
		}
		return []byte(text), nil
	})
}

// Create writes the starter settings, unless there is a file already.
func Create(path string) error {
	if _, err := os.Stat(path); err == nil {
		return nil
	}
	return rewrite(path, func([]byte) ([]byte, error) { return []byte(starterSettings), nil })
}

// Reset replaces the settings with the starter ones. It returns the path of a
// copy of the old ones, or "" if there were none.
func Reset(path string) (backup string, err error) {
	err = rewrite(path, func(old []byte) ([]byte, error) {
		if len(old) == 0 || string(old) == starterSettings {
			return []byte(starterSettings), nil
		}
		backup = path + ".bak"
		return []byte(starterSettings), userfile.Replace(backup, old, 0o600)
	})
	return backup, err
}

func (c Change) applyTo(text string) (string, error) {
	e, err := findEntry(text, c.key)
	if err != nil {
		return "", err
	}
	if err := c.apply(e); err != nil {
		return "", err
	}
	edited := strings.Join(e.lines, "")
	if !sameExcept(c.key, text, edited) {
		return "", errors.New(c.key.String() + " cannot be edited without changing something else")
	}
	return edited, nil
}

// sameExcept reports whether every other key kept its value. Editing by lines
// gets some layouts wrong, such as a list that another key shares through an anchor.
func sameExcept(key Key, before, after string) bool {
	var others [2][]*yaml.Node
	for i, text := range []string{before, after} {
		root, problem := parse([]byte(text))
		if problem != nil {
			return false
		}
		others[i] = beside(root, key)
	}
	return slices.EqualFunc(others[0], others[1], sameValue)
}

// beside returns the keys and values of a mapping, at every level on the way to one key.
func beside(mapping *yaml.Node, key Key) (others []*yaml.Node) {
	if mapping.Kind != yaml.MappingNode {
		return nil
	}
	for pair := range slices.Chunk(mapping.Content, 2) {
		if !strings.EqualFold(pair[0].Value, key[0]) {
			others = append(others, pair...)
		} else if len(key) > 1 {
			others = append(others, beside(resolve(pair[1]), key[1:])...)
		}
	}
	return others
}

// sameValue compares two values, ignoring layout and comments and following aliases.
func sameValue(a, b *yaml.Node) bool {
	a, b = resolve(a), resolve(b)
	return a.ShortTag() == b.ShortTag() && (a.Value == b.Value || isNull(a)) && slices.EqualFunc(a.Content, b.Content, sameValue)
}

var (
	//go:embed starter/settings.yaml
	starterSettings string
	//go:embed starter/policy.yaml
	starterPolicy string
)

// CreatePolicy writes a starter team policy. It fails with [fs.ErrExist] if there is one.
func CreatePolicy(path string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	_, err = file.WriteString(starterPolicy)
	return errors.Join(err, file.Close())
}

// rewrite replaces the settings in one step, so that a hook in another shell
// sees the old file or the new one. Its errors are of type [*Problem].
func rewrite(path string, change func(old []byte) ([]byte, error)) error {
	err := replaceFile(path, change)
	if err == nil {
		return nil
	}
	problem, ok := errors.AsType[*Problem](err)
	if !ok {
		problem = &Problem{Message: withoutPath(err).Error()}
	}
	problem.Path, problem.Fix = path, "the file is unchanged"
	return problem
}

func replaceFile(path string, change func(old []byte) ([]byte, error)) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	// The lock is on the folder, because the file itself is replaced.
	lock, err := os.Open(filepath.Dir(path))
	if err != nil {
		return err
	}
	defer lock.Close()
	_ = syscall.Flock(int(lock.Fd()), syscall.LOCK_EX) // Some network file systems have no locks.

	old, err := host.ReadSmall(path, maxFileBytes)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	text, err := change(old)
	if err != nil || string(text) == string(old) {
		return err
	}
	return userfile.Replace(path, text, 0o644)
}
