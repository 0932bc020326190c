package shellrc

import (
	"errors"
	"regexp"
	"strings"

	"shellfirm/internal/sys/host"
	"shellfirm/internal/sys/userfile"
)

// marker comes before the loader. Upstream writes the same one.
const marker = "# Added by shellfirm init"

// StartupFile is the file that a new interactive shell reads.
type StartupFile struct {
	Path   string
	loader string
	text   string
}

// StartupFile reads the shell's start-up file, which need not exist.
func (s Shell) StartupFile(h host.Host) (StartupFile, error) {
	if h.Home() == "" {
		return StartupFile{}, errors.New("HOME is not set, so there is no start-up file")
	}
	path := s.startupFile(h)
	text, err := userfile.Read(path)
	return StartupFile{path, s.Loader, string(text)}, err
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

// WithHook returns the file with the marked block at its end, unless it loads
// the hook already. The block never has CRLF, since a shell would read the CR as part of the command.
func (f StartupFile) WithHook() StartupFile {
	if f.LoaderLine() == 0 {
		f.text += f.block()
	}
	return f
}

// WithoutHook returns the file without the marked block, even if an editor has
// since changed its line ends or the blank line before it.
func (f StartupFile) WithoutHook() StartupFile {
	const lineEnd = `[ \t]*\r?$\n?`
	edited := regexp.MustCompile(`(?m)^(\x{FEFF})?(?:\r?\n)?` + marker + lineEnd + regexp.QuoteMeta(f.loader) + lineEnd)
	f.text = edited.ReplaceAllString(strings.TrimSuffix(f.text, f.block()), "$1")
	return f
}

func (f StartupFile) block() string { return "\n" + marker + "\n" + f.loader + "\n" }

// Save writes the file.
func (f StartupFile) Save() error { return userfile.Replace(f.Path, []byte(f.text), 0o644) }
