package web

import (
	"bytes"
	"regexp"
	"strconv"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// The parsers here keep ordinary text that Markdown would take for markup, and drop.

// literal is shown character for character.
func literal(characters []byte) ast.Node {
	node := ast.NewString(characters)
	node.SetRaw(true)
	return node
}

// carefulBackslashes keeps those of a path or a pattern, such as C:\Users\_temp and \d+\.\d+.
type carefulBackslashes struct{}

// strayBackslash matches a word in which one escapes nothing, so that its others are not meant to either.
var strayBackslash = regexp.MustCompile(`^(?:[^\\]|\\[[:punct:]])*\\[\pL\d]`)

func (carefulBackslashes) Trigger() []byte { return []byte{'\\'} }

func (carefulBackslashes) Parse(_ ast.Node, block text.Reader, _ parser.Context) ast.Node {
	rest, at := block.PeekLine()
	if len(rest) < 2 || !util.IsPunct(rest[1]) {
		return nil
	}
	from := max(at.Start-markContext, 0)
	from += bytes.LastIndexAny(block.Source()[from:at.Start], " \t\n") + 1
	word, _, _ := bytes.Cut(block.Source()[from:min(at.Start+markContext, at.Stop)], []byte(" "))
	if !strayBackslash.Match(word) {
		return nil
	}
	block.Advance(2)
	return literal(rest[:2])
}

// carefulQuotes takes >38.5 for a comparison.
type carefulQuotes struct{ parser.BlockParser }

var greaterThan = regexp.MustCompile(`^\s*>(?:[\d=]|[_.]<)`)

func (p carefulQuotes) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	line, _ := reader.PeekLine()
	if greaterThan.Match(line) {
		return nil, parser.NoChildren
	}
	return p.BlockParser.Open(parent, reader, pc)
}

// carefulNumbers keeps the numbers of a list that skips some. Those that repeat the first ask to be counted.
type carefulNumbers struct{ parser.BlockParser }

func (p carefulNumbers) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	line, _ := reader.PeekLine()
	item, state := p.BlockParser.Open(parent, reader, pc)
	list, isList := parent.(*ast.List)
	if item == nil || !isList || !list.IsOrdered() {
		return item, state
	}
	digits, _, _ := bytes.Cut(bytes.TrimSpace(line), []byte{list.Marker})
	number, _ := strconv.Atoi(string(digits)) // The item starts with them.
	if number != list.Start {
		item.SetAttributeString("value", digits)
	}
	return item, state
}

// addressStart matches the start of what a link may lead to.
const addressStart = `<?(?:\w+:|[\w.-]*[/#]|[\w-]+\.\w)`

var (
	linkTarget     = regexp.MustCompile(`^` + addressStart)
	labelledLine   = regexp.MustCompile(`^\s*\[.*\]:\s*\S`)
	definitionLine = regexp.MustCompile(`^\s*\[.*\]:\s*` + addressStart)
)

// carefulDefinitions leaves a line such as "[注意]: 不要空腹", which would vanish as a link's definition.
type carefulDefinitions struct{ parser.ParagraphTransformer }

func (t carefulDefinitions) Transform(paragraph *ast.Paragraph, reader text.Reader, pc parser.Context) {
	for i := range paragraph.Lines().Len() {
		line := reader.Value(paragraph.Lines().At(i))
		if labelledLine.Match(line) && !definitionLine.Match(line) {
			return
		}
	}
	t.ParagraphTransformer.Transform(paragraph, reader, pc)
}

// carefulTables leaves a table as text if a row has more cells than the header, which would be cut off.
type carefulTables struct{ parser.ParagraphTransformer }

var delimiterRow = regexp.MustCompile(`^[\s|:]*-[\s|:-]*$`)

func (t carefulTables) Transform(paragraph *ast.Paragraph, reader text.Reader, pc parser.Context) {
	columns := 0
	for i := range paragraph.Lines().Len() {
		line := reader.Value(paragraph.Lines().At(i))
		cells := bytes.Trim(line, "| \t\r\n")
		count := 1 + bytes.Count(cells, []byte("|")) - bytes.Count(cells, []byte(`\|`))
		if columns > 0 && count > columns {
			return
		}
		if columns == 0 && delimiterRow.Match(line) {
			columns = count
		}
	}
	t.ParagraphTransformer.Transform(paragraph, reader, pc)
}
