package backend

import (
	"net/http"
	"net/url"
)

// HTTP is a standard client under the same rules as tools, for the occasional request to a registry
// or an issuer. It follows no redirect, and leaves time-outs to the request's context.
func (c *Client) HTTP() *http.Client { return c.standard }

func (c *Client) newStandard() *http.Client {
	const connectionsPerHost = 16
	return &http.Client{
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		Transport: &http.Transport{
			Proxy: func(r *http.Request) (*url.URL, error) {
				if err := checkAddress(originOf(r.URL).address); err != nil { // A proxy would dial it unchecked.
					return nil, err
				}
				return c.proxy(r.URL)
			},
			DialContext: dialer.DialContext, TLSClientConfig: c.tls, IdleConnTimeout: maxIdle,
			MaxConnsPerHost: connectionsPerHost, MaxIdleConnsPerHost: connectionsPerHost,
		},
	}
}
