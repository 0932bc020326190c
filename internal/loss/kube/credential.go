package kube

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"shellfirm/internal/loss"
	"shellfirm/internal/sys/host"
	"shellfirm/internal/sys/kubeconfig"
)

// Every kubectl process runs the user's credential plugin, which may be slow, open
// a browser or ask for a hardware key. So we run it once, and give the clients a
// user whose plugin only repeats the answer. The answer travels in the
// environment, and is never on the disk or among a process's arguments.
const (
	replayUser     = "shellfirm-replay"
	replayVariable = "SHELLFIRM_KUBE_CREDENTIAL"
)

// credentials holds what the plugins have answered in one check.
type credentials struct {
	mutex   sync.Mutex
	configs kubeconfig.Reader
	answers map[string]answer
}

type answer struct {
	credential []byte
	err        error
}

// plugin is the "exec" of a kubeconfig's user.
type plugin struct {
	APIVersion         string `yaml:"apiVersion"`
	Command            string
	Args               []string
	Env                []struct{ Name, Value string }
	InteractiveMode    string `yaml:"interactiveMode"`
	ProvideClusterInfo bool   `yaml:"provideClusterInfo"`
}

// replayed is the user that stands in for one with a plugin, and acts as whoever that one does.
type replayed struct {
	As       string              `yaml:"as" json:"as,omitempty"`
	AsUID    string              `yaml:"as-uid" json:"as-uid,omitempty"`
	AsGroups []string            `yaml:"as-groups" json:"as-groups,omitempty"`
	AsExtra  map[string][]string `yaml:"as-user-extra" json:"as-user-extra,omitempty"`
	Exec     json.RawMessage     `yaml:"-" json:"exec"`
}

// clusterInfo is what a plugin may ask to be told of the cluster.
type clusterInfo struct {
	Server        string `yaml:"server" json:"server"`
	TLSServerName string `yaml:"tls-server-name" json:"tls-server-name,omitempty"`
	Insecure      bool   `yaml:"insecure-skip-tls-verify" json:"insecure-skip-tls-verify,omitempty"`
	Authority     string `yaml:"certificate-authority-data" json:"certificate-authority-data,omitempty"`
	Proxy         string `yaml:"proxy-url" json:"proxy-url,omitempty"`
	// Config has whatever form the plugin gives it.
	Config any `yaml:"-" json:"config,omitempty"`
}

// signIn returns the cluster with its credential, if that comes from a plugin. The caller must call signOut.
func (s *credentials) signIn(ctx context.Context, c cluster) (cluster, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	files := kubeconfig.Files(c.host.Getenv("KUBECONFIG"), c.host.Home())
	for i, file := range files {
		if file != "" && !filepath.IsAbs(file) {
			files[i] = filepath.Join(c.host.Dir, file)
		}
	}
	config, err := s.configs.Read(files)
	chosen := config.Context(cmp.Or(c.client.context, config.CurrentContext()))
	user := config.User(chosen.Text("user"))
	if err != nil || !usesPlugin(user) {
		return c, err
	}
	var p plugin
	var standIn replayed
	if err := errors.Join(user.Get("exec").Decode(&p), user.Decode(&standIn)); err != nil {
		return c, err
	}
	if strings.Contains(p.Command, "/") {
		p.Command = user.Path(p.Command)
	}
	call, err := p.call(config.Cluster(chosen.Text("cluster")))
	if err != nil {
		return c, err
	}
	key := strings.Join(slices.Concat([]string{call.Program}, call.Args, call.Env), "\x00")
	got, asked := s.answers[key]
	if !asked {
		got.credential, got.err = c.host.Run(ctx, call)
		s.answers[key] = got
	}
	if got.err != nil {
		return c, got.err
	}
	c.replayFile, err = writeReplayFile(c.host, standIn, p.APIVersion)
	c.host.Env = append(slices.Clip(c.host.Env), replayVariable+"="+string(got.credential),
		"KUBECONFIG="+strings.Join(append(files, c.replayFile), string(filepath.ListSeparator)))
	return c, err
}

func (c cluster) signOut() {
	if c.replayFile != "" {
		_ = os.Remove(c.replayFile) // It holds no secret.
	}
}

// usesPlugin is false for a user with a credential of its own, which kubectl prefers.
func usesPlugin(user kubeconfig.Entry) bool {
	has := func(key string) bool { return user.Text(key) != "" }
	return user.Get("exec").Exists() &&
		!slices.ContainsFunc([]string{"token", "tokenFile", "username", "client-certificate", "client-certificate-data"}, has)
}

// call returns the run of the plugin that kubectl would make without a terminal.
func (p plugin) call(server kubeconfig.Entry) (host.Call, error) {
	if p.InteractiveMode == "Always" {
		return host.Call{}, loss.ErrUnmeasurable
	}
	var spec struct {
		Cluster     *clusterInfo `json:"cluster,omitempty"`
		Interactive bool         `json:"interactive"`
	}
	if p.ProvideClusterInfo {
		var err error
		if spec.Cluster, err = describe(server); err != nil {
			return host.Call{}, err
		}
	}
	request, err := json.Marshal(map[string]any{"kind": "ExecCredential", "apiVersion": p.APIVersion, "spec": spec})
	call := host.Call{Program: p.Command, Args: p.Args}
	for _, variable := range p.Env {
		call.Env = append(call.Env, variable.Name+"="+variable.Value)
	}
	call.Env = append(call.Env, "KUBERNETES_EXEC_INFO="+string(request))
	return call, err
}

func describe(server kubeconfig.Entry) (*clusterInfo, error) {
	const maxAuthorityBytes = 1 << 20
	var info clusterInfo
	err := errors.Join(server.Decode(&info), server.Named("extension", "client.authentication.k8s.io/exec").Decode(&info.Config))
	if file := server.Text("certificate-authority"); err == nil && file != "" {
		var authority []byte
		authority, err = host.ReadSmall(server.Path(file), maxAuthorityBytes)
		info.Authority = base64.StdEncoding.EncodeToString(authority)
	}
	return &info, err
}

// writeReplayFile writes a kubeconfig that holds only [replayUser].
func writeReplayFile(h host.Host, user replayed, apiVersion string) (path string, err error) {
	if user.Exec, err = json.Marshal(map[string]any{
		"apiVersion": apiVersion, "interactiveMode": "Never",
		"command": "/bin/sh", "args": []string{"-c", `printf %s "$` + replayVariable + `"`},
	}); err != nil {
		return "", err
	}
	file, err := os.CreateTemp(h.TempDir(), "shellfirm-kubeconfig-")
	if err != nil {
		return "", err
	}
	config := map[string]any{"apiVersion": "v1", "kind": "Config", "users": []map[string]any{{"name": replayUser, "user": user}}}
	return file.Name(), errors.Join(json.NewEncoder(file).Encode(config), file.Close())
}
