// Package modeltest is a chat completions endpoint on loopback, which answers from a test's script.
package modeltest

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/catflap/catflap/handlers/backend/chatmodel"
)

// Key is the one key that an Endpoint takes.
const Key = "sk-the-right-key-0123"

// Endpoint answers each request with the next Answer that it was told to expect.
type Endpoint struct {
	// URL is its base URL.
	URL      string
	t        testing.TB
	mu       sync.Mutex
	script   []Answer
	requests []Request
}

// Request is one that the Endpoint took.
type Request struct {
	Model    string              `json:"model"`
	Messages []chatmodel.Message `json:"messages"`
	Tools    []chatmodel.Tool    `json:"tools"`
	Body     string              `json:"-"`
}

// Answer writes one response.
type Answer func(*Stream)

// Start runs an Endpoint until the test ends, by when it must have given every answer.
func Start(t testing.TB) *Endpoint {
	e := &Endpoint{t: t}
	server := httptest.NewServer(http.HandlerFunc(e.serve))
	e.URL = server.URL + "/v1"
	t.Cleanup(func() {
		server.CloseClientConnections()
		if server.Close(); len(e.script) > 0 {
			t.Errorf("%d answers were never asked for", len(e.script))
		}
	})
	return e
}

// Expect adds to the script.
func (e *Endpoint) Expect(answers ...Answer) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.script = append(e.script, answers...)
}

// Last is the latest request for a completion.
func (e *Endpoint) Last() Request {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.requests[len(e.requests)-1]
}

func (e *Endpoint) serve(w http.ResponseWriter, r *http.Request) {
	s := &Stream{ResponseWriter: w, request: r}
	key := r.Header.Get("Authorization")
	switch {
	case key != "Bearer "+Key:
		Refuses(http.StatusUnauthorized, "Incorrect API key provided: "+key)(s)
	case r.URL.Path == "/v1/models":
		s.JSON(http.StatusOK, `{"object":"list","data":[{"id":"tabby-large","object":"model","created":1,"owned_by":"cats"},`+
			`{"id":"siamese-mini","object":"model","created":1,"owned_by":"cats"}]}`)
	case r.URL.Path == "/v1/chat/completions":
		e.take(r)(s)
	default:
		http.NotFound(w, r)
	}
}

func (e *Endpoint) take(r *http.Request) (answer Answer) {
	body, _ := io.ReadAll(r.Body)
	request := Request{Body: string(body)}
	e.mu.Lock()
	defer e.mu.Unlock()
	if err := json.Unmarshal(body, &request); err != nil || len(e.script) == 0 {
		e.t.Errorf("unexpected request (%v): %.300s", err, body)
		return Refuses(http.StatusBadRequest, "unexpected")
	}
	answer, e.script, e.requests = e.script[0], e.script[1:], append(e.requests, request)
	return answer
}

// Says answers with text, in pieces, and reports its usage.
func Says(input, output int, pieces ...string) Answer {
	return func(s *Stream) { s.Say(pieces...).End("stop", input, output) }
}

// Calls answers with one call, and reports its usage.
func Calls(input, output int, tool, arguments string) Answer {
	return func(s *Stream) {
		half := len([]rune(arguments)) / 2
		s.Call(0, "call_1", tool).Arguments(0, string([]rune(arguments)[:half])).Arguments(0, string([]rune(arguments)[half:]))
		s.End("tool_calls", input, output)
	}
}

// Refuses answers with an error; headers are names and values in turn.
func Refuses(status int, message string, headers ...string) Answer {
	return func(s *Stream) {
		for i := 0; i < len(headers); i += 2 {
			s.Header().Set(headers[i], headers[i+1])
		}
		s.JSON(status, `{"error":{"message":`+quote(message)+`,"type":"invalid_request_error","param":null,"code":null}}`)
	}
}

// Stream is a response being written.
type Stream struct {
	http.ResponseWriter
	request *http.Request
}

// JSON is a whole response.
func (s *Stream) JSON(status int, body string) {
	s.Header().Set("Content-Type", "application/json")
	s.WriteHeader(status)
	_, _ = io.WriteString(s, body)
}

// Raw sends one event as it is given.
func (s *Stream) Raw(event string) *Stream {
	s.Header().Set("Content-Type", "text/event-stream")
	_, _ = io.WriteString(s, event+"\n\n")
	s.ResponseWriter.(http.Flusher).Flush()
	return s
}

func (s *Stream) chunk(choices, usage string) *Stream {
	return s.Raw(`data: {"id":"chatcmpl-1","object":"chat.completion.chunk","created":1,"model":"tabby-large","choices":[` + choices + `],"usage":` + usage + `}`)
}

// Delta sends a chunk with a delta, given as JSON.
func (s *Stream) Delta(delta string) *Stream {
	return s.chunk(`{"index":0,"delta":`+delta+`,"finish_reason":null}`, "null")
}

// Say sends a chunk for each piece of text.
func (s *Stream) Say(pieces ...string) *Stream {
	for _, piece := range pieces {
		s.Delta(`{"content":` + quote(piece) + `}`)
	}
	return s
}

// Call opens a call.
func (s *Stream) Call(index int, id, tool string) *Stream {
	return s.Delta(fmt.Sprintf(`{"role":"assistant","content":null,"tool_calls":[{"index":%d,"id":%q,"type":"function","function":{"name":%q,"arguments":""}}]}`, index, id, tool))
}

// Arguments sends a piece of a call's arguments.
func (s *Stream) Arguments(index int, piece string) *Stream {
	return s.Delta(fmt.Sprintf(`{"tool_calls":[{"index":%d,"function":{"arguments":%s}}]}`, index, quote(piece)))
}

// Finish sends the finish_reason.
func (s *Stream) Finish(reason string) *Stream {
	return s.chunk(`{"index":0,"delta":{},"finish_reason":`+quote(reason)+`}`, "null")
}

// End finishes, reports usage in a chunk without choices, and closes the stream.
func (s *Stream) End(reason string, input, output int) {
	s.Finish(reason).chunk("", fmt.Sprintf(`{"prompt_tokens":%d,"completion_tokens":%d,"total_tokens":%d}`, input, output, input+output))
	s.Raw("data: [DONE]")
}

// Hold waits until release is closed or the client has gone. A nil release waits for the latter.
func (s *Stream) Hold(release <-chan struct{}) *Stream {
	select {
	case <-release:
	case <-s.request.Context().Done():
	}
	return s
}

func quote(text string) string {
	quoted, _ := json.Marshal(text)
	return string(quoted)
}
