package upstream

import (
	"context"
	"errors"
	"net/http"
	"strings"

	"github.com/catflap/catflap/handlers/backend"
	"github.com/catflap/catflap/handlers/wire"
)

// oldSSE is the HTTP+SSE transport: one stream down, and a POST for each message up.
type oldSSE struct {
	link     *link
	endpoint string
	ended    chan struct{}
}

// dialSSE opens the stream, which outlives ctx, and waits for it to name the endpoint.
func (l *link) dialSSE(ctx context.Context) error {
	u := l.upstream
	streaming, hangUp := context.WithCancelCause(l.ctx)
	defer context.AfterFunc(ctx, func() { hangUp(context.Cause(ctx)) })()
	response, err := u.fetch(streaming, http.MethodGet, u.config.URL, http.Header{"Accept": {wire.EventStream}}, nil) //nolint:bodyclose // Its reader closes it.
	if err != nil {
		return err
	}
	if !succeeded(response) || !isEventStream(response) {
		defer response.Body.Close()
		return u.refusalOf(response, false)
	}

	s := &oldSSE{link: l, ended: make(chan struct{})}
	named := make(chan struct{})
	problem := errors.New("opened an event stream that names no endpoint")
	go func() {
		defer close(s.ended)
		defer response.Body.Close()
		eachEvent(response.Body, func(event wire.Event) bool {
			if s.endpoint != "" {
				l.receiveEvent(event, nil)
			} else if event.Type == "endpoint" {
				endpoint, err := response.Request.URL.Parse(strings.TrimSpace(string(event.Data)))
				if err != nil || !backend.SameHost(response.Request.URL, endpoint) {
					problem = errors.New("named an endpoint on another host, which must not get its headers")
					return false
				}
				s.endpoint, l.transport = endpoint.String(), s
				close(named)
			}
			return true
		})
		if s.endpoint != "" {
			l.broke(errors.New("closed its event stream"))
		}
	}()
	select {
	case <-named:
		return nil
	case <-s.ended:
		return problem
	}
}

func (s *oldSSE) send(ctx context.Context, message []byte, _ *call) error {
	u := s.link.upstream
	response, err := u.fetch(ctx, http.MethodPost, s.endpoint, http.Header{}, message)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if !succeeded(response) {
		return u.refusalOf(response, true)
	}
	_, _ = readBody(response) // It says nothing, but an unread body costs the connection.
	return nil
}

func (s *oldSSE) close() { <-s.ended }
