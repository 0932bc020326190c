package loss

import (
	"slices"
	"sync"

	"shellfirm/internal/fileop"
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

type sampled struct {
	rank rank
	path string
}

func (s sampled) before(other sampled) bool {
	return s.rank < other.rank || s.rank == other.rank && s.path < other.path
}

// fileSet counts files and keeps the first few by rank and name, so that the
// sample does not depend on the order of a parallel walk.
type fileSet struct {
	mu     sync.Mutex
	count  int
	sample []sampled
}

func (s *fileSet) add(path string, r rank) {
	if fileop.Precious(path) {
		r = precious
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.count++
	s.keep(sampled{r, path})
}

func (s *fileSet) merge(other *fileSet) {
	s.count += other.count
	for _, file := range other.sample {
		s.keep(file)
	}
}

func (s *fileSet) keep(file sampled) {
	at := len(s.sample)
	for at > 0 && file.before(s.sample[at-1]) {
		at--
	}
	if at < sampleSize {
		s.sample = slices.Insert(s.sample[:min(len(s.sample), sampleSize-1)], at, file)
	}
}
