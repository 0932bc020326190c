package rule

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"shellfirm/internal/effect"
	"shellfirm/internal/lang/inline"
)

// parseFile reads a built-in file, in which even an unknown key is an error.
func parseFile(text []byte) (*File, error) {
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	decoder.KnownFields(true)
	var file File
	if err := decoder.Decode(&file); err != nil {
		return nil, err
	}
	rules := file.Rules
	file.Rules = nil
	err := file.Validate()
	for _, rule := range rules {
		err = errors.Join(err, file.Add(rule))
	}
	return &file, err
}

// Add puts a rule in the file, unless it is unsound.
func (f *File) Add(rule *Rule) error {
	if err := rule.validate(f); err != nil {
		return fmt.Errorf("rule %s: %w", rule.ID, err)
	}
	if rule.Group == "" {
		rule.Group, _, _ = strings.Cut(rule.ID, ":")
	}
	f.Rules = append(f.Rules, rule)
	return nil
}

// Validate reports the first mistake outside the file's rules.
func (f *File) Validate() error {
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
		if trait := firstTerm(p.Target.all(), func(term string) bool { return traitNamed(term) == nil }); trait != "" {
			return fmt.Errorf("unknown target %q", trait)
		}
		if i := slices.IndexFunc(p.Acts, func(act effect.Act) bool { return !act.Valid() }); i >= 0 {
			return fmt.Errorf("unknown act %q", p.Acts[i])
		}
	}
	return nil
}

func (t Terms) all() []string { return slices.Concat(t.Any, t.All, t.None) }
