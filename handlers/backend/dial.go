package backend

import (
	"bufio"
	"context"
	"crypto/tls"
	"encoding/base64"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"syscall"
	"time"

	"golang.org/x/net/proxy"
)

var errLinkLocal = errors.New("link-local addresses are not allowed")

// dialer checks the address after its name is resolved, so that DNS cannot get round the check.
var dialer = &net.Dialer{Control: func(_, address string, _ syscall.RawConn) error { return checkAddress(address) }}

// checkAddress refuses link-local addresses, where cloud machines keep their credentials.
func checkAddress(address string) error {
	if parsed, err := netip.ParseAddrPort(address); err == nil {
		if ip := parsed.Addr().Unmap(); ip.IsLinkLocalUnicast() || ip.IsLinkLocalMulticast() {
			return errLinkLocal
		}
	}
	return nil
}

// connectError is a failure before any of the request was sent.
type connectError struct{ error }

func (e *connectError) Unwrap() error { return e.error }

// link is a pooled connection. It starts unconnected, so that dialling is done under a call's context.
type link struct {
	net.Conn
	// socket lies under any TLS. Closing it never waits for the peer.
	socket *net.TCPConn
	probe  probe
	// loopback is set when the peer is on this machine.
	loopback bool
}

func (l *link) Close() error {
	if l.socket == nil {
		return nil
	}
	return l.socket.Close()
}

func (l *link) abort() { _ = l.Close() }

// usable finds a connection that the backend has dropped before a request is risked on it,
// because afterwards nobody can tell whether the request ran.
func (l *link) usable(idleSince time.Time) bool { return l.socket != nil && l.probe.quiet(idleSince) }

func (p *pool) connect(ctx context.Context, deadline time.Time, l *link) error {
	l.abort()
	ctx, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()

	first := p.origin
	if err := checkAddress(first.address); err != nil { // A proxy would dial it unchecked.
		return err
	}
	if p.proxy != nil {
		first = originOf(p.proxy)
	}
	socket, err := dialer.DialContext(ctx, "tcp", first.address)
	if err != nil {
		return err
	}
	l.Conn, l.socket = socket, socket.(*net.TCPConn)
	l.loopback = socket.RemoteAddr().(*net.TCPAddr).IP.IsLoopback()
	if err := l.probe.watch(l.socket); err != nil {
		return err
	}
	defer context.AfterFunc(ctx, l.abort)()

	err = p.secure(ctx, l, first)
	if err == nil && p.proxy != nil && !p.relayed() {
		if err = p.tunnel(ctx, l); err == nil {
			err = p.secure(ctx, l, p.origin)
		}
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return err
}

func (p *pool) secure(ctx context.Context, l *link, peer origin) error {
	if peer.scheme != "https" {
		return nil
	}
	config := p.client.tls.Clone()
	config.ServerName = peer.hostname()
	secured := tls.Client(l.Conn, config)
	l.Conn = secured
	return secured.HandshakeContext(ctx)
}

// relayed reports whether requests are handed whole to a proxy. Proxies rarely tunnel plain HTTP.
func (p *pool) relayed() bool { return p.proxy != nil && p.origin.scheme == "http" && !p.socks() }

func (p *pool) socks() bool { return p.proxy.Scheme == "socks5" || p.proxy.Scheme == "socks5h" }

func (p *pool) tunnel(ctx context.Context, l *link) error {
	if p.socks() {
		socks, err := proxy.FromURL(p.proxy, dialled{l.Conn})
		if err == nil {
			_, err = socks.(proxy.ContextDialer).DialContext(ctx, "tcp", p.origin.address)
		}
		return err
	}
	connect := &http.Request{
		Method: http.MethodConnect, URL: &url.URL{Opaque: p.origin.address}, Host: p.origin.address, Header: http.Header{},
	}
	if p.proxy.User != nil {
		connect.Header.Set("Proxy-Authorization", basicAuth(p.proxy.User))
	}
	if err := connect.Write(l); err != nil {
		return err
	}
	reply, err := http.ReadResponse(bufio.NewReader(l), connect) //nolint:bodyclose // The body is the tunnel.
	if err == nil && reply.StatusCode != http.StatusOK {
		return fmt.Errorf("the proxy answered %s", statusLine(reply.StatusCode))
	}
	return err
}

// dialled hands the SOCKS client a connection that is already made.
type dialled struct{ conn net.Conn }

func (d dialled) Dial(_, _ string) (net.Conn, error) { return d.conn, nil }

func basicAuth(user *url.Userinfo) string {
	password, _ := user.Password()
	return "Basic " + base64.StdEncoding.EncodeToString([]byte(user.Username()+":"+password))
}
