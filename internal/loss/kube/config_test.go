package kube_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"shellfirm/internal/loss/losstest"
	"shellfirm/internal/loss/server/servertest"
)

const preferences = `apiVersion: kubectl.config.k8s.io/v1beta1
kind: Preference
defaults:
  - {command: delete, options: [{name: namespace, default: blog}, {name: dry-run, default: client}]}
aliases:
  - {name: wipe, command: delete, prependArgs: [roles], options: [{name: all, default: true}]}
  - {name: drop, command: delete, prependArgs: [ns], appendArgs: [shop]}
  - {name: try, command: delete, options: [{name: dry-run, default: client}]}
  - {name: apply, command: delete}
`

func TestKuberc(t *testing.T) {
	const inBlog, inShop = "Deletes 2 roles in namespace 'blog'", "Deletes 2 roles in namespace 'shop'"
	box := cluster(t)
	file := box.Host.Home() + "/.kube/kuberc"
	box.Write(file, "\ufeff"+strings.ReplaceAll(preferences, "\n", "\r\n"))
	box.Write("alpha", "apiVersion: kubectl.config.k8s.io/v1alpha1\noverrides: [{command: delete, flags: [{name: all-namespaces, default: 'true'}]}]")
	for line, want := range map[string]string{
		"kubectl delete roles --all":                  inBlog,
		"kubectl delete roles --all -nshop":           inShop,
		"kubectl wipe":                                inShop,
		"kubectl --context=mine wipe -n blog":         inBlog,
		"kubectl drop":                                "Deletes namespace 'shop' with 6 resources\nHolds data: 1 volume claim, 2 secrets",
		"kubectl delete roles --all --kuberc alpha":   "Deletes 4 roles in 2 namespaces",
		`kubectl delete roles --all --kuberc "$FILE"`: "",
	} {
		servertest.Expect(t, box, line, want)
	}
	for _, line := range []string{
		"kubectl try ns shop", "kubectl apply ns shop", "KUBERC=off kubectl drop", "KUBECTL_KUBERC=false kubectl drop", "ssh box kubectl drop",
	} {
		if found := losstest.Assess(t, box, line).Findings; len(found) > 0 {
			t.Errorf("%s matches %s", line, found[0].Rule.ID)
		}
	}

	box.Setenv("OLD_CLIENT", "yes")
	servertest.Expect(t, box, "kubectl delete roles --all", "")
	box.Setenv("OLD_CLIENT", "")
	for _, text := range []string{"\tbroken: [", preferences + "credentialPluginPolicy: DenyAll"} {
		box.Write(file, text)
		servertest.Expect(t, box, "kubectl delete roles --all", "")
	}
	box.Setenv("KUBERC", box.Path("alpha"))
	servertest.Expect(t, box, "kubectl delete roles --all", "Deletes 4 roles in 2 namespaces")
	box.Setenv("KUBERC", "off")
	servertest.Expect(t, box, "kubectl delete roles --all", inShop)
}

func TestTheCredentialPluginRunsOnce(t *testing.T) {
	box := cluster(t)
	home := box.Host.Home()
	box.Setenv("TMPDIR", box.Host.Dir)
	box.StandIn("plugin", `echo "$1 $REGION $KUBERNETES_EXEC_INFO" >>"$HOME/runs"; [ -z "$REFUSE" ] && echo hunter2`)
	box.Write(home+"/.kube/config", `current-context: mine
contexts: [{name: mine, context: {cluster: c, user: u}}]
clusters: [{name: c, cluster: {server: "https://host.invalid"}}]
users: [{name: u, user: {exec: {apiVersion: v, command: ../../bin/plugin, args: [token], env: [{name: REGION, value: eu}], provideClusterInfo: true}}}]`)

	findings := losstest.Findings(losstest.Assess(t, box, "kubectl delete ns shop; kubectl delete roles --all"))
	if len(findings) != 2 || findings[0].Radius == nil || findings[1].Radius == nil {
		t.Fatalf("got %+v", findings)
	}
	const want = `token eu {"apiVersion":"v","kind":"ExecCredential","spec":{"cluster":{"server":"https://host.invalid"},"interactive":false}}` + "\n"
	if runs, _ := os.ReadFile(home + "/runs"); string(runs) != want {
		t.Errorf("the plugin's runs: %s", runs)
	}
	for _, call := range servertest.Calls(t, box) {
		if !strings.Contains(call, "--user=shellfirm-replay") || strings.Contains(call, "hunter2") {
			t.Errorf("kubectl was run with %q", call)
		}
	}
	if left, _ := filepath.Glob(box.Path("*")); len(left) > 0 {
		t.Errorf("left behind: %q", left)
	}
	box.Setenv("REFUSE", "yes")
	servertest.Expect(t, box, "kubectl delete ns shop", "")
}
