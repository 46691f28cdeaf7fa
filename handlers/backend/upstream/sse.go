package upstream

import (
	"context"
	"net/http"
	"strings"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/backend"
	"github.com/catflap/catflap/handlers/wire"
)

// oldSSE is the HTTP+SSE transport: one stream down, and a POST for each message up.
type oldSSE struct {
	connection *connection
	endpoint   string
	ended      chan struct{}
}

// dialSSE opens the stream, which outlives ctx, and waits for it to name the endpoint.
func (conn *connection) dialSSE(ctx context.Context) error {
	u := conn.upstream
	streaming, hangUp := context.WithCancelCause(conn.ctx)
	defer context.AfterFunc(ctx, func() { hangUp(context.Cause(ctx)) })()
	header := http.Header{"Accept": {wire.EventStream}}
	//nolint:bodyclose // Its reader closes it.
	response, err := conn.fetch(streaming, http.MethodGet, u.config.URL, header, nil)
	if err != nil {
		return err
	}
	if !succeeded(response) || !isEventStream(response) {
		defer response.Body.Close()
		return conn.refusalOf(response)
	}

	s := &oldSSE{connection: conn, ended: make(chan struct{})}
	named := make(chan struct{})
	problem := model.Problemf("upstream.sse_no_endpoint", "opened an event stream that names no endpoint")
	go func() {
		defer close(s.ended)
		defer response.Body.Close()
		eachEvent(conn.meter(streaming, response.Body, nil), func(event wire.Event) bool {
			if s.endpoint != "" {
				conn.receiveEvent(event, nil)
			} else if event.Type == "endpoint" {
				endpoint, err := response.Request.URL.Parse(strings.TrimSpace(string(event.Data)))
				if err != nil || !backend.SameHost(response.Request.URL, endpoint) {
					problem = model.Problemf("upstream.sse_other_host",
						"named an endpoint on another host, which must not get its headers")
					return false
				}
				s.endpoint = endpoint.String()
				conn.transport = s
				close(named)
			}
			return true
		})
		if s.endpoint != "" {
			conn.fail(model.Problemf("upstream.sse_closed", "closed its event stream"))
		}
	}()
	select {
	case <-named:
		return nil
	case <-s.ended:
		return problem
	}
}

func (s *oldSSE) send(ctx context.Context, message []byte, c *call) error {
	header := s.connection.upstream.forward(http.Header{}, c)
	response, err := s.connection.fetch(ctx, http.MethodPost, s.endpoint, header, message)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if !succeeded(response) {
		return s.connection.refusalOf(response)
	}
	readRefusal(response) // The HTTP connection is reused only if its body was read.
	return nil
}

func (s *oldSSE) close() { <-s.ended }
