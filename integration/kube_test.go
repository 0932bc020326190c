//go:build integration

package integration

import (
	_ "embed"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

var (
	//go:embed testdata/widgets.yaml
	widgets string
	//go:embed testdata/shop.yaml
	shop string
)

func startStockedCluster(t *testing.T) *site {
	t.Helper()
	s := startCluster(t)
	s.Write("widgets.yaml", widgets)
	s.Write("shop.yaml", shop)
	s.run(t, "kubectl create -f widgets.yaml")
	s.await(t, "kubectl get widgets")
	return s
}

// stock creates the namespaces if need be, and puts back what they lack.
func (s *site) stock(t *testing.T, namespaces ...string) {
	t.Helper()
	for _, name := range namespaces {
		s.run(t, fmt.Sprintf(`
echo '{"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "%[1]s", "labels": {"made": "here"}}}' | kubectl apply -f -
sed s/NAMESPACE/%[1]s/ shop.yaml | kubectl apply --server-side --validate=false -n %[1]s -f -`, name))
	}
}

// stored lists the objects in etcd itself, a witness that owes nothing to kubectl.
func (s *site) stored(t *testing.T) []string {
	t.Helper()
	return slices.DeleteFunc(s.run(t, "etcdctl get --prefix --keys-only /registry/"), func(key string) bool {
		return strings.HasPrefix(key, "/registry/events/") || strings.HasPrefix(key, "/registry/namespaces/")
	})
}

func TestDeleteNamespace(t *testing.T) {
	s := startStockedCluster(t)
	s.startNamespaceController(t)
	s.stock(t, "bystander")
	s.run(t, "kubectl label namespace bystander made-")
	for _, c := range []struct {
		namespaces         []string
		line, detail, note string
	}{
		{
			[]string{"staging"},
			"kubectl delete ns staging",
			"Deletes namespace 'staging' with 11 resources", "Holds data: 1 volume claim, 2 secrets",
		},
		{
			[]string{"a", "b"},
			"kubectl -n bystander delete namespace/a --context=shop namespaces/b ns/absent --ignore-not-found",
			"Deletes 2 namespaces (a, b) with 22 resources", "Holds data: 2 volume claims, 4 secrets",
		},
		{
			[]string{"a", "b", "c", "d", "e"},
			"kubectl delete namespaces -l made=here",
			"Deletes 5 namespaces (a, b, c, d, e) with 55 resources", "Holds data: 5 volume claims, 10 secrets",
		},
	} {
		t.Run(c.line, func(t *testing.T) {
			s.stock(t, c.namespaces...)
			before, predicted := s.stored(t), s.predict(t, c.line)
			s.run(t, c.line)
			gone := missing(before, s.stored(t))
			if predicted.Detail != c.detail || !slices.Equal(predicted.Notes, []string{c.note}) || predicted.Impact.Count != len(gone) {
				t.Errorf("predicted %+v\nwant %q, %q\nreally gone: %q", predicted, c.detail, c.note, gone)
			}
		})
	}
}

func TestDeleteSelection(t *testing.T) {
	s := startStockedCluster(t)
	for _, c := range []struct{ line, detail string }{
		{"kubectl delete cm --all -n shop", "Deletes 2 configmaps in namespace 'shop'"},
		{"kubectl --context shop delete all --all", "Deletes 3 resources in namespace 'shop'"},
		{"kubectl delete deployments --all --all-namespaces", "Deletes 2 deployments in 2 namespaces"},
		{"kubectl delete -A cm,secret,pvc -l 'app in (db)'", "Deletes 6 resources in 2 namespaces"},
		{"kubectl delete widgets,roles --all -nblog", "Deletes 3 resources in namespace 'blog'"},
		{"kubectl delete secrets -n blog --field-selector metadata.name!=db", "Deletes 1 secret in namespace 'blog'"},
		{"kubectl delete -n shop pvc db absent --ignore-not-found", "Deletes 1 persistentvolumeclaim in namespace 'shop'"},
		{"kubectl delete -n shop cm/web cm/db; kubectl delete -n shop cm -l app=web", "Deletes 2 configmaps in namespace 'shop'"},
		{"for name in db web db; do kubectl delete -n shop --ignore-not-found cm $name; done", "Deletes 2 configmaps in namespace 'shop'"},
		{"kubectl delete -n shop cm db; kubectl delete -n shop cm -l app=web", "Deletes 2 configmaps in namespace 'shop'"},
		{"kubectl delete -n shop ConfigMap.v1. db", "Deletes 1 configmap in namespace 'shop'"},
		{"kubectl delete -n shop deploy.apps,cm --all --wait=false", "Deletes 3 resources in namespace 'shop'"},
		{"kubectl delete pods --all", "Deletes 0 resources"},
		{"kubectl delete clusterrole intern -n shop", "Deletes 1 clusterrole"},
	} {
		t.Run(c.line, func(t *testing.T) {
			s.stock(t, "shop", "blog")
			before, predicted := s.stored(t), s.predict(t, c.line)
			s.run(t, c.line)
			if gone := missing(before, s.stored(t)); predicted.Detail != c.detail || predicted.Impact.Count != len(gone) {
				t.Errorf("predicted %+v\nwant %q\nreally gone: %q", predicted, c.detail, gone)
			}
		})
	}
}

func TestMeasuringACluster(t *testing.T) {
	s := startStockedCluster(t)
	s.stock(t, "shop")

	t.Run("a forbidden kind makes a lower bound", func(t *testing.T) {
		const want = "Deletes namespace 'shop' with at least 3 resources"
		if got := s.predict(t, "kubectl --context intern delete ns shop"); got.Detail != want || !got.Impact.AtLeast {
			t.Errorf("got %+v, want %q", got, want)
		}
	})

	for _, line := range []string{
		"kubectl --context unknown delete ns shop",
		"kubectl --context intern delete secrets --all -n shop",
		"kubectl delete ns absent",
		"kubectl delete ns kube-system",
		"kubectl delete nonsense --all",
		"kubectl delete events --all -n shop",
		"kubectl delete events --all -A",
		"kubectl delete pods -n shop -l 'app in'",
	} {
		t.Run("no number for "+line, func(t *testing.T) {
			if radius := s.measure(t, line); radius != nil {
				t.Errorf("got %q", radius.Detail)
			}
		})
	}

	t.Run("a credential plugin runs once", func(t *testing.T) {
		s.StandIn("sign-in", `echo >>"$HOME/runs"
echo '{"apiVersion": "client.authentication.k8s.io/v1", "kind": "ExecCredential", "status": {"token": "admin-token"}}'`)
		s.run(t, `kubectl config set-credentials plugin --exec-command=sign-in --exec-api-version=client.authentication.k8s.io/v1 --exec-interactive-mode=Never
kubectl config set-context plugin --cluster=test --user=plugin`)
		got := s.predict(t, "kubectl --context plugin delete ns shop").Detail
		if runs, _ := os.ReadFile(s.Host.Home() + "/runs"); len(runs) != 1 || got != "Deletes namespace 'shop' with 11 resources" {
			t.Errorf("got %q after %d runs", got, len(runs))
		}
	})

	t.Run("a kuberc changes what goes", s.testKuberc)

	t.Run("it only reads, and no secret's data", func(t *testing.T) {
		kubectl, err := exec.LookPath("kubectl")
		if err != nil {
			t.Fatal(err)
		}
		s.run(t, "rm -r ~/.kube/cache")
		s.Write(s.Host.Home()+"/.kube/kuberc", `{"apiVersion": "kubectl.config.k8s.io/v1beta1", "kind": "Preference",
			"defaults": [{"command": "get", "options": [{"name": "output", "default": "name"}]}]}`)
		s.StandIn("kubectl", fmt.Sprintf(`verb=$1; shift; exec %q "$verb" -v=10 "$@" 2>>~/traffic`, kubectl))
		s.predict(t, "kubectl delete ns shop")

		traffic, err := os.ReadFile(s.Host.Home() + "/traffic")
		if err != nil {
			t.Fatal(err)
		}
		count := func(text string) int { return strings.Count(string(traffic), text) }
		if count(`"name":"tls"`) == 0 || count("aHVudGVyMg==") > 0 {
			t.Errorf("a secret's name was sent %d times, and its data %d times", count(`"name":"tls"`), count("aHVudGVyMg=="))
		}
		if requests, reads := count("curl -v -X"), count("curl -v -XGET"); reads == 0 || reads != requests {
			t.Errorf("%d of %d requests were reads", reads, requests)
		}
		if _, err := os.Stat(s.Host.Home() + "/.kube/cache"); err == nil {
			t.Error("a cache was written")
		}
	})
}

func (s *site) testKuberc(t *testing.T) {
	s.Write(s.Host.Home()+"/.kube/kuberc", `{"apiVersion": "kubectl.config.k8s.io/v1beta1", "kind": "Preference",
		"defaults": [{"command": "delete", "options": [{"name": "namespace", "default": "shop"}]}],
		"aliases": [{"name": "wipe", "command": "delete", "prependArgs": ["cm"], "options": [{"name": "all", "default": "true"}]}]}`)
	for line, want := range map[string]int{"kubectl delete cm --all": 2, "kubectl wipe -n shop": 2, "kubectl wipe": 0} {
		before, predicted := s.stored(t), s.predict(t, line)
		s.run(t, line)
		if gone := missing(before, s.stored(t)); predicted.Impact.Count != want || len(gone) != want {
			t.Errorf("%s: predicted %+v\nreally gone: %q", line, predicted, gone)
		}
		s.stock(t, "shop")
	}
}

func BenchmarkNamespaceWith2000Objects(b *testing.B) {
	s := startCluster(b)
	var manifests strings.Builder
	for i := range 500 {
		for _, kind := range []string{"ConfigMap", "Secret", "ServiceAccount"} {
			fmt.Fprintf(&manifests, "---\n{apiVersion: v1, kind: %s, metadata: {name: item-%d}}\n", kind, i)
		}
		fmt.Fprintf(&manifests, "---\n{apiVersion: v1, kind: Pod, metadata: {name: item-%d}, spec: {containers: [{name: c, image: box}]}}\n", i)
	}
	s.Write("large.yaml", manifests.String())
	s.run(b, "kubectl create namespace large; kubectl create --validate=false -n large -f large.yaml")
	for b.Loop() {
		const want = "Deletes namespace 'large' with 2,000 resources"
		if got := s.predict(b, "kubectl delete ns large").Detail; got != want {
			b.Fatalf("got %q, want %q", got, want)
		}
	}
}
