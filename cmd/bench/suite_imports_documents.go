package main

import (
	"archive/zip"
	"fmt"
	"strings"
	"unicode/utf16"
)

// importedPDFs has n pages in files of 20, in one of the Chinese fonts that a PDF need not embed.
func importedPDFs(n int, text func(int) string) (map[string]string, int) {
	const pages = 20
	files := map[string]string{}
	for i := range n / pages {
		objects := []string{
			"<</Type/Catalog/Pages 2 0 R>>",
			fmt.Sprintf("<</Type/Pages/Count %d/MediaBox[0 0 595 842]/Resources<</Font<</F 3 0 R>>>>/Kids[%s]>>", pages,
				joinEach(pages, " ", func(page int) string { return fmt.Sprintf("%d 0 R", 4+2*page) })),
			"<</Type/Font/Subtype/Type0/BaseFont/STSong-Light/Encoding/UniGB-UCS2-H/DescendantFonts[<</Type/Font" +
				"/Subtype/CIDFontType0/BaseFont/STSong-Light/CIDSystemInfo<</Registry(Adobe)/Ordering(GB1)/Supplement 2>>>>]>>",
		}
		for page := range pages {
			lines := "BT /F 9 Tf 14 TL 40 800 Td " + joinEach(40, " ", func(int) string {
				units := utf16.Encode([]rune(text(6)))
				return "<" + joinEach(len(units), "", func(i int) string { return fmt.Sprintf("%04x", units[i]) }) + ">'"
			}) + " ET"
			objects = append(objects, fmt.Sprintf("<</Type/Page/Parent 2 0 R/Contents %d 0 R>>", 5+2*page),
				fmt.Sprintf("<</Length %d>>stream\n%s\nendstream", len(lines), lines))
		}
		files[fmt.Sprintf("%d.pdf", i)] = pdfOf(objects)
	}
	return files, len(files)
}

func pdfOf(objects []string) string {
	file := []byte("%PDF-1.4\n")
	index := fmt.Appendf(nil, "xref\n0 %d\n0000000000 65535 f \n", len(objects)+1)
	for i, object := range objects {
		index = fmt.Appendf(index, "%010d 00000 n \n", len(file))
		file = fmt.Appendf(file, "%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	return fmt.Sprintf("%s%strailer<</Root 1 0 R/Size %d>>\nstartxref\n%d\n%%%%EOF\n",
		file, index, len(objects)+1, len(file))
}

func importedDOCX(n int, text func(int) string) (map[string]string, int) {
	files := map[string]string{}
	for i := range n {
		var file strings.Builder
		archive := zip.NewWriter(&file)
		add := func(name, content string) { // Writing to memory cannot fail.
			part, _ := archive.Create(name)
			_, _ = part.Write([]byte(content))
		}
		add("_rels/.rels",
			`<Relationships><Relationship Type="/officeDocument" Target="word/document.xml"/></Relationships>`)
		add("word/document.xml", `<w:document xmlns:w="w"><w:body>`+joinEach(30, "", func(int) string {
			return "<w:p><w:r><w:t>" + text(10) + "</w:t></w:r></w:p>"
		})+"</w:body></w:document>")
		_ = archive.Close()
		files[fmt.Sprintf("%d.docx", i)] = file.String()
	}
	return files, n
}

func importedCSV(n int, text func(int) string) (map[string]string, int) {
	return map[string]string{"table.csv": "id,name,note\n" + joinEach(n, "\n", func(i int) string {
		return fmt.Sprintf(`%d,%s,"%s"`, i, text(1), text(5))
	})}, 1
}

func importedSource(n int, text func(int) string) (map[string]string, int) {
	files := map[string]string{}
	for i := range n {
		files[fmt.Sprintf("%d/%d.py", i%50, i)] = joinEach(30, "\n", func(j int) string {
			return fmt.Sprintf("# %s\ndef f%d():\n    return %q\n", text(5), j, text(2))
		})
	}
	return files, n
}
