package inline

import (
	"slices"
	"strings"
)

// inMemory names a database that ends with the program, and so has nothing to lose.
const inMemory = ":memory:"

// isInMemory reports whether a call opens such a database, or is given one.
func isInMemory(c call) bool {
	first := c.arguments.first()
	if len(first.parts) == 1 {
		return slices.Contains([]string{inMemory, "sqlite://", "sqlite:///:memory:", "sqlite::memory:"}, first.parts[0].text)
	}
	return first.name == inMemory || c.name == "duckdb.connect" && len(c.arguments.items) == 0
}

// database records a call to a database driver, an ORM or the Mongo shell.
func (p *program) database(c call) {
	inside := c.in(inMemory) || c.arguments.first().name == inMemory
	p.attached = p.attached || inside && strings.Contains(strings.ToLower(c.arguments.first().String()), "attach")
	if inside && !p.attached || c.in("RegExp") {
		return
	}
	// Drivers for different languages spell one method dropDatabase and drop_database.
	method := strings.ToLower(strings.ReplaceAll(c.method(), "_", ""))
	switch {
	case p.recordSQL(c, method):
	case isAnyOf(method, "flushall", "flushdb") && c.owner() != "":
		p.record(statement(Redis, method))
	case isAnyOf(method, "executecommand", "sendcommand"):
		p.record(readRedis(p.reuse(c.subject()).String())...)
	default:
		if words := p.ormStatement(c, method); words != "" && p.language != Mongo {
			p.record(statement(SQL, strings.Fields(words)...))
		} else if words := p.mongoStatement(c, method); words != nil {
			p.record(statement(Mongo, words...))
		}
	}
}

// recordSQL records the SQL that a call is given, and reports whether there was any.
func (p *program) recordSQL(c call, method string) bool {
	switch {
	case method == "execute" && strings.HasSuffix("."+c.subject().name, ".delete"): // SQLAlchemy's delete(User), with no where.
		p.record(statement(SQL, "delete", "from"))
		return true
	case c.arguments.first().parts != nil && isAnyOf(method, "execute", "executescript", "executemany", "executesql", "executebatch",
		"execdriversql", "execquery", "$executeraw", "$executerawunsafe", "$queryraw", "$queryrawunsafe", "unprepared"):
		p.query(c.arguments.first().String())
		return true
	case !c.tagged && c.owner() != "DB" &&
		!isAnyOf(method, "execute", "exec", "query", "run", "prepare", "raw", "sql", "unsafe", "statement", "do", "mysqliquery", "pgquery"):
		return false
	}
	// These names are common, so the text itself has to look like SQL.
	sent := false
	for _, text := range append(c.arguments.positional(), c.arguments.option("sql"), c.arguments.option("text")) {
		if source := text.String(); looksLikeSQL(source) {
			p.query(source)
			sent = true
		}
	}
	return sent
}

func (p *program) query(source string) {
	r := newSQLReader(&p.budget, &standardSyntax)
	r.temporary = p.temporaryTables
	r.reread(source)
	p.record(slices.DeleteFunc(r.result(), func(e Effect) bool { return e.Statement == nil })...)
}

// redisKeys follows the calls of a Redis client that search for keys or delete them.
func (p *program) redisKeys(c call) bool {
	switch method := c.method(); {
	case isAnyOf(method, "keys", "scan", "scan_iter", "scan_each", "scanStream", "scanIterator") && c.mentions("redis"):
		p.listsKeys = true
	case isAnyOf(method, "del", "delete", "unlink") && c.mentions("redis"):
		p.actions = append(p.actions, action{effect: statement(Redis, "del"), deletes: c.subject().parts == nil})
	default:
		return false
	}
	return true
}
