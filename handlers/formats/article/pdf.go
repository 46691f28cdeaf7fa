package article

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/formats/pdftext"
)

const (
	// MaxPDF is the limit on a PDF file, which leaves its reader as much memory again.
	MaxPDF  = pdftext.MaxMemory / 2
	pdfTime = 2 * time.Minute
)

// IsPDF recognises a PDF by its first bytes.
func IsPDF(head []byte) bool {
	return bytes.HasPrefix(bytes.TrimLeft(head, "\uFEFF \r\n"), []byte("%PDF-"))
}

// placeholderTitle matches what programs put in a PDF's properties when its author gave no title.
var placeholderTitle = regexp.MustCompile(
	`(?i)^(\(?(untitled|anonymous)|about:blank|microsoft \w+ - |powerpoint |无标题|未命名)|\.[a-z]{3,4}$`)

// PDF puts each page's text under the heading "Page N". The note says if some pages are only pictures.
func PDF(ctx context.Context, file []byte) (_ model.Document, note model.Phrase, _ error) {
	var markdown strings.Builder
	var pages, pictures int
	title, err := pdftext.Read(ctx, file, pdfTime, func(page pdftext.Page) error {
		pages++
		text := pageText(page.Text)
		if text != "" {
			fmt.Fprintf(&markdown, "## Page %d\n\n%s\n\n", pages, literal(text))
		}
		if page.Picture {
			pictures++
		}
		if markdown.Len() > MaxSize {
			return errLong
		}
		return nil
	})
	if err != nil {
		return model.Document{}, note, explainPDF(ctx, err)
	}
	if pictures > 0 && markdown.Len() == 0 {
		return model.Document{}, note, Unusable{model.Phrasef("article.scan",
			"it is a scan: its pages are pictures, with no text; run it through OCR first")}
	}
	if pictures > 0 {
		note = model.Phrasef("article.partly_scanned",
			"pages that are only pictures are left out: %d of %d", pictures, pages)
	}
	if placeholderTitle.MatchString(title) {
		title = ""
	}
	d, err := converted(strings.Map(legible, title), markdown.String())
	return d, note, err
}

func explainPDF(ctx context.Context, err error) error {
	switch {
	case ctx.Err() != nil, errors.Is(err, errLong):
		return err
	case errors.Is(err, pdftext.ErrPassword), errors.Is(err, pdftext.ErrSecurity):
		return errLocked
	case errors.Is(err, context.DeadlineExceeded):
		return model.Problemf("article.pdf_slow", "the PDF was not read within the limit of %d seconds",
			int(pdfTime.Seconds()))
	default:
		return model.Problemf("article.pdf_damaged", "the PDF is damaged, or needs more than %d MiB of memory to read",
			pdftext.MaxMemory>>20)
	}
}

// legible drops control characters, and the mark by which PDFium shows a word that was broken across lines.
func legible(r rune) rune {
	if r == '\uFFFE' || unicode.IsControl(r) && r != '\n' && r != '\t' {
		return -1
	}
	return r
}

// glyphForms are radicals and ligatures, which fonts give for the ordinary characters that look the same.
var glyphForms = regexp.MustCompile(`[\x{2E80}-\x{2FD5}\x{F900}-\x{FB06}]+`)

// pageText joins the Chinese lines that the margin broke, since such a break may fall inside a word.
func pageText(raw string) string {
	raw = glyphForms.ReplaceAllStringFunc(strings.Map(legible, raw), norm.NFKC.String)
	lines := strings.Split(strings.TrimSpace(raw), "\n")
	longest := 0
	for _, line := range lines {
		longest = max(longest, len(line))
	}
	var text strings.Builder
	for i, line := range lines {
		text.WriteString(line)
		if i+1 == len(lines) {
			break
		}
		last, _ := utf8.DecodeLastRuneInString(line)
		next, _ := utf8.DecodeRuneInString(lines[i+1])
		reachesMargin := 4*len(line) >= 3*longest
		if !reachesMargin || !unicode.Is(unicode.Han, last) || !unicode.Is(unicode.Han, next) {
			text.WriteByte('\n')
		}
	}
	return text.String()
}
