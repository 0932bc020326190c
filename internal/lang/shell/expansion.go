package shell

import (
	"cmp"
	"io"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// maxSpelling shortens the source of a gap, which is only there to be shown.
const maxSpelling = 80

// expansion expands one word of the source.
type expansion struct {
	*Reader
	vars environ
	// outputs holds the value of each substitution, which is read only once
	// however often braces and globs expand the word.
	outputs map[syntax.Node]string
}

// newExpansion reads the substitutions in word, and returns the word with a
// marker in place of each part that cannot be worked out.
func (r *Reader) newExpansion(word *syntax.Word, f frame, asFields bool) (*expansion, *syntax.Word) {
	e := &expansion{Reader: r, outputs: r.substitutions(word, f)}
	parts := word.Parts
	if r.dialect == Zsh {
		parts = e.zshParts(parts, asFields)
	}
	resolved := &syntax.Word{Parts: e.resolve(parts)}
	e.vars = environ{r: r}
	return e, resolved
}

func (e *expansion) config() *expand.Config {
	return &expand.Config{
		Env: &e.vars,
		CmdSubst: func(w io.Writer, node *syntax.CmdSubst) error {
			e.vars.unknown = e.vars.unknown || e.gaps.within(e.outputs[node])
			_, err := io.WriteString(w, e.outputs[node])
			return err
		},
		ProcSubst:  func(node *syntax.ProcSubst) (string, error) { return e.outputs[node], nil },
		ExtGlob:    true,
		GlobStar:   e.globStar,
		DotGlob:    e.dotGlob,
		NoCaseGlob: e.noCaseGlob,
	}
}

// fields expands words as the arguments of a command.
func (r *Reader) fields(f frame, words ...*syntax.Word) []Word {
	if r.dialect == Zsh {
		return r.zshFields(f, words)
	}
	return r.bashFields(f, words...)
}

func (r *Reader) bashFields(f frame, words ...*syntax.Word) []Word {
	if r.refusesBraces(words) {
		return nil
	}
	fields := make([]Word, 0, len(words))
	for _, word := range words {
		if text := word.Lit(); isPlain(text) {
			r.spend(1, len(text))
			fields = append(fields, r.gaps.decode(text))
			continue
		}
		e, resolved := r.newExpansion(word, f, true)
		for _, variant := range r.braces(resolved) {
			switch text := variant.Lit(); {
			case r.err != nil:
			case isPlain(text) && !r.gaps.within(text):
				r.spend(1, len(text))
				fields = append(fields, Literal(text))
			default:
				fields = e.appendFields(fields, variant)
			}
		}
	}
	return fields
}

// isPlain reports whether unquoted text is a word that expands to itself.
func isPlain(text string) bool { return text != "" && !strings.ContainsAny(text, `\{*?[~(`) }

// appendFields expands a word that has no braces left.
func (e *expansion) appendFields(fields []Word, word *syntax.Word) []Word {
	texts, err := expand.Fields(e.config(), word)
	if err != nil {
		return append(fields, Unknown(Gap{Source: e.shortSource(word)}))
	}
	texts, pattern := e.glob(word, texts)
	quoted := hasPart[*syntax.DblQuoted](word)
	fields = slices.Grow(fields, len(texts))
	for _, text := range texts {
		if !e.spend(1, len(text)) {
			break
		}
		field := e.finish(text)
		if feed := field.Feed(); feed != nil && !quoted && pattern == "" {
			field = e.splitAtIFS(*feed)
		}
		field.Glob = cmp.Or(pattern, field.Glob)
		fields = append(fields, field)
	}
	return fields
}

func (e *expansion) finish(text string) Word {
	word := e.gaps.decode(text)
	word.Glob, word.Listed = e.vars.glob, e.vars.listed
	return word
}

// splitAtIFS says how the shell cuts the output behind an unquoted gap.
func (r *Reader) splitAtIFS(feed Gap) Word {
	separators := r.value("IFS")
	if r.dialect == Fish {
		separators = "\n"
	}
	switch separators {
	case " \t\n":
		feed.Split = AtBlanks
	case "\n", "\n\t", "\t\n", "\n\b":
		feed.Split = AtLines
	default:
		feed.Split, feed.From = AtBlanks, nil
	}
	return Unknown(feed)
}

// single expands a word that is neither split nor globbed, such as an assigned value.
func (r *Reader) single(word *syntax.Word, f frame, how func(*expand.Config, *syntax.Word) (string, error)) Word {
	if word == nil {
		return Word{}
	}
	e, resolved := r.newExpansion(word, f, false)
	text, err := how(e.config(), resolved)
	if !r.spend(1, len(text)) || err != nil {
		return Unknown(Gap{Source: r.shortSource(word)})
	}
	return e.finish(text)
}

// substitutions reads the commands inside node, and returns what each
// substitution expands to.
func (r *Reader) substitutions(node syntax.Node, f frame) map[syntax.Node]string {
	var outputs map[syntax.Node]string
	syntax.Walk(node, func(node syntax.Node) bool {
		var value Word
		switch node := node.(type) {
		case *syntax.CmdSubst:
			value = r.commandOutput(node, f)
		case *syntax.ProcSubst:
			stream := r.capture(node.Stmts, f.concurrent()).input()
			value = Unknown(Gap{Source: r.shortSource(node), Stream: &stream})
		case *syntax.ExtGlob:
			r.hiddenSubstitutions(node.Pattern.Value, f)
			return false
		default:
			return true
		}
		if outputs == nil {
			outputs = map[syntax.Node]string{}
		}
		outputs[node] = r.gaps.encode(value)
		return false
	})
	return outputs
}

func (r *Reader) commandOutput(node *syntax.CmdSubst, f frame) Word {
	out := r.capture(node.Stmts, f)
	if !out.partial {
		return Join(out.texts, "")
	}
	source := r.shortSource(node)
	if r.options.AssumeEmpty {
		r.assume(source)
		return Word{}
	}
	return Unknown(Gap{Source: source, From: out.input().From})
}

// hiddenSubstitutions reads the commands in text that the parser keeps as a
// literal but a shell expands.
func (r *Reader) hiddenSubstitutions(text string, f frame) {
	if word, err := syntax.NewParser().Document(strings.NewReader(text)); err == nil && word != nil {
		r.substitutions(word, f)
	}
}

// shortSource returns the source of a node, shortened.
func (r *Reader) shortSource(node syntax.Node) string {
	text := r.gaps.decode(r.source(node)).Text
	if line, _, cut := strings.Cut(text, "\n"); cut || len(line) > maxSpelling {
		return strings.ToValidUTF8(line[:min(len(line), maxSpelling)], "") + "…"
	}
	return text
}

// source prints a node as shell text, with its markers.
func (r *Reader) source(node syntax.Node) string {
	var text strings.Builder
	_ = syntax.NewPrinter().Print(&text, node) // It fails only for kinds of node that never get here.
	r.spend(0, text.Len())
	return text.String()
}

// braces returns the words that the braces of one word stand for. If they are
// too many its ranges become unknown, since only a list can hide a flag or a name.
func (r *Reader) braces(word *syntax.Word) []*syntax.Word {
	if r.err != nil { // The line is refused already, and each further word could cost 10,000.
		return nil
	}
	syntax.SplitBraces(word)
	words, ok := braceWords(word)
	if !ok {
		words, ok = braceWords(r.withoutRanges(word))
	}
	if !ok {
		r.Refuse(&LimitError{"words from the brace lists of one word", maxBraceWords})
	}
	return words
}

func braceWords(word *syntax.Word) (words []*syntax.Word, ok bool) {
	parts := 0
	for variant, err := range expand.BracesSeq(nil, word) {
		if err != nil || len(words) == maxBraceWords || parts > maxExpandedWords {
			return nil, false
		}
		words, parts = append(words, variant), parts+len(variant.Parts)
	}
	return words, true
}

func (r *Reader) withoutRanges(word *syntax.Word) *syntax.Word {
	parts := slices.Clone(word.Parts)
	for i, part := range parts {
		switch braces, ok := part.(*syntax.BraceExp); {
		case !ok:
		case braces.Sequence:
			source := "{" + braces.Elems[0].Lit() + ".." + braces.Elems[1].Lit() + "}"
			parts[i] = &syntax.Lit{Value: r.gaps.marker(&Gap{Source: source, Split: AtBlanks})}
		default:
			list := &syntax.BraceExp{}
			for _, element := range braces.Elems {
				list.Elems = append(list.Elems, r.withoutRanges(element))
			}
			parts[i] = list
		}
	}
	return &syntax.Word{Parts: parts}
}
