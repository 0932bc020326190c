package audit

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"shellfirm/internal/sys/disk"
	"shellfirm/internal/sys/host"
	"shellfirm/internal/sys/paths"
)

// Query selects events. The zero value selects all.
type Query struct {
	Since   time.Time
	Outcome Outcome
	Cause   Cause
	// Agent is an agent's name, in any letter case. It also selects the undoing of that agent's commands.
	Agent string
	// Within is a real folder, in or below which the lines were to run.
	Within string
	// Limit keeps only that many of the newest.
	Limit int
}

// matches reports whether the query selects a line, and whether the line is damaged.
// It looks at just the fields that it needs: decoding takes many times as long.
func (q Query) matches(line []byte) (matched, damaged bool) {
	var at time.Time
	switch outcome := textOf(line, `"outcome":`); {
	case len(outcome) == 0, !q.Since.IsZero() && at.UnmarshalText(textOf(line, `"timestamp":`)) != nil:
		return false, true
	case at.Before(q.Since), q.Outcome != "" && string(q.Outcome) != string(outcome),
		q.Cause != "" && string(q.Cause) != string(textOf(line, `"cause":`)),
		q.Agent != "" && !q.isAgent(textOf(line, `"agent_name":`)) && !q.isAgent(textOf(line, `"restored_agent":`)):
		return false, false
	case q.Within != "": // A path may hold escapes.
		var event struct {
			Dir string `json:"cwd"`
		}
		err := json.Unmarshal(line, &event)
		return err == nil && event.Dir != "" && paths.Within(event.Dir, q.Within), err != nil
	}
	whole := json.Valid(line)
	return whole, !whole
}

func (q Query) isAgent(name []byte) bool { return bytes.EqualFold([]byte(q.Agent), name) }

// Here returns the repository around a host's folder, or else that folder. It is "" if the folder has been removed.
func Here(h host.Host) string {
	dir, repository := placeOf(disk.NewView(h))
	return cmp.Or(repository, dir)
}

// textOf returns the value of a key that holds a string without escapes, or nothing.
// A quoted key cannot occur inside a logged command, because JSON escapes its quotes.
func textOf(line []byte, key string) []byte {
	_, rest, _ := bytes.Cut(line, []byte(key))
	value, isText := bytes.CutPrefix(bytes.TrimLeft(rest, " "), []byte(`"`))
	if !isText {
		return nil
	}
	value, _, _ = bytes.Cut(value, []byte(`"`))
	return value
}

// ParseSince reads an age, such as "90m", "7d" or "2w", or a date with or
// without a time. Without a zone, it is in the zone of now.
func ParseSince(text string, now time.Time) (time.Time, error) {
	if age, err := time.ParseDuration(text); err == nil && age >= 0 {
		return now.Add(-age), nil
	}
	for unit, days := range map[string]int{"d": 1, "w": 7} {
		if number, ok := strings.CutSuffix(text, unit); ok {
			if n, err := strconv.ParseUint(number, 10, 16); err == nil {
				return now.AddDate(0, 0, -int(n)*days), nil
			}
		}
	}
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05", "2006-01-02T15:04", time.DateOnly} {
		if since, err := time.ParseInLocation(layout, strings.Replace(text, " ", "T", 1), now.Location()); err == nil {
			return since, nil
		}
	}
	return time.Time{}, fmt.Errorf("%q is neither an age such as 90m, 12h or 7d, nor a date such as 2026-01-31", text)
}

// firstTailBytes is how much of the end of a file is searched first for the newest events.
const firstTailBytes = 64 << 10

// Lines calls visit with the line of each event that a query selects, the oldest
// first. A line is only valid during the call, since just one is held in memory.
// It returns the number of damaged lines that it met, such as one cut short by a crash.
func (l Log) Lines(query Query, visit func(line []byte) error) (damaged int, err error) {
	opened, err := l.snapshot()
	defer func() {
		for _, part := range opened {
			part.file.Close()
		}
	}()
	if err != nil {
		return 0, err
	}
	files, skip := opened, 0
	if query.Limit > 0 {
		files, skip = newest(opened, query)
	}
	for _, part := range slices.Backward(files) {
		found, err := part.scan(query, func(line []byte) error {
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
func newest(files []openFile, query Query) (needed []openFile, surplus int) {
	wanted := query.Limit
	for _, part := range files {
		found := 0
		for tail := int64(firstTailBytes); ; tail *= 4 {
			part.start, found = max(0, part.info.Size()-tail), 0
			_, _ = part.scan(query, func([]byte) error { found++; return nil }) // The real reading reports errors.
			if found >= wanted || part.start == 0 {
				break
			}
		}
		needed = append(needed, part)
		if wanted -= found; wanted <= 0 {
			break
		}
	}
	return needed, -wanted
}

// openFile is one file of the log, as far as it went when it was opened.
type openFile struct {
	file *os.File
	info os.FileInfo
	// start is where reading begins. Unless it is zero, the line that it falls in is skipped.
	start int64
}

// snapshot opens the files, the newest first. Rotation renames files in the same
// direction, so a concurrent one can make a file appear twice, but never hide one.
func (l Log) snapshot() ([]openFile, error) {
	var files []openFile
	for age := range rotatedFiles + 1 {
		file, err := os.Open(l.pathAt(age))
		if errors.Is(err, os.ErrNotExist) {
			continue
		}
		if err != nil {
			return files, err
		}
		info, err := file.Stat()
		if err != nil {
			return files, errors.Join(err, file.Close())
		}
		if slices.ContainsFunc(files, func(p openFile) bool { return os.SameFile(p.info, info) }) {
			file.Close()
			continue
		}
		files = append(files, openFile{file: file, info: info})
	}
	return files, nil
}

// scan visits the lines that a query selects, ignoring its limit.
func (p openFile) scan(query Query, visit func(line []byte) error) (damaged int, err error) {
	lines := bufio.NewScanner(io.NewSectionReader(p.file, p.start, p.info.Size()-p.start))
	lines.Buffer(make([]byte, 64<<10), math.MaxInt)
	if p.start > 0 {
		lines.Scan()
	}
	for lines.Scan() {
		// An editor leaves byte-order marks, and a power cut leaves zeros.
		line := bytes.Trim(lines.Bytes(), "\ufeff\x00 \t\r")
		if matched, bad := query.matches(line); bad && len(line) > 0 {
			damaged++
		} else if matched {
			if err := visit(line); err != nil {
				return damaged, err
			}
		}
	}
	return damaged, lines.Err()
}
