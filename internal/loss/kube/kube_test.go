package kube_test

import (
	"context"
	_ "embed"
	"reflect"
	"strings"
	"testing"
	"time"

	"shellfirm/internal/front/report"
	"shellfirm/internal/loss"
	"shellfirm/internal/loss/server/servertest"
	"shellfirm/internal/sandbox"
)

//go:embed testdata/kubectl.sh
var kubectl string

func cluster(t *testing.T) *sandbox.Sandbox {
	t.Helper()
	box := sandbox.New(t)
	servertest.StandIn(box, "kubectl", kubectl)
	return box
}

func TestCounts(t *testing.T) {
	const shop = "Deletes namespace 'shop' with 6 resources\nHolds data: 1 volume claim, 2 secrets"
	box := cluster(t)
	for line, want := range map[string]string{
		"kubectl delete ns shop": shop,
		"kubectl --context mine delete --wait=false namespace/shop -n blog":           shop,
		"kubectl delete namespaces shop absent default":                               shop,
		"kubectl get pods; kubectl delete ns shop && kubectl delete ns/shop":          shop,
		"for name in shop blog; do kubectl delete ns $name; done":                     "Deletes 2 namespaces (blog, shop) with 12 resources\nHolds data: 2 volume claims, 4 secrets",
		"kubectl delete roles --all":                                                  "Deletes 2 roles in namespace 'shop'",
		"kubectl delete roles -l app=web -A":                                          "Deletes 4 roles in 2 namespaces",
		"kubectl delete roles,pvc --all -n blog":                                      "Deletes 3 resources in namespace 'blog'\nHolds data: 1 volume claim",
		"kubectl delete pv --all":                                                     "Deletes 1 persistentvolume\nHolds data: 1 persistent volume",
		"kubectl delete roles --all -A; kubectl delete roles --all --namespace=shop ": "Deletes 4 roles in 2 namespaces",
		"kubectl delete events --all":                                                 "",
		"kubectl delete ns absent":                                                    "",
		"kubectl --context unknown delete ns shop":                                    "",
	} {
		servertest.Expect(t, box, line, want)
	}
	for _, call := range servertest.Calls(t, box) {
		verb, flags, _ := strings.Cut(call, " --cache-dir=/dev/null ")
		table := verb == "get" && strings.Contains(flags, "--server-print") && !strings.Contains(flags, "--output")
		if !table && verb != "api-resources" && verb != "config" {
			t.Errorf("kubectl was run with %q", call)
		}
	}
}

func TestLowerBounds(t *testing.T) {
	box := cluster(t)
	box.Setenv("FORBIDDEN", "secrets")
	servertest.Expect(t, box, "kubectl delete ns shop", "Deletes namespace 'shop' with at least 4 resources\nHolds data: 1 volume claim")
	servertest.Expect(t, box, "kubectl delete secrets --all", "")
	want := report.Impact{Count: 4, Unit: "resources", AtLeast: true, Sample: []string{"persistentvolumeclaim/db"}}
	if got := servertest.Finding(t.Context(), t, box, "kubectl delete ns shop").Radius; got == nil || !reflect.DeepEqual(*got.Impact, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}

	box = cluster(t)
	box.Setenv("BROKEN", "yes")
	servertest.Expect(t, box, "kubectl delete ns shop", "Deletes namespace 'shop' with at least 6 resources\nHolds data: 1 volume claim, 2 secrets")
}

func TestAContextWithoutANamespace(t *testing.T) {
	box := cluster(t)
	box.Setenv("CURRENT", "")
	servertest.Expect(t, box, "kubectl delete roles --all", "Deletes 2 roles in namespace 'default'")
	box.Setenv("KUBERNETES_SERVICE_HOST", "host.invalid")
	servertest.Expect(t, box, "kubectl delete roles --all", "")
}

func TestNoOtherClusterIsAsked(t *testing.T) {
	box := cluster(t)
	for _, line := range []string{
		"kubectl --kubeconfig theirs delete ns shop",
		"kubectl delete ns shop --server=https://host.invalid",
		"kubectl -s https://host.invalid delete ns shop",
		"kubectl --cluster other delete ns shop",
		"kubectl --as admin delete ns shop",
		"KUBECONFIG=theirs kubectl delete ns shop",
		"export KUBECONFIG=theirs; kubectl delete ns shop",
		"https_proxy=host.invalid kubectl delete ns shop",
		"sudo kubectl delete ns shop",
		"bin/kubectl delete ns shop",
		"kubectl config use-context mine && kubectl delete ns shop",
		"kubectx prod; kubectl delete ns shop",
		"cat theirs > ~/.kube/config; kubectl delete ns shop",
		"kubectl delete ns shop; kubectl --context mine delete ns blog",
		`kubectl delete ns "$NAME"`,
		`kubectl delete pods --all -n "$NAME"`,
		"kubectl delete -f https://host.invalid/all.yaml",
		"kubectl delete pods",
		"kubectl delete pods web --all",
		"kubectl delete pods --all -l app=web",
		"kubectl delete pods --all -A -n shop",
	} {
		servertest.Expect(t, box, line, "")
	}
	if calls := servertest.Calls(t, box); len(calls) > 0 {
		t.Errorf("kubectl was run: %q", calls)
	}
}

func TestARelativeKubeconfigHoldsInOneFolder(t *testing.T) {
	box := cluster(t)
	box.Setenv("KUBECONFIG", "kubeconfig")
	box.Files("other/kubeconfig")
	servertest.Expect(t, box, "kubectl delete roles --all", "Deletes 2 roles in namespace 'shop'")
	servertest.Expect(t, box, "cd other && kubectl delete roles --all", "")
}

func TestALoopIsListedOnce(t *testing.T) {
	box := cluster(t)
	servertest.Expect(t, box, "for i in {1..500}; do kubectl delete pvc db-$i; done", "Deletes 1 persistentvolumeclaim in namespace 'shop'\nHolds data: 1 volume claim")
	if calls := servertest.Calls(t, box); len(calls) != 3 {
		t.Errorf("kubectl was run %d times, want once each for the kinds, the namespace and the objects", len(calls))
	}
}

func TestAWordIsNeverAnOption(t *testing.T) {
	box := cluster(t)
	servertest.Finding(t.Context(), t, box, "kubectl delete -n --server=a secrets -- --server=b")
	const want = "--namespace=--server=a --selector= --field-selector= -- secrets --server=b"
	if calls := strings.Join(servertest.Calls(t, box), "\n"); !strings.Contains(calls, want) {
		t.Errorf("kubectl was run with:\n%s", calls)
	}
}

func TestScopeNeedsNoCluster(t *testing.T) {
	box := sandbox.New(t)
	box.Setenv("PATH", box.Host.Dir)
	for line, want := range map[string]loss.Scope{
		"kubectl delete ns shop":         loss.Namespace,
		"kubectl delete pods --all":      loss.Namespace,
		"kubectl delete pods -l app=web": loss.Project,
		"kubectl delete pod web":         loss.Resource,
	} {
		if got := servertest.Finding(t.Context(), t, box, line); got.Scope != want || got.Radius != nil {
			t.Errorf("%s: got %v %+v, want %v and no radius", line, got.Scope, got.Radius, want)
		}
	}
}

func TestABrokenClientCostsOnlyTheLine(t *testing.T) {
	for name, script := range map[string]string{
		"no server":        "echo 'The connection to the server was refused' >&2; exit 1",
		"nonsense":         "echo nonsense",
		"hangs":            "sleep 600",
		"hangs on a share": "case $* in *secrets*) sleep 600 ;; esac\n" + kubectl,
	} {
		t.Run(name, func(t *testing.T) {
			box := sandbox.New(t)
			box.StandIn("kubectl", script)
			ctx, cancel := context.WithTimeout(t.Context(), 600*time.Millisecond)
			defer cancel()
			if got := servertest.Finding(ctx, t, box, "kubectl delete ns shop"); got.Radius != nil {
				t.Errorf("got %+v, want no radius", got.Radius)
			}
		})
	}
}
