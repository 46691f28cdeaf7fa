package wire

import (
	"bufio"
	"bytes"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
)

func FuzzParse(f *testing.F) {
	f.Add([]byte("0\f"))
	f.Add([]byte(`{"jsonrpc":"2.0","id":1e3,"method":"tools/call","params":{"name":"猫","arguments":{"a":[1]},"_meta":{}}}`))
	f.Add([]byte("\uFEFF" + `[{"jsonrpc":"2.0","id":"\u0061","result":{"isError":true}},{"id":null,"error":{"code":1}},7]` + "\r\n"))
	f.Fuzz(func(t *testing.T, body []byte) {
		lenient := jsontext.AllowInvalidUTF8(true)
		isJSON := jsontext.Value(bytes.TrimPrefix(body, []byte("\uFEFF"))).IsValid(lenient)
		messages, _, failure := Parse(body)
		if (failure == nil && !isJSON) || (failure != nil && failure.Code == ParseError && isJSON) {
			t.Fatalf("valid JSON is %v, and Parse gave %v", isJSON, failure)
		}
		for _, m := range messages {
			for _, part := range []jsontext.Value{m.ID, m.Result, m.Params.Raw, m.Params.Arguments, m.Params.Meta} {
				if part != nil && (!part.IsValid(lenient) || !bytes.Contains(body, part)) {
					t.Fatalf("%q is not a value of the body", part)
				}
			}
			if reply := AppendError(nil, m.ID, ErrTooLarge); !jsontext.Value(reply).IsValid(lenient) {
				t.Fatalf("the reply would be %q", reply)
			}
		}
	})
}

func FuzzReadEvent(f *testing.F) {
	f.Add([]byte("data:"))
	f.Add([]byte(": hello\r\nid: 1\r\nevent: message\r\ndata: {\r\ndata:}\r\n\r\ndata\n\n"))
	f.Fuzz(func(t *testing.T, text []byte) {
		// Whatever came before, a reader is in step again after a blank line.
		stream, message := bytes.NewBufferString(string(text)+"\n\n"), Quote("x"+string(text))
		if err := WriteEvent(stream, MessageEvent, Frame{message}); err != nil {
			t.Fatal(err)
		}
		var last Event
		in := bufio.NewReaderSize(stream, 16)
		for event, err := ReadEvent(in); err == nil; event, err = ReadEvent(in) {
			last = event
		}
		if last.Type != "message" || last.ID != "" || !bytes.Equal(last.Data, message) {
			t.Fatalf("the last event is %+v, want %s", last, message)
		}
	})
}
