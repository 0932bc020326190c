package database

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// maxConditionWords also bounds how deep a condition nests.
const maxConditionWords = 200

// filter is a statement's WHERE. The zero value takes every row.
type filter struct {
	// condition is printed anew, about a table named t.
	condition string
	// isUnknown is set for one that is not safe to send, or that joins other tables.
	isUnknown bool
}

// filter reads the rest of a DELETE or an UPDATE.
func (p *parser) filter() filter {
	for depth := 0; len(p.words) > 0; p.words = p.words[1:] {
		switch word := strings.ToLower(p.words[0]); {
		case word == "(":
			depth++
		case word == ")":
			depth--
		case depth == 0 && word == "from":
			return filter{isUnknown: true}
		case depth == 0 && p.take("where"):
			c := condition{parser: p, ok: len(p.words) <= maxConditionWords}
			if printed := c.expression(); c.ok && (len(p.words) == 0 || p.take("returning")) {
				return filter{condition: printed}
			}
			return filter{isUnknown: true}
		}
	}
	return filter{}
}

// condition reprints comparisons of columns and literals. Even in a read-only session,
// a call, a cast or a subquery can write files and end connections, so there are none.
type condition struct {
	*parser
	ok bool
}

// oneOf passes the first choice that comes next, and returns it. An operator is a word for each character.
func (c *condition) oneOf(choices ...string) string {
	for _, choice := range choices {
		words := strings.Fields(choice)
		if strings.ContainsAny(choice, "<>=") {
			words = strings.Split(choice, "")
		}
		if c.ok && c.take(words...) {
			return " " + choice + " "
		}
	}
	return ""
}

func (c *condition) expect(word string) string {
	found := c.oneOf(word)
	c.ok = found != ""
	return found
}

func (c *condition) expression() string {
	printed := c.term()
	if joint := c.oneOf("AND", "OR"); joint != "" {
		return printed + joint + c.expression()
	}
	return printed
}

func (c *condition) term() string {
	if not := c.oneOf("NOT"); not != "" {
		return not + c.term()
	}
	if open := c.oneOf("("); open != "" {
		return open + c.expression() + c.expect(")")
	}
	printed := c.operand()
	if operator := c.oneOf("<=", ">=", "<>", "!=", "==", "=", "<", ">", "LIKE", "ILIKE", "NOT LIKE"); operator != "" {
		return printed + operator + c.operand()
	}
	if between := c.oneOf("BETWEEN", "NOT BETWEEN"); between != "" {
		return printed + between + c.operand() + c.expect("AND") + c.operand()
	}
	if in := c.oneOf("IN (", "NOT IN ("); in != "" {
		for printed += in + c.operand(); c.oneOf(",") != ""; {
			printed += ", " + c.operand()
		}
		return printed + c.expect(")")
	}
	return printed + c.oneOf("IS NULL", "IS NOT NULL")
}

func (c *condition) operand() string {
	if constant := c.oneOf("TRUE", "FALSE", "NULL"); constant != "" {
		return constant
	}
	sign := c.oneOf("-")
	if c.ok = c.ok && len(c.words) > 0 && utf8.ValidString(c.words[0]) && !strings.ContainsAny(c.words[0], "\\\r\n\x00"); !c.ok {
		return ""
	}
	word := c.words[0]
	if word[0] == '\'' || strings.Trim(word, "0123456789") == "" {
		c.words = c.words[1:]
		return sign + word
	}
	column := c.identifier()
	c.ok = column != "" && !slices.Contains([]string{"select", "current_date", "current_timestamp", "current_user"}, strings.ToLower(word))
	return sign + "t." + c.dialect.quote(column)
}

func (d dialect) quote(identifier string) string {
	mark := `"`
	if d == mysqlDialect {
		mark = "`"
	}
	return mark + strings.ReplaceAll(identifier, mark, mark+mark) + mark
}
