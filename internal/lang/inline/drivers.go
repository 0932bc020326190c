package inline

import (
	"cmp"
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

// ormStatement returns the SQL that an ORM call amounts to, when it affects every row.
func (p *program) ormStatement(c call, method string) string {
	switch {
	case dropsTables(c, method):
		return "drop table"
	case c.method() == "drop_database" && !c.mentions("mongo"):
		return "drop database"
	case truncates(c, method):
		return "truncate table"
	case p.deletesAllRows(c, method):
		return "delete from"
	case method == "updateall" && wholeTable(c), method == "update" && hasAnySuffix(c.owner(), ".objects", ".objects.all", "DB.table"),
		method == "updatemany" && c.mentions("prisma") && selectsAll(c, selectsEveryRow):
		return "update table set"
	}
	return ""
}

func dropsTables(c call, method string) bool {
	switch method {
	case "droptable", "droptables", "droptableifexists", "dropalltables":
		return true
	case "dropall":
		return c.owner() != ""
	case "drop", "dropifexists":
		return c.owner() == "Schema" || strings.HasSuffix(c.owner(), ".__table__")
	case "sync": // Sequelize
		return c.arguments.enabled("force")
	case "synchronize": // TypeORM
		return c.arguments.first().name == "true"
	}
	return false
}

func truncates(c call, method string) bool {
	if method != "truncate" {
		return method == "truncatetables" || method == "destroy" && c.arguments.enabled("truncate")
	}
	last := c.owner()[strings.LastIndexByte(c.owner(), '.')+1:]
	isConstant := last == strings.ToUpper(last) // Numbers and files have the method too.
	return last == "connection" || len(c.arguments.positional()) == 0 && (last == "knex" || wholeTable(c) && !isConstant)
}

func (p *program) deletesAllRows(c call, method string) bool {
	bare := len(c.arguments.positional()) == 0
	// Query builders take the condition afterwards.
	final := p.language == JavaScript && !p.current.is(".")
	switch owner := "." + c.owner(); method {
	case "deleteall", "destroyall":
		return bare && wholeTable(c)
	case "deletemany":
		return c.mentions("prisma") && selectsAll(c, selectsEveryRow)
	case "destroy": // Sequelize
		return c.arguments.option("where").key != "" && selectsAll(c, selectsEveryRow)
	case "delete", "forcedelete", "del":
		if !bare { // Drizzle names the table with a variable.
			return final && hasAnySuffix(owner, ".db", ".drizzle") && len(c.arguments.items) == 1 && c.subject().name != "" && c.subject().parts == nil
		}
		return hasAnySuffix(owner, ".all", ".query", "DB.table") && wholeTable(c) || final && strings.HasSuffix(owner, ".knex") ||
			p.language == Python && strings.HasSuffix(owner, ".query")
	}
	return false
}

// selectsEveryRow reports whether an option of Prisma or Sequelize leaves every row selected.
func selectsEveryRow(option value) bool {
	return option.key == "data" || option.key == "where" && option.literal != "" && len(option.items) == 0
}

// wholeTable reports whether a call is made on a model or a table that nothing
// has narrowed: User.all, but not User.where or user.posts.
func wholeTable(c call) bool {
	owner := c.owner()
	if hasAnySuffix(owner, ".objects.all", "DB.table") {
		return true
	}
	for _, everything := range []string{".in_batches", ".all", ".unscoped", ".query"} {
		owner = strings.TrimSuffix(owner, everything)
	}
	model := owner[strings.LastIndexByte(owner, '.')+1:]
	return model != "" && 'A' <= model[0] && model[0] <= 'Z'
}

// mongoStatement returns the method, followed by "all" if it affects every document.
// In the Mongo shell every call is a statement, and elsewhere only those with a name
// that is particular to Mongo.
func (p *program) mongoStatement(c call, method string) []string {
	inShell := p.language == Mongo
	switch {
	case c.owner() == "", strings.HasSuffix(c.owner(), ".explain"):
		return nil
	case method == "dropcollection":
		return []string{"drop"}
	case method == "renamecollection" && len(c.arguments.items) == 2 && c.arguments.items[1].name == "true": // It drops the target.
		return []string{"drop"}
	case isAnyOf(method, "deletemany", "updatemany"), inShell && method == "remove":
		return withScope(method, c)
	case inShell && method == "update" && c.arguments.enabled("multi"):
		return withScope("updatemany", c)
	case isAnyOf(method, "runcommand", "admincommand", "command"):
		return mongoCommand(c.arguments.first(), inShell)
	case inShell, isAnyOf(method, "dropdatabase", "dropindex", "dropindexes", "dropallusers", "dropallroles", "shutdownserver"),
		method == "drop" && len(c.arguments.items) == 0: // Data frames and iterators have one too, which takes arguments.
		return []string{method}
	}
	return nil
}

func withScope(method string, c call) []string {
	everyID := func(term value) bool {
		return term.key == "_id" && len(term.items) == 1 && term.enabled("$exists")
	}
	if selectsAll(c, everyID) {
		return []string{method, "all"}
	}
	return []string{method}
}

// selectsAll reports whether a call has no filter, or one whose terms all match every record.
func selectsAll(c call, matchesAll func(term value) bool) bool {
	filter := c.arguments.first()
	narrows := func(term value) bool { return !matchesAll(term) }
	return len(c.arguments.items) == 0 || filter.literal != "" && !slices.ContainsFunc(filter.items, narrows)
}

// mongoCommand names a command that is given as a string or as a document.
func mongoCommand(command value, inShell bool) []string {
	name := cmp.Or(command.first().key, command.String())
	if !inShell && name != "dropDatabase" { // Many things have a method named command.
		return nil
	}
	return []string{strings.ToLower(name)}
}
