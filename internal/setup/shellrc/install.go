package shellrc

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"shellfirm/internal/sys/host"
	"shellfirm/internal/sys/userfile"
)

// marker starts the block that init writes: this line, a [Shell.PathLine] if one is needed, and
// the loader. Upstream writes the same one.
const marker = "# Added by shellfirm init"

// profileLoader has to do nothing in the other shells that read .profile.
const profileLoader = `case $-:${BASH-} in *i*:*bash) eval "$(shellfirm init bash)" ;; esac`

// StartupFile is a file that a new interactive shell reads.
type StartupFile struct {
	Path   string
	loader string
	text   string
	absent bool
}

func readStartupFile(path, loader string) (StartupFile, error) {
	text, err := userfile.Read(path)
	return StartupFile{path, loader, string(text), !host.Exists(path)}, err
}

// StartupFile reads the shell's own start-up file, which need not exist.
func (s Shell) StartupFile(h host.Host) (StartupFile, error) {
	if h.Home() == "" {
		return StartupFile{}, errors.New("HOME is not set, so there is no start-up file")
	}
	return readStartupFile(s.startupFile(h), s.Loader)
}

// Located returns the shell with the start-up file that it says it reads, and whether the environment names another.
// Most people who move zsh's files set ZDOTDIR in .zshenv, where other shells never see it.
func (s Shell) Located(ctx context.Context, h host.Host) (_ Shell, isMoved bool) {
	if s.ownFile == "" || h.Home() == "" {
		return s, false
	}
	const mark = "shellfirm:file="
	out, _ := s.run(ctx, h, start{args: []string{"-c", `printf '` + mark + `%s\n' ` + s.ownFile}}) // With no answer, the environment decides.
	_, answer, _ := strings.Cut(out, mark)
	file, _, _ := strings.Cut(answer, "\n")
	if file = filepath.Clean(file); !filepath.IsAbs(file) || file == s.startupFile(h) {
		return s, false
	}
	s.startupFile = func(host.Host) string { return file }
	return s, true
}

// HasStartupFile reports whether its start-up file exists.
func (s Shell) HasStartupFile(h host.Host) bool { return host.Exists(s.startupFile(h)) }

// Profile returns the file that init writes for bash's login shells, which do not read .bashrc by themselves.
// It does so only for a user who has no profile, since most profiles read .bashrc. It chooses .profile, which hides no other.
func (s Shell) Profile(h host.Host) (file StartupFile, ok bool) {
	if s.loginFile == nil || h.Home() == "" {
		return StartupFile{}, false
	}
	file, err := readStartupFile(filepath.Join(h.Home(), ".profile"), profileLoader)
	return file, err == nil && (file.isMarked() || !host.Exists(s.loginFile(h)))
}

// LoaderLine returns the number of the first line that loads the hook, whoever
// wrote it, or zero if none does.
func (f StartupFile) LoaderLine() int {
	at := regexp.MustCompile(`(?m)^[^#\n]*\bshellfirm["']?[ \t]+init\b`).FindStringIndex(f.text)
	if at == nil {
		return 0
	}
	return 1 + strings.Count(f.text[:at[0]], "\n")
}

// UnmarkedLoaders returns each "file:line" that loads the hook, and that init did not write.
func (s Shell) UnmarkedLoaders(h host.Host) (places []string) {
	own, _ := s.StartupFile(h) // A file that cannot be read has none.
	files := []StartupFile{own}
	if s.loginFile != nil {
		profile, _ := readStartupFile(s.loginFile(h), profileLoader)
		files = append(files, profile)
	}
	for _, file := range files {
		if rest := file.WithoutHook(); rest.LoaderLine() > 0 {
			places = append(places, rest.place())
		}
	}
	return places
}

// place returns "file:line" for the loader, or for the first line if another file loads the hook.
func (f StartupFile) place() string { return fmt.Sprintf("%s:%d", f.Path, max(f.LoaderLine(), 1)) }

// lastLineWith returns the number of the last line above another that has one of some words outside a comment, or zero.
func (f StartupFile) lastLineWith(words string, above int) int {
	has := regexp.MustCompile(`^[^#]*\b(` + words + `)\b`)
	for i, line := range slices.Backward(strings.Split(f.text, "\n")) {
		if i+1 < above && has.MatchString(line) {
			return i + 1
		}
	}
	return 0
}

// WithHook returns the file with the marked block at its end, unless it loads the hook already.
// The pathLine may be empty. The block never has CRLF, since a shell would read the CR as part of the command.
func (f StartupFile) WithHook(pathLine string) StartupFile {
	if f.LoaderLine() > 0 {
		return f
	}
	if !f.absent { // The lack of this line end tells WithoutHook that there was no file.
		f.text += "\n"
	}
	f.text, f.absent = f.text+f.block(pathLine), false
	return f
}

// WithPath returns the file with pathLine in its marked block, if it has one.
func (f StartupFile) WithPath(pathLine string) StartupFile {
	f.text = regexp.MustCompile(f.blockPattern(editedLineEnd)).ReplaceAllLiteralString(f.text, f.block(pathLine))
	return f
}

// WithoutHook returns the file without the marked block, even if an editor has
// since changed its line ends or the blank line before it.
func (f StartupFile) WithoutHook() StartupFile {
	asWritten := f.blockPattern(`\n`)
	if regexp.MustCompile(`\A` + asWritten + `\z`).MatchString(f.text) {
		f.text, f.absent = "", true
		return f
	}
	// Bash stops reading a file at an "if" or a function with no command in it.
	const opens, comments, closes = `(?m)(^[^#\n]*(?:\bthen|\belse|\bdo|\{)`, `(?:\s*#.*)*\s*`, `(?:fi|else|elif|done|\})(?:[\s;]|$))`
	f.text = regexp.MustCompile(opens+comments+`\n)`+f.blockPattern(editedLineEnd)+`(`+comments+closes).ReplaceAllString(f.text, "${1}:\n${2}")
	f.text = regexp.MustCompile(`\n`+asWritten+`\z`).ReplaceAllString(f.text, "")
	f.text = regexp.MustCompile(`(?m)^(\x{FEFF})?(?:\r?\n)?`+f.blockPattern(editedLineEnd)).ReplaceAllString(f.text, "$1")
	return f
}

func (f StartupFile) isMarked() bool { return f.WithoutHook() != f }

func (f StartupFile) block(pathLine string) string {
	if pathLine != "" {
		pathLine += "\n"
	}
	return marker + "\n" + pathLine + f.loader + "\n"
}

const editedLineEnd = `[ \t]*\r?(?m:$)\n?`

func (f StartupFile) blockPattern(lineEnd string) string {
	return marker + lineEnd + `(?:` + regexp.QuoteMeta(unlessFound) + `.*\n)?` + regexp.QuoteMeta(f.loader) + lineEnd
}

// Save writes the file, or deletes one that init made and that holds nothing else.
func (f StartupFile) Save() error {
	if info, err := os.Lstat(f.Path); f.absent && err == nil && info.Mode().IsRegular() {
		return os.Remove(f.Path)
	}
	return userfile.Replace(f.Path, []byte(f.text), 0o644)
}
