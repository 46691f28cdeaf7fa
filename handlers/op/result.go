package op

import (
	"bytes"
	"errors"
	"slices"
	"unicode/utf8"
	"unsafe"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	gojson "github.com/goccy/go-json"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/wire"
)

// Result is what a tool answered. It is encoded only where it is sent, straight into the reply.
type Result interface {
	// AppendJSON appends the result as MCP's CallToolResult, a non-empty object on one line.
	AppendJSON(dst []byte) ([]byte, error)
	IsError() bool
	// Release frees the result's buffers. It must not be used afterwards.
	Release()
}

// Output is the result of a built-in operation.
type Output struct {
	Value any
	// encoded is Value's JSON, if that was needed to measure it.
	encoded []byte
}

// JSON is the output's fields after "ok": true.
func (o Output) JSON() ([]byte, error) {
	if o.encoded != nil {
		return o.encoded, nil
	}
	fields, err := json.Marshal(o.Value, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	if err != nil || string(fields) == "{}" {
		return []byte(`{"ok":true}`), err
	}
	return slices.Concat([]byte(`{"ok":true,`), fields[1:]), nil
}

// AppendJSON implements Result.
func (o Output) AppendJSON(dst []byte) ([]byte, error) {
	text, err := o.JSON()
	return AppendText(dst, text, false), err
}

// IsError implements Result.
func (Output) IsError() bool { return false }

// Release implements Result.
func (Output) Release() {}

// AppendText appends a CallToolResult of one text item.
func AppendText(dst, text []byte, isError bool) []byte {
	dst = append(dst, `{"content":[{"type":"text","text":`...)
	dst = appendQuoted(dst, text)
	if isError {
		return append(dst, `}],"isError":true}`...)
	}
	return append(dst, `}],"isError":false}`...)
}

// appendQuoted is most of the cost of a large result, and goccy's escaper takes a quarter of
// jsontext's time. Bad UTF-8 comes out as U+FFFD, which is all that can be done.
func appendQuoted(dst, text []byte) []byte {
	// The escaper copies its input twice, and pools the copy, so a large text goes through in pieces.
	const piece = 128 << 10
	if len(text) <= piece {
		return appendQuotedPiece(dst, text)
	}
	dst = append(slices.Grow(dst, len(text)+len(text)/4), '"')
	for len(text) > 0 {
		end := min(piece, len(text))
		for back := 1; back < utf8.UTFMax && end < len(text) && !utf8.RuneStart(text[end]); back++ {
			end--
		}
		// Each piece's opening quote lands on the last byte so far, which is then put back.
		at := len(dst) - 1
		last := dst[at]
		dst = appendQuotedPiece(dst[:at], text[:end])
		dst[at] = last
		dst = dst[:len(dst)-1]
		text = text[end:]
	}
	return append(dst, '"')
}

func appendQuotedPiece(dst, text []byte) []byte {
	quoted := bytes.NewBuffer(dst)
	// A copy of the text would add an eighth to the CPU time of a 64 KB call.
	unchanging := unsafe.String(unsafe.SliceData(text), len(text))
	_ = gojson.NewEncoder(quoted).EncodeWithOption(unchanging, gojson.DisableHTMLEscape()) // A string cannot fail.
	return bytes.TrimSuffix(quoted.Bytes(), []byte("\n"))
}

// Coded gives any error of the Guard as a coded one.
func Coded(err error) *model.Error {
	if coded, ok := errors.AsType[*model.Error](err); ok {
		return coded
	}
	if relayed, ok := errors.AsType[*wire.Error](err); ok {
		return model.NewError(model.BackendError, "", model.Verbatim(relayed.Message))
	}
	hidden := model.Errorf(model.InternalError, "op.internal", "internal error; the server's log has the reason")
	return hidden.Because(err)
}

// FailureJSON is the {"ok": false} object for an error.
func FailureJSON(failure *model.Error) []byte {
	encoded, _ := json.Marshal(struct { // Strings alone cannot fail to encode.
		OK    bool         `json:"ok"`
		Error *model.Error `json:"error"`
	}{false, failure}, jsontext.AllowInvalidUTF8(true))
	return encoded
}

// AppendFailure appends an error as a CallToolResult. What a backend said stays plain text,
// because a model reads it better without a second layer of escapes.
func AppendFailure(dst []byte, failure *model.Error) []byte {
	if failure.Code == model.BackendError || failure.Code == model.Timeout {
		return AppendText(dst, []byte(failure.Message), true)
	}
	return AppendText(dst, FailureJSON(failure), true)
}
