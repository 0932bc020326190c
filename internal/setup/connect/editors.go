package connect

import (
	"bytes"
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/tailscale/hujson"
)

// hookEntry is a handler in the list at hooks.EVENT of a JSON file, for each of some events.
type hookEntry struct {
	agent  string
	events []event
	// key names the member of a handler that holds the command line.
	key string
	// grouped is set where handlers stand in groups, and the matcher is the group's.
	grouped bool
	// versioned files must say "version": 1.
	versioned bool
	// unwrapped is set where the events may stand at the top of the file, with no "hooks" around them.
	unwrapped bool
}

// event is a moment at which an agent calls the hook.
type event struct {
	name string
	// matcher picks the tools, and is empty if the event is for one kind of tool.
	matcher string
	// handler is compact JSON with a %s for the command line.
	handler string
}

// on returns events that share a matcher and a handler.
func on(matcher, handler string, names ...string) (events []event) {
	for _, name := range names {
		events = append(events, event{name, matcher, handler})
	}
	return events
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

// install appends, or brings an entry that is there up to date in its place.
func (e hookEntry) install(text []byte, binary string) ([]byte, error) {
	return editJSON(text, func(root node) error {
		if e.versioned && root.index("version") < 0 {
			root.set("version", "1")
		}
		hooks, err := root, error(nil)
		if e.isWrapped(root) {
			if hooks, err = root.container("hooks", "{}"); err != nil {
				return err
			}
		}
		for _, event := range e.events {
			err = cmp.Or(err, e.register(hooks, event, binary))
		}
		return err
	})
}

func (e hookEntry) isWrapped(root node) bool { return !e.unwrapped || root.index("hooks") >= 0 }

// command returns the hook's command line as a JSON string.
func (e hookEntry) command(binary string) string {
	return jsonString(shellWord(binary) + " hook " + e.agent)
}

// register puts our handler in the list of one event.
func (e hookEntry) register(hooks node, event event, binary string) error {
	list, err := hooks.container(event.name, "[]")
	if err != nil {
		return err
	}
	present := false
	dropHandlers(list, func(handler, item node) bool {
		if from := e.origin(handler, binary); from != ours {
			return from == upstream
		}
		if !event.isCoveredBy(item.text("matcher")) {
			// A wider matcher on a shared group would also fire the user's handlers.
			if group, _ := item.find("hooks"); group.Value != nil && group.len() > 1 {
				return true
			}
			item.set("matcher", jsonString(event.matcher))
		}
		handler.set(e.key, e.command(binary))
		present = true
		return false
	})
	if present {
		return nil
	}
	item := fmt.Sprintf(event.handler, e.command(binary))
	if e.grouped {
		item = `{"hooks":[` + item + `]}`
	}
	if event.matcher != "" {
		item = `{"matcher":` + jsonString(event.matcher) + "," + item[1:]
	}
	list.push(item)
	return nil
}

// isCoveredBy reports whether a matcher is the event's own, or picks every tool.
func (e event) isCoveredBy(matcher string) bool {
	return e.matcher == "" || slices.Contains([]string{e.matcher, "", "*", ".*"}, matcher)
}

func (e hookEntry) remove(text []byte, binary string) ([]byte, error) {
	return editJSON(text, func(root node) error {
		for _, event := range slices.Backward(e.events) {
			place := []string{event.name}
			if e.isWrapped(root) {
				place = []string{"hooks", event.name}
			}
			list, ok := root.find(place...)
			if ok && dropHandlers(list, func(handler, _ node) bool { return e.origin(handler, binary) != foreign }) {
				root.prune(place...)
			}
		}
		return nil
	})
}

func (e hookEntry) starts(text []byte, binary string) bool {
	return bytes.Contains(text, []byte(e.command(binary)))
}

// dropHandlers drops the handlers that unwanted picks, and each group that this
// empties. It reports whether it dropped any. An item is a handler's group, or else the handler itself.
func dropHandlers(list node, unwanted func(handler, item node) bool) (dropped bool) {
	for i := list.len() - 1; i >= 0; i-- {
		drop := false
		if group, grouped := list.at(i).find("hooks"); !grouped {
			drop = unwanted(list.at(i), list.at(i))
		} else if dropHandlers(group, func(handler, _ node) bool { return unwanted(handler, list.at(i)) }) {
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
