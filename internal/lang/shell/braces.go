package shell

import (
	"slices"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// braces returns the words that the braces of one word stand for. If they are
// too many its ranges become unknown, since only a list can hide a flag or a name.
func (r *Reader) braces(word *syntax.Word) []*syntax.Word {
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
