package web

import (
	"regexp"
	"strings"

	"github.com/a-h/templ"

	"github.com/catflap/catflap/handlers/agent"
	"github.com/catflap/catflap/handlers/formats/article"
	"github.com/catflap/catflap/handlers/formats/loose"
	"github.com/catflap/catflap/handlers/wire"
)

var markdownFile = regexp.MustCompile(`(?i)\.(md|mdx|markdown)$`)

// documentText shows a part of a document in the syntax of its source.
func documentText(source, part string) templ.Component {
	switch article.SyntaxOf(source) {
	case article.PlainText:
		return plainText(part)
	case article.HeadedText:
		return headedText(part)
	default:
		if markdownFile.MatchString(source) {
			return renderMarkdown(fileMarkdown, part)
		}
		return Markdown(part)
	}
}

func plainText(text string) templ.Component {
	return templ.Raw(`<div class="markdown prewrap">` + templ.EscapeString(text) + `</div>`)
}

var headingLine = regexp.MustCompile(`(?m)\n*^#{1,6} (.+)\n*`)

func headedText(text string) templ.Component {
	var html strings.Builder
	at := 0
	for _, heading := range headingLine.FindAllStringSubmatchIndex(text, -1) {
		html.WriteString(templ.EscapeString(article.Unescape(text[at:heading[0]])))
		html.WriteString("<h3>" + templ.EscapeString(text[heading[2]:heading[3]]) + "</h3>")
		at = heading[1]
	}
	html.WriteString(templ.EscapeString(article.Unescape(text[at:])))
	return templ.Raw(`<div class="markdown prewrap">` + html.String() + `</div>`)
}

// frontField is a field of a document's front matter.
type frontField struct{ name, value string }

// splitFront takes the front matter off the first part of a Markdown document.
func splitFront(source, part string, first bool) (front []frontField, body string) {
	if !first || article.SyntaxOf(source) != article.FullMarkdown {
		return nil, part
	}
	fields, body := article.SplitFrontMatter(part)
	for name, value := range wire.Members(fields.JSON()) {
		items := []string{}
		for _, item := range wire.Items(value) {
			items = append(items, scalarOrJSON(item))
		}
		if value.Kind() != '[' {
			items = []string{scalarOrJSON(value)}
		}
		front = append(front, frontField{name, strings.Join(items, ", ")})
	}
	return front, body
}

func scalarOrJSON(value []byte) string {
	text, ok := loose.Scalar(value)
	if !ok {
		return string(value)
	}
	return text
}

var (
	// frontStart is front matter, which a preview may cut short.
	frontStart = regexp.MustCompile(
		`(?s)^(?:---|\+\+\+)[ \t]*\n[\pL_][\pL\d_-]*(?::| *=).*?(?:\n(?:---|\+\+\+)[ \t]*(?:\n|$)|\.\.\.$)`)
	firstHeading = regexp.MustCompile(`^\s*#{1,6} `)
	htmlFile     = regexp.MustCompile(`(?i)\.x?html?$`)
	// angleBrackets undoes the one escape that a page's text gets on its way to Markdown.
	angleBrackets = strings.NewReplacer("&lt;", "<", "&gt;", ">")
)

// documentPiece is a preview or a passage as it was written. A piece is never parsed: cut off from its fence or its
// other mark, code looks like markup. Only what opens it is left out, unless the query matches there alone.
func documentPiece(source, query, piece string) string {
	syntax := article.SyntaxOf(source)
	if syntax == article.PlainText {
		return piece
	}
	body := frontStart.ReplaceAllString(piece, "")
	if len(agent.MatchedSpans(query, body)) > 0 || len(agent.MatchedSpans(query, piece)) == 0 {
		piece = body
	}
	piece = firstHeading.ReplaceAllString(piece, "")
	if syntax == article.HeadedText {
		return article.Unescape(piece)
	}
	if htmlFile.MatchString(source) {
		return angleBrackets.Replace(piece)
	}
	return piece
}
