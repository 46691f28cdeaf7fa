package mcp

import (
	"bytes"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"github.com/catflap/catflap/handlers/wire"
)

type countingListener struct {
	net.Listener
	writes *atomic.Int32
}

func (l countingListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	return countingConn{conn, l.writes}, err
}

type countingConn struct {
	net.Conn
	writes *atomic.Int32
}

func (c countingConn) Write(data []byte) (int, error) {
	c.writes.Add(1)
	return c.Conn.Write(data)
}

func TestAMiddleSizedReplyLeavesInOneWrite(t *testing.T) {
	t.Run("plain", func(t *testing.T) { wantOneWrite(t, (*httptest.Server).Start) })
	t.Run("TLS", func(t *testing.T) { wantOneWrite(t, (*httptest.Server).StartTLS) })
}

func wantOneWrite(t *testing.T, start func(*httptest.Server)) {
	var writes atomic.Int32
	reply := wire.Frame{[]byte(`"`), bytes.Repeat([]byte("a"), 30<<10), []byte(`"`)}
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		writes.Store(0) // The handshake is over.
		writeGathered(r.Context(), w, http.StatusOK, reply)
	}))
	server.Listener = GatherWrites(server.Config, countingListener{server.Listener, &writes})
	start(server)
	defer server.Close()

	response, err := server.Client().Get(server.URL)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil || len(body) != reply.Len() || writes.Load() != 1 {
		t.Errorf("%d of %d bytes came in %d writes: %v", len(body), reply.Len(), writes.Load(), err)
	}
}
