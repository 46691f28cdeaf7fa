package backend

import (
	"cmp"
	"context"
	"crypto/tls"
	"net"
	"net/netip"
	"net/url"
	"syscall"
	"time"

	"golang.org/x/net/http/httpproxy"

	"github.com/catflap/catflap/db/model"
)

const (
	// MaxInFlight is per origin and principal. Further tool calls wait their turn, within their time-out.
	MaxInFlight = 1024
	// MaxReply limits a body that is read whole. The reader of a stream limits each message instead.
	MaxReply        = 16 << 20
	MaxReplyHeaders = 32 << 10
	maxRedirects    = 5
	maxIdle         = 30 * time.Second
)

var errLinkLocal = model.Problemf("backend.link_local", "link-local addresses are not allowed")

// policy is the rules for every outbound request, whichever HTTP library carries it.
type policy struct {
	userAgent string
	tls       *tls.Config
	proxy     func(*url.URL) (*url.URL, error)
	forbidden func(netip.Addr) bool
}

func newPolicy(options Options) *policy {
	return &policy{
		userAgent: cmp.Or(options.UserAgent, "catflap"),
		proxy:     httpproxy.FromEnvironment().ProxyFunc(),
		forbidden: isLinkLocal,
		tls: &tls.Config{
			MinVersion:         tls.VersionTLS12,
			RootCAs:            options.RootCAs,
			ClientSessionCache: tls.NewLRUClientSessionCache(0),
		},
	}
}

// isLinkLocal finds the addresses at which cloud machines hand out their credentials.
func isLinkLocal(ip netip.Addr) bool { return ip.IsLinkLocalUnicast() || ip.IsLinkLocalMulticast() }

// checkAddress refuses a forbidden ip:port. A name passes, and is checked once it is resolved.
func (p *policy) checkAddress(address string) error {
	parsed, err := netip.ParseAddrPort(address)
	if err == nil && p.forbidden(parsed.Addr().Unmap()) {
		return errLinkLocal
	}
	return nil
}

// dial checks the address after its name is resolved, so that DNS cannot get round the check.
func (p *policy) dial(ctx context.Context, network, address string) (net.Conn, error) {
	dialer := net.Dialer{Control: func(_, resolved string, _ syscall.RawConn) error { return p.checkAddress(resolved) }}
	return dialer.DialContext(ctx, network, address)
}

// proxyFor is nil for a direct connection. It checks the address, which a proxy would dial unchecked.
func (p *policy) proxyFor(to Origin) (*url.URL, error) {
	if err := p.checkAddress(to.Address); err != nil {
		return nil, err
	}
	return p.proxy(&url.URL{Scheme: to.Scheme, Host: to.Address})
}

// headerSetter is the part of a request's header that net/http and fasthttp have in common.
type headerSetter interface {
	Set(name, value string)
}

// identify adds the headers that say who is calling, unless the request has its own.
func (p *policy) identify(header headerSetter, hasUserAgent, hasVia, toLoopback bool) {
	if !hasUserAgent {
		header.Set("User-Agent", p.userAgent)
	}
	// A server on this machine may trust local requests, as Catflap's own lists do. Ours are made
	// for remote callers, and Via says so.
	if toLoopback && !hasVia {
		header.Set("Via", "1.1 catflap")
	}
}

func isLoopback(conn net.Conn) bool {
	peer, ok := conn.RemoteAddr().(*net.TCPAddr)
	return ok && peer.IP.IsLoopback()
}

// SameHost reports whether the secrets that are meant for one URL may be sent to another.
func SameHost(from, to *url.URL) bool { return sameHost(originOf(from), originOf(to)) }

// sameHost allows the same origin, and the step from http to https on the usual ports.
func sameHost(from, to Origin) bool {
	return from == to || (from.Scheme == "http" && to.Scheme == "https" && from.host() == to.host())
}
