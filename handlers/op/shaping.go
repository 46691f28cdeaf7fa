package op

import (
	"context"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/shape"
)

// TextResult is a Result that may be one text, as those of HTTP tools and built-in operations are.
type TextResult interface {
	Result
	// Text gives the body, and the note that follows it, if any. It reports false for anything but text.
	Text() (body, note []byte, ok bool)
}

// RelayedResult is a CallToolResult that another server wrote.
type RelayedResult interface {
	Result
	Body() jsontext.Value
	SetBody(jsontext.Value)
}

// Shaper cuts the tool's results for one caller.
func (b Bound) Shaper(owner model.Principal) shape.Shaper {
	shaper := shape.Shaper{Fields: b.Info().Fields, Budget: b.Budget, Owner: owner}
	if b.Budget != nil {
		shaper.Tool = b.Info().Origin.String()
	}
	return shaper
}

// shaped is the one place where a result is cut. Its secrets are gone by now, so no cut leaves half of one.
func shaped(ctx context.Context, tool Bound, call *Call, result Result) Result {
	shaper := tool.Shaper(call.Caller.Principal)
	off := shaper.Fields == nil && shaper.Budget == nil
	if result.IsError() || (off && call.Caller.Server == "") {
		return result
	}
	if output, builtin := result.(Output); builtin {
		encoded, err := output.JSON()
		if err != nil {
			return result // The door reports the same failure when it encodes.
		}
		output.encoded = encoded
		result = output
	}
	switch whole := result.(type) {
	case TextResult:
		body, note, ok := whole.Text()
		if !ok {
			return result
		}
		call.returned = len(body) + len(note)
		body, note = shaper.Text(ctx, body, note)
		call.sent = len(body) + len(note)
		if !off {
			return &shapedText{Result: whole, body: body, note: note}
		}
	case RelayedResult:
		call.returned = len(whole.Body())
		whole.SetBody(shaper.Result(ctx, whole.Body()))
		call.sent = len(whole.Body())
	}
	return result
}

// shapedText is what is left of a TextResult, whose buffers it may share.
type shapedText struct {
	Result
	body, note []byte
}

func (c *shapedText) AppendJSON(dst []byte) ([]byte, error) {
	return AppendNotedText(dst, c.body, c.note), nil
}

// Text implements TextResult.
func (o Output) Text() (body, note []byte, ok bool) {
	body, err := o.JSON()
	return body, nil, err == nil
}

// AppendNotedText appends a CallToolResult of a text, with the note as a second item unless it is empty.
func AppendNotedText(dst, text, note []byte) []byte {
	if len(note) == 0 {
		return AppendText(dst, text, false)
	}
	dst = appendQuoted(append(dst, `{"content":[{"type":"text","text":`...), text)
	dst = appendQuoted(append(dst, `},{"type":"text","text":`...), note)
	return append(dst, `}],"isError":false}`...)
}

// Text is a result that is one text, as it is.
type Text []byte

// AppendJSON implements Result.
func (t Text) AppendJSON(dst []byte) ([]byte, error) { return AppendText(dst, t, false), nil }

// Text implements TextResult.
func (t Text) Text() (body, note []byte, ok bool) { return t, nil, true }

// IsError implements Result.
func (Text) IsError() bool { return false }

// Release implements Result.
func (Text) Release() {}
