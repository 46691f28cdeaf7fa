package mcp

import (
	"context"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/wire"
)

// streamSession is a session whose replies and notifications all leave by one sender: old SSE, and stdio.
type streamSession struct {
	gateway    *Gateway
	credential credential
	door       model.Door
	id         string
	out        sender
	// ctx ends when the client goes, and its calls with it.
	ctx context.Context

	agreed atomic.Pointer[handshake]
	// wantsNotifications is set by a request of the handshake era. Later clients must subscribe.
	wantsNotifications atomic.Bool

	mu       sync.Mutex
	draining bool
	running  sync.WaitGroup
}

// startSession keeps only the peer's credential, so that a long session sees each new catalog and
// holds no old one.
func (p *peer) startSession(ctx context.Context) *streamSession {
	return &streamSession{
		gateway: p.gateway, credential: p.credential(), door: p.door, id: p.sessionID, out: p.out, ctx: ctx,
	}
}

var errSessionOver = wire.Errorf(wire.ServerError, "the session has ended")

// receive starts the requests of one body. Their replies leave when they are ready, and then the body is released.
func (s *streamSession) receive(body body, header http.Header) *wire.Error {
	started := false
	defer func() {
		if !started {
			body.release()
		}
	}()
	messages, batch, failure := wire.Parse(body.bytes)
	if failure != nil {
		return failure
	}
	key := s.gateway.current(s.credential)
	if key == nil || !s.enter() {
		return errSessionOver
	}
	defer s.running.Done()
	agreed := handshakeIn(messages)
	if agreed != nil {
		s.agreed.Store(agreed)
	}
	p := &peer{
		gateway: s.gateway, key: key, door: s.door, sessionID: s.id, agreed: s.agreed.Load(),
		header: header, out: s.out,
	}
	work, failure := p.accept(s.ctx, messages, batch)
	if failure != nil || len(work.requests) == 0 {
		return failure
	}
	if !work.requests[0].stateless {
		s.wantsNotifications.Store(true)
	}
	started = true
	respond := func() {
		defer body.release()
		send := func(message wire.Frame) { _ = s.out.send(message) } // A client that has gone needs no reply.
		answer, _ := work.run(send)
		defer work.release(answer)
		if !work.cancelled() && len(answer.bytes) > 0 {
			send(answer.frame())
		}
	}
	// Only what the quota counts gets a goroutine, so a client that does not read cannot pile them up.
	if slices.ContainsFunc(work.requests, func(r *request) bool { return r.admitted }) {
		s.running.Go(respond)
	} else {
		respond()
	}
	return nil
}

func (s *streamSession) enter() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.draining {
		s.running.Add(1)
	}
	return !s.draining
}

// drain refuses further messages, and waits until the replies to earlier ones have left.
func (s *streamSession) drain() {
	s.mu.Lock()
	s.draining = true
	s.mu.Unlock()
	s.running.Wait()
}

func (s *streamSession) notify(n notification) error {
	if !s.wantsNotifications.Load() {
		return nil
	}
	return n.send(s.out)
}
