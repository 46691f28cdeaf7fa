package backend

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"

	"github.com/catflap/catflap/db/model"
)

var errNotPublic = model.Problemf("backend.not_public", "its address is not a public one")

// reserved are the ranges that netip counts as global, though they lead to no public host or wrap another address.
var reserved = []netip.Prefix{
	netip.MustParsePrefix("0.0.0.0/8"), netip.MustParsePrefix("100.64.0.0/10"), netip.MustParsePrefix("192.0.0.0/24"),
	netip.MustParsePrefix("198.18.0.0/15"), netip.MustParsePrefix("240.0.0.0/4"), netip.MustParsePrefix("::/8"),
	netip.MustParsePrefix("2001::/32"), netip.MustParsePrefix("2002::/16"), netip.MustParsePrefix("fec0::/10"),
}

func isNotPublic(ip netip.Addr) bool {
	ip = ip.Unmap().WithZone("")
	inRange := func(prefix netip.Prefix) bool { return prefix.Contains(ip) }
	return !ip.IsGlobalUnicast() || ip.IsPrivate() || slices.ContainsFunc(reserved, inRange)
}

// SendPublic sends a request whose URL a stranger chose. It reaches only public addresses, and follows no redirect.
func (c *Client) SendPublic(r *http.Request) (*http.Response, error) {
	t := c.newTransport()
	t.DisableKeepAlives = true
	proxy, err := t.Proxy(r)
	if err != nil {
		return nil, err
	}
	if proxy == nil {
		strict := policy{forbidden: isNotPublic}
		t.DialContext = strict.dial
	} else if err := checkPublicName(r.Context(), r.URL.Hostname()); err != nil {
		// The proxy dials, and may itself be private.
		return nil, err
	}
	response, err := t.RoundTrip(r)
	if errors.Is(err, errLinkLocal) {
		return nil, errNotPublic
	}
	return response, err
}

// IsPrivateURL reports whether a URL's host is known to have an address that is not public.
func IsPrivateURL(ctx context.Context, address string) bool {
	parsed, err := url.Parse(address)
	return err == nil && errors.Is(checkPublicName(ctx, parsed.Hostname()), errNotPublic)
}

func checkPublicName(ctx context.Context, host string) error {
	addresses, err := net.DefaultResolver.LookupNetIP(ctx, "ip", host)
	if slices.ContainsFunc(addresses, isNotPublic) {
		return errNotPublic
	}
	return err
}
