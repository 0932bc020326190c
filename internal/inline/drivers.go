package inline

import (
	"slices"
	"strings"
)

// inMemory names a database that ends with the program, and so has nothing to lose.
const inMemory = ":memory:"

// database records a call to a database driver, an ORM or the Mongo shell.
func (p *program) database(c call) {
	if c.in(inMemory, "RegExp") {
		return
	}
	// Drivers for different languages spell one method dropDatabase and drop_database.
	method := strings.ToLower(strings.ReplaceAll(c.method(), "_", ""))
	switch method {
	case "execute", "executescript", "executemany", "executesql", "executebatch", "execdriversql", "execquery",
		"$executeraw", "$executerawunsafe", "$queryraw", "$queryrawunsafe", "unprepared":
		p.query(c.subject().String())
	case "exec", "query", "run", "prepare", "raw", "sql", "unsafe", "statement", "do", "mysqliquery", "pgquery":
		for _, argument := range c.arguments.positional() {
			if language, _ := Guess(argument.String()); language == SQL {
				p.query(argument.String())
			}
		}
	case "flushall", "flushdb":
		if c.owner() != "" {
			p.record(statement(Redis, method))
		}
	case "executecommand", "sendcommand":
		p.record(readRedis(c.subject().String())...)
	default:
		if words := ormStatement(c, method); words != "" && p.language != Mongo {
			p.record(statement(SQL, strings.Fields(words)...))
		} else if words := p.mongoStatement(c, method); words != nil && c.owner() != "" {
			p.record(statement(Mongo, words...))
		}
	}
}

func (p *program) query(source string) {
	p.record(slices.DeleteFunc(readSQL(&standardSyntax, source), func(e Effect) bool { return e.Statement == nil })...)
}

// ormStatement returns the SQL that an ORM call amounts to, when it spares no row.
func ormStatement(c call, method string) string {
	switch {
	case method == "dropall" && c.owner() != "", method == "droptable", method == "droptables", method == "droptableifexists",
		method == "dropalltables", isAnyOf(c.name, "Schema.drop", "Schema.dropIfExists"), strings.HasSuffix(c.name, ".__table__.drop"),
		method == "sync" && c.arguments.enabled("force"):
		return "drop table"
	case c.method() == "drop_database" && !strings.Contains(strings.ToLower(c.name), "mongo"):
		return "drop database"
	case method == "truncate" && wholeTable(c) && len(c.arguments.positional()) == 0,
		strings.HasSuffix(c.name, "connection.truncate"), method == "truncatetables":
		return "truncate table"
	case method == "deletemany" && strings.Contains(strings.ToLower(c.name), "prisma") && noFilter(c),
		isAnyOf(method, "deleteall", "destroyall", "delete") && wholeTable(c) && len(c.arguments.positional()) == 0 &&
			(method != "delete" || hasAnySuffix(c.owner(), ".all", ".query", "DB.table")):
		return "delete from"
	case method == "updateall" && wholeTable(c), method == "update" && hasAnySuffix(c.owner(), ".objects", ".objects.all"):
		return "update table set"
	}
	return ""
}

// wholeTable reports whether a call is made on a model or a table that nothing
// has narrowed: User.all, but not User.where or user.posts.
func wholeTable(c call) bool {
	owner := c.owner()
	if hasAnySuffix(owner, ".objects.all", "session.query", "DB.table") {
		return true
	}
	for _, everything := range []string{".all", ".unscoped", ".query"} {
		owner = strings.TrimSuffix(owner, everything)
	}
	model := owner[strings.LastIndexByte(owner, '.')+1:]
	return model != "" && 'A' <= model[0] && model[0] <= 'Z'
}

func noFilter(c call) bool {
	filter := c.arguments.first()
	return len(c.arguments.items) == 0 || filter.literal != "" && len(filter.items) == 0
}

// mongoStatement returns the method, followed by "all" if its filter is empty.
func (p *program) mongoStatement(c call, method string) []string {
	switch method {
	case "dropdatabase", "dropindex", "dropindexes", "dropallusers", "dropallroles", "shutdownserver":
		return []string{method}
	case "dropcollection":
		return []string{"drop"}
	case "drop": // Data frames and iterators have one too, which takes arguments.
		if p.language == Mongo || len(c.arguments.items) == 0 {
			return []string{method}
		}
	case "deletemany", "updatemany":
		if noFilter(c) {
			return []string{method, "all"}
		}
		return []string{method}
	}
	if p.language != Mongo {
		return nil
	}
	switch command := strings.ToLower(c.arguments.first().first().key); {
	case isAnyOf(method, "runcommand", "admincommand") && command != "":
		return []string{command}
	case isAnyOf(method, "runcommand", "admincommand"):
		return []string{strings.ToLower(c.subject().String())}
	case method == "remove" && noFilter(c):
		return []string{method, "all"}
	}
	return []string{method}
}
