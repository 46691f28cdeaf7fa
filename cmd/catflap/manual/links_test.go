// Package manual tests the manual, apart from the slower tests of the binary.
package manual

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"
)

type page struct {
	links   []string
	anchors []string
}

var notInAnchor = regexp.MustCompile(`[^\p{L}\p{N} _-]`)

// addAnchor names a heading as GitHub does.
func (p *page) addAnchor(heading string) {
	name := strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(heading), ""), " ", "-")
	anchor := name
	for n := 1; slices.Contains(p.anchors, anchor); n++ {
		anchor = fmt.Sprintf("%s-%d", name, n)
	}
	p.anchors = append(p.anchors, anchor)
}

func readPage(t *testing.T, path string) page {
	source, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	root := goldmark.New(goldmark.WithExtensions(extension.Table)).Parser().Parse(text.NewReader(source))
	var found page
	err = ast.Walk(root, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		switch node := node.(type) {
		case *ast.Heading:
			found.addAnchor(string(node.Lines().Value(source)))
		case *ast.Link:
			found.links = append(found.links, string(node.Destination))
		case *ast.Image:
			found.links = append(found.links, string(node.Destination))
		}
		return ast.WalkContinue, nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return found
}

// readPages returns the manual and the pages at the repository's root, by path.
func readPages(t *testing.T) map[string]page {
	pages := map[string]page{}
	for _, pattern := range []string{"*.md", "docs/*.md", "docs/*/*.md"} {
		paths, err := filepath.Glob("../../../" + pattern)
		if err != nil || len(paths) == 0 {
			t.Fatalf("no pages match %s: %v", pattern, err)
		}
		for _, path := range paths {
			pages[filepath.Clean(path)] = readPage(t, path)
		}
	}
	return pages
}

func TestEveryRelativeLinkResolves(t *testing.T) {
	pages := readPages(t)
	for path, from := range pages {
		for _, written := range from.links {
			link, err := url.Parse(written)
			if err != nil {
				t.Errorf("%s: %v", path, err)
				continue
			}
			if link.IsAbs() {
				continue
			}
			target := path
			if link.Path != "" {
				target = filepath.Join(filepath.Dir(path), link.Path)
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %s leads to no file", path, written)
			} else if link.Fragment != "" && !slices.Contains(pages[target].anchors, link.Fragment) {
				t.Errorf("%s: %s leads to no heading", path, written)
			}
		}
	}
}
