package web

import (
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

// unspacedEmphasis lets asterisks touch Chinese text. CommonMark wants a space between a word and
// a mark that has punctuation on its other side, and so would leave **注意：**小心 as it is typed.
type unspacedEmphasis struct{ parser.InlineParser }

func (p unspacedEmphasis) Parse(parent ast.Node, block text.Reader, pc parser.Context) ast.Node {
	before := block.PrecendingCharacter()
	node := p.InlineParser.Parse(parent, block, pc)
	if marks, ok := node.(*parser.Delimiter); ok && marks.Char == '*' {
		rest, _ := block.PeekLine()
		after, size := utf8.DecodeRune(rest)
		marks.CanOpen = marks.CanOpen || (unspaced(before) && size > 0 && !unicode.IsSpace(after))
		marks.CanClose = marks.CanClose || (unspaced(after) && !unicode.IsSpace(before))
	}
	return node
}

func unspaced(r rune) bool { return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana) }
