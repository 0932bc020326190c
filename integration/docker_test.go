//go:build integration

package integration

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"shellfirm/internal/loss"
	"shellfirm/internal/sys/printable"
)

const emptyEngine = `
docker ps -aq | xargs -r docker rm -f
docker volume ls -q | xargs -r docker volume rm
docker image prune -af
`

// fillEngine has one of each thing that a prune treats differently.
const fillEngine = emptyEngine + `
for name in box old spare; do docker import -c "LABEL role=$name" ~/box.tar $name; done
docker tag spare spare:again
tar -C ~ -c box.tar | docker import - # Podman takes an untagged image for the parent of any with its layers.
idle="--network none --stop-signal KILL"
docker run -d $idle --name web -v live:/live -v /scratch box /busybox sleep 600
docker run -d $idle --name db --label tier=data --rm -v /scratch box /busybox sleep 600
docker create $idle --name job --label tier=data -v held:/held -v /scratch old /busybox true
docker create $idle --name task -v live:/live box /busybox true
# Anonymous volumes that outlived their container: two given to another by name, and one inherited.
docker create $idle --name donor -v /first -v /second box /busybox true
anonymous=($(docker inspect -f '{{range .Mounts}}{{.Name}} {{end}}' donor))
docker create $idle --name adopter -v "${anonymous[0]}:/a" --mount "type=volume,source=${anonymous[1]},target=/b" box /busybox true
docker rm donor
docker create $idle --name donor -v /inherited box /busybox true
docker create $idle --name heir --volumes-from donor box /busybox true
docker rm donor
docker commit task child
docker volume create loose
docker volume create --label keep=yes kept
docker volume create --opt type=tmpfs --opt device=tmpfs mounted
`

// holdings is what an engine holds or, as a difference, what it lost.
type holdings struct{ images, containers, running, volumes []string }

func (s *site) holdings(tb testing.TB, engine string) holdings {
	tb.Helper()
	list := func(args string) []string { return s.run(tb, engine+" "+args) }
	return holdings{list("images -q"), list("ps -aq"), list("ps -q"), list("volume ls -q")}
}

func (h holdings) minus(after holdings) holdings {
	return holdings{
		missing(h.images, after.images), missing(h.containers, after.containers),
		missing(h.running, after.running), missing(h.volumes, after.volumes),
	}
}

// Each of these words what was really lost, and gives its count.

func prunedAll(lost holdings) (string, int) {
	return fmt.Sprintf("Prunes up to %s, %s, %s", printable.Count(len(lost.images), "image"),
			printable.Count(len(lost.containers), "container"), printable.Count(len(lost.volumes), "volume")),
		len(lost.images) + len(lost.containers) + len(lost.volumes)
}

func prunedImages(lost holdings) (string, int) {
	return "Prunes up to " + printable.Count(len(lost.images), "image"), len(lost.images)
}

func prunedContainers(lost holdings) (string, int) {
	return "Prunes up to " + printable.Count(len(lost.containers), "container"), len(lost.containers)
}

func prunedVolumes(lost holdings) (string, int) {
	return "Prunes up to " + printable.Count(len(lost.volumes), "volume"), len(lost.volumes)
}

func removedContainers(lost holdings) (string, int) {
	return fmt.Sprintf("Removes %s (%d running)", printable.Count(len(lost.containers), "container"), len(lost.running)), len(lost.containers)
}

// removedStopped is for a line that stops its containers first.
func removedStopped(lost holdings) (string, int) {
	return removedContainers(holdings{containers: lost.containers})
}

func stoppedContainers(lost holdings) (string, int) {
	return "Stops " + printable.Count(len(lost.running), "running container"), len(lost.running)
}

func removedVolumes(lost holdings) (string, int) {
	return fmt.Sprintf("Deletes %s: %s", printable.Count(len(lost.volumes), "volume"), volumeList(lost)), len(lost.volumes)
}

func volumeList(lost holdings) string {
	var named, anonymous []string
	for _, name := range slices.Sorted(slices.Values(lost.volumes)) {
		if len(name) == 64 {
			anonymous = append(anonymous, name[:12])
		} else {
			named = append(named, name)
		}
	}
	if named = append(named, anonymous...); len(named) > loss.SampleSize {
		return fmt.Sprintf("%s and %d more", strings.Join(named[:loss.SampleSize], ", "), len(named)-loss.SampleSize)
	}
	return strings.Join(named, ", ")
}

type engineCase struct {
	line  string
	truth func(lost holdings) (detail string, count int)
}

var engineCases = []engineCase{
	{"docker system prune -f", prunedAll},
	{"docker system prune -af", prunedAll},
	{"docker system prune -af --volumes", prunedAll},
	{"docker stop $(docker ps -q -f name=web) && docker system prune -af --volumes", prunedAll},
	{"docker image prune -af", prunedImages},
	{"docker image prune -af --filter label=role=spare", prunedImages},
	{"docker container prune -f --filter label=tier=data", prunedContainers},
	{"docker volume prune -f", prunedVolumes},
	{"docker rm -f $(docker ps -aq)", removedContainers},
	{"docker rm $(docker ps -aq)", removedContainers},
	{"docker ps -aq -f label=tier=data | xargs docker rm -f", removedContainers},
	{"docker rm -fv web web task", removedContainers},
	{"docker stop $(docker ps -aq)", stoppedContainers},
	{"docker volume rm loose kept", removedVolumes},
	{"docker volume rm $(docker volume ls -q)", removedVolumes},
	{"docker rm job task; docker volume rm $(docker volume ls -q)", removedVolumes},
	{"ids=$(docker ps -q -f name=web); docker stop $ids; docker rm -fv $ids job", removedStopped},
	{"docker stop $(docker ps -q -f name=web) && docker rm -f $(docker ps -aq -f name=web)", removedStopped},
}

func (s *site) compare(t *testing.T, engine, setup string, c engineCase) {
	t.Helper()
	spell := strings.NewReplacer("docker ", engine+" ").Replace
	s.run(t, spell(setup))
	before := s.holdings(t, engine)
	predicted := s.predict(t, spell(c.line))
	s.carryOut(t, spell(c.line))
	lost := before.minus(s.holdings(t, engine))
	detail, count := c.truth(lost)
	var named string
	for _, note := range predicted.Notes {
		if list, found := strings.CutPrefix(note, "Volumes deleted: "); found {
			named = list
		}
	}
	if want := volumeList(lost); predicted.Impact.Unit != "volumes" && named != want {
		t.Errorf("predicted the loss of the volumes %q, but the truth is %q", named, want)
	}
	if predicted.Detail != detail || predicted.Impact.Count != count || count == 0 {
		t.Errorf("predicted %q (%d), but the truth is %q (%d)", predicted.Detail, predicted.Impact.Count, detail, count)
	}
}

func TestDocker(t *testing.T) {
	s := startDocker(t)
	for _, client := range dockerClients() {
		s.StandIn("docker", fmt.Sprintf(`exec %q "$@"`, client))
		t.Run(s.run(t, "docker version --format '{{.Client.Version}}'")[0], func(t *testing.T) {
			for _, c := range append([]engineCase{
				{"docker system prune -af --volumes --filter label!=keep", prunedAll},
				{"for id in $(docker ps -q -f name=web); do docker stop $id; docker rm -fv $id; done", removedStopped},
				{"docker rm -v adopter heir", removedContainers},
			}, engineCases...) {
				t.Run(c.line, func(t *testing.T) { s.compare(t, "docker", fillEngine, c) })
			}
		})
	}
}

func TestPodman(t *testing.T) {
	s := startPodman(t)
	setup := strings.Replace(fillEngine, " --rm", "", 1) // Podman removes those in its own time.
	for _, c := range append([]engineCase{
		{"podman rm -af", removedContainers},
		{"podman stop -a", stoppedContainers},
		{"podman volume rm -f held loose", removedVolumes},
		{"podman volume rm loo", removedVolumes},
		{"podman rm -v adopter heir", removedContainers},
	}, engineCases...) {
		t.Run(c.line, func(t *testing.T) { s.compare(t, "podman", setup, c) })
	}
}

const composeFile = `
x-idle: &idle {image: box, command: /busybox sleep 600, network_mode: none, stop_signal: SIGKILL}
services:
  db:
    <<: *idle
    volumes: ["data:/data", /scratch, "shared:/shared", {type: volume, source: uploads, target: /uploads}]
  tools:
    <<: *idle
    profiles: [debug]
    volumes: ["dumps:/dumps"]
volumes:
  data:
  dumps:
  unused:
  uploads: {name: "${STAGE:-dev}-uploads"}
  shared: {external: true}
`

func TestCompose(t *testing.T) {
	s := startDocker(t)
	s.Write("My.Shop/compose.yaml", composeFile)
	s.Write("My.Shop/.env", "STAGE=test\nCOMPOSE_REMOVE_ORPHANS=true\n")
	s.Write("My.Shop/local.yaml", `services: {db: {volumes: ["./src:/data"]}}`)
	s.Write("My.Shop/both.yaml", composeFile+"---\nvolumes: {data: {external: true, name: myshop_data}}\n")
	s.Write("My.Shop/renamed.yaml", strings.NewReplacer("  db:", "  store:", "/scratch", "unused:/unused").Replace(composeFile))
	s.Files("My.Shop/src/main.go")
	s.run(t, `mkdir -p ~/.docker/cli-plugins; ln -s "$(command -v docker-compose)" ~/.docker/cli-plugins/`)
	const up = emptyEngine + `
docker import ~/box.tar box
docker volume create shared
docker volume create myshop_unused
cd My.Shop
docker compose --profile debug up -d
STAGE=other docker compose -p other up -d
`
	for _, line := range []string{
		"cd My.Shop && docker compose down -v",
		"cd My.Shop/src && docker-compose --profile debug down --volumes",
		"docker compose -f My.Shop/compose.yaml down -v --remove-orphans",
		"docker compose -p myshop down -v",
		"cd My.Shop && docker compose -p other down -v",
		"cd My.Shop && COMPOSE_PROJECT_NAME=other STAGE=other docker compose down -v",
		"cd My.Shop && docker compose down && docker volume rm myshop_data myshop_dumps",
		"cd My.Shop && docker compose -f compose.yaml -f local.yaml down -v",
		"cd My.Shop && docker compose -f both.yaml down -v",
		"cd My.Shop && COMPOSE_REMOVE_ORPHANS=Y docker compose -f renamed.yaml down -v",
		"cd My.Shop && docker compose -f renamed.yaml down -v",
	} {
		t.Run(line, func(t *testing.T) { s.compare(t, "docker", up, engineCase{line, removedVolumes}) })
	}
	t.Run("recreated", func(t *testing.T) {
		s.compare(t, "docker", up+"docker compose up -d --force-recreate", engineCase{"cd My.Shop && docker compose down -v", removedVolumes})
	})
}

func TestDockerContext(t *testing.T) {
	s, other := startDocker(t), startDocker(t)
	s.run(t, "docker volume create here; docker context create other --docker host="+other.Host.Getenv("DOCKER_HOST"))
	other.run(t, "docker volume create there")

	const want = "Deletes 1 volume: there"
	if got := s.predict(t, "docker --context other volume rm here there").Detail; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if radius := s.measure(t, "docker --context unknown volume rm here"); radius != nil {
		t.Errorf("an unknown context was measured: %q", radius.Detail)
	}
}

func BenchmarkDaemonWith200Containers(b *testing.B) {
	s := startDocker(b)
	s.run(b, `docker import ~/box.tar box; seq 200 | xargs -P 4 -I {} docker create --network none -v data{}:/data box /busybox true`)
	for b.Loop() {
		const want = "Prunes up to 1 image, 200 containers, 200 volumes"
		if got := s.predict(b, "docker system prune -a --volumes").Detail; got != want {
			b.Fatalf("got %q, want %q", got, want)
		}
	}
}
