package upstream

import (
	"cmp"
	"context"
	"net/http"
	"time"

	"golang.org/x/net/http/httpguts"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/wire"
)

const (
	// drainWait is how long an answered stream may take to end, which keeps its connection usable.
	drainWait = 25 * time.Millisecond
	// resumeGap is the pause before asking for the rest of a stream that the server closed early.
	resumeGap = 100 * time.Millisecond
)

var (
	errCutShort = model.Problemf("upstream.reply_cut_short", "closed the connection before its reply was complete")
	acceptBoth  = []string{"application/json, " + wire.EventStream}
)

// streamable is the Streamable HTTP transport of either era.
type streamable struct {
	connection *connection
	// session is set by the handshake, if the server keeps one.
	session string
}

func (s *streamable) header() http.Header {
	header := http.Header{"Accept": acceptBoth}
	if s.session != "" {
		header[wire.SessionHeader] = []string{s.session}
	}
	if s.connection.revision != "" {
		header[wire.VersionHeader] = []string{string(s.connection.revision)}
	}
	return header
}

func addRouting(header http.Header, r *Request) {
	header[wire.MethodHeader] = []string{r.Method}
	name := cmp.Or(r.Name, r.URI)
	if name != "" {
		header[wire.NameHeader] = []string{wire.EncodeHeader(name)}
	}
	for _, mirror := range wire.Mirrors(r.Schema, r.Arguments) {
		kind := mirror.Value.Kind()
		switch {
		case !httpguts.ValidHeaderFieldName(mirror.Header):
		case kind == '"':
			header.Set(mirror.Header, wire.EncodeHeader(wire.Text(mirror.Value)))
		case kind == 't' || kind == 'f' || kind == '0':
			header.Set(mirror.Header, string(mirror.Value))
		}
	}
}

func (s *streamable) send(ctx context.Context, message []byte, c *call) error {
	conn := s.connection
	u := conn.upstream
	header := u.forward(s.header(), c)
	if c != nil && conn.key.era == wire.StatelessEra {
		addRouting(header, c.Request)
	}
	response, err := s.connection.fetch(ctx, http.MethodPost, u.config.URL, header, message)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if !succeeded(response) {
		return s.connection.refusalOf(response)
	}
	if c == nil || response.StatusCode == http.StatusAccepted {
		return nil
	}
	if c.Method == "initialize" {
		s.session = response.Header.Get(wire.SessionHeader)
	}
	if isEventStream(response) {
		return s.follow(c, response)
	}
	meter := conn.meter(ctx, response.Body, c)
	defer meter.Release()
	body, err := readMessage(meter)
	if err != nil {
		return err
	}
	conn.receive(body, len(body) > wire.MaxRequest, c)
	if !conn.finished(c) {
		return model.Problemf("upstream.reply_unrelated", "sent a reply that does not answer the request")
	}
	return nil
}

// follow reads a call's stream to its response. Before the stateless era a server may close the
// stream early, and send the rest when asked for it by the last event's id.
func (s *streamable) follow(c *call, response *http.Response) error {
	conn := s.connection
	lastID := ""
	answered := false
	visit := func(event wire.Event) bool {
		lastID = cmp.Or(event.ID, lastID)
		conn.receiveEvent(event, c)
		if !answered && conn.finished(c) {
			answered = true
			c.extend(drainWait)
		}
		return !answered || c.timer != nil
	}
	eachEvent(conn.meter(c.ctx, response.Body, c), visit)
	for !answered {
		resumable := lastID != "" && conn.key.era != wire.StatelessEra
		if !resumable || !pause(c.ctx, resumeGap) {
			return errCutShort
		}
		err := s.get(c.ctx, lastID, func() {}, func(event wire.Event) bool { return visit(event) && !answered })
		if err != nil {
			return errCutShort // Not the error of the second request, which would say that nothing ran.
		}
	}
	return nil
}

// readNotifications reads the stream of messages that belong to no call.
func (s *streamable) readNotifications(ctx context.Context, opened func()) error {
	return s.get(ctx, "", opened, func(event wire.Event) bool {
		s.connection.receiveEvent(event, nil)
		return true
	})
}

func (s *streamable) get(ctx context.Context, lastID string, opened func(), visit func(wire.Event) bool) error {
	u := s.connection.upstream
	header := s.header()
	header.Set("Accept", wire.EventStream)
	if lastID != "" {
		header.Set("Last-Event-ID", lastID)
	}
	response, err := s.connection.fetch(ctx, http.MethodGet, u.config.URL, header, nil)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if !succeeded(response) || !isEventStream(response) {
		return s.connection.refusalOf(response)
	}
	opened()
	eachEvent(s.connection.meter(ctx, response.Body, nil), visit)
	return nil
}

func (s *streamable) close() {
	conn := s.connection
	u := s.connection.upstream
	conn.mu.Lock()
	for _, c := range conn.calls {
		c.cancel(context.Cause(conn.ctx))
	}
	conn.mu.Unlock()
	if s.session == "" {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), grace)
	defer cancel()
	if response, err := s.connection.fetch(ctx, http.MethodDelete, u.config.URL, s.header(), nil); err == nil {
		_ = response.Body.Close()
	}
}
