//go:build integration

package integration

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"net"
	"strconv"
	"testing"

	"shellfirm/internal/sandbox"
)

// kubeconfig trusts only the certificate that the test's own server makes.
const kubeconfig = `
apiVersion: v1
kind: Config
current-context: admin
clusters: [{name: test, cluster: {server: "https://127.0.0.1:%s", certificate-authority: %q}}]
users: [{name: admin, user: {token: admin-token}}, {name: intern, user: {token: intern-token}}]
contexts:
  - {name: admin, context: {cluster: test, user: admin}}
  - {name: shop, context: {cluster: test, user: admin, namespace: shop}}
  - {name: intern, context: {cluster: test, user: intern}}
`

// startCluster starts etcd and an API server, which is all that holds objects.
func startCluster(tb testing.TB) *site {
	tb.Helper()
	s := &site{Sandbox: sandbox.New(tb)}
	home, ports := s.Host.Home(), freePorts(tb, 3)
	store, peers, port := "http://127.0.0.1:"+ports[0], "http://127.0.0.1:"+ports[1], ports[2]

	key, err := rsa.GenerateKey(rand.Reader, 2048)
	if err != nil {
		tb.Fatal(err)
	}
	s.Write(home+"/key.pem", string(pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)})))
	s.Write(home+"/tokens.csv", "admin-token,admin,1,system:masters\nintern-token,intern,2\n")
	s.Write(home+"/.kube/config", fmt.Sprintf(kubeconfig, port, home+"/certs/apiserver.crt"))
	s.Setenv("ETCDCTL_API", "3")
	s.Setenv("ETCDCTL_ENDPOINTS", store)

	s.start(tb, "etcd", "--data-dir", home+"/etcd", "--listen-client-urls", store, "--advertise-client-urls", store, "--listen-peer-urls", peers)
	s.start(tb, "kube-apiserver", "--etcd-servers", store, "--cert-dir", home+"/certs", "--secure-port", port,
		"--bind-address", "127.0.0.1", "--advertise-address", "127.0.0.1", "--endpoint-reconciler-type", "none",
		"--service-account-key-file", home+"/key.pem", "--service-account-signing-key-file", home+"/key.pem",
		"--service-account-issuer", "https://127.0.0.1", "--token-auth-file", home+"/tokens.csv", "--authorization-mode", "RBAC",
		"--service-cluster-ip-range", "10.0.0.0/24", "--disable-admission-plugins", "ServiceAccount,StorageObjectInUseProtection",
		"--shutdown-watch-termination-grace-period", "1s")
	s.await(tb, "kubectl get --raw /readyz")
	return s
}

// startNamespaceController starts what empties a deleted namespace, and none of
// the controllers that would add objects.
func (s *site) startNamespaceController(tb testing.TB) {
	tb.Helper()
	s.start(tb, "kube-controller-manager", "--kubeconfig", s.Host.Home()+"/.kube/config",
		"--controllers", "namespace-controller", "--leader-elect=false", "--secure-port", "0")
}

func freePorts(tb testing.TB, n int) []string {
	tb.Helper()
	var ports []string
	for range n {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			tb.Fatal(err)
		}
		defer listener.Close() // Held until all are chosen, so that they differ.
		ports = append(ports, strconv.Itoa(listener.Addr().(*net.TCPAddr).Port))
	}
	return ports
}
