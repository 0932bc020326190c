package rule

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"shellfirm/internal/fileop"
	"shellfirm/internal/inline"
)

// FileError is a mistake in a file of rules.
type FileError struct {
	Name string
	// Line is zero when the mistake is in the file as a whole.
	Line    int
	Message string
}

func (e *FileError) Error() string { return fmt.Sprintf("%s:%d: %s", e.Name, e.Line, e.Message) }

// ParseFile reads and validates a file of rules. Its error is a [*FileError].
func ParseFile(name string, text []byte) (*File, error) {
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	decoder.KnownFields(true)
	var file File
	if err := decoder.Decode(&file); err != nil {
		return nil, decodingError(name, err)
	}
	if err := file.validate(); err != nil {
		return nil, &FileError{name, 1, err.Error()}
	}
	for i, rule := range file.Rules {
		if rule == nil {
			return nil, &FileError{name, lineOfRule(text, i), "the rule is empty"}
		}
		if err := rule.validate(&file); err != nil {
			return nil, &FileError{name, lineOfRule(text, i), fmt.Sprintf("rule %s: %v", rule.ID, err)}
		}
		if rule.Group == "" {
			rule.Group, _, _ = strings.Cut(rule.ID, ":")
		}
	}
	return &file, nil
}

// decodingError moves the line number out of the decoder's message.
func decodingError(name string, err error) error {
	failure := &FileError{Name: name, Message: strings.TrimPrefix(err.Error(), "yaml: ")}
	if typed, ok := errors.AsType[*yaml.TypeError](err); ok {
		failure.Message = typed.Errors[0]
	}
	if _, err := fmt.Sscanf(failure.Message, "line %d:", &failure.Line); err == nil {
		_, failure.Message, _ = strings.Cut(failure.Message, ": ")
	}
	if key, _, unknown := strings.Cut(failure.Message, " not found in type"); unknown {
		failure.Message = fmt.Sprintf("unknown key %q", strings.TrimPrefix(key, "field "))
	}
	return failure
}

func lineOfRule(text []byte, index int) int {
	var file struct{ Rules []yaml.Node }
	if yaml.Unmarshal(text, &file) != nil || index >= len(file.Rules) {
		return 0
	}
	return file.Rules[index].Line
}

func (f *File) validate() error {
	switch {
	case len(f.Programs) > 0 && f.Language != "":
		return errors.New("a file has programs or a language, not both")
	case !slices.Contains([]inline.Language{"", inline.SQL, inline.Redis, inline.Mongo}, f.Language):
		return fmt.Errorf("unknown language %q: use sql, redis or mongo", f.Language)
	case slices.ContainsFunc(f.Programs, func(name string) bool { return name == "" || name[0] == '*' || strings.Contains(name, "/") }):
		return errors.New("a program is a name without a folder, and cannot start with *")
	}
	return validatePatterns(f.Except)
}

func (r *Rule) validate(file *File) error {
	patterns := append([]Pattern{r.Pattern}, r.Or...)
	lacksActs := func(p Pattern) bool { return len(p.Acts) == 0 }
	switch {
	case !strings.Contains(r.ID, ":"):
		return errors.New(`the id must have the form "group:name"`)
	case r.Severity == 0:
		return errors.New("it needs a severity: Info, Low, Medium, High or Critical")
	case r.Description == "":
		return errors.New("it needs a description")
	case file.subjects()[0] == filesSubject && slices.ContainsFunc(patterns, lacksActs):
		return errors.New("it needs acts, or the file needs programs or a language")
	}
	return validatePatterns(slices.Concat(patterns, r.Except))
}

func validatePatterns(patterns []Pattern) error {
	for _, p := range patterns {
		if p.Predicate != "" && predicateNamed(p.Predicate) == nil {
			return fmt.Errorf("unknown predicate %q", p.Predicate)
		}
		if strings.HasSuffix(p.Command, anyWords) || strings.Count(p.Command, anyWords) > 2 {
			return fmt.Errorf("%q can stand at most twice in a command, and not at its end", anyWords)
		}
		if flag := firstTerm(p.Flags.all(), func(term string) bool { return !strings.HasPrefix(term, "-") }); flag != "" {
			return fmt.Errorf("the flag %q must start with a dash", flag)
		}
		if trait := firstTerm(p.Target.all(), func(term string) bool { return fileop.Trait(term) == nil }); trait != "" {
			return fmt.Errorf("unknown target %q", trait)
		}
		if i := slices.IndexFunc(p.Acts, func(act fileop.Act) bool { return !act.Valid() }); i >= 0 {
			return fmt.Errorf("unknown act %q", p.Acts[i])
		}
	}
	return nil
}

func (t Terms) all() []string { return slices.Concat(t.Any, t.All, t.None) }
