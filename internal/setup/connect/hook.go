package connect

import (
	"fmt"
	"path"
	"regexp"
	"strings"
	"sync"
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
			list.push(e.item(command))
		}
		return nil
	})
}

func (e hookEntry) item(command string) string {
	handler := fmt.Sprintf(e.handler, command)
	if e.matcher == "" {
		return handler
	}
	return fmt.Sprintf(`{"matcher":%s,"hooks":[%s]}`, jsonString(e.matcher), handler)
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
