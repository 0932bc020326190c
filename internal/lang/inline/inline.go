// Package inline says what a program in another language would do: an SQL,
// Redis or Mongo statement, or a one-liner given to an interpreter.
//
// It reads only as much of each language as it takes to tell a call or a
// statement from a string or a comment that mentions one. Text that it
// cannot follow has no effects. Its time is linear in the text: one that would
// take longer ends in a [Limit].
//
// In a scripting language it does not model control flow, the code of imported
// modules, or calls to a class's own methods. It does not see code that is
// encoded, or a function whose name is computed. A one-liner's arguments are unknown.
package inline

import (
	"strings"
)

// Language names what a text is written in.
type Language string

// The languages. Statements are only ever in the first three.
const (
	SQL   Language = "sql"
	Redis Language = "redis"
	Mongo Language = "mongo"

	// MySQL is SQL in which "#" starts a comment and a backslash escapes a quote.
	MySQL      Language = "mysql"
	Python     Language = "python"
	JavaScript Language = "javascript"
	Ruby       Language = "ruby"
	Perl       Language = "perl"
	PHP        Language = "php"
	Awk        Language = "awk"
)

// Effect is one thing that a program does: a Statement, a Command or a Script.
// Only one of them, or else Unresolved or Limit, is set.
type Effect struct {
	// Statement is a database operation, reduced to the lower-case words that
	// rules match: "drop table users".
	Statement []string
	// Language is that of the Statement, which need not be the program's.
	Language Language
	// Command is the shell command that a call runs or amounts to:
	// shutil.rmtree("data") is "rm -r -- data".
	Command []Argument
	// Script is text that the program hands to a shell, or a command that needs
	// one to be understood, such as a deletion under the home folder.
	Script string
	// Unresolved is set on at most one effect. That is the first, because the
	// changes that it stands for may come before any other.
	Unresolved *Unresolved
	// Limit is set on the last effect of a text that could not be followed to its
	// end. Such a text is never safe.
	Limit *Limit
}

// Argument is one word of an equivalent command.
type Argument struct {
	Text string
	// Computed is set when Text is the source of an expression, not its value.
	Computed bool
	// Many is set when a computed word may stand for every file in a listing.
	Many bool
}

// Read returns what a text would do, in order.
func Read(language Language, text string) []Effect { return Origin{}.Read(language, text) }

// Read is like the function of that name, for the text of a file.
func (o Origin) Read(language Language, text string) []Effect {
	text = strings.TrimPrefix(text, "\ufeff")
	switch language {
	case SQL:
		return readSQL(&standardSyntax, text)
	case MySQL:
		return readSQL(&mysqlSyntax, text)
	case Redis:
		return readRedis(text)
	case Mongo, JavaScript:
		return readProgram(language, &javascriptSyntax, text, o)
	case Python, Ruby, Perl, PHP, Awk:
		syntaxes := map[Language]*syntax{Python: &pythonSyntax, Ruby: &rubySyntax, Perl: &perlSyntax, PHP: &phpSyntax, Awk: &awkSyntax}
		return readProgram(language, syntaxes[language], text, o)
	}
	return nil
}

func statement(language Language, words ...string) Effect {
	return Effect{Language: language, Statement: words}
}

const (
	// maxDepth is how deep expressions, and texts inside texts, may nest.
	maxDepth = 200
	// maxCopied is how many bytes of values and texts may be used a second time.
	// It stops the growth of a = a + a.
	maxCopied = 16 << 20
	// overhead is what a part of a string or a member of a list counts for, besides its text.
	overhead = 64
	// callOverhead is what following a call counts for, besides the function's body.
	callOverhead = 512
)

// Limit is a bound on the work of reading a text.
type Limit struct {
	What string
	Max  int
}

// budget keeps the work linear in the text. Once it is exceeded, reading stops.
type budget struct {
	depth, copied int
	exceeded      *Limit
}

// spend counts bytes that are used once more, and reports whether reading may go on.
func (b *budget) spend(bytes int) bool {
	b.copied += bytes
	switch {
	case b.exceeded != nil:
	case b.depth > maxDepth:
		b.exceeded = &Limit{"levels of nesting in inline code", maxDepth}
	case b.copied > maxCopied:
		b.exceeded = &Limit{"bytes reused in inline code", maxCopied}
	}
	return b.exceeded == nil
}

// close adds the effect that reports an exceeded limit.
func (b *budget) close(effects []Effect) []Effect {
	if b.exceeded != nil {
		return append(effects, Effect{Limit: b.exceeded})
	}
	return effects
}
