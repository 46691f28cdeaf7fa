package backend

import (
	"context"
	"net"
	"net/url"
	"time"

	"github.com/valyala/fasthttp"

	"github.com/catflap/catflap/handlers/budget"
)

// maxConnections is per origin. One principal gets half, which leaves room for the others.
const maxConnections = 2 * MaxInFlight

// pool is the connections to one origin.
type pool struct {
	client *Client
	origin Origin
	proxy  *url.URL
	// conns only lends connections. Its own Do would ignore the context and repeat requests.
	conns *fasthttp.HostClient
	slots *budget.Pool
}

func (c *Client) pool(to Origin) (*pool, error) {
	if known, ok := c.pools.Load(to); ok {
		return known.(*pool), nil
	}
	proxy, err := c.policy.proxyFor(to)
	if err != nil {
		return nil, err
	}
	known, _ := c.pools.LoadOrStore(to, &pool{
		client: c, origin: to, proxy: proxy, slots: budget.NewPool(maxConnections),
		conns: &fasthttp.HostClient{
			Addr: to.Address, MaxConns: maxConnections, MaxIdleConnDuration: maxIdle,
			ReadBufferSize: MaxReplyHeaders, ConnPoolStrategy: fasthttp.LIFO,
			Dial: func(string) (net.Conn, error) { return new(connection), nil },
		},
	})
	return known.(*pool), nil
}

// exchange sends a request, once, and reads its reply.
func (p *pool) exchange(ctx context.Context, target Target, req *fasthttp.Request, resp *fasthttp.Response) error {
	if err := p.enter(ctx, target.ReplyBy); err != nil {
		return err
	}
	defer p.leave(ctx)

	lent, err := p.conns.AcquireConn(0, false)
	if err != nil {
		return err
	}
	reusable := false
	defer func() {
		if reusable && !p.client.closed.Load() {
			p.conns.ReleaseConn(lent)
		} else {
			p.conns.CloseConn(lent)
		}
	}()

	conn := lent.Conn().(*connection)
	if !conn.usable(lent.LastUseTime()) {
		if err := p.connect(ctx, target.ConnectBy, conn); err != nil {
			return &connectError{err}
		}
	}
	if err := conn.SetDeadline(target.ReplyBy); err != nil {
		return err
	}
	stop := context.AfterFunc(ctx, conn.abort)
	clean, err := p.roundTrip(ctx, target.ReplyBy, conn, req, resp)
	reusable = stop() && clean
	return err
}

// tryEnter takes one of the origin's slots, if the principal's share has one.
func (p *pool) tryEnter(ctx context.Context) bool {
	return p.slots.TryTake(budget.From(ctx).Owner(), 1)
}

func (p *pool) leave(ctx context.Context) { p.slots.Give(budget.From(ctx).Owner(), 1) }

// enter waits for a slot.
func (p *pool) enter(ctx context.Context, deadline time.Time) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if p.tryEnter(ctx) { // Only a call that must wait pays for a timer.
		return nil
	}
	ctx, cancel := context.WithDeadlineCause(ctx, deadline, ErrBusy)
	defer cancel()
	return p.slots.Take(ctx, budget.From(ctx).Owner(), 1)
}

// roundTrip writes a request and reads its reply. clean means that the connection can be used again.
func (p *pool) roundTrip(
	ctx context.Context, replyBy time.Time, conn *connection, req *fasthttp.Request, resp *fasthttp.Response,
) (clean bool, err error) {
	hasUserAgent := len(req.Header.UserAgent()) > 0
	hasVia := len(req.Header.Peek("Via")) > 0
	p.client.policy.identify(&req.Header, hasUserAgent, hasVia, conn.loopback)
	writer := p.conns.AcquireWriter(conn)
	writeErr := req.Write(writer)
	if writeErr == nil {
		writeErr = writer.Flush()
	}
	p.conns.ReleaseWriter(writer)

	// A backend may refuse a large request, and say why, without reading all of it.
	reader := p.conns.AcquireReader(conn)
	defer p.conns.ReleaseReader(reader)
	if err := readReply(ctx, replyBy, reader, resp, req.Header.IsHead()); err != nil {
		return false, err
	}
	resp.Header.SetNoDefaultContentType(true)
	switched := resp.StatusCode() == fasthttp.StatusSwitchingProtocols
	return writeErr == nil && reader.Buffered() == 0 && !resp.ConnectionClose() && !switched, nil
}
