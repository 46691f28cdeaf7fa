package backend

import (
	"net/netip"
	"net/url"
)

// ForbidLoopback makes this machine count as link-local, so that a test of the rule has only its own
// server to reach if the rule fails.
func (c *Client) ForbidLoopback() { c.policy.forbidden = netip.Addr.IsLoopback }

// UseProxy sends everything through a proxy. The environment's is never used for this machine.
func (c *Client) UseProxy(proxy *url.URL) {
	c.policy.proxy = func(*url.URL) (*url.URL, error) { return proxy, nil }
}
