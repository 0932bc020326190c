package terraform

import (
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"slices"
	"strings"

	"shellfirm/internal/loss"
	"shellfirm/internal/sys/host"
)

const (
	stateVersion     = 4
	stateName        = "terraform.tfstate"
	defaultWorkspace = "default"
)

// state has no member for attributes or outputs, where the secrets are.
type state struct {
	Version   int `json:"version"`
	Resources []struct {
		Module    string `json:"module"`
		Mode      string `json:"mode"`
		Type      string `json:"type"`
		Name      string `json:"name"`
		Instances []struct {
			Key json.RawMessage `json:"index_key"`
			// Dependencies are addresses without keys.
			Dependencies []string `json:"dependencies"`
		} `json:"instances"`
	} `json:"resources"`
}

// backendRecord is what "init" notes of where the state is kept.
type backendRecord struct {
	Backend struct {
		Type   string `json:"type"`
		Config struct {
			Path         string `json:"path"`
			WorkspaceDir string `json:"workspace_dir"`
		} `json:"config"`
	} `json:"backend"`
}

// object is one instance of a managed resource.
type object struct {
	loss.StackResource
	module       string
	dependencies []string
}

// readState returns what a destroy takes. An encrypted state has no version, and so gives no number.
func (r run) readState() (loss.StackDetails, error) {
	file, workspace, err := r.locateState()
	if err != nil {
		return loss.StackDetails{}, err
	}
	var s state
	if err := readJSON(file, &s); err != nil || s.Version != stateVersion {
		return loss.StackDetails{}, loss.ErrUnmeasurable
	}
	details := loss.StackDetails{}
	if workspace != defaultWorkspace {
		details.Workspace = workspace
	}
	for _, o := range targeted(s.objects(), r.targets) {
		details.Destroyed = append(details.Destroyed, o.StackResource)
	}
	return details, nil
}

func (r run) locateState() (file, workspace string, err error) {
	dataDir := r.path(cmp.Or(r.dataDir, ".terraform"))
	var record backendRecord
	if err := readJSON(dataDir+"/"+stateName, &record); err != nil && !errors.Is(err, fs.ErrNotExist) || cmp.Or(record.Backend.Type, "local") != "local" {
		return "", "", loss.ErrUnmeasurable
	}
	selected, _ := host.ReadSmall(dataDir+"/environment", maxFile) // Without it, the workspace is the default one.
	workspace = cmp.Or(r.workspace, strings.TrimSpace(string(selected)), defaultWorkspace)
	file = cmp.Or(record.Backend.Config.Path, stateName)
	if workspace != defaultWorkspace {
		file = cmp.Or(record.Backend.Config.WorkspaceDir, stateName+".d") + "/" + workspace + "/" + stateName
	}
	return r.path(cmp.Or(r.state, file)), workspace, nil
}

func readJSON[T state | backendRecord](file string, value *T) error {
	text, err := host.ReadSmall(file, maxFile)
	if err != nil {
		return err
	}
	return json.Unmarshal(text, value)
}

func (s state) objects() (objects []object) {
	for _, resource := range s.Resources {
		if resource.Mode != "managed" {
			continue
		}
		for _, instance := range resource.Instances {
			address := strings.TrimPrefix(resource.Module+"."+resource.Type+"."+resource.Name, ".")
			if len(instance.Key) > 0 {
				address += "[" + string(instance.Key) + "]"
			}
			objects = append(objects, object{loss.StackResource{Address: address, Type: resource.Type}, resource.Module, instance.Dependencies})
		}
	}
	return objects
}

// targeted returns the objects that the targets name, and all that depend on those. No target means all objects.
func targeted(objects []object, targets []string) []object {
	if len(targets) == 0 {
		return objects
	}
	isNamed := func(o object) bool {
		return slices.ContainsFunc(targets, func(target string) bool {
			rest, starts := strings.CutPrefix(o.Address, target)
			return starts && (rest == "" || rest[0] == '.' || rest[0] == '[')
		})
	}
	// Dependencies have no keys, but one instance of a module does not depend on another.
	going, modules := map[string]bool{}, map[string][]string{}
	goes := func(o object) bool {
		isInReach := func(module string) bool { return module == o.module || withoutKeys(module) != withoutKeys(o.module) }
		return isNamed(o) || slices.ContainsFunc(o.dependencies, func(address string) bool { return slices.ContainsFunc(modules[address], isInReach) })
	}
	for known := -1; known < len(going); {
		known = len(going)
		for _, o := range objects {
			if !going[o.Address] && goes(o) {
				address := withoutKeys(o.Address)
				going[o.Address], modules[address] = true, append(modules[address], o.module)
			}
		}
	}
	return slices.DeleteFunc(objects, func(o object) bool { return !going[o.Address] })
}
