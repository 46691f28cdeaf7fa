package backend

import (
	"bufio"
	"context"
	"errors"
	"io"
	"math"
	"net/http"
	"sync"
	"time"
)

var replyReaders = sync.Pool{New: func() any { return bufio.NewReader(nil) }}

// post sends a net/http request over a pooled connection. The caller has taken a slot, which post frees
// when it fails or the reply's body is closed.
func (p *pool) post(r *http.Request) (*http.Response, error) {
	lent, err := p.conns.AcquireConn(0, false)
	if err != nil {
		p.leave(r.Context())
		return nil, err
	}
	ctx := r.Context()
	conn := lent.Conn().(*connection)
	if !conn.usable(lent.LastUseTime()) {
		err = p.connect(ctx, time.Now().Add(defaultTimeout), conn)
	}
	limited := &io.LimitedReader{R: conn, N: MaxReplyHeaders}
	in := replyReaders.Get().(*bufio.Reader)
	in.Reset(limited)
	stop := context.AfterFunc(ctx, conn.abort)
	finish := func(clean bool) {
		if stop() && clean && in.Buffered() == 0 && !p.client.closed.Load() {
			p.conns.ReleaseConn(lent)
		} else {
			p.conns.CloseConn(lent)
		}
		in.Reset(nil)
		replyReaders.Put(in)
		p.leave(ctx)
	}
	if err == nil {
		err = ctx.Err()
	}
	if err == nil {
		err = conn.SetDeadline(time.Time{})
	}
	if err != nil {
		finish(false)
		return nil, &connectError{err}
	}

	p.client.policy.identifyStandard(r.Header, conn.loopback)
	out := p.conns.AcquireWriter(conn)
	writeErr := r.Write(out)
	if writeErr == nil {
		writeErr = out.Flush()
	}
	p.conns.ReleaseWriter(out)
	// A server may refuse a large request, and say why, without reading all of it.
	response, err := http.ReadResponse(in, r)
	for err == nil && response.StatusCode < http.StatusOK {
		response, err = http.ReadResponse(in, r)
	}
	if err != nil {
		finish(false)
		return nil, err
	}
	limited.N = math.MaxInt64
	response.Body = &pooledBody{
		source: response.Body, ended: response.Body == http.NoBody,
		keepAlive: writeErr == nil && !response.Close, finish: finish,
	}
	return response, nil
}

// pooledBody gives its connection back when it is closed. Only one goroutine may use it.
type pooledBody struct {
	source           io.Reader
	ended, keepAlive bool
	finish           func(clean bool)
}

func (b *pooledBody) Read(into []byte) (int, error) {
	n, err := b.source.Read(into)
	b.ended = errors.Is(err, io.EOF)
	return n, err
}

func (b *pooledBody) Close() error {
	if b.finish != nil {
		b.finish(b.ended && b.keepAlive)
		b.source = http.NoBody
		b.finish = nil
	}
	return nil
}
