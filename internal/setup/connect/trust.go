package connect

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"shellfirm/internal/sys/userfile"
)

// trustStore is Codex's record of the hooks that the user has reviewed. Each is a table
// [hooks.state."FILE:EVENT:GROUP:HANDLER"] in config, so trust belongs to a place in the list.
type trustStore struct {
	config, hooksFile string
	hook              hookEntry
}

var trustTable = []string{"hooks", "state"}

// placedHandler is a handler in one of the events that we use.
type placedHandler struct {
	// place is ":EVENT:GROUP:HANDLER", and hash is what Codex stores on trusting it.
	place, hash string
	isOurs      bool
}

func (t trustStore) handlers(text []byte, binary string) (found []placedHandler) {
	_, _ = editJSON(text, func(root node) error { // A file that cannot be read has no handlers.
		for _, event := range t.hook.events {
			label := strings.ToLower(strings.Replace(event.name, "ToolUse", "_tool_use", 1))
			for i, group := range root.items("hooks", event.name) {
				for j, handler := range group.items("hooks") {
					place := fmt.Sprintf(":%s:%d:%d", label, i, j)
					found = append(found, placedHandler{place, trustHash(label, group, handler), t.hook.origin(handler, binary) != foreign})
				}
			}
		}
		return nil
	})
	return found
}

// trustHash digests a handler as Codex does: as compact JSON, with sorted keys and its defaults filled in.
func trustHash(event string, group, handler node) string {
	optional := func(n node, name string) string {
		if n.index(name) < 0 {
			return ""
		}
		return fmt.Sprintf(`,%q:%s`, name, jsonString(n.text(name)))
	}
	return "sha256:" + digest(fmt.Appendf(nil, `{"event_name":%q,"hooks":[{"async":%s,"command":%s%s,"timeout":%s,"type":"command"}]%s}`,
		event, cmp.Or(handler.text("async"), "false"), jsonString(handler.text("command")),
		optional(handler, "statusMessage"), cmp.Or(handler.text("timeout"), "600"), optional(group, "matcher")))
}

// isAbout reports whether a statement is part of the record for a place.
func (t trustStore) isAbout(s statement, place string) bool {
	if len(s.path) <= len(trustTable) || !hasPrefix(s.path, trustTable) {
		return false
	}
	file, ok := strings.CutSuffix(s.path[len(trustTable)], place)
	return ok && (file == t.hooksFile || sameFile(file, t.hooksFile))
}

// trusts reports whether Codex will run each of our handlers in the text of the hooks file.
func (t trustStore) trusts(hooks []byte, binary string) bool {
	text, _ := userfile.Read(t.config) // A file that cannot be read trusts nothing.
	statements, _ := parseTOML(text)
	says := func(place, key, value string) bool {
		return slices.ContainsFunc(statements, func(s statement) bool {
			return t.isAbout(s, place) && bytes.Contains(text[s.start:s.valueEnd], []byte(key)) && bytes.Contains(text[s.valueStart:s.valueEnd], []byte(value))
		})
	}
	return !slices.ContainsFunc(t.handlers(hooks, binary), func(h placedHandler) bool {
		return h.isOurs && (!says(h.place, "trusted_hash", h.hash) || says(h.place, "enabled", "false"))
	})
}

// follow edits the text of config after a change of the hooks file. The records of the
// user's handlers move with them, and those of our handlers that are gone are dropped.
func (t trustStore) follow(text []byte, hooks Change, binary string) ([]byte, error) {
	before, after := t.handlers(hooks.before, binary), t.handlers(hooks.after, binary)
	theirs := slices.DeleteFunc(slices.Clone(after), func(h placedHandler) bool { return h.isOurs })
	for _, old := range before {
		to := old.place
		if !old.isOurs {
			to, theirs = theirs[0].place, theirs[1:]
		} else if !slices.ContainsFunc(after, func(h placedHandler) bool { return h.isOurs && h.place == old.place }) {
			to = ""
		}
		if to == old.place {
			continue
		}
		// A handler only moves to an earlier place, whose own record has been dealt with.
		var err error
		if text, err = t.move(text, old.place, to); err != nil {
			return nil, err
		}
	}
	return text, nil
}

// move gives the record of one place to another, or drops it if there is no other.
func (t trustStore) move(text []byte, from, to string) ([]byte, error) {
	statements, err := parseTOML(text)
	if err != nil {
		return nil, err
	}
	isDropped := func(s statement) bool { return t.isAbout(s, cmp.Or(to, from)) }
	if !slices.ContainsFunc(statements, func(s statement) bool {
		return len(s.path) > len(trustTable) && hasPrefix(s.path, trustTable) && !isDropped(s)
	}) && slices.ContainsFunc(statements, isDropped) {
		// The header above the records goes with the last of them.
		isDropped = func(s statement) bool { return hasPrefix(s.path, trustTable) }
	}
	text = dropStatements(text, statements, isDropped)
	statements, err = parseTOML(text)
	for _, s := range slices.Backward(statements) {
		if t.isAbout(s, from) {
			text = slices.Concat(text[:s.start], bytes.Replace(text[s.start:s.end], []byte(from), []byte(to), 1), text[s.end:])
		}
	}
	return text, err
}

// keepTrust adds to a plan what its change of the hooks file means for Codex's records.
func (a Agent) keepTrust(plan *Plan, binary string) error {
	at := slices.IndexFunc(plan.Changes, func(c Change) bool { return c.Path == a.trust.hooksFile })
	if at < 0 {
		return nil
	}
	hooks := plan.Changes[at]
	_, err := plan.edit(entry{path: a.trust.config}, func(text []byte) ([]byte, error) { return a.trust.follow(text, hooks, binary) })
	return err
}
