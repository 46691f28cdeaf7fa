package backend

import (
	"bufio"
	"context"
	"crypto/tls"
	"net"
	"net/http"
	"net/url"
	"time"

	"golang.org/x/net/proxy"

	"github.com/catflap/catflap/db/model"
)

// connection is a pooled connection. It starts unconnected, so that dialling is done under a call's context.
type connection struct {
	net.Conn
	// socket lies under any TLS. Closing it never waits for the peer.
	socket *net.TCPConn
	probe  probe
	// loopback is set when the peer is on this machine.
	loopback bool
}

func (conn *connection) Close() error {
	if conn.socket == nil {
		return nil
	}
	return conn.socket.Close()
}

func (conn *connection) abort() { _ = conn.Close() }

// usable is false once the peer has dropped the connection. That must be found out before a request is
// written, because afterwards nobody can tell whether the request ran.
func (conn *connection) usable(idleSince time.Time) bool {
	return conn.socket != nil && conn.probe.quiet(idleSince)
}

func (p *pool) connect(ctx context.Context, deadline time.Time, conn *connection) error {
	conn.abort()
	ctx, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()

	first := p.origin
	if p.proxy != nil {
		first = originOf(p.proxy)
	}
	socket, err := p.client.policy.dial(ctx, "tcp", first.Address)
	if err != nil {
		return err
	}
	conn.Conn = socket
	conn.socket = socket.(*net.TCPConn)
	conn.loopback = isLoopback(socket)
	if err := conn.probe.watch(conn.socket); err != nil {
		return err
	}
	defer context.AfterFunc(ctx, conn.abort)()

	err = p.secure(ctx, conn, first)
	if err == nil && p.proxy != nil && !p.relayed() {
		err = p.tunnel(ctx, conn)
		if err == nil {
			err = p.secure(ctx, conn, p.origin)
		}
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return err
}

func (p *pool) secure(ctx context.Context, conn *connection, peer Origin) error {
	if peer.Scheme != "https" {
		return nil
	}
	config := p.client.policy.tls.Clone()
	config.ServerName = peer.hostname()
	secured := tls.Client(conn.Conn, config)
	conn.Conn = secured
	return secured.HandshakeContext(ctx)
}

// relayed reports whether requests are handed whole to a proxy. Proxies rarely tunnel plain HTTP.
func (p *pool) relayed() bool { return p.proxy != nil && p.origin.Scheme == "http" && !p.socks() }

func (p *pool) socks() bool { return p.proxy.Scheme == "socks5" || p.proxy.Scheme == "socks5h" }

func (p *pool) tunnel(ctx context.Context, conn *connection) error {
	if p.socks() {
		socks, err := proxy.FromURL(p.proxy, dialled{conn.Conn})
		if err == nil {
			_, err = socks.(proxy.ContextDialer).DialContext(ctx, "tcp", p.origin.Address)
		}
		return err
	}
	connect := &http.Request{
		Method: http.MethodConnect, URL: &url.URL{Opaque: p.origin.Address},
		Host: p.origin.Address, Header: http.Header{},
	}
	if p.proxy.User != nil {
		connect.Header.Set("Proxy-Authorization", BasicAuth(p.proxy.User))
	}
	if err := connect.Write(conn); err != nil {
		return err
	}
	reply, err := http.ReadResponse(bufio.NewReader(conn), connect) //nolint:bodyclose // The body is the tunnel.
	if err == nil && reply.StatusCode != http.StatusOK {
		return model.Problemf("backend.proxy_refused", "the proxy answered %s", StatusLine(reply.StatusCode))
	}
	return err
}

// dialled hands the SOCKS client a connection that is already made.
type dialled struct{ conn net.Conn }

func (d dialled) Dial(_, _ string) (net.Conn, error) { return d.conn, nil }
