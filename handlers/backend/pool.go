package backend

import (
	"context"
	"errors"
	"net"
	"net/url"
	"time"

	"github.com/valyala/fasthttp"
)

var errBusy = errors.New("too many calls in flight")

// pool is the connections to one origin.
type pool struct {
	client *Client
	origin origin
	proxy  *url.URL
	// links only lends connections. Its own Do would ignore the context and repeat requests.
	links *fasthttp.HostClient
	slots chan struct{}
}

func (c *Client) pool(to origin) (*pool, error) {
	if known, ok := c.pools.Load(to); ok {
		return known.(*pool), nil
	}
	proxy, err := c.proxy(&url.URL{Scheme: to.scheme, Host: to.address})
	if err != nil {
		return nil, err
	}
	known, _ := c.pools.LoadOrStore(to, &pool{
		client: c, origin: to, proxy: proxy, slots: make(chan struct{}, maxInFlight),
		links: &fasthttp.HostClient{
			Addr: to.address, MaxConns: maxInFlight, MaxIdleConnDuration: maxIdle,
			ReadBufferSize: maxReplyHeaders, ConnPoolStrategy: fasthttp.LIFO,
			Dial: func(string) (net.Conn, error) { return new(link), nil },
		},
	})
	return known.(*pool), nil
}

// exchange sends a request, once, and reads its reply.
func (p *pool) exchange(ctx context.Context, by deadlines, req *fasthttp.Request, resp *fasthttp.Response) error {
	if err := p.enter(ctx, by.reply); err != nil {
		return err
	}
	defer func() { <-p.slots }()

	lent, err := p.links.AcquireConn(0, false)
	if err != nil {
		return err
	}
	reusable := false
	defer func() {
		if reusable && !p.client.closed.Load() {
			p.links.ReleaseConn(lent)
		} else {
			p.links.CloseConn(lent)
		}
	}()

	conn := lent.Conn().(*link)
	if !conn.usable(lent.LastUseTime()) {
		if err := p.connect(ctx, by.connect, conn); err != nil {
			return &connectError{err}
		}
	}
	if err := conn.SetDeadline(by.reply); err != nil {
		return err
	}
	stop := context.AfterFunc(ctx, conn.abort)
	clean, err := p.converse(conn, req, resp)
	reusable = stop() && clean
	return err
}

func (p *pool) enter(ctx context.Context, deadline time.Time) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	select {
	case p.slots <- struct{}{}:
		return nil
	default: // Only a call that must wait pays for a timer.
	}
	select {
	case p.slots <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(time.Until(deadline)):
		return errBusy
	}
}

// converse reports whether the connection is left fit for another request.
func (p *pool) converse(conn *link, req *fasthttp.Request, resp *fasthttp.Response) (clean bool, err error) {
	// A server here may trust local requests, as Catflap's own lists do. This one is a remote caller's.
	if conn.loopback && len(req.Header.Peek("Via")) == 0 {
		req.Header.Set("Via", "1.1 catflap")
	}
	writer := p.links.AcquireWriter(conn)
	unsent := req.Write(writer)
	if unsent == nil {
		unsent = writer.Flush()
	}
	p.links.ReleaseWriter(writer)

	// A backend may refuse a large request, and say why, without reading all of it.
	reader := p.links.AcquireReader(conn)
	defer p.links.ReleaseReader(reader)
	resp.SkipBody = req.Header.IsHead()
	if err := resp.ReadLimitBody(reader, maxReply); err != nil {
		return false, err
	}
	resp.Header.SetNoDefaultContentType(true)
	switched := resp.StatusCode() == fasthttp.StatusSwitchingProtocols
	return unsent == nil && reader.Buffered() == 0 && !resp.ConnectionClose() && !switched, nil
}
