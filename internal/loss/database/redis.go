package database

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"shellfirm/internal/effect"
	"shellfirm/internal/lang/argv"
	"shellfirm/internal/loss"
	"shellfirm/internal/sys/host"
)

func (c client) measureRedis(ctx context.Context, act loss.DatabaseAct, statements []effect.Statement) (*loss.Entry, error) {
	to, call, err := c.redis()
	number, notNumber := strconv.Atoi(cmp.Or(to.database, "0"))
	// An earlier statement may select another database, or add keys.
	if err != nil || notNumber != nil || len(statements) == 0 || !strings.HasPrefix(statements[0].Words[0], "flush") ||
		act == loss.FlushDatabase && slices.ContainsFunc(statements, func(s effect.Statement) bool { return s.Words[0] == "select" }) {
		return nil, loss.ErrUnmeasurable
	}
	// The client exits with 0 after an error, and goes on in database 0 if it cannot select another.
	selects, want := "", "# Keyspace"
	if number != 0 {
		selects, want = fmt.Sprintf("SELECT %d\n", number), "OK\n"+want
	}
	call.Stdin = strings.NewReader(selects + "INFO keyspace\n")
	answer, err := c.host.Run(ctx, call)
	if err != nil || !strings.HasPrefix(string(answer), want) {
		return nil, loss.ErrUnmeasurable
	}
	details, total := &loss.DatabaseDetails{Act: act, Server: to.host, Database: strconv.Itoa(number)}, 0
	details.Dump = slices.Concat([]string{call.Program}, call.Args[1:], []string{"--rdb", "-"})
	for line := range strings.Lines(string(answer)) {
		var database, keys int
		if _, err := fmt.Sscanf(line, "db%d:keys=%d", &database, &keys); err == nil && (act == loss.FlushAll || database == number) {
			details.Tables, total = append(details.Tables, loss.Table{Name: strconv.Itoa(database), Rows: keys}), total+keys
		}
	}
	return &loss.Entry{Touched: &loss.Count{N: total}, Database: details}, nil
}

// redis returns where a client connects, and a call that connects there too.
func (c client) redis() (connection, host.Call, error) {
	grammar := argv.Valued("-h -p -s -u -n -a --pass --user")
	grammar.InOrder = true
	args, err := c.arguments(grammar, "--no-auth-warning --raw --no-raw --tls -e")
	env, envErr := c.assigned("REDISCLI_", "REDISCLI_AUTH")
	address, urlErr := url.Parse(args.text("-u"))
	// Between a URL and a flag, the later one counts.
	if cmp.Or(err, envErr, urlErr) != nil || c.Program() != "redis-cli" && c.Program() != "valkey-cli" || args.Has("-u") && args.Has("-h", "-p", "-n") {
		return connection{}, host.Call{}, loss.ErrUnmeasurable
	}
	to := connectionIn(address)
	if _, hasPassword := address.User.Password(); !hasPassword { // A lone word before the "@" is the password.
		to.user, to.password = "", to.user
	}
	to = to.over(connection{args.text("-h"), args.text("-p"), args.text("--user"), cmp.Or(args.text("-a", "--pass"), env[0]), args.text("-n")})
	if !c.mayReach(to.host) {
		return connection{}, host.Call{}, loss.ErrUnmeasurable
	}
	call := host.Call{Program: c.Program(), Args: []string{"--raw"}, Env: pairs("REDISCLI_AUTH", to.password)}
	for _, pair := range pairs("-h", to.host, "-p", to.port, "-s", args.text("-s"), "--user", to.user) {
		call.Args = append(call.Args, strings.SplitN(pair, "=", 2)...)
	}
	if args.Has("--tls") || address.Scheme == "rediss" {
		call.Args = append(call.Args, "--tls")
	}
	return to, call, nil
}
