package inline

import "strings"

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
