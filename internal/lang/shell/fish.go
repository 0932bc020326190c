package shell

import (
	"slices"
	"strings"
)

// The parser knows no fish, so a fish line is first rewritten as bash that runs
// the same commands with the same words. The result is only ever read. Where
// bash has no way to say something, the translation keeps every command and
// makes the value unknown.

// maxFishNesting bounds the recursion through substitutions and indexes.
const maxFishNesting = 32

// fishToBash translates any text, valid fish or not, in linear time.
func fishToBash(line string, variables map[string]Value) string {
	f := &fishReader{rest: line, variables: map[string]fishValue{}}
	for name, value := range variables {
		if value.List != nil {
			f.variables[name] = fishList
		}
	}
	bash := f.script()
	if f.tooDeep != "" {
		// The commands of what was too deep to follow are still there to see.
		flatten := strings.NewReplacer("(", ";", ")", ";", "[", " ", "{", " ", `"`, "", "'", "", "#", "")
		f.rest = flatten.Replace(f.tooDeep)
		bash += "\n" + f.script()
	}
	return bash
}

// fishReader consumes fish text from the front.
type fishReader struct {
	rest  string
	depth int
	// tooDeep is the text from the point where maxFishNesting was reached.
	tooDeep string
	// variables says what the line has stored in each variable that it sets.
	variables map[string]fishValue
}

// fishStatement is the text between two operators.
type fishStatement struct {
	words     []fishWord
	redirects string
	// operator follows the statement, in its bash spelling.
	operator string
}

// script translates up to the ")" that closes a substitution, or else the end.
func (f *fishReader) script() string {
	var w fishWriter
	for f.rest != "" {
		if !f.take(")") {
			f.translate(&w, f.statement())
		} else if f.depth > 0 {
			break
		}
	}
	return w.close()
}

func (f *fishReader) statement() fishStatement {
	var s fishStatement
	var redirects strings.Builder
	commandNext := true
	for {
		f.skipBlanks()
		if s.operator = f.operator(len(s.words) > 0); s.operator != "" {
			break
		}
		if redirect := f.redirect(); redirect != "" {
			redirects.WriteString(" " + redirect)
			continue
		}
		word := f.wordOrBrace(commandNext)
		commandNext = commandNext && slices.Contains(fishPrefixes, word.keyword())
		s.words = append(s.words, word)
	}
	s.redirects = redirects.String()
	return s
}

// fishPrefixes are the keywords that another command follows directly.
var fishPrefixes = []string{"and", "or", "not", "!", "time", "begin", "if", "else", "while"}

// wordOrBrace reads a word, and fish 4's "{ … }" as "begin … end".
func (f *fishReader) wordOrBrace(commandNext bool) fishWord {
	if f.take("}") {
		return fishWord{bash: "end", text: "end"}
	}
	if inside, ok := strings.CutPrefix(f.rest, "{"); ok && commandNext {
		if i := strings.IndexAny(inside, " \t\n;,${}"); i >= 0 && strings.IndexByte(" \t\n;", inside[i]) >= 0 {
			f.rest = inside
			return fishWord{bash: "begin", text: "begin"}
		}
	}
	return f.word("")
}

// skipBlanks also skips continued lines and comments.
func (f *fishReader) skipBlanks() {
	for continued := false; ; {
		f.takeAny(" \t\r")
		switch {
		case f.take("\\\n"):
			continued = true
		case strings.HasPrefix(f.rest, "#"):
			f.takeUntil("\n")
			if continued {
				f.take("\n")
			}
		default:
			return
		}
	}
}

// operator reads what ends a statement, if that comes next.
func (f *fishReader) operator(started bool) string {
	switch {
	case f.rest == "", f.rest[0] == ')', f.rest[0] == '}' && started, f.take(";"), f.take("\n"):
		return ";"
	case f.take("&&"):
		return "&&"
	case f.take("||"):
		return "||"
	case f.take("&|"), f.take("|&"), f.take("2>|"):
		return "|&"
	case f.take("|"), f.take(">|"), f.take("1>|"):
		return "|"
	case !strings.HasPrefix(f.rest, "&>") && f.take("&"):
		return "&"
	}
	return ""
}

// redirect reads a redirection with its target, if one comes next.
func (f *fishReader) redirect() string {
	start := f.rest
	stream := f.takeAny(fishDigits)
	if stream == "" && f.take("&") {
		stream = "&"
	}
	// Each arrow comes with its spelling in bash. ">?" never overwrites, and nor does ">>".
	for _, arrow := range [][2]string{{">>?", ">>"}, {">>", ">>"}, {">?", ">>"}, {">&", ">&"}, {"<&", "<&"}, {">", ">"}, {"<?", "<"}, {"<", "<"}} {
		if f.take(arrow[0]) {
			f.skipBlanks()
			return stream + arrow[1] + f.word("").bash
		}
	}
	f.rest = start
	return ""
}

// translate writes one statement, which may open or close blocks.
func (f *fishReader) translate(w *fishWriter, s fishStatement) {
	words := w.prefixes(s.words)
	if len(words) == 0 && s.redirects == "" {
		return
	}
	keyword, args := "", words
	if len(words) > 0 {
		keyword, args = words[0].keyword(), words[1:]
	}
	switch {
	case keyword == "end" && len(w.blocks) > 0:
		w.end()
	case keyword == "for" && len(args) >= 2 && isFishName(args[0].keyword()):
		delete(f.variables, args[0].text)
		w.open("for "+args[0].text+" in "+joinFish(args[2:]), "do", "done")
	case keyword == "switch":
		// Which case runs is not worked out, so each is a branch that may.
		w.open("if "+joinFish(words), "then", "fi")
	case keyword == "case" && w.inIf():
		w.branch(`elif \case `+joinFish(args), "then")
	case keyword == "function" && len(args) > 0:
		f.function(w, args[0], args[1:])
		return
	default:
		w.command(f.command(words))
	}
	w.out.WriteString(s.redirects)
	w.operator = s.operator
}

func (f *fishReader) take(prefix string) (found bool) {
	f.rest, found = strings.CutPrefix(f.rest, prefix)
	return found
}

// takeAny consumes and returns a run of the given characters.
func (f *fishReader) takeAny(chars string) string {
	return f.takeBytes(len(f.rest) - len(strings.TrimLeft(f.rest, chars)))
}

// takeUntil consumes and returns all that precedes any of the given characters.
func (f *fishReader) takeUntil(chars string) string {
	if i := strings.IndexAny(f.rest, chars); i >= 0 {
		return f.takeBytes(i)
	}
	return f.takeBytes(len(f.rest))
}

func (f *fishReader) takeBytes(n int) (taken string) {
	n = min(n, len(f.rest))
	taken, f.rest = f.rest[:n], f.rest[n:]
	return taken
}
