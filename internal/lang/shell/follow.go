package shell

import (
	"errors"
	"fmt"
	"time"
)

// Past one of these, no more of the files that a line runs is read. The line itself is still judged.
const (
	maxFollowedStatements = 10_000
	maxFollowedTime       = time.Second
)

// Source is a place in a file that the line runs. The zero value is the line itself.
type Source struct {
	// File is an absolute path, or else names a function of the user's shell.
	File string
	// Line is zero if it is not known.
	Line int
}

// Followed reports whether the command comes from a file and not from the line.
func (s Source) Followed() bool { return s.File != "" }

func (s Source) String() string {
	if s.Line == 0 {
		return s.File
	}
	return fmt.Sprintf("%s:%d", s.File, s.Line)
}

// position is where the statements that are being read stand.
type position struct {
	Source
	// first is the line on which their text starts. It is zero for text that
	// is not the file's own, such as that of an eval, which keeps one line.
	first int
}

func (p position) pinned() position { return position{Source: p.Source} }

// Follow lets read visit the commands of a file, within limits that all such files
// share. A limit or a mistake in one ends its reading, and not the line's.
func (r *Reader) Follow(read func()) {
	if r.err != nil || r.followEnded {
		return
	}
	if r.following {
		read()
		return
	}
	lineWork, parseErr, began := r.work, r.parseErr, time.Now()
	r.work, r.following = r.followed, true
	r.work.start, r.work.depth = began.Add(-r.followedTime), lineWork.depth
	read()
	took := time.Since(began)
	r.followed, r.followedTime, r.following = r.work, r.followedTime+took, false
	r.work, r.parseErr = lineWork, parseErr
	r.work.start = r.work.start.Add(took)
	if errors.As(r.err, new(*LimitError)) {
		r.err, r.followEnded = nil, true
	}
}

// FollowEnded reports whether a limit kept some of the files that the line runs from being read.
func (r *Reader) FollowEnded() bool { return r.followEnded }

// sourceFile reads the file of a "source" command in the current shell.
func (r *Reader) sourceFile(cmd *Command, f frame) {
	args := WithoutDashes(cmd.Args())
	read := func(text string, file string) {
		if len(args) > 1 {
			defer func(b binding) { r.bind(key{name: arguments}, b) }(r.bindings[key{name: arguments}])
			r.setArguments(args[1:])
		}
		defer func(b binding) { r.bind(key{name: bashSource}, b) }(r.bindings[key{name: bashSource}])
		r.bind(key{name: bashSource}, r.list(Literals(file)))
		f.position = position{Source{File: file}, 1}
		r.withExit(nil, func(e *exit) {
			f.afterFunction = e
			r.evaluate(text, f)
		})
	}
	if len(args) == 0 || r.options.Source == nil || !r.options.Source(cmd, args[0], read) {
		r.mayHaveMoreVariables = true
	}
}

// bashSource holds the name of the file that is being read.
const bashSource = "BASH_SOURCE"
