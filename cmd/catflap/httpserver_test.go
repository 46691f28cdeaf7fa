package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/catflap/catflap/handlers/apptest"
)

// pipeListener accepts in-memory connections, on which synctest's clock can run.
type pipeListener chan net.Conn

func (l pipeListener) Accept() (net.Conn, error) {
	if conn, open := <-l; open {
		return conn, nil
	}
	return nil, net.ErrClosed
}

func (l pipeListener) Close() error   { close(l); return nil }
func (l pipeListener) Addr() net.Addr { return &net.TCPAddr{} }

// thinkThenEcho takes far longer than any deadline between reading a body and sending it back.
func thinkThenEcho(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		w.WriteHeader(http.StatusRequestTimeout)
		return
	}
	select {
	case <-time.After(10 * paceTime):
		_, _ = w.Write(body)
	case <-r.Context().Done():
	}
}

func TestClientsMustKeepPace(t *testing.T) {
	const steady, trickle, never = paceTime * 2 / 3, paceTime * 2, 100 * paceTime
	for name, c := range map[string]struct {
		size int
		// sending and reading are the time that the client takes over each paceBytes.
		sending, reading time.Duration
		chunked, served  bool
	}{
		"no body":                {served: true},
		"small":                  {size: 100, served: true},
		"slow but steady":        {size: 8 * paceBytes, sending: steady, reading: steady, served: true},
		"steady, in one chunk":   {size: 8 * paceBytes, sending: steady, chunked: true, served: true},
		"trickles its body":      {size: 8 * paceBytes, sending: trickle},
		"trickles a chunk":       {size: 8 * paceBytes, sending: trickle, chunked: true},
		"withholds a small body": {size: 100, sending: never},
		"reads a trickle":        {size: 8 * paceBytes, reading: trickle},
		"never reads":            {size: 100, reading: 8 * never},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				listener := make(pipeListener)
				stopped := make(chan error)
				ctx, stop := context.WithCancel(t.Context())
				go func() {
					stopped <- serveUntilDone(ctx, listener, nil, http.HandlerFunc(thinkThenEcho),
						slog.New(slog.DiscardHandler))
				}()
				client, server := net.Pipe()
				listener <- server

				header := fmt.Sprintf("Content-Length: %d\r\n\r\n", c.size)
				end := ""
				if c.chunked {
					header = fmt.Sprintf("Transfer-Encoding: chunked\r\n\r\n%x\r\n", c.size)
					end = "\r\n0\r\n\r\n"
				}
				fmt.Fprint(client, "POST / HTTP/1.1\r\nHost: catflap\r\n"+header)
				// A cut shows below.
				_, _ = io.Copy(client, slowly{strings.NewReader(strings.Repeat("x", c.size) + end), c.sending})
				served := false
				response, err := http.ReadResponse(bufio.NewReaderSize(slowly{client, c.reading}, paceBytes), nil)
				if err == nil {
					echo, err := io.ReadAll(response.Body)
					served = err == nil && response.StatusCode == http.StatusOK && len(echo) == c.size
					_ = response.Body.Close()
				}
				if served != c.served {
					t.Errorf("served is %v, want %v", served, c.served)
				}
				_ = client.Close()
				stop()
				apptest.Check(t, <-stopped)
			})
		})
	}
}

// slowly takes at least perStep over each paceBytes.
type slowly struct {
	io.Reader
	perStep time.Duration
}

func (s slowly) Read(into []byte) (int, error) {
	const parts = 8
	time.Sleep(s.perStep / parts)
	return s.Reader.Read(into[:min(len(into), paceBytes/parts)])
}
