//go:build integration

package integration

import (
	"os"
	"path/filepath"
	"testing"

	"shellfirm/internal/sandbox"
)

// startPostgres runs a server as "nobody", since it refuses to run as root.
func startPostgres(tb testing.TB) *site {
	tb.Helper()
	s := &site{Sandbox: sandbox.New(tb)}
	programs, _ := filepath.Glob("/usr/lib/postgresql/*/bin")
	dir := filepath.Dir(s.Host.Home()) + "/pg"
	if err := os.Chmod(filepath.Dir(dir), 0o711); err != nil || len(programs) == 0 {
		tb.Fatalf("no PostgreSQL: %v", err)
	}
	s.UseRealClient("psql")
	s.Setenv("PGHOST", dir)
	s.Setenv("PGUSER", "admin")
	s.Setenv("PGDATABASE", "shop")
	s.Setenv("SERVER", programs[0])
	s.run(tb, `install -d -o nobody "$PGHOST"; cd "$PGHOST"; setpriv --reuid=nobody "$SERVER/initdb" -U admin -A trust -N -E UTF8 data
sed -i '1i local all guest scram-sha-256' data/pg_hba.conf`)
	s.start(tb, "setpriv", "--reuid=nobody", programs[0]+"/postgres", "-D", dir+"/data", "-k", dir, "-c", "listen_addresses=", "-c", "fsync=off")
	s.await(tb, "psql postgres -c 'CREATE DATABASE shop'")
	return s
}

func startMariaDB(tb testing.TB) *site {
	tb.Helper()
	s := &site{Sandbox: sandbox.New(tb)}
	s.UseRealClient("mariadb")
	s.UseRealClient("mysql")
	data, socket := s.Host.Home()+"/data", s.Host.Home()+"/socket"
	s.Write("../.my.cnf", "[client]\nuser=root\nsocket="+socket+"\n")
	s.run(tb, `mariadb-install-db --no-defaults --datadir="$HOME/data" --auth-root-authentication-method=normal --skip-test-db --innodb-log-file-size=8M`)
	s.start(tb, "/usr/sbin/mariadbd", "--no-defaults", "--datadir="+data, "--skip-networking", "--socket="+socket, "--user=root", "--innodb-log-file-size=8M")
	s.await(tb, "mariadb -e 'CREATE DATABASE shop'")
	return s
}

func startRedis(tb testing.TB) *site {
	tb.Helper()
	s := &site{Sandbox: sandbox.New(tb)}
	s.UseRealClient("redis-cli")
	s.start(tb, "redis-server", "--port", "0", "--unixsocket", s.Path("socket"), "--save", "", "--requirepass", "hunter2")
	s.Setenv("REDISCLI_AUTH", "hunter2")
	s.await(tb, "redis-cli -s socket -e ping")
	return s
}
