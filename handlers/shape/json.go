package shape

import (
	"bytes"
	"errors"
	"io"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// lenient accepts what other programs send, and leaves their strings as they wrote them.
var lenient = json.JoinOptions(
	jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true), jsontext.PreserveRawStrings(true))

// reader is a decoder that reads its input in place.
type reader struct {
	jsontext.Decoder
	source bytes.Buffer
}

var readers = sync.Pool{New: func() any { return new(reader) }}

func newReader(text []byte) *reader {
	r := readers.Get().(*reader)
	r.source = *bytes.NewBuffer(text)
	r.Reset(&r.source, lenient)
	return r
}

func (r *reader) free() {
	r.source = bytes.Buffer{}
	r.Reset(&r.source)
	readers.Put(r)
}

// hasMore reports whether the open object or list goes on. After an error it does, and the next read fails.
func (r *reader) hasMore() bool {
	kind := r.PeekKind()
	return kind != '}' && kind != ']'
}

func (r *reader) atEnd() bool {
	_, err := r.ReadToken()
	return errors.Is(err, io.EOF)
}

func isContainer(value jsontext.Value) bool {
	kind := value.Kind()
	return kind == '{' || kind == '['
}

// unquoted is the text of a JSON string.
func unquoted(quoted jsontext.Value) []byte {
	if bytes.IndexByte(quoted, '\\') < 0 {
		return quoted[1 : len(quoted)-1]
	}
	text, _ := jsontext.AppendUnquote(nil, quoted) // Bad UTF-8 is replaced.
	return text
}

// appendCompact appends valid JSON without its indentation.
func appendCompact(dst []byte, value jsontext.Value) []byte {
	if !isContainer(value) || bytes.IndexByte(value, '\n') < 0 {
		return append(dst, value...)
	}
	dst, _ = jsontext.AppendFormat(dst, value, lenient) // It has been read once, so it is valid.
	return dst
}

func jsonString(text []byte) []byte {
	quoted, _ := jsontext.AppendQuote(nil, text) // Bad UTF-8 is replaced.
	return quoted
}
