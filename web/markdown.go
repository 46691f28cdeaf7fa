package web

import (
	"context"
	"io"
	"regexp"
	"slices"

	"github.com/a-h/templ"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// maxMarkdown, in bytes, bounds the parser, which takes quadratic time over some texts.
const maxMarkdown = 128 << 10

// Markdown renders text that anyone may have written. HTML in it stays text, only web and mail
// addresses become links, and an image is a link too, so that reading it fetches nothing.
// A single line end breaks the line. Text past maxMarkdown is shown as it is.
func Markdown(source string) templ.Component {
	if len(source) > maxMarkdown {
		return templ.Raw(`<div class="markdown prewrap">` + templ.EscapeString(source) + `</div>`)
	}
	return templ.Join(templ.Raw(`<div class="markdown">`), templ.ComponentFunc(func(_ context.Context, w io.Writer) error {
		return markdown.Convert([]byte(source), w)
	}), templ.Raw(`</div>`))
}

var markdown = goldmark.New(
	// Without its two parsers HTML is ordinary text, which is escaped; with them it would vanish.
	goldmark.WithParser(parser.NewParser(
		parser.WithBlockParsers(without(parser.DefaultBlockParsers(), parser.NewHTMLBlockParser())...),
		parser.WithInlineParsers(without(parser.DefaultInlineParsers(), parser.NewRawHTMLParser())...),
		parser.WithParagraphTransformers(parser.DefaultParagraphTransformers()...),
		parser.WithASTTransformers(util.Prioritized(confiner{}, 0)),
	)),
	goldmark.WithExtensions(
		extension.Linkify, extension.Strikethrough, extension.TaskList,
		// The content security policy allows no style attribute.
		extension.NewTable(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute)),
	),
	goldmark.WithRendererOptions(html.WithHardWraps()),
)

func without[Parser comparable](parsers []util.PrioritizedValue, unwanted Parser) []util.PrioritizedValue {
	return slices.DeleteFunc(parsers, func(p util.PrioritizedValue) bool { return p.Value == any(unwanted) })
}

// outward leaves out relative addresses as well, which would lead into the console.
var outward = regexp.MustCompile(`^(?i:https?://|mailto:)`)

// confiner fits a parsed document to the page that it is shown in.
type confiner struct{}

func (confiner) Transform(document *ast.Document, reader text.Reader, _ parser.Context) {
	confine(document, reader.Source(), false)
}

func confine(parent ast.Node, source []byte, inLink bool) {
	for node, next := parent.FirstChild(), ast.Node(nil); node != nil; node = next {
		next = node.NextSibling()
		switch n := node.(type) {
		case *ast.Link:
			relink(n, n.Destination, source, inLink)
		case *ast.Image:
			relink(n, n.Destination, source, inLink)
		case *ast.AutoLink:
			if inLink || (n.AutoLinkType == ast.AutoLinkURL && !outward.Match(n.URL(source))) {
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
	allowed := !inLink && outward.Match(destination)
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
