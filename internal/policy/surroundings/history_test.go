package surroundings_test

import (
	"strings"
	"testing"

	"shellfirm/internal/config"
	"shellfirm/internal/guard"
	"shellfirm/internal/sandbox"
)

func TestEarlierCommands(t *testing.T) {
	box := sandbox.New(t)
	box.Git("init", "-q", "-b", "topic")
	box.Write(box.Host.Home()+"/.kube/config", "current-context: dev\n")
	box.Write("live.yaml", "current-context: live\n")
	cfg := config.LoadPersonal(box.Host)
	cfg.Settings.BlastRadius = false
	const remove = " && kubectl delete ns x"
	for line, want := range map[string]string{
		"git switch main && git reset --hard":                              "Critical branch=topic branch=main",
		"git checkout -B main origin/main; git reset --hard":               "Critical branch=topic branch=main",
		"git checkout -b fix main && git reset --hard":                     "Normal branch=topic",
		"git reset --hard; git switch main":                                "Normal branch=topic",
		"kubectl config use prod" + remove:                                 "Critical k8s=dev k8s=prod",
		"kubectx prod && kubectx test" + remove:                            "Normal k8s=dev k8s=test",
		"aws eks update-kubeconfig --name prod" + remove:                   "Critical k8s=dev k8s=prod",
		"aws eks describe-cluster --name prod" + remove:                    "Normal k8s=dev",
		"az aks get-credentials -g shop -n prod" + remove:                  "Critical k8s=dev k8s=prod",
		"gcloud container clusters get-credentials prod --zone a" + remove: "Critical k8s=dev k8s=prod",

		"kubectl --context eu-prod exec db -- psql -c 'TRUNCATE t'":              "Critical k8s=eu-prod",
		"echo 'TRUNCATE t' | KUBECONFIG=live.yaml kubectl exec -i db -- psql":    "Critical k8s=live",
		"kubectx prod; kubectl exec db -- sh -c 'kubectl get pods; rm -r /data'": "Critical k8s=dev k8s=prod",
		"ssh host.invalid oc --context prod exec db -- rm -r /data":              "Critical k8s=prod",
		"kubectl --context prod get pods; kubectl exec db -- rm -r /data":        "Normal k8s=dev",
		"kubectl exec db -- rm -r /data --context prod":                          "Normal k8s=dev",
		"kubectl --context prod exec db -- ls; rm -r src":                        "Normal",
	} {
		a, err := guard.Guard{Host: box.Host, Config: cfg}.Check(t.Context(), guard.Request{Line: line})
		if got := strings.Join(append([]string{a.Context.Level.String()}, a.Context.Labels...), " "); err != nil || got != want {
			t.Errorf("%s: got %q, %v; want %q", line, got, err, want)
		}
	}
}
