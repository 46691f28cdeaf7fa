package mcp

import (
	"bufio"
	"context"
	"crypto/tls"
	"errors"
	"net"
	"net/http"
	"sync"

	"github.com/catflap/catflap/handlers/wire"
)

// net/http sends a reply above minGathered in two or three system calls. Up to maxGathered, copying
// it into one costs less: a fifth less CPU time for a list of 50 tools.
const (
	minGathered = 4 << 10
	maxGathered = 96 << 10
)

var gatherers = sync.Pool{New: func() any { return bufio.NewWriterSize(nil, minGathered+maxGathered) }}

// GatherWrites prepares a server to send middle-sized replies in one piece, and returns what it should listen on.
// TLS goes on top of that, so that its records are gathered. HTTP/2 must not: its replies share a connection.
func GatherWrites(server *http.Server, listener net.Listener) net.Listener {
	server.ConnContext = func(ctx context.Context, conn net.Conn) context.Context {
		secured, ok := conn.(*tls.Conn)
		if ok {
			conn = secured.NetConn()
		}
		return context.WithValue(ctx, connKey{}, conn)
	}
	return gatheringListener{listener}
}

type connKey struct{}

type gatheringListener struct{ net.Listener }

func (l gatheringListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	return &gatheringConn{Conn: conn}, nil
}

type gatheringConn struct {
	net.Conn
	// mu is for TLS, which also writes while it reads and when it closes.
	mu   sync.Mutex
	held *bufio.Writer
}

// NetConn returns the connection beneath, as tls.Conn's does.
func (c *gatheringConn) NetConn() net.Conn { return c.Conn }

func (c *gatheringConn) Write(data []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.held != nil {
		return c.held.Write(data)
	}
	return c.Conn.Write(data)
}

func (c *gatheringConn) hold() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.held = gatherers.Get().(*bufio.Writer)
	c.held.Reset(c.Conn)
}

// release sends what was held.
func (c *gatheringConn) release() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	err := c.held.Flush()
	c.held.Reset(nil)
	gatherers.Put(c.held)
	c.held = nil
	return err
}

func writeGathered(ctx context.Context, w http.ResponseWriter, status int, message wire.Frame) {
	var conn *gatheringConn
	size := message.Len()
	if minGathered < size && size <= maxGathered {
		conn, _ = ctx.Value(connKey{}).(*gatheringConn)
	}
	if conn == nil {
		writeJSON(w, status, message)
		return
	}
	conn.hold()
	writeJSON(w, status, message)
	err := http.NewResponseController(w).Flush()
	if errors.Join(err, conn.release()) != nil {
		_ = conn.Close() // net/http believes the reply sent, and would keep the connection.
	}
}
