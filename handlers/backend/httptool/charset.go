package httptool

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"mime"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"

	"github.com/catflap/catflap/handlers/backend"
)

const (
	undecodedNote = "The reply is not text in UTF-8 or in a known charset that it declares, so it follows as bytes."
	byteOrderMark = "\uFEFF"
)

var xmlDeclaration = regexp.MustCompile(`^<\?xml\s[^>]*?encoding\s*=\s*["']([\w.:-]+)`)

// toUTF8 decodes a reply by its byte order mark, its Content-Type or its own declaration, and otherwise as UTF-8.
// It never guesses: ok is false unless every byte is accounted for.
func toUTF8(body []byte, mediaType, contentType string) (text []byte, ok bool, err error) {
	label := cmp.Or(headerCharset(contentType), xmlCharset(body))
	usualLabel := label == "" || strings.EqualFold(label, "utf-8")
	opensJSON := len(body) > 1 && (body[0] == '{' || body[0] == '[') && body[1] != 0
	if usualLabel && opensJSON && strings.HasSuffix(mediaType, "json") && utf8.Valid(body) {
		return body, true, nil // The usual reply, which needs none of the rest.
	}
	head := body
	if !strings.Contains(mediaType, "html") { // A <meta> that JSON quotes says nothing about the JSON.
		head = body[:min(len(body), len(byteOrderMark))]
	}
	declared, name, _ := charset.DetermineEncoding(head, "text/plain;charset="+label)
	// The library returns these two bare only when it has found no charset that it knows.
	guessed := declared == charmap.Windows1252 || declared == encoding.Nop
	switch {
	case guessed && label != "":
		text = body
		ok = !slices.ContainsFunc(body, isBeyondASCII)
	case guessed || name == "utf-8":
		text = body
		ok = utf8.Valid(body)
	default:
		text, err = io.ReadAll(io.LimitReader(declared.NewDecoder().Reader(bytes.NewReader(body)), backend.MaxReply+1))
		if len(text) > backend.MaxReply {
			return nil, false, tooLarge()
		}
		ok = err == nil && !bytes.ContainsRune(text, utf8.RuneError)
	}
	text = bytes.TrimPrefix(text, []byte(byteOrderMark))
	// UTF-32, and UTF-16 without a mark, would pass as text full of zeros.
	return text, ok && bytes.IndexByte(text[:min(len(text), 2)], 0) < 0, nil
}

func headerCharset(contentType string) string {
	if !strings.Contains(contentType, ";") {
		return ""
	}
	_, parameters, _ := mime.ParseMediaType(contentType)
	return parameters["charset"]
}

// xmlCharset ignores a claim of UTF-16, which is false if it can be read a byte at a time.
func xmlCharset(body []byte) string {
	match := xmlDeclaration.FindSubmatch(bytes.TrimSpace(body[:min(len(body), 256)]))
	if match == nil || bytes.HasPrefix(bytes.ToLower(match[1]), []byte("utf-16")) {
		return ""
	}
	return string(match[1])
}

func isBeyondASCII(b byte) bool { return b >= utf8.RuneSelf }

// escaped quotes a failure's undecodable text without loss, leaving its ASCII readable.
func (e *exchange) escaped(body []byte) []byte {
	quoted := []byte(undecodedNote + "\n")
	for _, b := range []byte(e.scrub(string(body[:min(len(body), 8*backend.MaxQuoted)]))) {
		if isBeyondASCII(b) || b == 0 {
			quoted = fmt.Appendf(quoted, `\x%02x`, b)
		} else {
			quoted = append(quoted, b)
		}
	}
	return quoted
}
