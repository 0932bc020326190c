package connect

import (
	"fmt"

	"github.com/tailscale/hujson"
)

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
