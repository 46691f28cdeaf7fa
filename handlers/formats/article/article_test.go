package article_test

import (
	"archive/zip"
	"bytes"
	"errors"
	"os"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/formats/article"
)

// fixture reads a file that Chromium, ReportLab or python-docx wrote.
func fixture(t testing.TB, name string) []byte {
	file, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func wantText(t *testing.T, d model.Document, err error, title, content string) {
	t.Helper()
	if err != nil || d.Title != title || d.Content != content {
		t.Errorf("got %q, %q, %v\nwant %q, %q", d.Title, d.Content, err, title, content)
	}
}

func wantError(t *testing.T, err error, unusable bool, part string) {
	t.Helper()
	_, is := errors.AsType[article.Unusable](err)
	if err == nil || is != unusable || !strings.Contains(err.Error(), part) {
		t.Errorf("got %v (unusable: %t), want %q", err, is, part)
	}
}

func TestPDF(t *testing.T) {
	d, _, err := article.PDF(t.Context(), fixture(t, "chromium.pdf"))
	wantText(t, d, err, "港口手册", "## Page 1\n\n港口手册\n"+
		"渔船须在日落前返港，工人一日用水大约八十升，长期停泊的车辆和船只需要办理登记手续。\n\n## Page 2\n\n"+
		"The office files fine\ntraffic reports for all of\nthe boats that come in.\nFerry 12")

	const first = "## Page 1\n\nBoats moor at the north quay.\n\\# 3 berth is closed.\n\n"
	d, _, err = article.PDF(t.Context(), fixture(t, "reportlab.pdf"))
	wantText(t, d, err, "Harbour rules", first+"## Page 2\n\n渔船须在日落前返港。")

	d, note, err := article.PDF(t.Context(), fixture(t, "mixed.pdf"))
	wantText(t, d, err, "Harbour rules", first+"## Page 3\n\n渔船须在日落前返港。")
	if !strings.HasSuffix(note.Text, "1 of 3") {
		t.Errorf("the note is %q", note)
	}

	_, _, err = article.PDF(t.Context(), fixture(t, "scan.pdf"))
	wantError(t, err, true, "it is a scan")
	_, _, err = article.PDF(t.Context(), fixture(t, "locked.pdf"))
	wantError(t, err, true, "it is encrypted")
	_, _, err = article.PDF(t.Context(), fixture(t, "reportlab.pdf")[:300])
	wantError(t, err, false, "damaged")
}

const (
	wordStyles = `<styles><style styleId="1"><name val="heading 1"/></style>
		<style styleId="a"><basedOn val="1"/></style><style styleId="ring"><basedOn val="ring"/></style></styles>`
	wordNumbering = `<numbering><abstractNum abstractNumId="0"><lvl><start val="3"/></lvl>
		<lvl><numFmt val="bullet"/></lvl></abstractNum><num numId="1"><abstractNumId val="0"/></num></numbering>`
)

func wordFile(t testing.TB, body string) []byte {
	return styledWordFile(t, body, wordStyles, wordNumbering)
}

func styledWordFile(t testing.TB, body, styles, numbering string) []byte {
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	for name, content := range map[string]string{
		"_rels/.rels":        `<Relationships><Relationship Type="x/officeDocument" Target="/word/document2.xml"/></Relationships>`,
		"word/styles.xml":    styles,
		"word/numbering.xml": numbering,
		"word/document2.xml": "<document><body>" + body + "</body></document>",
	} {
		entry, err := archive.Create(name)
		if err == nil {
			_, err = entry.Write([]byte(content))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

const wordBody = `<p><pPr><pStyle val="a"/></pPr><r><t>总则</t></r></p>
	<sdt><p><pPr><pStyle val="ring"/></pPr><del><r><t>old</t></r></del><ins><r><t>new</t><tab/><t>text</t></r></ins></p></sdt>
	<p><pPr><numPr><numId val="1"/></numPr></pPr><r><t>third</t></r></p>
	<p><pPr><numPr><ilvl val="7"/><numId val="1"/></numPr></pPr><r><t>inner</t></r></p>
	<tbl><tr><tc><p><r><t>a</t></r></p></tc></tr></tbl>`

func TestDOCX(t *testing.T) {
	d, err := article.DOCX(fixture(t, "guide.docx"))
	wantText(t, d, err, "Harbour guide", "# Harbour guide\n\n# Mooring\n\nBoats moor at the north quay.\n\n"+
		"\\# 3 berth is closed.\n\n- Rope\n\n- Spare rope\n\n1. Call ahead\n\n2. Tie up\n\n## 收费标准\n\n"+
		"| 船型 | Fee | Note |\n|---|---|---|\n| 渔船 | 5\\|6 | a b |\n| Ferry |  | free |")
	d, err = article.DOCX(wordFile(t, wordBody))
	wantText(t, d, err, "总则", "# 总则\n\nnew text\n\n3. third\n\n   - inner\n\n| a |\n|---|")
}

func TestDOCXLimits(t *testing.T) {
	for _, body := range []string{
		strings.Repeat(" ", 65<<20), strings.Repeat("<p>", 1000), "<p" + strings.Repeat(` a=""`, 1<<20) + "/>",
	} {
		_, err := article.DOCX(wordFile(t, body))
		wantError(t, err, false, "than the limits allow")
	}
	_, err := article.DOCX(wordFile(t, "<p>"+strings.Repeat("<t>"+strings.Repeat("a", 1<<20)+"</t>", 9)+"</p>"))
	wantError(t, err, true, "longer than the limit")
	_, err = article.DOCX(wordFile(t, "<p><t>never closed"))
	wantError(t, err, false, "cannot be read")
	_, err = article.DOCX([]byte("\xd0\xcf\x11\xe0"))
	wantError(t, err, true, "encrypted")
}

var tables = []string{
	"船型,Fee,Note\n渔船,\"1,5\",\"12\"\" a\nb\"\nFerry,,x\n",
	"船型;Fee;Note\r\n\r\n渔船;1,5;12\" a b\r\n;;\r\nFerry;;x",
	"sep=|\n船型|Fee|Note\n渔船|1,5|12\" a b\nFerry||x",
	"船型\tFee\tNote\t\n渔船\t1,5\t12\" a b\t\nFerry\t\tx\t\n",
}

func TestCSV(t *testing.T) {
	const want = "船型; Fee; Note\n\n- 船型: 渔船; Fee: 1,5; Note: 12\" a b\n- 船型: Ferry; Note: x"
	for _, table := range tables {
		d, err := article.CSV([]byte(table))
		wantText(t, d, err, "", want)
	}
	d, err := article.CSV([]byte("Fees,,\n" + tables[0]))
	wantText(t, d, err, "", "Fees\n\n"+want)
	d, err = article.CSV([]byte("Boats,,More\n" + tables[0]))
	wantText(t, d, err, "", "Boats; More\n\n"+want)
	for _, unclosed := range []string{
		"1,\"2,3\n4,5,6\n", "1,\"2,3\n4,5,6", "1,2,\"3\n4,5,6\n", "1,\"2,3\n4,\"5\",6\n", "1\",\"2,3\n4,5,6\n",
	} {
		_, err = article.CSV([]byte("a,b,c\n" + unclosed))
		wantError(t, err, false, "line 2: a quotation mark")
	}
	d, err = article.CSV([]byte("a,b,c\n1,\"2\n3, \"\"4\"\"\n\"\n5\",\"6\n7,8\",9\n"))
	wantText(t, d, err, "", "a; b; c\n\n- a: 1; b: 2 3, \"4\"\n- a: 5\"; b: 6 7,8; c: 9")
	_, err = article.CSV([]byte("\xb4\xac,b"))
	wantError(t, err, false, "not UTF-8")
	_, err = article.CSV([]byte(strings.Repeat("a", 1<<20) + strings.Repeat("\n1", 1000)))
	wantError(t, err, true, "longer than the limit")
}

func TestSource(t *testing.T) {
	d, err := article.Source([]byte("# 注释\r\nx = '```'\r\n"), "python")
	wantText(t, d, err, "", "````python\n# 注释\nx = '```'\n````")
	_, err = article.Source([]byte("G@\x00"), "typescript")
	wantError(t, err, true, "not text")
}

func wantStorable(t *testing.T, d model.Document, err error) {
	if err == nil && (len(d.Content) > article.MaxSize || !utf8.ValidString(d.Title+d.Content)) {
		t.Errorf("%q cannot be stored", d.Content)
	}
}

func FuzzCSV(f *testing.F) {
	for _, table := range tables {
		f.Add([]byte(table))
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		d, err := article.CSV(file)
		wantStorable(t, d, err)
		if strings.Contains("\n"+d.Content, "\n#") {
			t.Errorf("a cell became a heading in %q", d.Content)
		}
	})
}
