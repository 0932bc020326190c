package database

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"shellfirm/internal/loss"
)

const (
	// quickRows is how far a table is counted before the full count is tried, so that a slow one still has a lower bound.
	quickRows = 100_000
	// maxTables bounds the tables of one statement that counts them.
	maxTables = 400
	// clientTime is left to a client for connecting and answering, so that the server gives up before it is killed.
	clientTime = 300 * time.Millisecond
)

// engine is one kind of SQL database, reached through its client. Its catalogue and summary are JSON, a [fact] a line.
type engine interface {
	dialect() dialect
	// ask runs statements in a read-only session.
	ask(ctx context.Context, statements string) ([]byte, error)
	// catalogue returns the statements that give the session and all tables and links.
	catalogue() string
	// summary answers with the session, and the sums of some schemas or databases, the named one among them.
	summary(ctx context.Context, act loss.DatabaseAct, named string) ([]byte, error)
	// locate adds what only the client knows: the host, and the command that dumps a database.
	locate(details *loss.DatabaseDetails)
}

// fact is one line of an answer.
type fact struct {
	Kind string `json:"kind"`
	// Schema and Name are those of a table or of a link's start. A session's Name is that of its database.
	Schema string `json:"schema"`
	Name   string `json:"name"`
	// Server is a session's host, and Path its schemas in the order in which a name is looked for.
	Server string   `json:"server"`
	Path   []string `json:"path"`
	// Rows is the planner's estimate.
	Rows int `json:"rows"`
	// Stored is 0 for a view or a foreign table, to count which would run code.
	Stored int `json:"stored"`
	// Shared is 1 for a table whose rows are also those of a parent or a partition.
	Shared   int `json:"shared"`
	Triggers int `json:"triggers"`
	// ToSchema and To are the table that a foreign key or a view depends on.
	ToSchema string `json:"to_schema"`
	To       string `json:"to"`
	Cascades int    `json:"cascades"`

	Tables      int   `json:"tables"`
	Bytes       int64 `json:"bytes"`
	Connections int   `json:"connections"`
}

func (f fact) from() name { return name{f.Schema, f.Name} }
func (f fact) to() name   { return name{f.ToSchema, f.To} }

// facts holds an answer by the kinds of its lines.
type facts map[string][]fact

func factsIn(answer []byte, err error) (facts, error) {
	found := facts{}
	for decoder := json.NewDecoder(bytes.NewReader(answer)); err == nil && decoder.More(); {
		var f fact
		err = decoder.Decode(&f)
		found[f.Kind] = append(found[f.Kind], f)
	}
	return found, err
}

// timeout returns how long a server may work on a statement.
func timeout(ctx context.Context) time.Duration {
	deadline, _ := ctx.Deadline()
	return max(time.Until(deadline)-clientTime, time.Millisecond)
}

func measureSQL(ctx context.Context, e engine, act loss.DatabaseAct, changes []change) (*loss.Entry, error) {
	changes = slices.DeleteFunc(changes, func(c change) bool { return c.act != act })
	switch {
	case len(changes) == 0:
		return nil, loss.ErrUnmeasurable
	case act == loss.DropDatabase || act == loss.DropSchema:
		return measureWhole(ctx, e, changes)
	}
	known, err := factsIn(e.ask(ctx, e.catalogue()))
	if err != nil || len(known["session"]) != 1 {
		return nil, loss.ErrUnmeasurable
	}
	s := &survey{facts: known, engine: e, session: known["session"][0]}
	for _, c := range changes {
		if err := s.add(c); err != nil {
			return nil, err
		}
	}
	details := s.describe(act)
	// MariaDB drops those tables of a list that it can.
	isAllOrNothing := len(changes) == 1 && (e.dialect() == postgresDialect || len(s.targets) == 1)
	details.Refused, details.RefusedInPart = s.refused && isAllOrNothing, s.refused && !isAllOrNothing
	e.locate(details)
	total, err := s.count(ctx, details)
	return &loss.Entry{Touched: &total, Database: details}, err
}

// measureWhole sums up one schema or database.
func measureWhole(ctx context.Context, e engine, changes []change) (*loss.Entry, error) {
	c := changes[0]
	if len(changes) > 1 || len(c.names) > 1 || c.names[0].schema != "" {
		return nil, loss.ErrUnmeasurable
	}
	known, err := factsIn(e.summary(ctx, c.act, c.names[0].table))
	at := slices.IndexFunc(known["whole"], func(f fact) bool { return f.Name == c.names[0].table })
	if err != nil || at < 0 || len(known["session"]) != 1 {
		return nil, loss.ErrUnmeasurable
	}
	whole, session := known["whole"][at], known["session"][0]
	details := &loss.DatabaseDetails{Act: loss.DropDatabase, Server: session.Server, Database: whole.Name, Connections: whole.Connections}
	if c.act == loss.DropSchema && e.dialect() == postgresDialect { // To MySQL, a schema is a database.
		details.Act, details.Database, details.Schema, details.Refused = loss.DropSchema, session.Name, whole.Name, !c.cascades && whole.Tables > 0
	}
	e.locate(details)
	return &loss.Entry{Touched: &loss.Count{N: whole.Tables, Bytes: whole.Bytes}, Database: details}, nil
}

// count fills in the rows of each table, and returns their sum.
func (s *survey) count(ctx context.Context, details *loss.DatabaseDetails) (total loss.Count, err error) {
	shared := 0
	for _, t := range s.targets {
		shared += t.Shared
	}
	if len(s.targets) == 0 || len(s.targets) > maxTables || shared > 1 || slices.ContainsFunc(s.targets, func(t target) bool { return t.Stored == 0 }) {
		return total, loss.ErrUnmeasurable
	}
	counts, err := s.countTo(ctx, fmt.Sprintf(" LIMIT %d", quickRows))
	if err != nil {
		return total, err
	}
	if total.AtLeast = slices.Contains(counts, quickRows); total.AtLeast {
		if exact, err := s.countTo(ctx, ""); err == nil {
			counts, total.AtLeast = exact, false
		}
	}
	if total.AtLeast && details.UpTo {
		return total, loss.ErrUnmeasurable
	}
	for i, rows := range counts {
		total.N, details.Tables[i].Rows = total.N+rows, rows
		if total.AtLeast && s.targets[i].filter == (filter{}) {
			details.Estimate += max(rows, s.targets[i].Rows)
		}
	}
	return total, nil
}

// countTo counts in one statement, which one timeout then covers.
func (s *survey) countTo(ctx context.Context, limit string) ([]int, error) {
	quote := s.engine.dialect().quote
	var selects []string
	for _, t := range s.targets {
		if strings.ContainsAny(t.Schema+t.Name+t.column, "\\\r\n") { // A client may take these for its own commands.
			return nil, loss.ErrUnmeasurable
		}
		where := ""
		if t.column != "" {
			where = " WHERE t." + quote(t.column) + " IS NOT NULL"
		} else if t.filter.condition != "" {
			where = " WHERE " + t.filter.condition
		}
		selects = append(selects, fmt.Sprintf("(SELECT count(*) FROM (SELECT 1 FROM %s.%s t%s%s) c)", quote(t.Schema), quote(t.Name), where, limit))
	}
	answer, err := s.engine.ask(ctx, "SELECT "+strings.Join(selects, ", ")+";")
	if err != nil {
		return nil, err
	}
	var counts []int
	listed := "[" + strings.NewReplacer("|", ",", "\t", ",").Replace(string(answer)) + "]"
	if json.Unmarshal([]byte(listed), &counts) != nil || len(counts) != len(s.targets) {
		return nil, loss.ErrUnmeasurable
	}
	return counts, nil
}
