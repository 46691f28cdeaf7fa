package httptool

import (
	"bytes"
	"net/http"
	"regexp"
	"strings"

	"github.com/catflap/catflap/db/model"
)

// maxNoteLine, in characters, leaves room for a long cursor.
const maxNoteLine = 2000

// pagingHeaders say how much there is, or where the rest is.
var pagingHeaders = map[string]bool{
	"content-range": true, "next-range": true, "total": true, "total-count": true, "x-total": true,
	"x-total-count": true, "x-total-pages": true, "x-total-results": true, "x-page": true, "x-page-count": true,
	"x-per-page": true, "x-next-page": true, "x-next-cursor": true, "x-next-token": true, "x-next-page-token": true,
	"x-cursor": true, "x-has-more": true, "x-hasmore": true, "x-more": true, "x-wp-total": true,
	"x-wp-totalpages": true, "x-continuation-token": true, "x-ms-continuation": true,
	"x-ms-continuationtoken": true, "x-count": true, "x-result-count": true, "x-total-items": true,
	"x-total-records": true, "total-pages": true, "next-page": true, "next-cursor": true, "opc-next-page": true,
	"opc-total-items": true, "x-last-page": true,
}

// placeHeaders say where a new thing is, or where to ask how an accepted request went.
var placeHeaders = map[string]bool{"location": true, "operation-location": true, "azure-asyncoperation": true}

// pagingLink matches a link to the next or last page. The others lead back, or to styles and documentation.
var pagingLink = regexp.MustCompile(`(?i)<[^>]*>[^<]*?;\s*rel\s*=\s*("([^"]* )?(next|last)( [^"]*)?"|next\b|last\b)`)

// pagingNote is what the reply's headers say of further pages, or of where a new thing is. It is nil if nothing.
func (e *exchange) pagingNote() []byte {
	var note []byte
	for name, value := range e.resp.Header.All() {
		told := e.told(name, value)
		if told == "" {
			continue
		}
		if note != nil {
			note = append(note, '\n')
		}
		// Secrets go first, so that the cut cannot leave half of one.
		line := string(name) + ": " + e.scrub(told)
		note = append(note, model.Head(line, maxNoteLine)...)
	}
	return note
}

// told is as much of a header as helps a model to go on.
func (e *exchange) told(name, value []byte) string {
	var buffer [32]byte
	lower := append(buffer[:0], name[:min(len(name), len(buffer))]...)
	for i, c := range lower {
		if 'A' <= c && c <= 'Z' {
			lower[i] = c + 'a' - 'A'
		}
	}
	status := e.resp.StatusCode()
	switch {
	case string(lower) == "link":
		return strings.Join(pagingLink.FindAllString(string(value), -1), ", ")
	case placeHeaders[string(lower)] && (status == http.StatusCreated || status == http.StatusAccepted),
		pagingHeaders[string(lower)], bytes.HasPrefix(bytes.TrimPrefix(lower, []byte("x-")), []byte("pagin")):
		return string(value)
	default:
		return ""
	}
}
