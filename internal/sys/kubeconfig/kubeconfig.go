// Package kubeconfig reads kubectl's configuration files, and merges them as it does.
// Asking kubectl would take 50 ms or more.
package kubeconfig

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"go.yaml.in/yaml/v3"

	"shellfirm/internal/sys/host"
)

// maxBytes bounds all the files of one [Reader]. It leaves room for several
// hundred clusters with their certificates.
const maxBytes = 4 << 20

// Files returns the files that a value of KUBECONFIG stands for.
func Files(variable, home string) []string {
	return filepath.SplitList(cmp.Or(variable, home+"/.kube/config"))
}

// Reader reads each file once. The zero value is ready.
type Reader struct {
	files map[string]file
	bytes int
}

type file struct {
	Entry
	err error
}

// Config is a list of files. The first that sets a value or a name decides.
type Config []Entry

// Read returns the files that can be read, and an error if one that exists cannot.
func (r *Reader) Read(paths []string) (config Config, err error) {
	if r.files == nil {
		r.files = map[string]file{}
	}
	for _, path := range paths {
		f, seen := r.files[path]
		if !seen {
			f = r.read(path)
			r.files[path] = f
		}
		config, err = append(config, f.Entry), cmp.Or(err, f.err)
	}
	return config, err
}

func (r *Reader) read(path string) file {
	text, err := host.ReadSmall(path, int64(maxBytes-r.bytes))
	if errors.Is(err, fs.ErrNotExist) || path == os.DevNull {
		return file{}
	}
	r.bytes += len(text)
	var document yaml.Node
	if err = cmp.Or(err, yaml.Unmarshal(text, &document)); err != nil || len(document.Content) == 0 {
		return file{err: err}
	}
	return file{Entry: Entry{document.Content[0], filepath.Dir(path)}}
}

// CurrentContext returns the context that is used when no flag names one, or "".
func (c Config) CurrentContext() (name string) {
	for _, file := range c {
		name = cmp.Or(name, file.Text("current-context"))
	}
	return name
}

// Context returns the context of that name.
func (c Config) Context(name string) Entry { return c.named("context", name) }

// Cluster returns the cluster of that name.
func (c Config) Cluster(name string) Entry { return c.named("cluster", name) }

// User returns the user of that name.
func (c Config) User(name string) Entry { return c.named("user", name) }

func (c Config) named(kind, name string) Entry {
	for _, file := range c {
		if found := file.Named(kind, name); found.Exists() {
			return found
		}
	}
	return Entry{}
}

// Entry is a value in a file. The zero value is an absent one, whose keys are all absent too.
//
// Decoding into a struct would refuse a key that is set twice, which kubectl
// accepts, and would compare every key with every other to find one.
type Entry struct {
	node *yaml.Node
	dir  string
}

// Exists reports whether the entry is set.
func (e Entry) Exists() bool { return e.node != nil && e.node.Tag != "!!null" }

// Get returns the value of a key.
func (e Entry) Get(key string) Entry {
	if own := e.own(key); own.node != nil {
		return own
	}
	return e.own("<<").own(key)
}

func (e Entry) own(key string) (value Entry) {
	if e.node == nil || e.node.Kind != yaml.MappingNode {
		return Entry{}
	}
	for pair := range slices.Chunk(e.node.Content, 2) {
		if pair[0].Value == key {
			value = Entry{cmp.Or(pair[1].Alias, pair[1]), e.dir}
		}
	}
	return value
}

// Named looks in a list such as "users", whose items each have a "name" and a "user".
func (e Entry) Named(kind, name string) Entry {
	if list := e.Get(kind + "s"); list.Exists() {
		for _, node := range list.node.Content {
			if item := (Entry{cmp.Or(node.Alias, node), e.dir}); item.Text("name") == name {
				return item.Get(kind)
			}
		}
	}
	return Entry{}
}

// Text returns the text of a key, or "".
func (e Entry) Text(key string) string {
	if value := e.Get(key); value.Exists() {
		return value.node.Value
	}
	return ""
}

// Path returns the absolute form of a path that the entry's file names.
func (e Entry) Path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(e.dir, name)
}

// Decode stores the entry in a Go value, which an absent entry leaves as it is.
func (e Entry) Decode(into any) error {
	if !e.Exists() {
		return nil
	}
	return e.node.Decode(into)
}
