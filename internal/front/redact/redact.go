// Package redact makes a checked line fit to be stored.
//
// No list of secrets is ever complete, so it works the other way round. It keeps
// what the guard understood: programs, subcommands, the names of flags and
// variables, the targets of effects and of matched rules, and the heads of
// matched statements. Every other word becomes "***". The line is rewritten as it
// was typed, so the value of a variable is never in it.
//
// It also keeps:
//   - the value of a flag that names a target or a place, such as --namespace;
//   - the calls in inline code that act on a target;
//   - the words that a matched regex check spells out;
//   - a URL that is a target, less its login and query values, and the host of any other.
//
// A script inside ssh, sh -c or eval is treated like the line itself.
//
// A secret is not masked when:
//   - it is typed as a target, such as a file name or a ref, and is no long random string;
//   - it reads as a program, a subcommand or a flag, as the letters of -aXYZ do;
//   - it equals a kept word of the same line.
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
