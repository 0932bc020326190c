package connect

import (
	"bytes"
	"cmp"
	_ "embed"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/tailscale/hujson"
)

// hookEntry is a handler in the list at hooks.EVENT of a JSON file, for the
// event before a call and for each one after it.
type hookEntry struct {
	agent, event string
	after        []string
	// afterHandler is set where the events after a call need another handler.
	afterHandler string
	// matcher is set where handlers stand in groups, each for certain tools.
	matcher string
	// handler is compact JSON with a %s for the command line, which goes under key.
	handler, key string
	// versioned files must say "version": 1.
	versioned bool
	// positional is set where the agent trusts a hook by its place in the list.
	positional bool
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
	return editJSON(text, func(root node) error {
		if e.versioned && root.index("version") < 0 {
			root.set("version", "1")
		}
		hooks, err := root.container("hooks", "{}")
		if err != nil {
			return err
		}
		err = e.register(hooks, e.event, e.handler, binary)
		for _, event := range e.after {
			err = cmp.Or(err, e.register(hooks, event, cmp.Or(e.afterHandler, e.handler), binary))
		}
		return err
	})
}

// register puts our handler in the list of one event.
func (e hookEntry) register(hooks node, event, template, binary string) error {
	list, err := hooks.container(event, "[]")
	if err != nil {
		return err
	}
	command := jsonString(shellWord(binary) + " hook " + e.agent)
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
		item := fmt.Sprintf(template, command)
		if e.matcher != "" {
			item = fmt.Sprintf(`{"matcher":%s,"hooks":[%s]}`, jsonString(e.matcher), item)
		}
		list.push(item)
	}
	return nil
}

func (e hookEntry) remove(text []byte, binary string) ([]byte, error) {
	return editJSON(text, func(root node) error {
		for _, event := range slices.Backward(append([]string{e.event}, e.after...)) {
			list, ok := root.find("hooks", event)
			if ok && e.dropHandlers(list, func(handler node) bool { return e.origin(handler, binary) != foreign }) {
				root.prune("hooks", event)
			}
		}
		return nil
	})
}

func (e hookEntry) beforeOnly(text []byte, binary string) bool {
	e.after = nil
	with, err := e.install(text, binary)
	return err == nil && bytes.Equal(text, with)
}

// dropHandlers drops the handlers that unwanted picks, and each group that this
// empties, unless that would move a hook that is trusted by its place. It
// reports whether it dropped any.
func (e hookEntry) dropHandlers(list node, unwanted func(handler node) bool) (dropped bool) {
	for i := list.len() - 1; i >= 0; i-- {
		drop := false
		if group, grouped := list.at(i).find("hooks"); !grouped {
			drop = unwanted(list.at(i))
		} else if e.dropHandlers(group, unwanted) {
			dropped, drop = true, group.empty() && (!e.positional || i == list.len()-1)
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

func binaryDeclaration(binary string) string { return "const binary = " + jsonString(binary) }

func (plugin) install(_ []byte, binary string) ([]byte, error) {
	return []byte(strings.Replace(pluginSource, binaryDeclaration("shellfirm"), binaryDeclaration(binary), 1)), nil
}

func (plugin) beforeOnly(text []byte, binary string) bool {
	has := func(part string) bool { return bytes.Contains(text, []byte(part)) }
	return has(binaryDeclaration(binary)) && has("execute.before") && !has("execute.after")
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
