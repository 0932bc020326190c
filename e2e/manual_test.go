package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"shellfirm/internal/front/cli"
)

var (
	writtenPages = []string{"*.md", "docs/*.md"}
	allPages     = append(writtenPages, "docs/reference/*.md")
)

// TestManual follows each page from top to bottom as a reader would, with an installed program and a real bash.
func TestManual(t *testing.T) {
	program := install(t, t.TempDir())
	for _, p := range pagesIn(t, writtenPages...) {
		if len(p.blocks) == 0 {
			continue
		}
		t.Run(p.name, func(t *testing.T) {
			t.Parallel()
			(&reader{program: program}).follow(t, p)
		})
	}
}

func TestManualLinksLeadSomewhere(t *testing.T) {
	for _, p := range pagesIn(t, allPages...) {
		for _, link := range p.links {
			file, heading, _ := strings.Cut(link, "#")
			target := p.name
			if file != "" {
				target = filepath.Join(filepath.Dir(p.name), file)
			}
			switch _, err := os.Stat(filepath.Join(checkout, target)); {
			case strings.HasPrefix(link, "https://"):
			case err != nil:
				t.Errorf("%s: %v", p.name, err)
			case heading != "" && !slices.Contains(readPage(t, target).anchors, heading):
				t.Errorf("%s: %s has no heading %q", p.name, target, heading)
			}
		}
	}
}

var (
	subcommandName = regexp.MustCompile(`^[a-z][a-z-]*$`)
	longFlag       = regexp.MustCompile(`^\[?--([a-z-]+)`)
)

// A command within a sentence has placeholders, so it cannot be run.
func TestManualNamesRealCommandsAndFlags(t *testing.T) {
	for _, p := range pagesIn(t, allPages...) {
		for _, span := range p.spans {
			line, ours := strings.CutPrefix(span, "shellfirm ")
			if !ours {
				continue
			}
			unquoted, _, _ := strings.Cut(line, "'")
			cmd, rest, err := cli.Commands().Find(strings.Fields(unquoted))
			if err != nil || cmd.HasSubCommands() && len(rest) > 0 && subcommandName.MatchString(rest[0]) {
				t.Errorf("%s: %q is no command", p.name, span)
			}
			cmd.InitDefaultHelpFlag()
			for _, word := range rest {
				if flag := longFlag.FindStringSubmatch(word); flag != nil && cmd.Flag(flag[1]) == nil {
					t.Errorf("%s: %q has no flag --%s", p.name, cmd.CommandPath(), flag[1])
				}
			}
		}
	}
}
