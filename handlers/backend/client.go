// Package backend makes the calls that leave Catflap.
package backend

import (
	"cmp"
	"crypto/tls"
	"log/slog"
	"net/http"
	"net/url"
	"sync"
	"sync/atomic"
	"time"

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
	// granting keeps two tools that are compiled at once from each making the same grant.
	granting sync.Mutex
	closed   atomic.Bool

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
