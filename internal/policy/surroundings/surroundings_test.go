package surroundings_test

import (
	"context"
	"os"
	"strings"
	"syscall"
	"testing"

	"shellfirm/internal/effect"
	"shellfirm/internal/lang/argv"
	"shellfirm/internal/lang/shell"
	"shellfirm/internal/policy"
	"shellfirm/internal/policy/surroundings"
	"shellfirm/internal/rule"
	"shellfirm/internal/sandbox"
	"shellfirm/internal/sys/disk"
	"shellfirm/internal/sys/host"
	"shellfirm/internal/trace/programs"
)

// finding reads a line of plain words, which may start with NAME=value, as a
// match in a group.
func finding(dir, group, line string) policy.Finding {
	command := &shell.Command{Dir: dir}
	for word := range strings.FieldsSeq(line) {
		if name, value, assigns := strings.Cut(word, "="); assigns && len(command.Words) == 0 {
			command.Env = command.Env.With(name, shell.Literal(value))
		} else {
			command.Words = append(command.Words, shell.Literal(word))
		}
	}
	step := &effect.Step{Command: command, Args: argv.Grammar{}.Parse(command.Args())}
	if program := command.Program(); program == "rm" || program == "git" {
		step = programs.Describe(context.Background(), command, disk.NewView(host.Host{Dir: dir}), nil)
	}
	match := rule.Match{Rule: &rule.Rule{ID: group + ":check", Group: group}, Step: step, Files: step.Files}
	return policy.Finding{Rule: match.Rule, Matches: []rule.Match{match}}
}

// expect compares the level and the labels, with the home folder written "~".
func expect(t *testing.T, box *sandbox.Sandbox, settings policy.Settings, group, line, want string) policy.Context {
	t.Helper()
	found := surroundings.Detect(t.Context(), disk.NewView(box.Host), settings, []policy.Finding{finding(box.Host.Dir, group, line)})
	got := strings.Join(append([]string{found.Level.String()}, found.Labels...), " ")
	if got = strings.ReplaceAll(got, box.Host.Home(), "~"); got != want {
		t.Errorf("%s: got %q, want %q", line, got, want)
	}
	return found
}

func TestSession(t *testing.T) {
	tests := []struct {
		uid            int
		variable, want string
	}{
		{1000, "TERM", "Normal"},
		{1000, "SSH_TTY", "Elevated ssh=true"},
		{1000, "SSH_CONNECTION", "Elevated ssh=true"},
		{1000, "SUDO_USER", "Normal"},
		{0, "TERM", "Normal"},
		{0, "SUDO_USER", "Critical root=true"},
		{0, "SSH_TTY", "Critical ssh=true root=true"},
	}
	for _, test := range tests {
		box := sandbox.New(t)
		box.Host.UID = test.uid
		box.Setenv(test.variable, "set")
		expect(t, box, policy.Defaults(), "fs", "rm x", test.want)
		if found := surroundings.Detect(t.Context(), disk.NewView(box.Host), policy.Defaults(), nil); found.Level != policy.Normal || found.Labels != nil {
			t.Errorf("a line without a match has the context %+v", found)
		}
	}
}

func TestBranch(t *testing.T) {
	box, settings := sandbox.New(t), policy.Defaults()
	expect(t, box, settings, "git", "git push --force origin main", "Normal")

	box.Git("init", "-q", "-b", "main")
	expect(t, box, settings, "git", "git reset --hard", "Critical branch=main")
	expect(t, box, settings, "git-strict", "git add -A", "Critical branch=main")
	expect(t, box, settings, "git", "git push -f origin main", "Critical branch=main")
	expect(t, box, settings, "fs", "rm x", "Normal")

	box.Git("init", "-q", "-b", "topic", "other")
	expect(t, box, settings, "git", "GIT_DIR=other/.git git reset --hard", "Normal branch=topic")

	box.Git("switch", "-q", "-c", "release/2.0")
	expect(t, box, settings, "git", "git reset --hard", "Critical branch=release/2.0")

	box.Git("switch", "-q", "-c", "mainline")
	for line, want := range map[string]string{
		"git reset --hard main":                  "Normal branch=mainline",
		"git push -f":                            "Normal branch=mainline",
		"git push -f main":                       "Normal branch=mainline",
		"git push -f origin main:topic":          "Normal branch=mainline",
		"git push -o ci.skip -f main topic":      "Normal branch=mainline",
		"git push -f origin main":                "Critical branch=mainline push_to=main",
		"git push origin +master":                "Critical branch=mainline push_to=master",
		"git push origin :main":                  "Critical branch=mainline push_to=main",
		"git push origin +HEAD:refs/heads/main":  "Critical branch=mainline push_to=main",
		"git push origin --delete a release/1.0": "Critical branch=mainline push_to=release/1.0",
	} {
		expect(t, box, settings, "git", line, want)
	}

	settings.Team.Overrides = []policy.Floor{{Name: "fs:check", OnBranches: policy.Branches{"mainline"}}}
	if found := expect(t, box, settings, "fs", "rm x", "Normal"); len(found.Branches.Names) != 1 || found.Branches.Names[0] != "mainline" {
		t.Errorf("an override of a rule about files sees the branches %q", found.Branches.Names)
	}
}

func TestCluster(t *testing.T) {
	box, settings := sandbox.New(t), policy.Defaults()
	expect(t, box, settings, "kubernetes", "kubectl delete ns x", "Normal")

	box.Write(box.Host.Home()+"/.kube/config", "apiVersion: v1\r\ncurrent-context: \"eu-prod\"\r\n")
	box.Write("dev.json", `{"current-context": "dev"}`)
	box.Write("merged.yaml", "current-context: dev\n"+strings.Repeat("users: []\n", 20_000)+"current-context: prod\n")
	box.Write("none.yaml", "clusters: []\n")
	if err := syscall.Mkfifo(box.Path("pipe"), 0o600); err != nil {
		t.Fatal(err)
	}
	expect(t, box, settings, "fs", "rm x", "Normal")
	for line, want := range map[string]string{
		"kubectl delete ns x":                                      "Critical k8s=eu-prod",
		"kubectl --context dev delete ns prod":                     "Normal k8s=dev",
		"kubectl delete ns x --kubeconfig dev.json":                "Normal k8s=dev",
		"kubectl delete ns x --kubeconfig pipe":                    "Normal",
		"KUBECONFIG=absent:none.yaml:dev.json kubectl delete ns x": "Normal k8s=dev",
		"KUBECONFIG=dev.json kubectl delete ns x --context=live":   "Critical k8s=live",
		"kubectl delete ns x --kubeconfig merged.yaml":             "Critical k8s=prod",
		"kubectl delete ns x --context dev --cluster prod":         "Critical k8s=prod k8s=dev",
		"helm uninstall x --kube-context dev":                      "Normal k8s=dev",
		"HELM_KUBECONTEXT=dev helm uninstall x":                    "Normal k8s=dev",
		"HELM_KUBECONTEXT=dev kubectl delete ns x":                 "Critical k8s=eu-prod",
	} {
		expect(t, box, settings, "kubernetes", line, want)
	}

	settings.Context.ProductionClusters = append(settings.Context.ProductionClusters, "main-eu")
	for level, names := range map[string]string{
		"Critical": "prod PROD prod2 myProdCluster gke_shop_europe-west1_prd arn:aws:eks:eu-west-1:1:cluster/production admin@Main_EU",
		"Normal":   "nonprod preprod non-prod pre_production NonProd product-dev delivery reproduction main-us",
	} {
		for name := range strings.FieldsSeq(names) {
			expect(t, box, settings, "kubernetes", "kubectl delete ns x --context "+name, level+" k8s="+name)
		}
	}
}

func TestProductionBehindANeutralContext(t *testing.T) {
	box := sandbox.New(t)
	box.Write("contexts", `current-context: a
contexts:
  - {name: a, context: {cluster: eu-prod}}
  - {name: b, context: {cluster: blue}}
  - {name: c, context: {cluster: green, namespace: production}}
  - {name: d, context: {cluster: green, user: prd-admin}}
  - {name: e, context: {cluster: green, namespace: pre-prod, user: producer}}`)
	box.Write("clusters", `contexts: [{name: e, context: {cluster: blue}}]
clusters:
  - {name: blue, cluster: {server: "https://me:secret@api.prod.example.com:6443"}}
  - {name: green, cluster: {server: "https://dev.example.com/live"}}`)
	box.Setenv("KUBECONFIG", "contexts:clusters")
	for flags, want := range map[string]string{
		"":                                      "production cluster a (cluster eu-prod)",
		"--context b":                           "production cluster b (server api.prod.example.com)",
		"--context c":                           "production cluster c (namespace production)",
		"--context d":                           "production cluster d (user prd-admin)",
		"--context e":                           "",
		"--context e --cluster blue":            "production cluster e (server api.prod.example.com)",
		"--context e -s k8s.live.example.com:1": "production cluster e (server k8s.live.example.com)",
	} {
		findings, got := []policy.Finding{finding(box.Host.Dir, "kubernetes", "kubectl delete ns x "+flags)}, ""
		for _, signal := range surroundings.Detect(t.Context(), disk.NewView(box.Host), policy.Defaults(), findings).Signals {
			got += signal.Reason
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", flags, got, want)
		}
	}
}

func TestVariables(t *testing.T) {
	box, settings := sandbox.New(t), policy.Defaults()
	expect(t, box, settings, "fs", "NODE_ENV=development rm x", "Normal")
	expect(t, box, settings, "database", "rake db:drop RAILS_ENV=production", "Critical")
	found := expect(t, box, settings, "fs", "NODE_ENV=Production rm x", "Critical")
	if len(found.Signals) != 1 || found.Signals[0].Reason != "NODE_ENV=Production" {
		t.Errorf("signals %+v", found.Signals)
	}

	box.Setenv("RAILS_ENV", "production")
	expect(t, box, settings, "fs", "rm x", "Critical")
	expect(t, box, settings, "database", "RAILS_ENV=test rake db:drop", "Normal")
}

func TestSensitivePaths(t *testing.T) {
	box, settings := sandbox.New(t), policy.Defaults()
	settings.Context.SensitivePaths = []string{"~/app/var/data/", "/srv/shop/*"}
	box.Files("var/data/orders")
	box.Link("shortcut", "var/data")
	const raised = "Critical path=~/app/var/data"
	for line, want := range map[string]string{
		"rm var/data":          raised,
		"rm var/data/orders":   raised,
		"rm var":               raised,
		"rm shortcut/orders":   raised,
		"rm shortcut":          "Normal",
		"rm var/database":      "Normal",
		"rm var/data/../cache": "Normal",
		"rm /srv/shop/a":       "Critical path=/srv/shop",
		"rsync a var/data/x":   raised,
		"git reset --hard":     "Normal",
	} {
		expect(t, box, settings, "fs", line, want)
	}

	box.Host.Dir = box.Path("var/data")
	expect(t, box, settings, "git", "git reset --hard", raised)
	expect(t, box, settings, "fs", "rm "+os.DevNull, "Normal")
}

func TestAmbient(t *testing.T) {
	box := sandbox.New(t)
	box.Git("init", "-q", "-b", "topic")
	box.Write(box.Host.Home()+"/.kube/config", "current-context: live\n")
	found := surroundings.Ambient(box.Host, policy.Defaults())
	if got := strings.Join(found.Labels, " "); found.Level != policy.Critical || got != "branch=topic k8s=live" {
		t.Errorf("got %+v", found)
	}
}
