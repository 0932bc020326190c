package task

import (
	"cmp"
	"slices"
	"strings"
	"text/template/parse"

	"shellfirm/internal/lang/partial"
	"shellfirm/internal/lang/shell"
)

// templateScope expands the Go templates of a Taskfile. Every value is text, and false is "".
type templateScope struct {
	*run
	vars *shell.Env
	// inCondition makes a variable that is not set empty, even in a listing.
	inCondition bool
}

func (s *templateScope) set(name, value string) { s.vars = s.vars.With(name, partial.Decode(value)) }

func (s templateScope) lookup(name string) (string, bool) {
	passed := 0
	defer func() { s.budget.Spend(passed) }()
	for key, value := range s.vars.All() {
		if passed++; key == name {
			return partial.Encode(value), true
		}
	}
	return s.lookupEnv(name)
}

func (s templateScope) expand(text string) string {
	if !s.budget.Spend(len(text)) {
		return partial.Gap("")
	}
	if !strings.Contains(text, "{{") {
		return text
	}
	tree := parse.New("")
	tree.Mode = parse.SkipFuncCheck
	if _, err := tree.Parse(text, "", "", map[string]*parse.Tree{}); err != nil {
		return partial.Gap(text)
	}
	return s.evaluate(tree.Root)
}

func (s templateScope) evaluate(node parse.Node) string {
	if !s.budget.Enter() {
		return partial.Gap("")
	}
	defer s.budget.Leave()
	value, known := s.value(node)
	if !known {
		return partial.Gap("{{" + strings.Trim(node.String(), "{}") + "}}")
	}
	if !s.budget.Spend(len(value)) {
		return partial.Gap("")
	}
	return value
}

func (s templateScope) value(node parse.Node) (string, bool) {
	switch n := node.(type) {
	case *parse.ListNode:
		if n == nil {
			return "", true
		}
		return strings.Join(s.evaluateAll(n.Nodes), ""), true
	case *parse.TextNode:
		return string(n.Text), true
	case *parse.StringNode:
		return n.Text, true
	case *parse.NumberNode:
		return n.Text, true
	case *parse.ActionNode:
		if len(n.Pipe.Decl) > 0 {
			return "", true
		}
		return s.pipeline(n.Pipe)
	case *parse.PipeNode:
		return s.pipeline(n)
	case *parse.IdentifierNode:
		return s.call(n.Ident, nil)
	case *parse.FieldNode:
		value, isSet := s.lookup(n.Ident[0])
		return value, len(n.Ident) == 1 && (isSet || !s.listing || s.inCondition)
	case *parse.IfNode:
		condition, known := templateScope{s.run, s.vars, true}.pipeline(n.Pipe)
		if !known || !partial.Known(condition) {
			return "", false
		}
		if condition == "" {
			return s.evaluate(n.ElseList), true
		}
		return s.evaluate(n.List), true
	}
	return "", false
}

func (s templateScope) evaluateAll(nodes []parse.Node) []string {
	values := make([]string, len(nodes))
	for i, node := range nodes {
		values[i] = s.evaluate(node)
	}
	return values
}

func (s templateScope) pipeline(pipe *parse.PipeNode) (value string, known bool) {
	s.inCondition = s.inCondition || slices.ContainsFunc(pipe.Cmds, func(c *parse.CommandNode) bool {
		function, ok := c.Args[0].(*parse.IdentifierNode)
		return ok && function.Ident == "default"
	})
	for i, command := range pipe.Cmds {
		function, ok := command.Args[0].(*parse.IdentifierNode)
		if !ok {
			value = s.evaluate(command.Args[0])
			continue
		}
		args := s.evaluateAll(command.Args[1:])
		if i > 0 {
			args = append(args, value)
		}
		if value, known = s.call(function.Ident, args); !known {
			return "", false
		}
	}
	return value, true
}

func (s templateScope) call(name string, args []string) (string, bool) {
	if len(args) == 0 {
		if name == "OS" {
			return s.system("darwin"), true
		}
		return "", name == "exeExt"
	}
	first, last := args[0], args[len(args)-1]
	switch name {
	case "default":
		return cmp.Or(last, first), len(args) == 2
	case "or", "coalesce":
		return cmp.Or(args...), true
	case "shellQuote", "q":
		return shell.Quote(last), true
	case "toSlash", "fromSlash":
		return last, true
	case "joinPath":
		return strings.Join(slices.DeleteFunc(args, func(arg string) bool { return arg == "" }), "/"), true
	case "env":
		value, isSet := s.lookupEnv(last)
		return value, isSet || !s.listing && partial.Known(last)
	case "index": // MATCH holds its items with a blank between them.
		items := strings.Fields(first)
		if len(args) == 2 && len(last) == 1 && int(last[0]-'0') < len(items) && partial.Known(first) {
			return items[last[0]-'0'], true
		}
	case "eq", "ne", "not":
		holds := name == "not" && first == "" || name != "not" && slices.Contains(args[1:], first) == (name == "eq")
		if known := partial.Known(strings.Join(args, "")); !holds || !known {
			return "", known
		}
		return "true", true
	case "trim", "lower", "upper", "clean", "base", "dir", "replace": // The text comes last.
		return s.textFunction(name, slices.Concat([]string{last}, args[:len(args)-1]))
	}
	return "", false
}
