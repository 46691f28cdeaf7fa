package web

import (
	"regexp"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

// carefulMarks decides which runs of *, _ and ~ are marks. In doubt a run is text: a missing italic costs
// less than 30*20*10 shown as 302010.
type carefulMarks struct{ parser.InlineParser }

// markContext is how many bytes on each side of a run decide what it is.
const markContext = 64

func (p carefulMarks) Parse(parent ast.Node, block text.Reader, pc parser.Context) ast.Node {
	previous := block.PrecendingCharacter()
	node := p.InlineParser.Parse(parent, block, pc)
	marks, ok := node.(*parser.Delimiter)
	if !ok {
		return node
	}
	rest, _ := block.PeekLine()
	next, size := utf8.DecodeRune(rest)
	if marks.Char == '*' {
		// CommonMark wants a space between a word and a mark that has punctuation on its other side, and so
		// would leave **注意：**小心 as it is typed.
		marks.CanOpen = marks.CanOpen || (unspaced(previous) && size > 0 && !unicode.IsSpace(next))
		marks.CanClose = marks.CanClose || (unspaced(next) && !unicode.IsSpace(previous))
	}
	if marks.Char == '~' && (unicode.IsLetter(previous) || unicode.IsDigit(previous)) {
		marks.CanOpen = false // 好呀~~ draws a word out.
	}
	start := marks.Segment.Start
	before := block.Source()[max(start-markContext, 0):start]
	if isText(before, marks.Segment.Value(block.Source()), rest[:min(len(rest), markContext)]) {
		marks.CanOpen = false
		marks.CanClose = false
	}
	return node
}

func unspaced(r rune) bool { return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana) }

// textRun describes a run of marks that is text, by what stands before and after it.
type textRun struct{ before, run, after *regexp.Regexp }

func newTextRun(before, run, after string) textRun {
	return textRun{
		regexp.MustCompile(before + `$`), regexp.MustCompile(`^` + run + `$`), regexp.MustCompile(`^` + after),
	}
}

const unmarkedWord = `(?:^|[^*\pL])\pL+`

var textRuns = []textRun{
	newTextRun(``, `~`, ``),                            // 1~2
	newTextRun(`[a-zA-Z\d]`, `.+`, `[a-zA-Z\d]`),       // 2**8
	newTextRun(`[\pL\d)%]`, `\*`, `\d`),                // 30厘米*20
	newTextRun(`\d`, `\*`, `[\pL(]`),                   // 5*数量
	newTextRun(`\)`, `\*`, `\(`),                       // (a+b)*(c+d)
	newTextRun(unmarkedWord, `\*`, `\pL{1,2}\*\pL`),    // 长*宽*高, the first
	newTextRun(unmarkedWord+`\*\pL{1,2}`, `\*`, `\pL`), // and the second
	newTextRun(`/`, `\*`, ``),                          // new/*
	newTextRun(`/`, `\*\*`, `/`),                       // src/**/a
	newTextRun(``, `\*`, `\.\w`),                       // *.log
	newTextRun(`\(`, `\*`, `[)\p{Sk}\p{Sm}]`),          // count(*), and the first in (*^▽^*)
	newTextRun(`[\p{Sk}\p{Sm}]`, `\*`, `\)`),           // and the second
	newTextRun(`[\pS;-]`, `_+`, `[\pS;-]`),             // ^_^
	newTextRun(`[a-z\d]`, `_`, `\*(?:[^*]|$)`),         // web_*
	newTextRun(`[a-z\d]_`, `\*`, ``),                   // and its star
	newTextRun(``, `__`, `[a-z\d_]+__`),                // __init__
	newTextRun(`(?:^|\W)__[a-z\d_]*[a-z\d]`, `__`, ``), // and its end
}

func isText(before, run, after []byte) bool {
	for _, t := range textRuns {
		if t.run.Match(run) && t.after.Match(after) && t.before.Match(before) {
			return true
		}
	}
	return false
}
