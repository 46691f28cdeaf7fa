package backend

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"io"
	"math"
	"net"
	"net/http"
	"sync"
	"time"
	"unicode/utf8"
)

// poster sends POSTs over the connections that HTTP tools use, on the caller's own goroutine. The
// standard transport's two goroutines for each connection are a large part of a relayed call's CPU.
// That one keeps the rest: long GETs, hosts outside ASCII, requests that a proxy relays, and calls
// beyond the pool's size.
type poster struct {
	client *Client
	*http.Transport
}

var replyReaders = sync.Pool{New: func() any { return bufio.NewReader(nil) }}

func (t poster) RoundTrip(r *http.Request) (*http.Response, error) {
	if r.Method == http.MethodPost && utf8.RuneCountInString(r.URL.Host) == len(r.URL.Host) {
		if p, err := t.client.pool(originOf(r.URL)); err == nil && !p.relayed() {
			select {
			case p.slots <- struct{}{}:
				return p.post(r)
			default:
			}
		}
	}
	return t.Transport.RoundTrip(r)
}

// post holds a slot, which it frees when it fails or the reply's body is closed.
func (p *pool) post(r *http.Request) (*http.Response, error) {
	lent, err := p.links.AcquireConn(0, false)
	if err != nil {
		<-p.slots
		return nil, err
	}
	conn, ctx := lent.Conn().(*link), r.Context()
	if !conn.usable(lent.LastUseTime()) {
		err = p.connect(ctx, time.Now().Add(defaultTimeout), conn)
	}
	limited, in := &io.LimitedReader{R: conn, N: maxReplyHeaders}, replyReaders.Get().(*bufio.Reader)
	in.Reset(limited)
	stop := context.AfterFunc(ctx, conn.abort)
	finish := func(clean bool) {
		if stop() && clean && in.Buffered() == 0 && !p.client.closed.Load() {
			p.links.ReleaseConn(lent)
		} else {
			p.links.CloseConn(lent)
		}
		in.Reset(nil)
		replyReaders.Put(in)
		<-p.slots
	}
	if err == nil {
		err = cmp.Or(ctx.Err(), conn.SetDeadline(time.Time{}))
	}
	if err != nil {
		finish(false)
		return nil, &connectError{err}
	}

	out := p.links.AcquireWriter(conn)
	unsent := cmp.Or(r.Write(out), out.Flush())
	p.links.ReleaseWriter(out)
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
	response.Body = &postedBody{
		source: response.Body, ended: response.Body == http.NoBody, keepAlive: unsent == nil && !response.Close, finish: finish,
	}
	return response, nil
}

// postedBody gives its connection back when it is closed. Only one goroutine may use it.
type postedBody struct {
	source           io.Reader
	ended, keepAlive bool
	finish           func(clean bool)
}

func (b *postedBody) Read(into []byte) (int, error) {
	n, err := b.source.Read(into)
	b.ended = errors.Is(err, io.EOF)
	return n, err
}

func (b *postedBody) Close() error {
	if b.finish != nil {
		b.finish(b.ended && b.keepAlive)
		b.source, b.finish = http.NoBody, nil
	}
	return nil
}

// Unsent reports whether a request of Streaming's failed before any of it was sent.
func Unsent(err error) bool {
	_, unconnected := errors.AsType[*connectError](err)
	network, _ := errors.AsType[*net.OpError](err)
	return unconnected || (network != nil && (network.Op == "dial" || network.Op == "proxyconnect"))
}
