package surroundings

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"

	"shellfirm/internal/effect"
	"shellfirm/internal/lang/shell"
	"shellfirm/internal/policy"
	"shellfirm/internal/sys/host"
)

// maxKubeconfigBytes bounds all the kubeconfig files of a line. It leaves room
// for several hundred clusters with their certificates.
const maxKubeconfigBytes = 4 << 20

func (d *detector) cluster(step *effect.Step) {
	d.noteCluster(flagValue(step, "--cluster").Text) // It replaces only the context's server.
	if name := flagValue(step, "--context", "--kube-context"); name.Text != "" {
		d.noteCluster(name.Text)
		return
	}
	d.noteCluster(d.defaultContext(step.Command, flagValue(step, "--kubeconfig")))
	d.noteCluster(step.Selected.Cluster)
}

// flagValue also serves helm and the other tools whose grammar does not list the flag.
func flagValue(step *effect.Step, names ...string) shell.Word {
	flag, _ := step.Args.Last(names...)
	value, _ := flag.PossibleValue()
	return value
}

func (d *detector) noteCluster(name string) {
	if name == "" {
		return
	}
	d.label("k8s=" + name)
	if slices.ContainsFunc(d.settings.ProductionClusters, func(pattern string) bool { return hasPart(name, pattern) }) {
		d.raise(policy.Critical, "production cluster "+name)
	}
}

// defaultContext returns the context that kubectl or helm uses when no flag names one, or "".
func (d *detector) defaultContext(command *shell.Command, kubeconfig shell.Word) string {
	if name := d.getenv(command, "HELM_KUBECONTEXT"); name != "" && command.Program() == "helm" {
		return name
	}
	files := shell.Literals(filepath.SplitList(cmp.Or(d.getenv(command, "KUBECONFIG"), d.Host.Home()+"/.kube/config"))...)
	if kubeconfig.Text != "" {
		files = []shell.Word{kubeconfig}
	}
	for _, file := range files { // The first file that names a context decides.
		if name := remember(d.contextIn, command.Path(file), d.currentContext); name != "" {
			return name
		}
	}
	return ""
}

// currentContext reads the file itself. Asking kubectl would take 50 ms or more.
func (d *detector) currentContext(path string) (name string) {
	text, err := host.ReadSmall(path, int64(maxKubeconfigBytes-d.kubeconfigBytes))
	d.kubeconfigBytes += len(text)
	// Decoding into a struct would refuse a key that is set twice, which kubectl
	// accepts, and would compare every key with every other to find one.
	var document yaml.Node
	if err != nil || yaml.Unmarshal(text, &document) != nil || len(document.Content) == 0 || document.Content[0].Kind != yaml.MappingNode {
		return ""
	}
	for pair := range slices.Chunk(document.Content[0].Content, 2) {
		if pair[0].Value == "current-context" {
			name = cmp.Or(pair[1].Alias, pair[1]).Value
		}
	}
	return name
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
