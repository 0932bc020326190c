package database

import (
	"cmp"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"shellfirm/internal/lang/argv"
	"shellfirm/internal/lang/shell"
	"shellfirm/internal/loss"
	"shellfirm/internal/loss/server"
)

// connection is what a line says of where its client connects. The client's own settings fill in what is empty.
type connection struct{ host, port, user, password, database string }

// over returns the connection with its gaps filled from another.
func (c connection) over(other connection) connection {
	return connection{
		cmp.Or(c.host, other.host), cmp.Or(c.port, other.port), cmp.Or(c.user, other.user),
		cmp.Or(c.password, other.password), cmp.Or(c.database, other.database),
	}
}

func connectionIn(address *url.URL) connection {
	password, _ := address.User.Password()
	return connection{address.Hostname(), address.Port(), address.User.Username(), password, strings.TrimPrefix(address.Path, "/")}
}

// arguments is a client's flags and operands, all of which are known.
type arguments struct {
	argv.Args
	operands []string
}

// arguments reads the client's words. A flag that is not listed may point it elsewhere, and so rules a measurement out.
func (c client) arguments(grammar argv.Grammar, switches string) (arguments, error) {
	args := grammar.Parse(c.Args())
	if _, err := server.Known(c.Args()); err != nil || !args.Only(slices.Concat(grammar.Valued, grammar.Attached, strings.Fields(switches))...) {
		return arguments{}, loss.ErrUnmeasurable
	}
	return arguments{args, shell.Texts(args.Operands)}, nil
}

func (a arguments) text(names ...string) string {
	word, _ := a.Value(names...)
	return word.Text
}

func (a arguments) operand(i int) string {
	if i < len(a.operands) {
		return a.operands[i]
	}
	return ""
}

// assigned returns what the line gives some variables. It must set no other that starts with the prefix.
func (c client) assigned(prefix string, names ...string) ([]string, error) {
	for name, value := range c.Env.All() {
		if strings.HasPrefix(name, prefix) && (!slices.Contains(names, name) || !value.Known() || value.Text == "") {
			return nil, loss.ErrUnmeasurable
		}
	}
	values := make([]string, len(names))
	for i, name := range names {
		word, _ := c.Env.Lookup(name)
		values[i] = word.Text
	}
	return values, nil
}

// mayReach reports whether a host that the line names is on this machine, or one that the user has named too.
// To ask any other would send the user's credentials wherever a checked command likes.
func (c client) mayReach(name string) bool {
	if address, err := netip.ParseAddr(name); err == nil && address.IsLoopback() || name == "" || strings.EqualFold(name, "localhost") {
		return true
	}
	isNamed := func(other string) bool { return strings.EqualFold(other, name) }
	return slices.ContainsFunc(c.trusted, isNamed) || slices.ContainsFunc(c.host.Env, func(pair string) bool {
		variable, value, _ := strings.Cut(pair, "=")
		if slices.Contains([]string{"PGHOST", "MYSQL_HOST", "REDIS_HOST", "DB_HOST", "DATABASE_HOST"}, variable) {
			return isNamed(value)
		}
		address, err := url.Parse(value)
		return err == nil && slices.Contains([]string{"postgres", "postgresql", "mysql", "mariadb", "redis", "rediss"}, address.Scheme) && isNamed(address.Hostname())
	})
}

// pairs returns NAME=value for each value that is not empty. It takes names and values in turn.
func pairs(namesAndValues ...string) (joined []string) {
	for pair := range slices.Chunk(namesAndValues, 2) {
		if pair[1] != "" {
			joined = append(joined, pair[0]+"="+pair[1])
		}
	}
	return joined
}
