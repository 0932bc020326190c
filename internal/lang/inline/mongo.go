package inline

import (
	"cmp"
	"slices"
	"strings"
)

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
