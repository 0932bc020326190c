package docker_test

import (
	"context"
	"fmt"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"testing"
	"time"

	"shellfirm/internal/front/report"
	"shellfirm/internal/loss"
	"shellfirm/internal/loss/server/servertest"
	"shellfirm/internal/sandbox"
)

// client answers from testdata. Any filter selects the container "job", or the volume "shop_data".
const client = `
case $1 in --context=mine) shift ;; --context=*) exit 1 ;; esac
case $* in
version*) echo %s ;;
"container ls"*--filter*) echo c3a ;;
"volume ls"*--filter*) echo shop_data ;;
*" ls "*) echo some ids ;;
*" inspect "*) cat %q/$1.json ;;
*) exit 1 ;;
esac`

func daemon(t *testing.T, program, version string) *sandbox.Sandbox {
	t.Helper()
	testdata, err := filepath.Abs("testdata")
	if err != nil {
		t.Fatal(err)
	}
	box := sandbox.New(t)
	box.Host.Now = func() time.Time { return time.Date(2026, 6, 1, 12, 0, 0, 0, time.UTC) }
	servertest.StandIn(box, program, fmt.Sprintf(client, version, testdata))
	return box
}

func TestCounts(t *testing.T) {
	box := daemon(t, "docker", "1.41")
	for line, want := range map[string]string{
		"docker system prune":                                  "Prunes up to 1 image, 2 containers, 0 volumes",
		"docker --context mine system prune -a":                "Prunes up to 3 images, 2 containers, 0 volumes",
		"docker image prune --all":                             "Prunes up to 2 images",
		"docker container prune --filter until=24h":            "Prunes up to 1 container",
		"docker container prune --filter label!=tier=batch":    "Prunes up to 1 container",
		`docker container prune --filter "until=$AGE"`:         "Prunes up to 2 containers",
		"docker volume prune --filter label=keep":              "Prunes up to 1 volume\nVolumes deleted: shop_data",
		"docker image prune -a; docker image prune -a":         "Prunes up to 2 images",
		"docker stop db && docker container prune":             "Prunes up to 3 containers",
		"docker rm -f $(docker ps -aq)":                        "Removes 4 containers (2 running)",
		"docker rm -f `docker container ls -q`":                "Removes 2 containers (2 running)",
		"docker ps -a --format '{{.Names}}' | xargs docker rm": "Removes 2 containers (0 running)",
		"docker rm -v $(docker ps -aqf name=job)":              "Removes 1 container (0 running)\nVolumes deleted: aaaaaaaaaaaa",
		"docker rm -f db c1 c3 absent":                         "Removes 1 container (1 running)",
		"docker ps -aq | xargs docker stop -t 1":               "Stops 2 running containers\nStarted with --rm, so also removed: cache",
		"docker volume rm -f shop_data held absent":            "Deletes 1 volume: shop_data\nKept while a container uses them: held",
		"docker rm -v job fresh":                               "Removes 2 containers (0 running)\nVolumes deleted: aaaaaaaaaaaa",
		"docker rm job && docker volume rm held":               "Deletes 1 volume: held",
	} {
		servertest.Expect(t, box, line, want)
	}
	reads := regexp.MustCompile(`^(--context=mine )?(version|\w+ ls|\w+ inspect --) `)
	for _, call := range servertest.Calls(t, box) {
		if !reads.MatchString(call) {
			t.Errorf("the client was run with %q", call)
		}
	}
}

// From API 1.42 and from Podman 6, "volume prune" spares named volumes unless it
// is given --all. The --all of "system prune" is about images alone.
func TestWhichVolumesArePruned(t *testing.T) {
	const unmeasured = -1
	for _, c := range []struct {
		program, version, args string
		want                   int
	}{
		{"docker", "1.41", "volume prune", 2},
		{"docker", "1.41", "volume prune --all", unmeasured},
		{"docker", "1.41", "system prune --volumes", 5},
		{"docker", "1.42", "volume prune", 1},
		{"docker", "1.51", "volume prune -a", 2},
		{"docker", "1.42", "volume prune --filter all=1", 2},
		{"docker", "1.42", "system prune -a --volumes", 2},
		{"docker", "5.2.0", "volume prune", 4}, // Podman, installed as docker.
		{"podman", "4.3.1", "volume prune", 4},
		{"podman", "6.0.1", "volume prune", 1},
		{"podman", "6.0.1", "volume prune --all", 4},
	} {
		got := unmeasured
		line := c.program + " " + c.args
		if radius := servertest.Finding(t.Context(), t, daemon(t, c.program, c.version), line).Radius; radius != nil {
			got = len(radius.Impact.Sample)
		}
		if got != c.want {
			t.Errorf("%s on %s: got %d volumes, want %d", line, c.version, got, c.want)
		}
	}
}

func TestAListingIsReadWhereItStands(t *testing.T) {
	box := daemon(t, "docker", "1.41")
	for line, want := range map[string]string{
		"ids=$(docker ps -q); docker stop $ids; docker rm -f $ids":                "Removes 1 container (0 running)",
		"for id in $(docker ps -q); do docker stop $id; docker rm -f $id; done":   "Removes 1 container (0 running)",
		"docker stop db cache; docker rm -f $(docker ps -q)":                      "Removes 0 containers (0 running)",
		"docker stop db; docker rm -f $(docker ps -aqf name=job)":                 "Removes 1 container (0 running)",
		"docker rm job; docker rm -f $(docker ps -aqf name=job)":                  "Removes 0 containers (0 running)",
		"ids=$(docker ps -qf status=exited); docker stop db; docker rm -f $ids":   "Removes 1 container (0 running)",
		"docker stop db; docker rm -f $(docker ps -qf status=exited)":             "",
		"docker rm -f $(command docker ps -q)":                                    "Removes 2 containers (2 running)",
		"ids=$(command docker ps -q); docker stop db; docker rm -f $ids":          "",
		"docker --context mine ps; docker rm -f $(docker ps -aq --filter id=c3a)": "Removes 1 container (0 running)",
	} {
		servertest.Expect(t, box, line, want)
	}
}

func TestPodman(t *testing.T) {
	box := daemon(t, "podman", "4.3.1")
	servertest.Expect(t, box, "podman rm -af", "Removes 4 containers (2 running)")
	servertest.Expect(t, box, "podman volume rm --force held", "Deletes 1 volume: held")
	servertest.Expect(t, box, "podman volume rm sho sh", "Deletes 1 volume: shop_data")
	servertest.Expect(t, box, "podman compose down -v", "")
}

func TestImpactAndScope(t *testing.T) {
	box := daemon(t, "docker", "1.42")
	for _, c := range []struct {
		line  string
		scope loss.Scope
		want  report.Impact
	}{
		{"docker system prune -a", loss.Machine, report.Impact{Count: 5, Unit: "objects"}},
		{"docker image prune -a", loss.Machine, report.Impact{Count: 2, Unit: "images"}},
		{"docker rm -f $(docker ps -aq)", loss.Machine, report.Impact{Count: 4, Unit: "containers", Sample: []string{"cache", "db", "fresh", "job"}}},
		{"docker volume rm shop_data", loss.Resource, report.Impact{Count: 1, Unit: "volumes", Sample: []string{"shop_data"}}},
		{"docker compose -p app down -v", loss.Project, report.Impact{Count: 1, Unit: "volumes", Sample: []string{"app_data"}}},
	} {
		got := servertest.Finding(t.Context(), t, box, c.line)
		if got.Scope != c.scope || got.Radius == nil || !reflect.DeepEqual(*got.Radius.Impact, c.want) {
			t.Errorf("%s: got %v %+v, want %v %+v", c.line, got.Scope, got.Radius, c.scope, c.want)
		}
	}
}

func TestNoOtherDaemonIsAsked(t *testing.T) {
	box := daemon(t, "docker", "1.41")
	for _, line := range []string{
		"docker -H unix:///absent.sock system prune -a",
		"docker --config ./theirs system prune -a",
		`docker --context "$WHERE" system prune -a`,
		"DOCKER_HOST=unix:///absent.sock docker system prune -a",
		"export DOCKER_CONTEXT=mine; docker system prune -a",
		"env HOME=/absent docker system prune -a",
		"env -u DOCKER_HOST docker system prune -a",
		"env -i docker system prune -a",
		"unset DOCKER_HOST; docker system prune -a",
		"sudo docker system prune -a",
		"./docker system prune -a",
		"ssh host.invalid docker system prune -a",
		"docker context use mine && docker system prune -a",
		"eval $(minikube docker-env); docker system prune -a",
		"./stop-everything.sh; docker system prune -a",
		"docker --context mine stop db; docker system prune -a",
		"docker system prune -a --new-flag",
	} {
		servertest.Expect(t, box, line, "")
	}
	if calls := servertest.Calls(t, box); len(calls) > 0 {
		t.Errorf("the client was run: %q", calls)
	}
}

func TestNoGuesses(t *testing.T) {
	box := daemon(t, "docker", "1.41")
	for _, line := range []string{
		"docker --context unknown system prune -a",
		"docker image prune -a --filter dangling=false",
		"docker rm -f $(docker ps -aq | head -1)",
		"docker rm -f $(docker ps -a)",
		"docker rm -f $(docker ps -q -n 2)",
		`docker rm -f "$(docker ps -aq)"`,
		"docker rm -f $(docker --context mine ps -q)",
		`docker rm -f $(docker ps -q -f "name=$NAME")`,
		"docker rm job; docker volume rm $(docker volume ls -qf dangling=true)",
		`docker volume rm "$VOLUME"`,
	} {
		servertest.Expect(t, box, line, "")
	}
}

func TestAFilterStaysAValue(t *testing.T) {
	box := daemon(t, "docker", "1.41")
	servertest.Finding(t.Context(), t, box, "docker rm -f $(docker ps -q -f --host=elsewhere)")
	if calls := servertest.Calls(t, box); !slices.Contains(calls, "container ls --quiet --filter=--host=elsewhere --no-trunc") {
		t.Errorf("the client was run with %q", calls)
	}
}

func TestABrokenClientCostsOnlyTheLine(t *testing.T) {
	for name, script := range map[string]string{
		"no client": "",
		"no daemon": "echo 'Cannot connect to the Docker daemon' >&2; exit 1",
		"nonsense":  "echo 1.41 nonsense",
		"hangs":     "sleep 600",
	} {
		t.Run(name, func(t *testing.T) {
			box := sandbox.New(t)
			if script == "" {
				box.Setenv("PATH", box.Host.Dir)
			} else {
				box.StandIn("docker", script)
			}
			ctx, cancel := context.WithTimeout(t.Context(), 500*time.Millisecond)
			defer cancel()
			if got := servertest.Finding(ctx, t, box, "docker system prune -a"); got.Radius != nil || got.Scope != loss.Machine {
				t.Errorf("got %v %+v, want the scope and no radius", got.Scope, got.Radius)
			}
		})
	}
}
