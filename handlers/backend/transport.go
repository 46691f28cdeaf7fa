package backend

import (
	"maps"
	"net/http"
	"net/http/httptrace"
	"net/url"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/tracing"
)

var errRedirect = model.Problemf("backend.redirect_refused", "it redirects to another host or method; correct the URL")

// HTTP is a net/http client under the policy, for the occasional request to a registry or an issuer.
// It opens few connections to a host, and leaves time-outs to the request's context.
func (c *Client) HTTP() *http.Client { return c.standard }

// Streaming is HTTP for many replies at once that arrive bit by bit.
func (c *Client) Streaming() *http.Client { return c.streaming }

func (c *Client) newStandard() *http.Client {
	const connectionsPerHost = 16
	t := c.newTransport()
	t.MaxConnsPerHost = connectionsPerHost
	t.MaxIdleConnsPerHost = connectionsPerHost
	return &http.Client{Transport: t, CheckRedirect: checkRedirect}
}

func (c *Client) newStreaming() *http.Client {
	t := c.newTransport()
	t.MaxIdleConnsPerHost = MaxInFlight
	t.DisableCompression = true
	t.poolsPosts = true
	return &http.Client{Transport: t, CheckRedirect: checkRedirect}
}

// transport applies the policy to net/http's requests.
type transport struct {
	*http.Transport
	client *Client
	// poolsPosts sends POSTs over the connections that Send uses, on the caller's own goroutine.
	// net/http's two goroutines for each connection are a large part of a relayed call's CPU.
	poolsPosts bool
}

func (c *Client) newTransport() *transport {
	return &transport{client: c, Transport: &http.Transport{
		Proxy:                  func(r *http.Request) (*url.URL, error) { return c.policy.proxyFor(originOf(r.URL)) },
		DialContext:            c.policy.dial,
		TLSClientConfig:        c.policy.tls,
		IdleConnTimeout:        maxIdle,
		MaxResponseHeaderBytes: MaxReplyHeaders,
	}}
}

func (t *transport) RoundTrip(r *http.Request) (*http.Response, error) {
	// A RoundTripper must leave the caller's request as it is.
	header := make(http.Header, len(r.Header)+2)
	maps.Copy(header, r.Header)
	if !tracing.On() {
		return t.send(r, header)
	}
	span := tracing.HTTP(r.Context(), r.Method, originOf(r.URL).Address, func(name, value string) {
		setStandardHeader(header, http.CanonicalHeaderKey(name), value)
	})
	resp, err := t.send(r, header)
	status := 0
	if err == nil {
		status = resp.StatusCode
	}
	span.EndHTTP(status, err)
	return resp, err
}

func (t *transport) send(r *http.Request, header http.Header) (*http.Response, error) {
	p := t.reservePool(r)
	if p != nil {
		sent := *r
		sent.Header = header
		return p.post(&sent)
	}
	// Only the connection tells whether the peer is on this machine. GotConn runs before the headers are written.
	trace := &httptrace.ClientTrace{GotConn: func(got httptrace.GotConnInfo) {
		t.client.policy.identifyStandard(header, isLoopback(got.Conn))
	}}
	sent := r.WithContext(httptrace.WithClientTrace(r.Context(), trace))
	sent.Header = header
	return t.Transport.RoundTrip(sent)
}

// reservePool takes a slot in the pool of a POST's origin. It returns nil for what net/http must carry:
// long GETs, hosts outside ASCII, requests that a proxy relays, and calls beyond the pool's size.
func (t *transport) reservePool(r *http.Request) *pool {
	if !t.poolsPosts || r.Method != http.MethodPost || !isASCII(r.URL.Host) {
		return nil
	}
	p, err := t.client.pool(originOf(r.URL))
	if err != nil || p.relayed() || !p.tryEnter(r.Context()) {
		return nil
	}
	return p
}

func (p *policy) identifyStandard(header http.Header, toLoopback bool) {
	p.identify(header, header.Get("User-Agent") != "", header.Get("Via") != "", toLoopback)
}

// checkRedirect also refuses a POST that would become a GET, which no protocol spoken this way expects.
func checkRedirect(next *http.Request, earlier []*http.Request) error {
	last := earlier[len(earlier)-1]
	hop := redirect{
		from: originOf(last.URL), to: next.URL, method: last.Method,
		status: next.Response.StatusCode, followed: len(earlier) - 1,
	}
	if hop.check() != nil || hop.becomesGet() {
		return errRedirect
	}
	return nil
}
