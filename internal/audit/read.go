package audit

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"iter"
	"math"
	"os"
	"slices"
	"strings"
	"time"
)

// Query picks events. The zero value picks all.
type Query struct {
	Since   time.Time
	Outcome Outcome
	// Agent is an agent's name, in any letter case.
	Agent string
	// Limit keeps only that many of the newest.
	Limit int
}

func (q Query) picks(event Event) bool {
	return !event.Time.Before(q.Since) &&
		(q.Outcome == "" || q.Outcome == event.Outcome) &&
		(q.Agent == "" || strings.EqualFold(q.Agent, event.AgentName))
}

// Read hands the events that a query picks to visit, the oldest first, each with
// its line, which is only valid during the call. It holds one line in memory
// at a time, and returns how many were no event, such as one torn by a crash.
func (l Log) Read(query Query, visit func(event Event, line []byte) error) (damaged int, err error) {
	pieces, err := l.snapshot()
	defer func() {
		for _, piece := range pieces {
			piece.file.Close()
		}
	}()
	if err != nil {
		return 0, err
	}
	skip := 0
	if query.Limit > 0 {
		if pieces, skip, err = newest(pieces, query); err != nil {
			return 0, err
		}
	}
	for _, piece := range slices.Backward(pieces) {
		reader := piece.reader()
		for event := range reader.events(query) {
			if skip > 0 {
				skip--
			} else if err := visit(event, reader.line); err != nil {
				return damaged, err
			}
		}
		damaged += reader.damaged
		if err := reader.lines.Err(); err != nil {
			return damaged, err
		}
	}
	return damaged, nil
}

// newest closes the pieces that are too old for a query's limit, and returns the
// others with the number of events in them that are too old as well.
func newest(pieces []piece, query Query) (needed []piece, surplus int, err error) {
	surplus = -query.Limit
	for i, piece := range pieces {
		if surplus >= 0 {
			piece.file.Close()
			continue
		}
		needed = pieces[:i+1]
		reader := piece.reader()
		for range reader.events(query) {
			surplus++
		}
		if err := reader.lines.Err(); err != nil {
			return pieces, 0, err
		}
	}
	return needed, surplus, nil
}

// piece is one file of the log, as far as it went when it was opened.
type piece struct {
	file *os.File
	info os.FileInfo
}

// snapshot opens the pieces, the newest first. Rotation moves files the same
// way, so one that happens meanwhile can repeat a file but never hide it.
func (l Log) snapshot() ([]piece, error) {
	var pieces []piece
	for age := range olderPieces + 1 {
		file, err := os.Open(l.piece(age))
		if errors.Is(err, os.ErrNotExist) {
			continue
		}
		if err != nil {
			return pieces, err
		}
		info, err := file.Stat()
		if err != nil {
			return pieces, errors.Join(err, file.Close())
		}
		if slices.ContainsFunc(pieces, func(p piece) bool { return os.SameFile(p.info, info) }) {
			file.Close()
			continue
		}
		pieces = append(pieces, piece{file, info})
	}
	return pieces, nil
}

// pieceReader is one pass over a piece.
type pieceReader struct {
	lines *bufio.Scanner
	// line is the text of the latest event.
	line    []byte
	damaged int
}

func (p piece) reader() *pieceReader {
	lines := bufio.NewScanner(io.NewSectionReader(p.file, 0, p.info.Size()))
	lines.Buffer(make([]byte, 64<<10), math.MaxInt)
	return &pieceReader{lines: lines}
}

func (r *pieceReader) events(query Query) iter.Seq[Event] {
	return func(yield func(Event) bool) {
		for r.lines.Scan() {
			// An editor leaves byte-order marks, and a power cut leaves zeros.
			r.line = bytes.Trim(r.lines.Bytes(), "\ufeff\x00 \t\r")
			if len(r.line) == 0 {
				continue
			}
			var event Event
			if err := json.Unmarshal(r.line, &event); err != nil || event.Outcome == "" {
				r.damaged++
			} else if query.picks(event) && !yield(event) {
				return
			}
		}
	}
}
