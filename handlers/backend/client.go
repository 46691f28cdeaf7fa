// Package backend is the one way out of Catflap. Every request to another server goes through a Client,
// which applies the rules in policy.go, and gets its credentials from an Authorizer.
package backend

import (
	"cmp"
	"crypto/x509"
	"net/http"
	"sync"
	"sync/atomic"
	"time"
)

const defaultTimeout = 30 * time.Second

// Options are a Client's settings.
type Options struct {
	// Timeout is for calls that have none of their own; 30s when zero.
	Timeout   time.Duration
	UserAgent string
	// RootCAs are the certificate authorities to trust; the system's when nil.
	RootCAs *x509.CertPool
}

// Client holds the connections to every other server.
type Client struct {
	// Keyring is set once, before the first call. It needs a Client itself, to refresh tokens.
	Keyring Keyring

	policy  *policy
	timeout time.Duration
	closed  atomic.Bool

	pools               sync.Map // Origin → *pool
	standard, streaming *http.Client

	// oauthMu keeps two tools that are compiled at once from each making the same OAuth client.
	oauthMu      sync.Mutex
	oauthClients sync.Map // oauthKey → weak.Pointer[clientCredentials]

	variantMu sync.Mutex
	variants  sync.Map // digest of a model.TLS → weak.Pointer[Client]
}

// NewClient makes a Client that honours HTTP_PROXY, HTTPS_PROXY and NO_PROXY.
func NewClient(options Options) *Client {
	c := &Client{policy: newPolicy(options), timeout: cmp.Or(options.Timeout, defaultTimeout)}
	c.standard = c.newStandard()
	c.streaming = c.newStreaming()
	return c
}

// Timeout is the limit for a call that has none of its own.
func (c *Client) Timeout() time.Duration { return c.timeout }

// Forget drops the connections to a host:port that will not be called again.
func (c *Client) Forget(address string) {
	for _, scheme := range []string{"http", "https"} {
		if p, ok := c.pools.LoadAndDelete(Origin{scheme, address}); ok {
			p.(*pool).conns.CloseIdleConnections()
		}
	}
}

// Close drops idle connections, and the others as their calls end.
func (c *Client) Close() {
	c.closed.Store(true)
	c.closeVariants()
	c.standard.CloseIdleConnections()
	c.streaming.CloseIdleConnections()
	for _, p := range c.pools.Range {
		p.(*pool).conns.CloseIdleConnections()
	}
}
