package inline

// syntax is all that the lexer knows about a language.
type syntax struct {
	lineComments []string
	// blockComments are /* these */.
	blockComments bool
	// liveComments are MySQL's /*! comments */, whose content runs.
	liveComments bool
	// quotes are tried in order, so a longer opening comes first.
	quotes []quote
	// prefixes are the letters that may stand before a quote: Python's rb"…".
	prefixes string
	// sigils count as letters in a word.
	sigils string
	// dollarQuotes are PostgreSQL's $tag$…$tag$.
	dollarQuotes bool
	// clientCommands are lines for an SQL client itself: \connect, .tables.
	clientCommands bool
	// regexps are /…/ where an operand may start.
	regexps bool
	// operators are quotes that take any delimiter: Perl's qw(…), Ruby's %w[…].
	operators []quote
	// heredoc opens a here-document, which is read like a double-quoted string.
	heredoc string
	// bareCalls need no parentheses.
	bareCalls bool
	// dotJoins makes "." the operator that joins strings.
	dotJoins bool
	// definer is the keyword that opens a function.
	definer string
}

// quote is one way to write a string or something like one.
type quote struct {
	open, close string
	kind        kind
	// escapes lets a backslash protect the next character.
	escapes bool
	// doubled lets the closing character stand for itself when written twice.
	doubled bool
	// oneLine ends an unclosed string at the end of its line.
	oneLine bool
	// interpolation opens an interpolated expression, which ends at "}".
	interpolation string
	// variables interpolates $name.
	variables bool
	// twoParts gives an operator a second part, as in s/a/b/.
	twoParts bool
}

var (
	standardSyntax = syntax{
		lineComments: []string{"--"}, blockComments: true, sigils: "$@#", dollarQuotes: true, clientCommands: true,
		quotes: []quote{
			{open: "'", close: "'", kind: text, doubled: true},
			{open: "N'", close: "'", kind: text, doubled: true},
			{open: "E'", close: "'", kind: text, doubled: true, escapes: true},
			{open: "e'", close: "'", kind: text, doubled: true, escapes: true},
			{open: `"`, close: `"`, kind: quotedName, doubled: true},
			{open: "`", close: "`", kind: quotedName, doubled: true},
			{open: "[", close: "]", kind: quotedName, oneLine: true},
		},
	}
	mysqlSyntax = syntax{
		lineComments: []string{"-- ", "--\t", "#"}, blockComments: true, liveComments: true, sigils: "@", clientCommands: true,
		quotes: []quote{
			{open: "'", close: "'", kind: text, doubled: true, escapes: true},
			{open: `"`, close: `"`, kind: text, doubled: true, escapes: true},
			{open: "`", close: "`", kind: quotedName, doubled: true},
		},
	}
	redisSyntax = syntax{
		sigils: "!#$%&()*+,-./:<=>?@[\\]^`{|}~",
		quotes: []quote{
			{open: "'", close: "'", kind: text, escapes: true, oneLine: true},
			{open: `"`, close: `"`, kind: text, escapes: true},
		},
	}
	luaSyntax = syntax{
		lineComments: []string{"--"},
		quotes: []quote{
			{open: "'", close: "'", kind: text, escapes: true},
			{open: `"`, close: `"`, kind: text, escapes: true},
			{open: "[[", close: "]]", kind: text},
		},
	}
	pythonSyntax = syntax{
		lineComments: []string{"#"}, prefixes: "rbfuRBFU", sigils: "$", definer: "def",
		quotes: []quote{
			{open: "'''", close: "'''", kind: text, escapes: true},
			{open: `"""`, close: `"""`, kind: text, escapes: true},
			{open: "'", close: "'", kind: text, escapes: true, oneLine: true},
			{open: `"`, close: `"`, kind: text, escapes: true, oneLine: true},
		},
	}
	javascriptSyntax = syntax{
		lineComments: []string{"//", "#!"}, blockComments: true, sigils: "$", regexps: true, definer: "function",
		quotes: []quote{
			{open: "'", close: "'", kind: text, escapes: true, oneLine: true},
			{open: `"`, close: `"`, kind: text, escapes: true, oneLine: true},
			{open: "`", close: "`", kind: text, escapes: true, interpolation: "${"},
		},
	}
	rubySyntax = syntax{
		lineComments: []string{"#"}, sigils: "$@", regexps: true, heredoc: "<<", bareCalls: true, definer: "def",
		quotes: []quote{
			{open: "'", close: "'", kind: text, escapes: true},
			{open: `"`, close: `"`, kind: text, escapes: true, interpolation: "#{"},
			{open: "`", close: "`", kind: shellText, escapes: true, interpolation: "#{"},
		},
		operators: []quote{
			{open: "%q", kind: text}, {open: "%Q", kind: text, interpolation: "#{"}, {open: "%x", kind: shellText, interpolation: "#{"},
			{open: "%w", kind: wordList}, {open: "%i", kind: wordList}, {open: "%r", kind: pattern},
		},
	}
	perlSyntax = syntax{
		lineComments: []string{"#"}, sigils: "$@", regexps: true, heredoc: "<<", bareCalls: true, dotJoins: true, definer: "sub",
		quotes: []quote{
			{open: "'", close: "'", kind: text, escapes: true},
			{open: `"`, close: `"`, kind: text, escapes: true, variables: true},
			{open: "`", close: "`", kind: shellText, escapes: true, variables: true},
		},
		operators: []quote{
			{open: "qq", kind: text, variables: true}, {open: "qx", kind: shellText, variables: true},
			{open: "qw", kind: wordList}, {open: "qr", kind: pattern}, {open: "q", kind: text}, {open: "m", kind: pattern},
			{open: "s", kind: pattern, twoParts: true}, {open: "tr", kind: pattern, twoParts: true}, {open: "y", kind: pattern, twoParts: true},
		},
	}
	phpSyntax = syntax{
		lineComments: []string{"//", "#"}, blockComments: true, sigils: `$\`, heredoc: "<<<", dotJoins: true, definer: "function",
		quotes: []quote{
			{open: "'", close: "'", kind: text, escapes: true},
			{open: `"`, close: `"`, kind: text, escapes: true, variables: true},
			{open: "`", close: "`", kind: shellText, escapes: true, variables: true},
		},
	}
	awkSyntax = syntax{
		lineComments: []string{"#"}, sigils: "$", regexps: true, definer: "function",
		quotes: []quote{{open: `"`, close: `"`, kind: text, escapes: true, oneLine: true}},
	}
)
