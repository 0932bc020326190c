package walk

import (
	"runtime"
	"sync"
)

// stack holds tasks that may push more. The newest runs first, which keeps a
// walk depth first.
type stack struct {
	mu      sync.Mutex
	changed *sync.Cond
	tasks   []func()
	running int
}

func newStack() *stack {
	s := &stack{}
	s.changed = sync.NewCond(&s.mu)
	return s
}

func (s *stack) push(task func()) {
	s.mu.Lock()
	s.tasks = append(s.tasks, task)
	s.mu.Unlock()
	s.changed.Signal()
}

// drain hands tasks to run until none is waiting or running.
func (s *stack) drain(run func(task func())) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for len(s.tasks) > 0 || s.running > 0 {
		if len(s.tasks) == 0 {
			s.changed.Wait()
			continue
		}
		last := len(s.tasks) - 1
		task := s.tasks[last]
		s.tasks[last], s.tasks = nil, s.tasks[:last]
		s.running++
		s.mu.Unlock()
		run(task)
		runtime.Gosched() // Busy workers would starve the goroutines that read git's output.
		s.mu.Lock()
		s.running--
	}
	s.changed.Broadcast()
}
