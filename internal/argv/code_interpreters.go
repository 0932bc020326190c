package argv

import (
	"strings"

	"shellfirm/internal/inline"
	"shellfirm/internal/shell"
)

func interpreter(program string) (codeReader, bool) {
	var r codeReader
	switch strings.TrimRight(program, "0123456789.") { // python3.12, php8.3
	case "python", "pypy", "ipython":
		r = codeReader{language: inline.Python, flags: []string{"-c"}, files: []string{"-m"}}
		r.grammar.Valued = []string{"-W", "-X", "--check-hash-based-pycs"}
	case "node", "nodejs", "tsx", "ts-node", "bun":
		r = codeReader{language: inline.JavaScript, flags: []string{"-e", "--eval"}, idle: []string{"--check"}, operands: nodeOperands}
		r.grammar.Valued = []string{
			"-r", "--require", "--import", "--loader", "--input-type", "--env-file", "-C", "--conditions",
			"--tsconfig", "-P", "--project", "-O", "--compilerOptions", "--preload", "--cwd",
		}
	case "ruby", "jruby":
		r = codeReader{language: inline.Ruby, flags: []string{"-e"}, idle: []string{"-c"}}
		r.grammar = Grammar{Valued: []string{"-r", "-I", "-C", "-E"}, Attached: []string{"-i", "-F", "-x", "-W", "-K"}}
	case "perl":
		r = codeReader{language: inline.Perl, flags: []string{"-e", "-E"}, idle: []string{"-c"}}
		r.grammar = Grammar{Valued: []string{"-I"}, Attached: []string{"-i", "-F", "-x", "-M", "-m", "-C", "-D", "-V"}}
	case "php":
		r = codeReader{
			language: inline.PHP, flags: []string{"-r", "--run", "-B", "-R", "-E"}, files: []string{"-f", "--file", "-F"},
			idle: []string{"-l", "--syntax-check"},
		}
		r.grammar.Valued = []string{"-d", "--define", "-c", "--php-ini", "-z"}
	case "awk", "gawk", "mawk", "nawk":
		r = codeReader{language: inline.Awk, flags: []string{"-e", "--source"}, files: []string{"-f", "--file"}, operands: codeOperand}
		r.grammar.Valued = []string{"-F", "--field-separator", "-v", "--assign", "-i", "--include"}
	default:
		return r, false
	}
	r.grammar.InOrder = true
	if r.operands == nil {
		r.operands = scriptOperand
	}
	return r, true
}

// nodeOperands knows that -p takes code only when there is no -e to take it.
func nodeOperands(args Args) ([]shell.Word, bool) {
	switch {
	case args.Has("-p", "--print"):
		return codeOperand(args)
	case len(args.Operands) > 1 && args.Operands[0].Is("run"): // bun run -
		return scriptOperand(args.After(1))
	}
	return scriptOperand(args)
}
