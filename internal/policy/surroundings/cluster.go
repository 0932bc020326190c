package surroundings

import (
	"cmp"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"shellfirm/internal/effect"
	"shellfirm/internal/lang/shell"
	"shellfirm/internal/policy"
	"shellfirm/internal/sys/kubeconfig"
)

func (d *detector) cluster(step *effect.Step) {
	config := d.kubeconfig(step)
	d.noteCluster(flagValue(step, "--cluster").Text) // It replaces only the context's server.
	for _, name := range d.contexts(step, config) {
		context := config.Context(name)
		cluster := cmp.Or(flagValue(step, "--cluster").Text, context.Text("cluster"))
		server := cmp.Or(flagValue(step, "--server", "-s", "--kube-apiserver").Text, config.Cluster(cluster).Text("server"))
		d.noteCluster(name, part{"cluster", context.Text("cluster")}, part{"server", hostName(server)},
			part{"namespace", context.Text("namespace")}, part{"user", cmp.Or(flagValue(step, "--user").Text, context.Text("user"))})
	}
}

// contexts returns those that a step may use. The name is "" where none is set.
func (d *detector) contexts(step *effect.Step, config kubeconfig.Config) []string {
	if name := flagValue(step, "--context", "--kube-context").Text; name != "" {
		return []string{name}
	}
	names := []string{config.CurrentContext()}
	if step.Command.Program() == "helm" {
		names[0] = cmp.Or(d.getenv(step.Command, "HELM_KUBECONTEXT"), names[0])
	}
	_, selected := step.Selected()
	return append(names, selected...)
}

// flagValue also serves helm and the other tools whose grammar does not list the flag.
func flagValue(step *effect.Step, names ...string) shell.Word {
	flag, _ := step.Args.Last(names...)
	value, _ := flag.PossibleValue()
	return value
}

// part is a name behind a context, which may say "production" when the context's own does not.
type part struct{ kind, name string }

func (d *detector) noteCluster(name string, parts ...part) {
	isProduction := func(p part) bool {
		return slices.ContainsFunc(d.settings.ProductionClusters, func(pattern string) bool { return hasPart(p.name, pattern) })
	}
	if name != "" {
		d.label("k8s=" + name)
	}
	switch at := slices.IndexFunc(parts, isProduction); {
	case isProduction(part{name: name}):
		d.raise(policy.Critical, "production cluster "+name)
	case at >= 0:
		d.raise(policy.Critical, strings.TrimSpace("production cluster "+name)+" ("+parts[at].kind+" "+parts[at].name+")")
	}
}

// hostName leaves out the rest of a server's address, which may hold a password.
func hostName(server string) string {
	if !strings.Contains(server, "://") {
		server = "https://" + server
	}
	address, err := url.Parse(server)
	if err != nil {
		return ""
	}
	return address.Hostname()
}

// kubeconfig returns the configuration that a step's kubectl or helm reads.
func (d *detector) kubeconfig(step *effect.Step) kubeconfig.Config {
	files := shell.Literals(kubeconfig.Files(d.getenv(step.Command, "KUBECONFIG"), d.Host.Home())...)
	if named := flagValue(step, "--kubeconfig"); named.Text != "" {
		files = []shell.Word{named}
	}
	var paths []string
	for _, file := range files {
		paths = append(paths, step.Command.Path(file))
	}
	config, _ := d.kubeconfigs.Read(paths) // What cannot be read raises nothing.
	return config
}

// hasPart reports whether a name holds the words of a pattern, whole and not
// negated: "prod" is in "eu-prod-1" and "myProdCluster", but not in "product",
// "nonprod" or "pre-prod".
func hasPart(name, pattern string) bool {
	have, want := words(name), words(pattern)
	for at := 0; len(want) > 0 && at+len(want) <= len(have); at++ {
		negated := at > 0 && slices.Contains([]string{"non", "not", "no", "pre"}, have[at-1])
		if !negated && slices.Equal(have[at:at+len(want)], want) {
			return true
		}
	}
	return false
}

// words cuts a name at punctuation, around numbers, and where a capital follows a small letter.
func words(name string) []string {
	var spaced strings.Builder
	var previous rune
	for _, r := range name {
		if unicode.IsDigit(r) != unicode.IsDigit(previous) || unicode.IsUpper(r) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		previous = r
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}
