package inline_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"shellfirm/internal/lang/inline"
)

func TestUnresolved(t *testing.T) {
	const exact, edits, moves = "nothing", "edits", "moves"
	for _, test := range []struct {
		language   inline.Language
		text, want string
	}{
		{inline.Python, `print(open('f.txt').read().replace('a', 'b'))`, exact},
		{inline.Python, `open('f.txt', 'w').write('a'); os.rename('f.txt', 'g'); os.remove('g')`, exact},
		{inline.Python, `df.rename(columns={'a': 'f.txt'}); print("os.rename")`, exact},
		{inline.Python, `open('f.txt', 'a')`, edits},
		{inline.Python, `open('f.txt', mode='r+b')`, edits},
		{inline.Python, `s = open('f.txt').read(); open('f.txt', 'w').write(s)`, edits},
		{inline.Python, `(root() / 'f.txt').write_text('')`, edits},
		{inline.Python, `find('f.txt').open('w')`, edits},
		{inline.Python, `os.chmod('f.txt', 0)`, edits},
		{inline.Python, `os.open('f.txt', os.O_WRONLY | os.O_TRUNC)`, edits},
		{inline.Python, `fileinput.input('f.txt', inplace=True)`, edits},
		{inline.Python, `for f in glob('f.txt'): os.remove(f)`, edits},
		{inline.Python, `shutil.copytree('g', 'f.txt')`, edits},
		{inline.Python, `shutil.move(find('f.txt'), 'g')`, edits},
		{inline.Python, `shutil.move('f.txt', sys.argv[1])`, moves},
		{inline.Python, `Path('f.txt').replace(other)`, moves},
		{inline.Python, `pool.submit(shutil.move, 'f.txt', 'g')`, moves},
		{inline.JavaScript, `process.stdout.write(fs.readFileSync('f.txt', 'utf8'))`, exact},
		{inline.JavaScript, `fs.appendFileSync('f.txt', '')`, edits},
		{inline.JavaScript, `fs.writeFileSync('f.txt', '', {flag: 'a'})`, edits},
		{inline.JavaScript, `Deno.rename('f.txt', 'g')`, moves},
		{inline.Ruby, `File.open('f.txt', 'a') { |f| f.puts 1 }`, edits},
		{inline.Ruby, `IO.write('f.txt', '')`, edits},
		{inline.Perl, `open(F, '<f.txt')`, exact},
		{inline.Perl, `open(F, '>>f.txt')`, edits},
		{inline.Perl, `chmod 0, qw(f.txt)`, edits},
		{inline.Perl, `rename 'f.txt', 'g'`, moves},
		{inline.PHP, `file_put_contents('f.txt', '', FILE_APPEND);`, edits},
	} {
		got := exact
		if effects := inline.Read(test.language, test.text); len(effects) > 0 && effects[0].Unresolved != nil {
			if got = edits; effects[0].Unresolved.Moves {
				got = moves
			}
			if names := effects[0].Unresolved.Names; !slices.Contains(names, "f.txt") {
				t.Errorf("%s: the file is not among %q", test.text, names)
			}
		}
		if got != test.want {
			t.Errorf("%s: got %s, want %s", test.text, got, test.want)
		}
	}
}

func TestManyLiteralsDoNotHideAChangedPath(t *testing.T) {
	var text strings.Builder
	for i := range 5000 {
		fmt.Fprintf(&text, "print('%d')\n", i)
	}
	effects := inline.Read(inline.Python, text.String()+"open(Path('a') / 'b', 'a'); os.chmod('c', 0)")
	if names := effects[0].Unresolved.Names; len(effects) != 1 || names[0] != "a/b" || len(names) > 2000 {
		t.Errorf("got %d effects and %d names, the first %q", len(effects), len(names), names[0])
	}
}
