package connect

import (
	_ "embed"
	"fmt"
	"path"
	"regexp"
	"strings"
	"sync"

	"github.com/tailscale/hujson"
)

// hookEntry is a handler in the list at hooks.EVENT of a JSON file.
type hookEntry struct {
	agent, event string
	// matcher is set where handlers stand in groups, each for certain tools.
	matcher string
	// handler is compact JSON with a %s for the command line, which goes under key.
	handler, key string
	// versioned files must say "version": 1.
	versioned bool
}

// origin says who wrote a handler.
type origin int

const (
	foreign origin = iota
	ours
	upstream
)

// handlerLine matches one word, quoted or not, and the arguments of a hook.
// A line that does anything more is the user's own, and is left alone.
var handlerLine = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^((?:'[^']*'|"[^"]*"|\\.|[^\s'"\\;&|])+) +(hook [a-z-]+|check [a-z =-]+)$`)
})

func (e hookEntry) origin(handler node, binary string) origin {
	words := handlerLine().FindStringSubmatch(strings.TrimSpace(handler.text(e.key)))
	switch {
	case words == nil, words[1] != shellWord(binary) && strings.Trim(path.Base(words[1]), `'"`) != "shellfirm":
		return foreign
	case words[2] == "hook "+e.agent:
		return ours
	case isUpstreamHook(words[2]):
		return upstream
	}
	return foreign
}

// install appends, and changes only the command of an entry that is there:
// Codex ties its trust in each hook to the hook's place in the list.
func (e hookEntry) install(text []byte, binary string) ([]byte, error) {
	command := jsonString(shellWord(binary) + " hook " + e.agent)
	return editJSON(text, func(root node) error {
		if e.versioned && root.index("version") < 0 {
			root.set("version", "1")
		}
		hooks, err := root.container("hooks", "{}")
		if err != nil {
			return err
		}
		list, err := hooks.container(e.event, "[]")
		if err != nil {
			return err
		}
		present := false
		e.dropHandlers(list, func(handler node) bool {
			from := e.origin(handler, binary)
			if from == ours {
				handler.set(e.key, command)
				present = true
			}
			return from == upstream
		})
		if !present {
			item := fmt.Sprintf(e.handler, command)
			if e.matcher != "" {
				item = fmt.Sprintf(`{"matcher":%s,"hooks":[%s]}`, jsonString(e.matcher), item)
			}
			list.push(item)
		}
		return nil
	})
}

func (e hookEntry) remove(text []byte, binary string) ([]byte, error) {
	return editJSON(text, func(root node) error {
		list, ok := root.find("hooks", e.event)
		if ok && e.dropHandlers(list, func(handler node) bool { return e.origin(handler, binary) != foreign }) {
			root.prune("hooks", e.event)
		}
		return nil
	})
}

// dropHandlers drops the handlers that unwanted picks, and each group that this
// empties. It reports whether it dropped any.
func (e hookEntry) dropHandlers(list node, unwanted func(handler node) bool) (dropped bool) {
	for i := list.len() - 1; i >= 0; i-- {
		drop := false
		if group, grouped := list.at(i).find("hooks"); !grouped {
			drop = unwanted(list.at(i))
		} else if e.dropHandlers(group, unwanted) {
			dropped, drop = true, group.empty()
		}
		if drop {
			list.drop(i)
			dropped = true
		}
	}
	return dropped
}

// shellWord quotes a path for the shell that an agent starts its hooks with.
func shellWord(text string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789/._-+"
	if strings.Trim(text, plain) == "" {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

//go:embed opencode.js
var pluginSource string

// plugin is OpenCode's plugin, a whole file of ours.
type plugin struct{}

func (plugin) install(_ []byte, binary string) ([]byte, error) {
	const declaration = "const binary = "
	return []byte(strings.Replace(pluginSource, declaration+`"shellfirm"`, declaration+jsonString(binary), 1)), nil
}

func (plugin) remove([]byte, string) ([]byte, error) { return nil, nil }

// serverName is the key of our entry among an agent's MCP servers.
const serverName = "shellfirm"

// serverEntry is an MCP server in a JSON file.
type serverEntry struct {
	// list names the object that holds the servers. If it contains an object
	// named sublist, the servers are in that one instead.
	list, sublist string
	// fields is compact JSON with a %s for the binary.
	fields string
}

// install keeps what the user has set on the entry, such as an environment.
func (e serverEntry) install(text []byte, binary string) ([]byte, error) {
	return editJSON(text, func(root node) error {
		servers, err := root.container(e.list, "{}")
		if err != nil {
			return err
		}
		if nested, ok := e.nested(servers); ok && servers.index(serverName) < 0 {
			servers = nested
		}
		server, err := servers.container(serverName, "{}")
		if err != nil {
			return err
		}
		fields := mustParse(fmt.Sprintf(e.fields, jsonString(binary)))
		for _, field := range fields.Value.(*hujson.Object).Members {
			name := field.Name.Value.(hujson.Literal).String()
			if name == "command" || name == "args" || server.index(name) < 0 {
				server.set(name, field.Value.String())
			}
		}
		return nil
	})
}

func (e serverEntry) nested(servers node) (node, bool) {
	nested, ok := servers.find(e.sublist)
	// With a type, it is a server that happens to have that name.
	return nested, ok && e.sublist != "" && nested.Value.Value.Kind() == '{' && nested.index("type") < 0
}

func (e serverEntry) remove(text []byte, _ string) ([]byte, error) {
	return editJSON(text, func(root node) error {
		servers, ok := root.find(e.list)
		if !ok {
			return nil
		}
		if nested, ok := e.nested(servers); ok && nested.index(serverName) >= 0 {
			nested.drop(nested.index(serverName))
		}
		if i := servers.index(serverName); i >= 0 {
			servers.drop(i)
			root.prune(e.list)
		}
		return nil
	})
}
