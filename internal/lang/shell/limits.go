package shell

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"mvdan.cc/sh/v3/syntax"
)

// Past one of these limits a line is refused with a [*LimitError].
const (
	// MaxLineBytes is the size of the longest line that is read.
	MaxLineBytes = 1 << 20
	// MaxDepth bounds the nesting of blocks, substitutions, functions and scripts.
	MaxDepth = 200

	maxStatements    = 100_000
	maxExpandedWords = 1_000_000
	maxExpandedBytes = 32 << 20
	maxBraceWords    = 10_000 // from one word, not counting its ranges
	maxChain         = 10_000 // the parser's own bound on the height of its tree
	// maxSeconds catches whatever the others let through.
	maxSeconds = 3
)

// Past one of these the words concerned become unknown, and the line is still judged.
const (
	maxGlobEntries  = 250_000 // folder entries read for the globs of a line
	maxGlobMatches  = 20_000  // in one folder
	maxIterations   = 2_000   // unrolled over all the loops of a line
	maxValues       = 32      // that a variable keeps from before a branch
	maxSupposed     = 5_000   // commands read again with other values, on a line
	maxCombinations = 32      // of the values of the variables in one statement
	maxPatternWork  = 1 << 24 // the length of a value times that of the pattern in ${name#pattern}
)

// LimitError reports a line that is too large or too deep to be judged.
// Such a line is never safe.
type LimitError struct {
	// What names the limit, such as "bytes" or "levels of nesting".
	What string
	Max  int
}

func (e *LimitError) Error() string {
	return fmt.Sprintf("the command is past the limit of %d %s", e.Max, e.What)
}

// work counts what reading a line has cost so far.
type work struct {
	start time.Time

	depth, statements, words, bytes, iterations, supposed int
}

// spend counts expanded words and bytes, and reports whether reading may go on.
func (r *Reader) spend(words, bytes int) bool {
	r.work.words += words
	r.work.bytes += bytes
	switch {
	case r.err != nil:
	case r.work.depth > MaxDepth:
		r.err = &LimitError{"levels of nesting", MaxDepth}
	case r.work.statements > maxStatements:
		r.err = &LimitError{"commands", maxStatements}
	case r.following && (r.work.statements > maxFollowedStatements || time.Since(r.work.start) > maxFollowedTime):
		r.err = &LimitError{"commands in the files that it runs", maxFollowedStatements}
	case r.work.words > maxExpandedWords:
		r.err = &LimitError{"expanded words", maxExpandedWords}
	case r.work.bytes > maxExpandedBytes:
		r.err = &LimitError{"expanded bytes", maxExpandedBytes}
	case time.Since(r.work.start) > maxSeconds*time.Second: // A timer would cost every line a thread.
		r.err = &LimitError{"seconds to read it", maxSeconds}
	case r.ctx.Err() != nil:
		r.err = context.Cause(r.ctx)
	}
	return r.err == nil
}

// Refuse ends the reading at a limit, unless it has ended already.
func (r *Reader) Refuse(limit *LimitError) { r.err = cmp.Or[error](r.err, limit) }

// Charge counts text that was put together outside the reader against the limits
// of the line, and reports whether it is within them.
func (r *Reader) Charge(text Word) bool { return r.spend(len(text.Gaps()), len(text.Text)) }

// Admit counts a command that was found inside another against the limits of the
// line, and reports whether it is within them.
func (r *Reader) Admit(cmd *Command) bool {
	if len(cmd.Via) > MaxDepth {
		r.Refuse(&LimitError{"levels of wrappers", MaxDepth})
	}
	if len(cmd.Via) == len(r.via) {
		return r.err == nil // It is the shell's own command, and counted already.
	}
	r.work.statements++
	bytes := 0
	for _, word := range cmd.Words {
		bytes += len(word.Text)
	}
	return r.spend(len(cmd.Words), bytes)
}

// mayUnroll reports whether a loop may take one more iteration. Unrolling stops
// well short of the limits, so that an ordinary loop never causes a refusal.
func (r *Reader) mayUnroll() bool {
	w := &r.work
	w.iterations++
	return w.iterations <= maxIterations &&
		w.statements < maxStatements/2 && w.words < maxExpandedWords/2 && w.bytes < maxExpandedBytes/2
}

// holdsTooManyCommands reports whether text spells out more commands than may be read.
// Only the parser can tell an operator from quoted text, but its tree is some 200 times the
// size of the text. So it gets the shortest start that could be past the limit, and then longer ones.
func holdsTooManyCommands(text string, language syntax.LangVariant) bool {
	if len(text) < 2*maxStatements {
		return false
	}
	isOperator := func(at int) bool { return at < len(text) && strings.IndexByte(";&|\n)`", text[at]) >= 0 }
	ends, enough := 0, maxStatements+MaxDepth
	for at := 1; at <= len(text); at++ {
		if isOperator(at) && !isOperator(at-1) {
			ends++
		}
		if ends < enough && (at < len(text) || ends < maxStatements) {
			continue
		}
		stmts, _ := parseAs(text[:at], language, MaxDepth) // What stands before an error still counts.
		count := 0
		syntax.Walk(&syntax.File{Stmts: stmts}, func(node syntax.Node) bool {
			if _, isStatement := node.(*syntax.Stmt); isStatement {
				count++
			}
			return count <= maxStatements
		})
		if count > maxStatements {
			return true
		}
		enough *= 2
	}
	return false
}

// refusesBraces refuses words whose braces stand for more than may be expanded, without expanding any.
func (r *Reader) refusesBraces(words []*syntax.Word) bool {
	if len(words)*maxBraceWords <= maxExpandedWords {
		return false
	}
	total := 0
	for _, word := range words {
		if split := (syntax.Word{Parts: slices.Clone(word.Parts)}); syntax.SplitBraces(&split) {
			total += countBraceWords(&split) % (maxBraceWords + 1) // A word with too many is not expanded.
		}
	}
	return total > maxExpandedWords && !r.spend(total, 0)
}

// countBraceWords counts up to one more than [maxBraceWords]. A range of letters or with a step counts as one.
func countBraceWords(word *syntax.Word) int {
	count := 1
	for _, part := range word.Parts {
		braces, ok := part.(*syntax.BraceExp)
		if !ok {
			continue
		}
		choices := 0
		if !braces.Sequence {
			for _, element := range braces.Elems {
				choices += countBraceWords(element)
			}
		} else if len(braces.Elems) == 2 {
			from, _ := strconv.ParseInt(braces.Elems[0].Lit(), 10, 32)
			to, _ := strconv.ParseInt(braces.Elems[1].Lit(), 10, 32)
			choices = int(max(to-from, from-to)) + 1
		}
		count = min(count*max(choices, 1), maxBraceWords+1)
	}
	return count
}
