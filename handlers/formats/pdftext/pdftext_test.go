package pdftext

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"
)

// nested is a PDF whose page draws a form ten times, which draws the next ten times, and so on.
func nested(depth int) []byte {
	file := []byte("%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n" +
		"2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n" +
		"3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 99 99]/Contents 4 0 R/Resources<</XObject<</X 5 0 R>>>>>>endobj\n")
	for i := range depth + 1 {
		draw := strings.Repeat("/X Do ", 10)
		if i == depth {
			draw = "BT /F 9 Tf (deep) Tj ET"
		}
		file = fmt.Appendf(file, "%d 0 obj<</Subtype/Form/BBox[0 0 99 99]/Resources<</XObject<</X %d 0 R>>>>/Length %d>>"+
			"stream\n%s\nendstream endobj\n", 4+i, 5+i, len(draw), draw)
	}
	return append(file, "trailer<</Root 1 0 R>>"...)
}

func TestAFileThatTakesTooLongIsStopped(t *testing.T) {
	var text string
	keep := func(page Page) error {
		text = page.Text
		return nil
	}
	_, err := Read(t.Context(), nested(12), 5*time.Millisecond, keep)
	if !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("the endless file gave %v", err)
	}
	_, err = Read(t.Context(), nested(1), time.Minute, keep)
	if err != nil || !strings.Contains(text, "deep") {
		t.Errorf("the next file gave %q, %v", text, err)
	}
	unload()
	if pool != nil {
		t.Error("PDFium is still loaded")
	}
}
