package main

import (
	"bytes"
	"context"
	"crypto/tls"
	"io"
	"log"
	"log/slog"
	"net"
	"net/http"
	"time"

	"golang.org/x/net/netutil"

	"github.com/catflap/catflap/handlers/mcp"
)

// shutdownGrace lets a call that waits the default time-out finish.
const shutdownGrace = 35 * time.Second

// maxConnections bounds memory; further clients wait to be accepted.
const maxConnections = 18000

// A client must send or take paceBytes, or all that is left, within each paceTime. A limit on the
// whole exchange would cut off streams and large files instead.
const (
	paceBytes = 128 << 10
	paceTime  = 30 * time.Second
)

// pacedListener drops a client that stops reading.
type pacedListener struct{ net.Listener }

func (l pacedListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	return pacedConn{conn}, nil
}

type pacedConn struct{ net.Conn }

func (c pacedConn) Write(data []byte) (written int, err error) {
	for written < len(data) && err == nil {
		_ = c.SetWriteDeadline(time.Now().Add(paceTime)) // It fails on a closed connection, and so does the write.
		var n int
		n, err = c.Conn.Write(data[written:min(written+paceBytes, len(data))])
		written += n
	}
	return written, err
}

// paceBodies moves the server's ReadTimeout on for as long as a large body keeps arriving.
func paceBodies(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.ContentLength < 0 || r.ContentLength > paceBytes {
			// The server needs its own Body to tell how much was left unread.
			r = r.WithContext(r.Context())
			r.Body = &pacedBody{ReadCloser: r.Body, control: http.NewResponseController(w), due: paceBytes}
		}
		next.ServeHTTP(w, r)
	})
}

type pacedBody struct {
	io.ReadCloser
	control *http.ResponseController
	due     int
}

func (b *pacedBody) Read(into []byte) (int, error) {
	n, err := b.ReadCloser.Read(into[:min(len(into), b.due)])
	b.due -= n
	if b.due == 0 {
		// After the end of the body, a deadline would cancel the running call.
		b.due = paceBytes
		if err == nil {
			err = b.control.SetReadDeadline(time.Now().Add(paceTime))
		}
	}
	return n, err
}

// serverErrors logs what net/http reports. Failed handshakes are left out: port scans and probes make them all day.
type serverErrors struct{ log *slog.Logger }

func (s serverErrors) Write(line []byte) (int, error) {
	if !bytes.HasPrefix(line, []byte("http: TLS handshake error")) {
		s.log.Warn(string(bytes.TrimSpace(line)))
	}
	return len(line), nil
}

// serveUntilDone serves plain HTTP when secure is nil.
func serveUntilDone(
	ctx context.Context, listener net.Listener, secure *tls.Config, handler http.Handler, logger *slog.Logger,
) error {
	server := &http.Server{
		Handler: paceBodies(handler), ReadHeaderTimeout: 10 * time.Second, ReadTimeout: paceTime,
		IdleTimeout:    2 * time.Minute,
		MaxHeaderBytes: 64 << 10, ErrorLog: log.New(serverErrors{logger}, "", 0),
	}
	failed := make(chan error, 1)
	headers := &headerLimit{Listener: pacedListener{netutil.LimitListener(listener, maxConnections)}}
	listener = mcp.GatherWrites(server, headers)
	headers.watch(server)
	if secure != nil {
		listener = tls.NewListener(listener, secure)
	}
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownGrace)
	defer cancel()
	if server.Shutdown(grace) != nil {
		logger.Warn("some calls did not finish in time, and were cut off")
		return server.Close()
	}
	return nil
}
