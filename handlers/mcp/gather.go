package mcp

import (
	"bufio"
	"context"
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
func GatherWrites(server *http.Server, listener net.Listener) net.Listener {
	server.ConnContext = func(ctx context.Context, conn net.Conn) context.Context {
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
	held *bufio.Writer
}

func (c *gatheringConn) Write(data []byte) (int, error) {
	if c.held != nil {
		return c.held.Write(data)
	}
	return c.Conn.Write(data)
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
	conn.held = gatherers.Get().(*bufio.Writer)
	conn.held.Reset(conn.Conn)
	writeJSON(w, status, message)
	if http.NewResponseController(w).Flush() != nil || conn.held.Flush() != nil {
		_ = conn.Close() // net/http believes the reply sent, and would keep the connection.
	}
	conn.held.Reset(nil)
	gatherers.Put(conn.held)
	conn.held = nil
}
