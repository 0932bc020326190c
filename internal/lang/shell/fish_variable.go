package shell

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// bracedVariable reads "{$name}", fish's way to mark where a name ends.
func (f *fishReader) bracedVariable(b *fishWordBuilder) bool {
	inside, ok := strings.CutPrefix(f.rest, "{$")
	if !ok || !strings.HasPrefix(strings.TrimLeft(inside, fishNameChars), "}") {
		return false
	}
	f.rest = inside
	f.variable(b, false)
	return f.take("}")
}

// variable reads what follows "$". Every fish variable is a list, but only
// those that the line gives several words need to be arrays in bash.
func (f *fishReader) variable(b *fishWordBuilder, quoted bool) {
	indirect := f.takeAny("$")
	name := f.takeAny(fishNameChars)
	held := f.variables[name]
	alone := b.bash.Len() == 0 && f.atWordEnd("")
	switch {
	case f.take("["):
		b.expansion(fishElement(indirect+name, held, f.nested(f.index)), fishList)
	case indirect != "" || !isFishName(name):
		b.expansion(fishUnknown(name), fishList)
	case name == "argv" && quoted:
		b.expansion(`"$*"`, fishOne)
	case name == "argv":
		b.expansion(`"$@"`, fishList)
	case held == fishList && quoted:
		b.expansion(`"${`+name+`[*]}"`, fishOne)
	case held == fishList && alone:
		b.expansion(`"${`+name+`[@]}"`, fishList)
	case held == fishList: // fish joins the rest of the word to each element, bash to one.
		b.expansion(fishUnknown(name), fishList)
	case held == fishOutput && !quoted:
		b.expansion("${"+name+"}", fishOutput)
	default:
		b.expansion(`"$`+name+`"`, fishOne)
	}
}

// fishElement translates $name[index], which counts from 1.
func fishElement(name string, held fishValue, index string) string {
	first, last, isRange := strings.Cut(index, "..")
	n, err := strconv.Atoi(first)
	switch {
	case err != nil || n < 1 || !isFishName(name):
	case name == "argv" && !isRange:
		return fmt.Sprintf(`"${%d}"`, n)
	case name == "argv" && (last == "" || last == "-1"):
		return fmt.Sprintf(`"${@:%d}"`, n)
	case held == fishList && !isRange:
		return fmt.Sprintf(`"${%s[%d]}"`, name, n-1)
	}
	return fishUnknown(index)
}

// command translates a simple command. Only the builtins that decide what later
// words mean need more than their words translated.
func (f *fishReader) command(words []fishWord) string {
	if len(words) == 0 {
		return ":"
	}
	switch name := words[0].keyword(); name {
	case "set":
		return f.set(words[1:])
	case "read":
		return f.read(words[1:])
	case "alias":
		if len(words) == 3 {
			return "alias " + words[1].bash + "=" + words[2].bash
		}
	case "case", "coproc", "do", "done", "elif", "esac", "fi", "for", "function", "in", "let", "select", "then", "until":
		return "'" + name + "' " + joinFish(words[1:]) // These are keywords to bash.
	}
	return joinFish(words)
}

// fishFlags are the flags given to a builtin.
type fishFlags []fishWord

func (flags fishFlags) has(short, long string) bool {
	return slices.ContainsFunc(flags, func(flag fishWord) bool {
		if name, isLong := strings.CutPrefix(flag.text, "--"); isLong {
			return name == long
		}
		return strings.HasPrefix(flag.text, "-") && strings.Contains(flag.text, short)
	})
}

func (f *fishReader) set(args []fishWord) string {
	at := slices.IndexFunc(args, func(w fishWord) bool { return !strings.HasPrefix(w.keyword(), "-") })
	if at < 0 {
		return ":"
	}
	flags, values := fishFlags(args[:at]), args[at+1:]
	name, _, indexed := strings.Cut(args[at].text, "[")
	switch {
	case !isFishName(name) || args[at].value != fishText && !indexed || flags.has("q", "query") || flags.has("S", "show"):
		return "test " + joinFish(args)
	case indexed:
		delete(f.variables, name)
		return name + "=" + fishUnknown(joinFish(args[at+1:])+" "+args[at].bash)
	case flags.has("e", "erase"):
		return "unset " + joinFish(args[at:])
	case name == "argv":
		return "set -- " + joinFish(values)
	}
	old := fishWord{bash: `"${` + name + `[@]}"`, value: fishList}
	if flags.has("a", "append") {
		values = slices.Concat([]fishWord{old}, values)
	} else if flags.has("p", "prepend") {
		values = slices.Concat(values, []fishWord{old})
	}
	// Another branch may have left a list, and bash reads one word as a list too.
	if len(values) != 1 || values[0].value == fishList || f.variables[name] == fishList {
		f.variables[name] = fishList
		return name + "=(" + joinFish(values) + ")"
	}
	f.variables[name] = values[0].value
	if flags.has("x", "export") {
		return "export " + name + "=" + values[0].bash
	}
	return name + "=" + values[0].bash
}

// read keeps the names, and of the flags only the one that says where an item ends.
func (f *fishReader) read(args []fishWord) string {
	flags, names := []string{"read", "-r"}, []string{}
	if fishFlags(args).has("z", "null") {
		flags = append(flags, "-d", "''")
	}
	for _, arg := range args {
		if arg.value != fishText {
			flags = append(flags, "-p", arg.bash)
		} else if isFishName(arg.text) {
			delete(f.variables, arg.text)
			names = append(names, arg.text)
		}
	}
	return strings.Join(append(flags, names...), " ")
}

// function opens a function, with its named arguments as local variables.
func (f *fishReader) function(w *fishWriter, name fishWord, options []fishWord) {
	header := append([]fishWord{name}, options...)
	if slices.ContainsFunc(header, func(word fishWord) bool { return word.value != fishText }) {
		w.command(": " + joinFish(header))
		w.operator = ";"
	}
	if name.keyword() != name.bash || strings.Contains(name.bash, "=") {
		name.bash = "fish-function"
	}
	closer := "}"
	if slices.ContainsFunc(options, isFishEvent) {
		closer = "}; " + name.bash // A handler runs without being called.
	}
	w.open("function "+name.bash+" { ", "", closer)

	naming, position := false, 0
	for _, option := range options {
		if strings.HasPrefix(option.text, "-") {
			naming = option.text == "-a" || strings.HasPrefix(option.text, "--argument")
		} else if naming && isFishName(option.keyword()) {
			position++
			delete(f.variables, option.text)
			w.command(fmt.Sprintf(`local %s="${%d}"`, option.text, position))
			w.operator = ";"
		}
	}
}

func isFishEvent(option fishWord) bool {
	return strings.HasPrefix(option.text, "--on-") || slices.Contains([]string{"-e", "-j", "-p", "-s", "-v"}, option.text)
}
