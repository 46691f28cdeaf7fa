package article_test

import (
	"strings"
	"testing"

	"github.com/catflap/catflap/handlers/formats/article"
)

// FuzzDOCX changes the XML, which a change to the zip's bytes seldom reaches past its checksums.
func FuzzDOCX(f *testing.F) {
	f.Add(wordBody, wordStyles, wordNumbering)
	f.Add(wordBody, `<styles><style styleId="a"><name val="heading 0"/></style></styles>`,
		`<numbering><num numId="1"><abstractNumId val="9"/></num></numbering>`)
	f.Add(wordBody, `<styles><style styleId="a"><name val="Title"/></style></styles>`,
		`<numbering><abstractNum>`+strings.Repeat(`<lvl><start val="-1"/></lvl>`, 12)+
			`</abstractNum><num numId="1"/></numbering>`)
	f.Add(`<tbl><tr><tc><tcPr><gridSpan val="99999999999"/></tcPr><tbl><tr><tc><p><t>a|b</t><br/></p></tc></tr></tbl>`+
		`</tc></tr><tr/></tbl>`, wordStyles, wordNumbering)
	f.Add("<p><t>\xff&#0;</t></p>", "", "<numbering>")
	f.Fuzz(func(t *testing.T, body, styles, numbering string) {
		d, err := article.DOCX(styledWordFile(t, body, styles, numbering))
		wantStorable(t, d, err)
	})
}

func FuzzDOCXArchive(f *testing.F) {
	whole := wordFile(f, wordBody)
	f.Add(whole)
	f.Add(whole[:len(whole)/2])
	f.Add(fixture(f, "guide.docx"))
	f.Fuzz(func(t *testing.T, file []byte) {
		d, err := article.DOCX(file)
		wantStorable(t, d, err)
	})
}
