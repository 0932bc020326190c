package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/russross/blackfriday/v2"
)

// checkout is the top of the repository.
const checkout = ".."

// page is a Markdown file of the manual.
type page struct {
	// name starts at the top of the repository.
	name                  string
	blocks                []block
	spans, links, anchors []string
}

// block is fenced code. Its fence gives a language, and may give a subject: "yaml .shellfirm.yaml".
type block struct {
	language, subject, text string
}

func pagesIn(t *testing.T, patterns ...string) (pages []page) {
	t.Helper()
	for _, pattern := range patterns {
		files, err := filepath.Glob(filepath.Join(checkout, pattern))
		if len(files) == 0 {
			t.Fatalf("no page fits %s: %v", pattern, err)
		}
		for _, file := range files {
			pages = append(pages, readPage(t, strings.TrimPrefix(file, checkout+"/")))
		}
	}
	return pages
}

func readPage(t *testing.T, name string) page {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(checkout, name))
	if err != nil {
		t.Fatal(err)
	}
	p := page{name: name}
	parser := blackfriday.New(blackfriday.WithExtensions(blackfriday.FencedCode | blackfriday.Tables))
	parser.Parse(text).Walk(func(node *blackfriday.Node, entering bool) blackfriday.WalkStatus {
		switch {
		case !entering:
		case node.Type == blackfriday.CodeBlock:
			language, subject, _ := strings.Cut(string(node.Info), " ")
			p.blocks = append(p.blocks, block{language, subject, string(node.Literal)})
		case node.Type == blackfriday.Code:
			p.spans = append(p.spans, string(node.Literal))
		case node.Type == blackfriday.Link, node.Type == blackfriday.Image:
			p.links = append(p.links, string(node.Destination))
		case node.Type == blackfriday.Heading:
			p.anchors = append(p.anchors, anchor(node))
		}
		return blackfriday.GoToNext
	})
	return p
}

var punctuation = regexp.MustCompile(`[^\w -]`)

// anchor names a heading as GitHub does.
func anchor(heading *blackfriday.Node) string {
	var text strings.Builder
	for part := heading.FirstChild; part != nil; part = part.Next {
		text.Write(part.Literal)
	}
	return strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(text.String()), ""), " ", "-")
}
