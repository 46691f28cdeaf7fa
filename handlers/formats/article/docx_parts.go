package article

import (
	"archive/zip"
	"cmp"
	"encoding/xml"
	"errors"
	"io"
	"io/fs"
	"strconv"
	"strings"

	"github.com/catflap/catflap/db/model"
)

const (
	// maxBodyXML limits what the text of a DOCX unpacks to, and maxOtherXML its styles and the like.
	maxBodyXML  = 64 << 20
	maxOtherXML = 8 << 20
	maxToken    = 2 << 20
	maxXMLDepth = 200
	// levels is how many levels of heading and of list Word has.
	levels = 9
)

var errComplex = model.Problemf("article.docx_limits", "it unpacks to more, or nests deeper, than the limits allow")

// boundedTokens limits the size of a token and the depth, which encoding/xml does not.
type boundedTokens struct {
	source  *io.LimitedReader
	decoder *xml.Decoder
	depth   int
}

func (b *boundedTokens) Token() (xml.Token, error) {
	b.source.N = maxToken
	token, err := b.decoder.RawToken()
	switch token.(type) {
	case xml.StartElement:
		b.depth++
	case xml.EndElement:
		b.depth--
	}
	if b.source.N == 0 || b.depth > maxXMLDepth {
		return nil, errComplex
	}
	return token, err
}

// readPart hands a file of the zip to read, if there is such a file.
func readPart(archive *zip.Reader, name string, limit int64, read func(*xml.Decoder) error) error {
	part, err := archive.Open(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	defer part.Close()
	info, err := part.Stat()
	if err != nil {
		return err
	}
	if info.Size() > limit || info.Size() < 0 { // Reading stops at the size that a zip declares.
		return errComplex
	}
	source := &io.LimitedReader{R: part}
	return read(xml.NewTokenDecoder(&boundedTokens{source: source, decoder: xml.NewDecoder(source)}))
}

func decodePart[T any](archive *zip.Reader, name string, into *T) error {
	return readPart(archive, name, maxOtherXML, func(d *xml.Decoder) error { return d.Decode(into) })
}

// bodyPart finds the main text, which is not always word/document.xml.
func bodyPart(archive *zip.Reader) (string, error) {
	var relationships struct {
		List []struct {
			Type   string `xml:"Type,attr"`
			Target string `xml:"Target,attr"`
		} `xml:"Relationship"`
	}
	if err := decodePart(archive, "_rels/.rels", &relationships); err != nil {
		return "", err
	}
	for _, related := range relationships.List {
		if strings.HasSuffix(related.Type, "/officeDocument") {
			name := strings.TrimPrefix(related.Target, "/")
			_, err := fs.Stat(archive, name)
			return name, err
		}
	}
	return "", model.Problemf("article.docx_no_body", "it holds no Word document")
}

type setting struct {
	Value string `xml:"val,attr"`
}

// within reads a number, and keeps it between 0 and highest.
func (s setting) within(highest int) int {
	n, _ := strconv.Atoi(s.Value) // Word leaves out a zero.
	return min(max(n, 0), highest)
}

// paragraphFormat is what makes a paragraph a heading or a list item.
type paragraphFormat struct {
	Style   setting `xml:"pStyle"`
	Outline setting `xml:"outlineLvl"`
	List    setting `xml:"numPr>numId"`
	Indent  setting `xml:"numPr>ilvl"`
}

type wordStyle struct {
	ID      string          `xml:"styleId,attr"`
	Name    setting         `xml:"name"`
	BasedOn setting         `xml:"basedOn"`
	Format  paragraphFormat `xml:"pPr"`
}

type listLevel struct {
	Start  setting `xml:"start"`
	Format setting `xml:"numFmt"`
}

// wordFormats are a document's styles and lists, by id.
type wordFormats struct {
	styles map[string]wordStyle
	lists  map[string][]listLevel
}

func readFormats(archive *zip.Reader) (wordFormats, error) {
	var styles struct {
		List []wordStyle `xml:"style"`
	}
	var numbering struct {
		Kinds []struct {
			ID     string      `xml:"abstractNumId,attr"`
			Levels []listLevel `xml:"lvl"`
		} `xml:"abstractNum"`
		Lists []struct {
			ID   string  `xml:"numId,attr"`
			Kind setting `xml:"abstractNumId"`
		} `xml:"num"`
	}
	formats := wordFormats{styles: map[string]wordStyle{}, lists: map[string][]listLevel{}}
	if err := decodePart(archive, "word/styles.xml", &styles); err != nil {
		return formats, err
	}
	if err := decodePart(archive, "word/numbering.xml", &numbering); err != nil {
		return formats, err
	}
	for _, style := range styles.List {
		formats.styles[style.ID] = style
	}
	kinds := map[string][]listLevel{}
	for _, kind := range numbering.Kinds {
		kinds[kind.ID] = kind.Levels
	}
	for _, list := range numbering.Lists {
		formats.lists[list.ID] = kinds[list.Kind.Value]
	}
	return formats, nil
}

// inherit fills in what a paragraph leaves to its styles. A style's name, unlike its id, is English in every language.
func (f wordFormats) inherit(format paragraphFormat) (_ paragraphFormat, isTitle bool) {
	const maxAncestors = 10 // Styles may be based on each other in a ring.
	style := f.styles[format.Style.Value]
	isTitle = strings.EqualFold(style.Name.Value, "title")
	for range maxAncestors {
		format.Outline = cmp.Or(format.Outline, style.Format.Outline)
		format.List = cmp.Or(format.List, style.Format.List)
		format.Indent = cmp.Or(format.Indent, style.Format.Indent)
		level, ok := strings.CutPrefix(strings.ToLower(style.Name.Value), "heading ")
		if ok && len(level) == 1 && format.Outline.Value == "" {
			format.Outline.Value = strconv.Itoa(int(level[0]) - '1')
		}
		style = f.styles[style.BasedOn.Value]
	}
	return format, isTitle
}
