package tally

import (
	"slices"
	"strings"
	"sync"

	"shellfirm/internal/effect"
)

// sampleSize is how many names a tally keeps.
const sampleSize = 5

// rank orders lost files, the one that is missed most first.
type rank int

const (
	precious rank = iota
	ordinary
	generated
)

// file is a destroyed file. Its path stays in two parts, since joining them
// for every file of a large tree takes longer than judging it.
type file struct {
	// dir is real and ends in a slash.
	dir, name string
	rank      rank
}

// newFile ranks a file as precious, or else as given.
func newFile(dir, name string, otherwise rank) file {
	// Only in a hidden folder, such as .aws, can a common name be precious.
	hidden := strings.HasPrefix(dir[strings.LastIndexByte(dir[:len(dir)-1], '/')+1:], ".")
	if (hidden || effect.Precious(name)) && effect.Precious(dir+name) {
		return file{dir, name, precious}
	}
	return file{dir, name, otherwise}
}

func (f file) path() string { return f.dir + f.name }

func (f file) before(other file) bool {
	switch {
	case f.rank != other.rank:
		return f.rank < other.rank
	case f.dir != other.dir:
		return f.dir < other.dir
	}
	return f.name < other.name
}

// fileSet counts files and keeps the first few by rank, folder and name, so
// that the sample does not depend on the order of a parallel walk.
type fileSet struct {
	mu     sync.Mutex
	count  int
	sample []file
}

func (s *fileSet) add(f file) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.count++
	s.keep(f)
}

func (s *fileSet) merge(other *fileSet) {
	s.count += other.count
	for _, f := range other.sample {
		s.keep(f)
	}
}

func (s *fileSet) keep(f file) {
	at := len(s.sample)
	for at > 0 && f.before(s.sample[at-1]) {
		at--
	}
	if at < sampleSize {
		s.sample = slices.Insert(s.sample[:min(len(s.sample), sampleSize-1)], at, f)
	}
}
