package web

import (
	"context"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/a-h/templ"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// The limits of what is parsed. The first is in bytes; ordinary prose comes nowhere near the others.
const (
	maxMarkdown    = 128 << 10
	maxNestingRun  = 400
	maxTableCells  = 200_000
	maxLinkScanned = 32 << 20
	maxMarkPairs   = 32 << 20
)

// cheapToParse rules out the texts that take goldmark quadratic time or memory: deep nesting, a wide
// table whose rows it must pad, many links that each scan or repeat a long line, and a block with
// thousands of marks that it must try to pair.
func cheapToParse(source string) bool {
	var lines, longest, columns, nesting, marks int
	var pairs int64
	for line := range strings.Lines(source) {
		lines++
		longest = max(longest, len(line))
		columns = max(columns, strings.Count(line, "|"))
		nesting = max(nesting, len(line)-len(strings.TrimLeft(line, " \t>-+*0123456789.)")))
		if strings.Trim(line, " \t\r\n") == "" {
			marks = 0
		}
		for _, mark := range []string{"*", "_", "~", "`", "["} {
			count := strings.Count(line, mark)
			marks += count
			pairs += int64(count) * int64(marks)
		}
	}
	return len(source) <= maxMarkdown && nesting <= maxNestingRun && columns*lines <= maxTableCells &&
		strings.Count(source, "[")*longest <= maxLinkScanned && pairs <= maxMarkPairs
}

// Markdown renders text that anyone may have written. HTML in it stays text, only web and mail
// addresses become links, and an image is a link too, so that reading it fetches nothing.
// A single line end breaks the line. Text that is not cheapToParse is shown as it is.
func Markdown(source string) templ.Component { return renderMarkdown(typedMarkdown, source) }

func renderMarkdown(markdown goldmark.Markdown, source string) templ.Component {
	if !cheapToParse(source) {
		return plainText(source)
	}
	return templ.Join(
		templ.Raw(`<div class="markdown">`),
		templ.ComponentFunc(func(_ context.Context, w io.Writer) error {
			return markdown.Convert([]byte(source), w)
		}),
		templ.Raw(`</div>`),
	)
}

// MarkdownParts cuts a long text into pages that Markdown will render, between blocks where it can.
// There is always at least one, and together they are the text.
func MarkdownParts(text string) (parts []string) {
	var start, end int
	var fenced bool
	for line := range strings.Lines(text) {
		if end > start && end-start+len(line) > maxMarkdown {
			parts = append(parts, text[start:end])
			start = end
		}
		end += len(line)
		line = strings.TrimSpace(line)
		fenced = fenced != (strings.HasPrefix(line, "```") || strings.HasPrefix(line, "~~~"))
		if line == "" && !fenced && end-start > maxMarkdown/3 && end < len(text) {
			parts = append(parts, text[start:end])
			start = end
		}
	}
	return append(parts, text[start:])
}

var (
	typedMarkdown = newMarkdown(html.WithHardWraps())
	// fileMarkdown joins the lines of a paragraph, which the file's author wrapped for another width.
	fileMarkdown = newMarkdown()
)

func newMarkdown(options ...renderer.Option) goldmark.Markdown {
	// The content security policy allows no style attribute.
	tables := extension.NewTableHTMLRenderer(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute))
	return goldmark.New(
		// Without its two parsers HTML is ordinary text, which is escaped; with them it would vanish.
		goldmark.WithParser(parser.NewParser(
			parser.WithBlockParsers(without(parser.DefaultBlockParsers(),
				parser.NewHTMLBlockParser(), parser.NewListItemParser(), parser.NewBlockquoteParser())...),
			parser.WithBlockParsers(
				// In the places of goldmark's own.
				util.Prioritized(carefulNumbers{parser.NewListItemParser()}, 400),
				util.Prioritized(carefulQuotes{parser.NewBlockquoteParser()}, 800),
			),
			parser.WithInlineParsers(without(parser.DefaultInlineParsers(), parser.NewRawHTMLParser())...),
			parser.WithInlineParsers(
				// Just ahead of goldmark's own.
				util.Prioritized(carefulMarks{parser.NewEmphasisParser()}, 499),
				util.Prioritized(carefulMarks{extension.NewStrikethroughParser()}, 499),
				util.Prioritized(carefulBackslashes{}, 499),
			),
			parser.WithParagraphTransformers(
				util.Prioritized(carefulDefinitions{parser.LinkReferenceParagraphTransformer}, 100),
				util.Prioritized(carefulTables{extension.NewTableParagraphTransformer()}, 200),
			),
			parser.WithASTTransformers(
				util.Prioritized(extension.NewTableASTTransformer(), 0), util.Prioritized(sanitizer{}, 1),
			),
		)),
		goldmark.WithExtensions(extension.Linkify, extension.Strikethrough, extension.TaskList),
		goldmark.WithRendererOptions(renderer.WithNodeRenderers(util.Prioritized(tables, 500))),
		goldmark.WithRendererOptions(options...),
	)
}

func without(parsers []util.PrioritizedValue, unwanted ...any) []util.PrioritizedValue {
	return slices.DeleteFunc(parsers, func(p util.PrioritizedValue) bool { return slices.Contains(unwanted, p.Value) })
}

// externalURL does not match a relative address either, which would lead into the console.
var externalURL = regexp.MustCompile(`^(?i:https?://|mailto:)`)

// sanitizer fits a parsed document to the page that it is shown in.
type sanitizer struct{}

func (sanitizer) Transform(document *ast.Document, reader text.Reader, _ parser.Context) {
	confine(document, reader.Source(), false)
}

func confine(parent ast.Node, source []byte, inLink bool) {
	for node, next := parent.FirstChild(), ast.Node(nil); node != nil; node = next {
		next = node.NextSibling()
		switch n := node.(type) {
		case *ast.Link:
			if !linkTarget.Match(util.ResolveNumericReferences(n.Destination)) { // rows[i](x) is no link.
				n.InsertBefore(n, n.FirstChild(), literal([]byte("[")))
				n.AppendChild(n, literal(slices.Concat([]byte("]("), n.Destination, []byte(")"))))
			}
			relink(n, n.Destination, source, inLink)
		case *ast.Image:
			relink(n, n.Destination, source, inLink)
		case *ast.AutoLink:
			if inLink || (n.AutoLinkType == ast.AutoLinkURL && !externalURL.Match(n.URL(source))) {
				parent.ReplaceChild(parent, n, ast.NewString(n.Label(source)))
			} else {
				n.SetAttributeString("rel", linkRel)
			}
		case *ast.Heading:
			n.Level = min(n.Level+1, 6) // The page has its own h1.
			confine(n, source, inLink)
		default:
			confine(n, source, inLink)
		}
	}
}

const linkRel = "nofollow noreferrer"

// relink replaces a link or an image with a plain link, or with its text alone if it may not be one.
func relink(node ast.Node, destination, source []byte, inLink bool) {
	allowed := !inLink && externalURL.Match(destination)
	confine(node, source, inLink || allowed)
	if allowed && !node.HasChildren() {
		node.AppendChild(node, ast.NewString(destination))
	}
	parent := node.Parent()
	link := ast.NewLink()
	link.Destination = destination
	link.SetAttributeString("rel", linkRel)
	if node.Kind() == ast.KindImage {
		link.SetAttributeString("class", "image")
	}
	if allowed {
		parent.InsertBefore(parent, node, link)
	}
	for node.HasChildren() {
		if allowed {
			link.AppendChild(link, node.FirstChild())
		} else {
			parent.InsertBefore(parent, node, node.FirstChild())
		}
	}
	parent.RemoveChild(parent, node)
}
