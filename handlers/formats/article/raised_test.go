package article_test

import (
	"strings"
	"testing"

	"github.com/catflap/catflap/handlers/formats/article"
)

func TestASuperscriptDoesNotJoinItsNumber(t *testing.T) {
	const want = "10^12 and 10^-3 m2 on the 1st"
	page, err := article.HTML([]byte(`<p>10<sup>12</sup> and 10<sup>-3</sup> m<sup>2</sup> on the 1<sup>st</sup></p>`))
	if err != nil || page.Content != want {
		t.Errorf("the page gave %q, %v", page.Content, err)
	}
	runs := strings.NewReplacer("(", `<r><t>`, "[", `<r><rPr><vertAlign val="superscript"/></rPr><t>`,
		")", `</t></r>`, "]", `</t></r>`)
	word, err := article.DOCX(wordFile(t, runs.Replace(`<p>(10)[1][2]( and 10)[-3]( m)[2]( on the 1)[st]</p>`)))
	if err != nil || word.Content != want {
		t.Errorf("the Word file gave %q, %v", word.Content, err)
	}
}
