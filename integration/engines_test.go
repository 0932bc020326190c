//go:build integration

package integration

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"shellfirm/internal/sandbox"
)

// isolated gives dockerd a network and a /run of its own. Otherwise it would
// adopt the machine's containerd and take down the machine's docker0 bridge.
const isolated = `mount -t tmpfs none /run && mount -t tmpfs none /etc/docker && exec dockerd "$@"`

func startDocker(tb testing.TB) *site {
	tb.Helper()
	s := newEngineSite(tb, "dockerd")
	home := s.Host.Home()
	socket := "unix://" + home + "/docker.sock"
	s.Setenv("DOCKER_HOST", socket)
	s.start(tb, "unshare", "--net", "--mount", "sh", "-c", isolated, "sh",
		"--host", socket, "--data-root", home+"/data", "--storage-driver", "vfs",
		"--bridge=none", "--iptables=false", "--ip6tables=false", "--ip-forward=false", "--ip-masq=false")
	s.await(tb, "docker info")
	tb.Cleanup(func() { s.run(tb, "docker ps -aq | xargs -r docker rm -f") })
	return s
}

// startPodman needs no server, only a store, locks and networks of its own.
func startPodman(tb testing.TB) *site {
	tb.Helper()
	s := newEngineSite(tb, "podman")
	home := s.Host.Home()
	s.Write(home+"/storage.conf", fmt.Sprintf(`[storage]
driver = "vfs"
graphroot = "%[1]s/data"
runroot = "%[1]s/run"
`, home))
	s.Write(home+"/containers.conf", fmt.Sprintf(`[containers]
default_ulimits = []
[engine]
tmp_dir = "%[1]s/tmp"
lock_type = "file"
cgroup_manager = "cgroupfs"
events_logger = "none"
[network]
network_config_dir = "%[1]s/networks"
`, home))
	s.Setenv("CONTAINERS_STORAGE_CONF", home+"/storage.conf")
	s.Setenv("CONTAINERS_CONF", home+"/containers.conf")
	if root := s.run(tb, "podman info --format '{{.Store.GraphRoot}}'"); !slices.Equal(root, []string{home + "/data"}) {
		tb.Fatalf("podman uses the store %q, which is not this test's", root)
	}
	tb.Cleanup(func() {
		s.run(tb, "podman rm -af")
		s.await(tb, `! pgrep -f "$HOME/data"`) // Each container's monitor still tidies the store.
	})
	return s
}

// newEngineSite makes ~/box.tar, the files of an image that can run "/busybox sleep".
func newEngineSite(tb testing.TB, engine string) *site {
	tb.Helper()
	if _, err := exec.LookPath(engine); err != nil || os.Geteuid() != 0 {
		tb.Fatalf("this test needs root and %s on PATH", engine)
	}
	s := &site{Sandbox: sandbox.New(tb)}
	s.run(tb, `tar -C "$(dirname "$(command -v busybox)")" -chf ~/box.tar busybox`)
	return s
}

// dockerClients returns every docker on PATH, so that a machine with a second,
// newer client tests both.
func dockerClients() []string {
	var clients []string
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		if client, err := filepath.EvalSymlinks(filepath.Join(dir, "docker")); err == nil && !slices.Contains(clients, client) {
			clients = append(clients, client)
		}
	}
	return clients
}
