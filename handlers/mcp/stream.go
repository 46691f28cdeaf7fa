package mcp

import (
	"net/http"
	"strconv"
	"sync"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/wire"
)

var errStreamEnded = model.Errorf(model.Cancelled, "mcp.client_stream_ended", "the client's stream has ended")

// stream is an HTTP response that becomes an event stream with its first event. Senders write
// to it themselves: nothing queues, and a slow reader holds up only its own messages.
type stream struct {
	closing <-chan struct{}

	mu sync.Mutex
	// w is nil once the response is over.
	w       http.ResponseWriter
	started bool
	// inArray is set once the response has begun as a JSON array, which has no place for events.
	inArray bool
}

func (s *stream) send(message wire.Frame) error { return s.event(wire.MessageEvent, message) }
func (s *stream) keepAlive() error              { return s.event(wire.KeepAlive, wire.Frame{}) }
func (s *stream) done() <-chan struct{}         { return s.closing }

func (s *stream) event(start string, data wire.Frame) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.w == nil || s.inArray {
		return errStreamEnded
	}
	if !s.started {
		s.started = true
		wire.StartEvents(s.w.Header())
	}
	if wire.WriteEvent(s.w, start, data) != nil || http.NewResponseController(s.w).Flush() != nil {
		s.w = nil
		return errStreamEnded
	}
	return nil
}

// end must be called before the handler returns.
func (s *stream) end() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.w = nil
}

// endUnstarted takes the response back for a plain reply, unless an event was sent.
func (s *stream) endUnstarted() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.started {
		s.w = nil
	}
	return !s.started
}

var jsonType = []string{"application/json"}

func writeJSON(w http.ResponseWriter, status int, message wire.Frame) {
	header := w.Header()
	header["Content-Type"] = jsonType
	header["Content-Length"] = []string{strconv.Itoa(message.Len())}
	w.WriteHeader(status)
	_ = message.Write(w, "", "") // A client that has gone needs no reply.
}

// refuse answers a request that never reached the dispatcher.
func refuse(w http.ResponseWriter, status int, failure *wire.Error) {
	writeJSON(w, status, wire.Frame{wire.AppendError(nil, nil, failure)})
}

func refusef(w http.ResponseWriter, status int, format string, args ...any) {
	refuse(w, status, wire.Errorf(wire.ServerError, format, args...))
}
