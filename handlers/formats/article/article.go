// Package article reads Markdown, text and HTML files as knowledge documents.
package article

import (
	"bytes"
	"cmp"
	"strings"
	"unicode/utf8"

	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/base"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/commonmark"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/table"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/formats/loose"
)

const (
	// MaxSize is the limit on a document.
	MaxSize  = 8 << 20
	maxTitle = 200
)

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

func checkText(file []byte) error {
	if !utf8.Valid(file) {
		return loose.ErrNotUTF8
	}
	if bytes.IndexByte(file, 0) >= 0 {
		return model.Problemf("article.binary", "the file holds NUL bytes, so it is not text or not UTF-8")
	}
	return nil
}

// Text reads a plain text, whose title is left empty.
func Text(file []byte) (d model.Document, err error) {
	if err := checkText(file); err != nil {
		return d, err
	}
	if len(file) > MaxSize {
		return d, model.Problemf("article.too_large", "the document is larger than the limit of %d MiB", MaxSize>>20)
	}
	d.Content = strings.TrimRight(strings.TrimLeft(lineEnds.Replace(string(file)), "\n"), " \t\n")
	d.Tags = []string{}
	return d, nil
}

// Markdown takes the title and tags from front matter, or else the title from the first heading.
// The front matter stays in the content, since it may say more than those.
func Markdown(file []byte) (model.Document, error) {
	d, err := Text(file)
	fields, body := SplitFrontMatter(d.Content)
	d.Title = tidyTitle(cmp.Or(fields.Text("title"), firstHeading(body)))
	d.Tags = fields.List("tags")
	return d, err
}

func firstHeading(markdown string) string {
	previous := ""
	for line := range strings.Lines(markdown) {
		line = strings.TrimSpace(line)
		if heading, ok := strings.CutPrefix(line, "# "); ok {
			return strings.TrimSuffix(heading, " #")
		}
		switch {
		case previous != "" && line != "" && strings.Trim(line, "=") == "":
			return previous
		case strings.HasPrefix(line, "```") || strings.HasPrefix(line, "~~~"):
			return "" // What follows may be a comment in a script.
		}
		previous = line
	}
	return ""
}

func tidyTitle(title string) string {
	return model.Preview(strings.Join(strings.Fields(title), " "), maxTitle)
}

var toMarkdown = converter.NewConverter(
	converter.WithEscapeMode(converter.EscapeModeDisabled),
	converter.WithPlugins(base.NewBasePlugin(), commonmark.NewCommonmarkPlugin(), table.NewTablePlugin(
		table.WithHeaderPromotion(true), table.WithCellPaddingBehavior(table.CellPaddingBehaviorMinimal),
		table.WithNewlineBehavior(table.NewlineBehaviorPreserve),
	)),
)

// HTML turns a page into Markdown, without its scripts and styles.
func HTML(file []byte) (d model.Document, err error) {
	if err := checkText(file); err != nil {
		return d, err
	}
	page, err := html.Parse(bytes.NewReader(file))
	if err != nil {
		return d, err
	}
	title, lastText := "", ""
	for node := range page.Descendants() {
		if node.Type == html.TextNode {
			if node.Parent.DataAtom == atom.Sup {
				node.Data = raisedAfter(lastText, node.Data)
			}
			lastText = node.Data
		}
		if node.DataAtom == atom.Title && node.Namespace == "" && node.FirstChild != nil {
			title = cmp.Or(title, node.FirstChild.Data)
		}
		for i, attribute := range node.Attr {
			if attribute.Key == "src" && strings.HasPrefix(attribute.Val, "data:") {
				node.Attr[i].Val = "#" // An inline picture is pages of Base64.
			}
		}
	}
	markdown, err := toMarkdown.ConvertNode(page)
	if err != nil {
		return d, err
	}
	d, err = Text(markdown)
	d.Title = tidyTitle(cmp.Or(title, firstHeading(d.Content)))
	return d, err
}
