package article

import (
	"path"
	"regexp"
	"strings"
)

// Syntax is how much of a document's text is markup.
type Syntax int

const (
	// FullMarkdown is also the syntax of a document that came from no file.
	FullMarkdown Syntax = iota
	// PlainText has no markup.
	PlainText
	// HeadedText is plain text under headings that a reader wrote. See Unescape.
	HeadedText
)

// SyntaxOf goes by the name of the file that a document came from.
func SyntaxOf(source string) Syntax {
	switch strings.ToLower(path.Ext(source)) {
	case ".txt", ".text", ".rst", ".log":
		return PlainText
	case ".pdf", ".csv", ".tsv":
		return HeadedText
	default:
		return FullMarkdown
	}
}

var escapedStart = regexp.MustCompile(`(?m)^(- )?\\(` + blockMarks + `)`)

// Unescape gives the lines of a HeadedText as the file had them.
func Unescape(text string) string { return escapedStart.ReplaceAllString(text, `$1$2`) }
