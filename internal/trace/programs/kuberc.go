package programs

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"shellfirm/internal/lang/argv"
	"shellfirm/internal/lang/shell"
	"shellfirm/internal/sys/host"
)

const maxKubercBytes = 64 << 10

// These are kubectl's own commands, which no alias can replace. No default makes one of the first kind risky.
const (
	kubectlReads = "get describe logs top events explain diff wait version options help completion plugin kustomize " +
		"api-resources api-versions cluster-info"
	kubectlActs = "create expose run set edit delete rollout scale autoscale certificate cordon uncordon drain taint " +
		"attach exec port-forward proxy cp auth debug apply patch replace label annotate config alpha kuberc"
)

// kuberc is kubectl's file of preferences. Version v1alpha1 says "overrides" for "defaults", and "flags" for "options".
type kuberc struct {
	APIVersion                   string `yaml:"apiVersion"`
	Aliases, Defaults, Overrides []kubercCommand
	PluginPolicy                 string `yaml:"credentialPluginPolicy"`
}

type kubercCommand struct {
	Name, Command  string
	Options, Flags []struct{ Name, Default string }
	PrependArgs    []string `yaml:"prependArgs"`
	AppendArgs     []string `yaml:"appendArgs"`
}

// WithKuberc returns a kubectl command as its kuberc rewrites it, and any other command as it is.
func WithKuberc(cmd *shell.Command, h host.Host) *shell.Command {
	if cmd.Elsewhere != "" || !argv.IsKubectl(cmd.Program()) {
		return cmd
	}
	args := argv.Kubectl(cmd)
	if len(args.Operands) == 0 || hasField(kubectlReads, args.Subcommand()) {
		return cmd
	}
	rc, err := readKuberc(cmd, args, h)
	words := rc.rewrite(cmd.Args(), args)
	// A word that is unknown rules a measurement out, which must not run a plugin that the file forbids.
	if err != nil || rc.PluginPolicy != "" && rc.PluginPolicy != "AllowAll" {
		words = slices.Concat([]shell.Word{shell.Join([]shell.Word{shell.Literal("--kuberc"), shell.Unknown(shell.Gap{Source: "$KUBERC"})}, "=")}, words)
	}
	if slices.Equal(shell.Texts(words), shell.Texts(cmd.Args())) {
		return cmd
	}
	rewritten := *cmd
	rewritten.Words, rewritten.Via = slices.Concat(cmd.Words[:1], words), append(slices.Clip(cmd.Via), argv.Kuberc)
	return &rewritten
}

// readKuberc returns no preferences where kubectl has none, and an error where they cannot be known.
func readKuberc(cmd *shell.Command, args argv.Args, h host.Host) (kuberc, error) {
	getenv := func(name string) shell.Word {
		if word, set := cmd.Env.Lookup(name); set {
			return word
		}
		return shell.Literal(h.Getenv(name))
	}
	file := getenv("KUBERC")
	if file.Is("off") || strings.EqualFold(getenv("KUBECTL_KUBERC").Text, "false") {
		return kuberc{}, nil
	}
	if named := args.Values("--kuberc"); len(named) > 0 {
		file = named[0]
	} else if file.Text == "" {
		file = shell.Literal(getenv("HOME").Text + "/.kube/kuberc")
	}
	path := cmd.Path(file)
	if path == "" {
		return kuberc{}, fs.ErrInvalid
	}
	text, err := host.ReadSmall(path, maxKubercBytes)
	if errors.Is(err, fs.ErrNotExist) || path == os.DevNull {
		return kuberc{}, nil
	}
	for documents := yaml.NewDecoder(bytes.NewReader(text)); err == nil; {
		var rc kuberc
		if err = documents.Decode(&rc); err == nil && strings.HasPrefix(rc.APIVersion, "kubectl.config.k8s.io/") {
			return rc, nil
		}
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return kuberc{}, err
}

// rewrite expands an alias or else adds the defaults. An alias does not get those of its command.
func (rc kuberc) rewrite(words []shell.Word, args argv.Args) []shell.Word {
	for _, alias := range rc.Aliases {
		if args.Operands[0].Is(alias.Name) && !hasField(kubectlActs, alias.Name) {
			grammar := args.Grammar
			grammar.InOrder = true
			at := len(words) - len(grammar.Parse(words).Operands)
			return slices.Concat(alias.flags(args), words[:at], shell.Literals(strings.Fields(alias.Command)...),
				shell.Literals(alias.PrependArgs...), words[at+1:], shell.Literals(alias.AppendArgs...))
		}
	}
	var flags []shell.Word
	for _, defaults := range slices.Concat(rc.Defaults, rc.Overrides) {
		command := strings.Fields(defaults.Command)
		if n := len(command); n > 0 && n <= len(args.Operands) && slices.Equal(shell.Texts(args.Operands[:n]), command) {
			flags = append(flags, defaults.flags(args)...)
		}
	}
	// A kubectl before 1.34 ignores the file, so no default may make a command pass for harmless.
	flags = slices.DeleteFunc(flags, func(flag shell.Word) bool {
		name, _, _ := strings.Cut(flag.Text, "=")
		return hasField("--dry-run --local --help", name)
	})
	return slices.Concat(flags, words)
}

// flags returns the options that the line does not set itself.
func (c kubercCommand) flags(given argv.Args) (words []shell.Word) {
	short := map[string]string{
		"namespace": "-n", "selector": "-l", "all-namespaces": "-A", "filename": "-f", "kustomize": "-k",
		"output": "-o", "server": "-s", "container": "-c", "patch": "-p", "interactive": "-i",
	}
	for _, option := range slices.Concat(c.Options, c.Flags) {
		name := "--" + option.Name
		if _, set := given.Last(name, cmp.Or(short[option.Name], name)); !set {
			words = append(words, shell.Literal(name+"="+option.Default))
		}
	}
	return words
}
