package wire_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/handlers/wire"
)

const call = `{ "params" : { "arguments":{"z":9007199254740993,"a":1.0}, "n\u0061me":"q\u00e9",
	"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{"roots":{}}} },
	"id":18446744073709551617,"extra":[1],"method":"tools/call","jsonrpc":"2.0"}`

func TestParseKeepsBytes(t *testing.T) {
	messages, batch, failure := wire.Parse([]byte("\uFEFF" + call + "\r\n"))
	if failure != nil || batch || messages[0].Invalid != nil {
		t.Fatal(messages, batch, failure)
	}
	m := messages[0]
	for got, want := range map[string]string{
		string(m.ID): "18446744073709551617", m.Method: "tools/call", m.Params.Name: "qé",
		string(m.Params.Arguments): `{"z":9007199254740993,"a":1.0}`, string(m.Params.Revision): "2026-07-28",
		string(m.Params.Capabilities): `{"roots":{}}`, string(m.Params.Raw): call[13 : strings.Index(call, "} },")+3],
	} {
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestParseRefusals(t *testing.T) {
	const ping = `{"jsonrpc":"2.0","method":"ping","id":1}`
	nested := func(depth int) string {
		return `{"jsonrpc":"2.0","method":"ping","params":{"a":` + strings.Repeat("[", depth-2) + strings.Repeat("]", depth-2) + `}}`
	}
	batch := func(size int) string { return "[" + strings.Repeat(ping+",", size-1) + ping + "]" }
	for body, want := range map[string]int{
		``: wire.ParseError, `{"jsonrpc":`: wire.ParseError, ping + `x`: wire.ParseError, `[` + ping: wire.ParseError,
		`{"jsonrpc":"2.0","method":"a","method":"b"}`: wire.ParseError,
		`[]`: wire.InvalidRequest, `7`: wire.InvalidRequest, `{"method":"ping","id":1}`: wire.InvalidRequest,
		`{"jsonrpc":"2.0","method":7,"id":1}`:                  wire.InvalidRequest,
		`{"jsonrpc":"2.0","method":"ping","id":{}}`:            wire.InvalidRequest,
		`{"jsonrpc":"2.0","id":1}`:                             wire.InvalidRequest,
		`{"jsonrpc":"2.0","id":1,"error":3}`:                   wire.InvalidRequest,
		`{"jsonrpc":"2.0","method":"ping","params":[],"id":1}`: wire.InvalidParams,
		`{"jsonrpc":"2.0","method":"ping","params":null}`:      0,
		`{"jsonrpc":"2.0","id":"a","result":{}}`:               0,
		nested(wire.MaxDepth):                                  0, nested(wire.MaxDepth + 1): wire.InvalidRequest, nested(100000): wire.InvalidRequest,
		batch(wire.MaxBatch): 0, batch(wire.MaxBatch + 1): wire.InvalidRequest,
		`{"jsonrpc":"2.0","method":"` + strings.Repeat("[", 500) + `"}`: 0,
	} {
		messages, _, failure := wire.Parse([]byte(body))
		if failure == nil {
			failure = messages[0].Invalid
		}
		got := 0
		if failure != nil {
			got = failure.Code
		}
		if got != want {
			t.Errorf("%.80s: got %d (%v), want %d", body, got, failure, want)
		}
	}
}

func TestParseErrorMeansBrokenJSON(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	const alphabet = `{}[]",:\ a1`
	for range 20000 {
		body := []byte("[" + call + "," + call + "]")
		for range 1 + random.IntN(2) {
			body[random.IntN(len(body))] = alphabet[random.IntN(len(alphabet))]
		}
		if random.IntN(4) == 0 {
			body = body[:random.IntN(len(body))]
		}
		_, _, failure := wire.Parse(body)
		if broken := failure != nil && failure.Code == wire.ParseError; broken == jsontext.Value(body).IsValid() {
			t.Fatalf("%s: %v", body, failure)
		}
	}
}

func TestMessagesStayOnOneLine(t *testing.T) {
	data := jsontext.Value("{\n\"n\": 9007199254740993}")
	request, err := wire.Request(nil, "m", data)
	if want := `{"jsonrpc":"2.0","method":"m","params":{"n":9007199254740993}}`; err != nil || string(request) != want {
		t.Errorf("got %s, %v", request, err)
	}
	failure := wire.AppendError(nil, nil, &wire.Error{Code: 1, Message: "a\nb", Data: data})
	if want := `{"jsonrpc":"2.0","error":{"code":1,"message":"a\nb","data":{"n":9007199254740993}},"id":null}`; string(failure) != want {
		t.Errorf("got %s", failure)
	}
}
