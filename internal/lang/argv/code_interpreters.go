package argv

import (
	"path"
	"strings"

	"shellfirm/internal/lang/inline"
	"shellfirm/internal/lang/shell"
)

func interpreter(program string) (codeReader, bool) {
	r := codeReader{scripted: true}
	switch strings.TrimRight(program, "0123456789.") { // python3.12, php8.3
	case "python", "py", "pypy", "ipython":
		r.language, r.flags, r.files = inline.Python, "-c", "-m"
		r.grammar = Grammar{Valued: list("-W -X --check-hash-based-pycs"), final: list("-c -m")}
	case "node", "nodejs", "tsx", "ts-node", "bun":
		r.language, r.flags, r.idle, r.operands, r.chdir = inline.JavaScript, "-e --eval", "--check", printedCode, "--cwd"
		r.grammar = Valued("-r --require --import --loader --input-type --env-file -C --conditions --tsconfig -P --project -O --compilerOptions --preload")
	case "ruby", "jruby":
		r.language, r.flags, r.idle, r.chdir = inline.Ruby, "-e", "-c", "-C"
		r.grammar = Grammar{Valued: list("-r -I -E"), Attached: list("-i -F -x -W -K")}
	case "perl":
		r.language, r.flags, r.idle = inline.Perl, "-e -E", "-c"
		r.grammar = Grammar{Valued: list("-I"), Attached: list("-i -F -x -M -m -C -D -V")}
	case "php":
		r.language, r.flags, r.files, r.idle = inline.PHP, "-r --run -B -R -E", "-f --file -F", "-l --syntax-check"
		r.grammar = Valued("-d --define -c --php-ini -z -S -t")
	case "awk", "gawk", "mawk", "nawk":
		r = codeReader{language: inline.Awk, flags: "-e --source", files: "-f --file", operands: codeOperand}
		r.grammar = Valued("-F --field-separator -v --assign -i --include")
	default:
		return r, false
	}
	r.grammar.InOrder = true
	return r, true
}

// printedCode returns the operand of node's -p, which is code only when there is no -e.
func printedCode(args Args) ([]shell.Word, bool) {
	if args.Has("-p", "--print") {
		return codeOperand(args)
	}
	return nil, true
}

// scriptLanguage returns the language that a file's name stands for, or "".
func scriptLanguage(name string) inline.Language {
	switch path.Ext(name) {
	case ".py":
		return inline.Python
	case ".js", ".mjs", ".cjs", ".ts", ".mts":
		return inline.JavaScript
	case ".rb":
		return inline.Ruby
	case ".pl":
		return inline.Perl
	case ".php":
		return inline.PHP
	}
	return ""
}
