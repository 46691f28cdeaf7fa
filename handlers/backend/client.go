// Package backend makes the calls that leave Catflap.
package backend

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"sync"
	"sync/atomic"
	"time"

	"github.com/valyala/fasthttp"
	"golang.org/x/net/http/httpproxy"
)

const (
	defaultTimeout = 30 * time.Second
	// maxInFlight is per origin. Further calls wait their turn, within their time-out.
	maxInFlight     = 1024
	maxIdle         = 30 * time.Second
	maxReply        = 16 << 20
	maxReplyHeaders = 32 << 10
)

var errBusy = errors.New("too many calls in flight")

// Options are a Client's settings.
type Options struct {
	// Timeout is for routes that have none of their own; 30s when zero.
	Timeout   time.Duration
	UserAgent string
	Log       *slog.Logger
}

// Client holds the connections to every HTTP API.
type Client struct {
	options Options
	proxy   func(*url.URL) (*url.URL, error)
	tls     *tls.Config
	pools   sync.Map // origin → *pool
	grants  sync.Map // grantKey → weak.Pointer[grant]
	closed  atomic.Bool

	standard  *http.Client
	directory directory
}

// NewClient makes a Client that honours HTTP_PROXY, HTTPS_PROXY and NO_PROXY.
func NewClient(options Options) *Client {
	options.Timeout = cmp.Or(options.Timeout, defaultTimeout)
	options.UserAgent = cmp.Or(options.UserAgent, "catflap")
	c := &Client{
		options: options,
		proxy:   httpproxy.FromEnvironment().ProxyFunc(),
		tls:     &tls.Config{MinVersion: tls.VersionTLS12, ClientSessionCache: tls.NewLRUClientSessionCache(0)},
	}
	c.standard = c.newStandard()
	return c
}

// Close drops idle connections, and the others as their calls end.
func (c *Client) Close() {
	c.closed.Store(true)
	c.stopDiscovery()
	for _, p := range c.pools.Range {
		p.(*pool).links.CloseIdleConnections()
	}
}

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
