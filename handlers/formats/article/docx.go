package article

import (
	"archive/zip"
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"io"
	"strconv"
	"strings"

	"github.com/catflap/catflap/db/model"
)

// compoundFile begins the container in which Word keeps an encrypted document.
var compoundFile = []byte("\xd0\xcf\x11\xe0")

// IsDOCX tells a Word file from the note that Word leaves beside an open one, under the same extension.
func IsDOCX(head []byte) bool {
	return bytes.HasPrefix(head, []byte("PK")) || bytes.HasPrefix(head, compoundFile)
}

// DOCX turns a Word document into Markdown, with its headings, lists, tables and notes, and tracked changes accepted.
func DOCX(file []byte) (model.Document, error) {
	if bytes.HasPrefix(file, compoundFile) {
		return model.Document{}, Unusable{model.Phrasef("article.docx_locked",
			"it is encrypted, or in Word's old format; save a copy as DOCX without a password")}
	}
	w := &wordReader{counts: map[string]*[levels]int{}}
	err := w.read(file)
	if errors.Is(err, errLong) {
		return model.Document{}, err
	}
	if err != nil {
		return model.Document{}, model.Problemf("article.docx_damaged", "the DOCX cannot be read: %w", err)
	}
	return converted(cmp.Or(w.title, w.firstHeading), w.markdown.String())
}

type wordReader struct {
	wordFormats
	xml                 *xml.Decoder
	markdown            strings.Builder
	title, firstHeading string
	// counts holds how many items each level of a list has had, and textSize the bytes of text read.
	counts   map[string]*[levels]int
	textSize int
	// wasRaised is set while the last text was a superscript.
	wasRaised bool
}

func (w *wordReader) read(file []byte) error {
	archive, err := zip.NewReader(bytes.NewReader(file), int64(len(file)))
	if err != nil {
		return err
	}
	body, err := bodyPart(archive)
	if err != nil {
		return err
	}
	if w.wordFormats, err = readFormats(archive); err != nil {
		return err
	}
	if err := readPart(archive, body, maxBodyXML, w.blocks); err != nil {
		return err
	}
	if err := readPart(archive, "word/footnotes.xml", maxOtherXML, w.blocks); err != nil {
		return err
	}
	return readPart(archive, "word/endnotes.xml", maxOtherXML, w.blocks)
}

// children visits each child of the element that has just begun. visit must read the child to its end.
func (w *wordReader) children(visit func(xml.StartElement) error) error {
	for {
		token, err := w.xml.Token()
		if err != nil {
			return err
		}
		switch token := token.(type) {
		case xml.EndElement:
			return nil
		case xml.StartElement:
			switch token.Name.Local {
			case "del", "moveFrom", "Fallback", "rt": // Removed, or said twice.
				err = w.xml.Skip()
			default:
				err = visit(token)
			}
		}
		if err != nil {
			return err
		}
		if max(w.textSize, w.markdown.Len()) > MaxSize {
			return errLong
		}
	}
}

// find visits the elements of one name, whatever wraps them.
func (w *wordReader) find(name string, visit func() error) error {
	return w.children(func(child xml.StartElement) error {
		if child.Name.Local == name {
			return visit()
		}
		return w.find(name, visit)
	})
}

func (w *wordReader) blocks(part *xml.Decoder) error {
	w.xml = part
	err := w.children(w.block)
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

func (w *wordReader) block(element xml.StartElement) error {
	switch element.Name.Local {
	case "p":
		return w.paragraph()
	case "tbl":
		return w.table()
	default:
		return w.children(w.block)
	}
}

// text reads all the text in a paragraph or a cell, and the format that is the element's own.
func (w *wordReader) text(text *strings.Builder, format *paragraphFormat) error {
	var runFormat struct {
		Position setting `xml:"vertAlign"`
	}
	return w.children(func(child xml.StartElement) error {
		switch child.Name.Local {
		case "pPr":
			return w.xml.DecodeElement(format, &child)
		case "rPr":
			return w.xml.DecodeElement(&runFormat, &child)
		case "t":
			var run string
			err := w.xml.DecodeElement(&run, &child)
			isRaised := runFormat.Position.Value == "superscript"
			if isRaised && !w.wasRaised {
				run = raisedAfter(text.String(), run)
			}
			w.wasRaised = isRaised
			text.WriteString(run)
			w.textSize += len(run)
			return err
		case "tab", "ptab":
			text.WriteByte(' ')
		case "br", "cr", "p":
			text.WriteByte('\n')
		case "noBreakHyphen":
			text.WriteByte('-')
		}
		return w.text(text, new(paragraphFormat))
	})
}

func (w *wordReader) paragraph() error {
	var read strings.Builder
	var format paragraphFormat
	err := w.text(&read, &format)
	line := oneLine(read.String())
	if err != nil || line == "" {
		return err
	}
	format, isTitle := w.inherit(format)
	outline := format.Outline.within(levels)
	switch {
	case isTitle:
		w.title = cmp.Or(w.title, line)
		line = "# " + line
	case format.Outline.Value != "" && outline < levels:
		w.firstHeading = cmp.Or(w.firstHeading, line)
		line = strings.Repeat("#", min(outline+1, 6)) + " " + line
	case len(w.lists[format.List.Value]) > 0:
		line = w.marker(format) + literal(line)
	default:
		line = literal(strings.TrimSpace(read.String()))
	}
	w.markdown.WriteString(line + "\n\n")
	return nil
}

// marker counts a list item, and returns its indent with its bullet or number.
func (w *wordReader) marker(format paragraphFormat) string {
	id := format.List.Value
	depth := format.Indent.within(min(len(w.lists[id]), levels) - 1)
	if w.counts[id] == nil {
		w.counts[id] = new([levels]int)
	}
	counts := w.counts[id]
	counts[depth]++
	clear(counts[depth+1:])
	indent := strings.Repeat("   ", depth)
	level := w.lists[id][depth]
	if level.Format.Value == "bullet" || level.Format.Value == "none" {
		return indent + "- "
	}
	return indent + strconv.Itoa(level.Start.within(1<<20)+counts[depth]-1) + ". "
}

func (w *wordReader) table() error {
	const maxColumns = 63 // Word's own limit.
	var rows [][]string
	width := 0
	err := w.find("tr", func() error {
		var row []string
		err := w.find("tc", func() error {
			text, span, err := w.cell()
			row = append(row, text)
			row = append(row, make([]string, max(span.within(maxColumns)-1, 0))...)
			w.textSize += len(" | ") * max(span.within(maxColumns), 1)
			return err
		})
		if len(filled(row)) > 0 {
			rows = append(rows, row)
			width = max(width, len(row))
		}
		return err
	})
	for i, row := range rows {
		if i == 0 {
			row = append(row, make([]string, width-len(row))...)
		}
		w.markdown.WriteString("| " + strings.Join(row, " | ") + " |\n")
		if i == 0 {
			w.markdown.WriteString(strings.Repeat("|---", width) + "|\n")
		}
	}
	w.markdown.WriteByte('\n')
	return err
}

// cell reads a cell's text, and how many columns it spans.
func (w *wordReader) cell() (string, setting, error) {
	var text strings.Builder
	var format struct {
		Span setting `xml:"gridSpan"`
	}
	err := w.children(func(child xml.StartElement) error {
		if child.Name.Local == "tcPr" {
			return w.xml.DecodeElement(&format, &child)
		}
		text.WriteByte(' ')
		return w.text(&text, new(paragraphFormat))
	})
	return strings.ReplaceAll(oneLine(text.String()), "|", `\|`), format.Span, err
}
