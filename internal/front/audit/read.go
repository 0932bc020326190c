package audit

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"math"
	"os"
	"slices"
)

// firstTailBytes is how much of the end of a piece is searched first for the newest events.
const firstTailBytes = 64 << 10

// Lines hands the lines of the events that a query picks to visit, the oldest
// first. A line is only valid during the call, since just one is held in memory.
// It returns how many of those that it read were no event, such as one torn by a crash.
func (l Log) Lines(query Query, visit func(line []byte) error) (damaged int, err error) {
	opened, err := l.snapshot()
	defer func() {
		for _, piece := range opened {
			piece.file.Close()
		}
	}()
	if err != nil {
		return 0, err
	}
	pieces, skip := opened, 0
	if query.Limit > 0 {
		pieces, skip = newest(opened, query)
	}
	for _, piece := range slices.Backward(pieces) {
		found, err := piece.scan(query, func(line []byte) error {
			if skip--; skip >= 0 {
				return nil
			}
			return visit(line)
		})
		if damaged += found; err != nil {
			return damaged, err
		}
	}
	return damaged, nil
}

// Events is [Log.Lines] with each line decoded.
func (l Log) Events(query Query, visit func(Event) error) (damaged int, err error) {
	undecoded := 0
	damaged, err = l.Lines(query, func(line []byte) error {
		var event Event
		if json.Unmarshal(line, &event) == nil {
			return visit(event)
		}
		undecoded++
		return nil
	})
	return damaged + undecoded, err
}

// newest returns just enough of the end of the log to fill a query's limit, and
// the number of events at its start that are over the limit.
func newest(pieces []piece, query Query) (needed []piece, surplus int) {
	wanted := query.Limit
	for _, piece := range pieces {
		found := 0
		for tail := int64(firstTailBytes); ; tail *= 4 {
			piece.start, found = max(0, piece.info.Size()-tail), 0
			_, _ = piece.scan(query, func([]byte) error { found++; return nil }) // The real reading reports errors.
			if found >= wanted || piece.start == 0 {
				break
			}
		}
		needed = append(needed, piece)
		if wanted -= found; wanted <= 0 {
			break
		}
	}
	return needed, -wanted
}

// piece is one file of the log, as far as it went when it was opened.
type piece struct {
	file *os.File
	info os.FileInfo
	// start, unless zero, is an offset in the last line that is not to be read.
	start int64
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
		pieces = append(pieces, piece{file: file, info: info})
	}
	return pieces, nil
}

// scan visits the lines that a query picks, whatever its limit.
func (p piece) scan(query Query, visit func(line []byte) error) (damaged int, err error) {
	lines := bufio.NewScanner(io.NewSectionReader(p.file, p.start, p.info.Size()-p.start))
	lines.Buffer(make([]byte, 64<<10), math.MaxInt)
	if p.start > 0 {
		lines.Scan()
	}
	for lines.Scan() {
		// An editor leaves byte-order marks, and a power cut leaves zeros.
		line := bytes.Trim(lines.Bytes(), "\ufeff\x00 \t\r")
		if picked, bad := query.picks(line); bad && len(line) > 0 {
			damaged++
		} else if picked {
			if err := visit(line); err != nil {
				return damaged, err
			}
		}
	}
	return damaged, lines.Err()
}
