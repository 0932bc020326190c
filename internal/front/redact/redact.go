// Package redact makes a checked line fit to be stored.
//
// No list of secrets is ever complete, so it works the other way round. It keeps
// what the guard understood: programs, subcommands, the names of flags and
// variables, the targets of effects and of matched rules, and the heads of
// matched statements. Every other word becomes "***". The line is rewritten as it
// was typed, so the value of a variable is never in it.
package redact

import (
	"strings"

	"shellfirm/internal/guard"
	"shellfirm/internal/lang/shell"
)

const masked = "***"

// Line returns the line of an assessment with all that was not understood masked.
// No rule need have matched. Without a plan, only programs and flags are left.
func Line(a guard.Assessment) string {
	const workPerByte, spareWork = 8, 1 << 20
	line := a.Line
	if len(line) > shell.MaxLineBytes {
		return Line(guard.Assessment{Line: strings.ToValidUTF8(line[:shell.MaxLineBytes], "")}) + "…"
	}
	m := masker{understood: understand(a), work: workPerByte*len(line) + spareWork}
	return m.tokens(split(line))
}
