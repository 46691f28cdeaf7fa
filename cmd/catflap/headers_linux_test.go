package main

import (
	"fmt"
	"net"
	"net/http"
	"strings"
	"testing"

	"github.com/catflap/catflap/handlers/apptest"
)

// manyHeaders is about 60 KB of short lines, which take twenty times that once parsed.
func manyHeaders() string {
	var lines strings.Builder
	for n := 0; lines.Len() < 60_000; n++ {
		fmt.Fprintf(&lines, "%x:\r\n", n)
	}
	return lines.String()
}

func TestReliabilityLargeHeaders(t *testing.T) {
	t.Parallel()
	const host = " HTTP/1.1\r\nHost: 127.0.0.1\r\n"
	filler := strings.Repeat("x", 60_000)
	stream := "GET " + echoSSEPath + host + "Accept: text/event-stream\r\n"
	for name, c := range map[string]struct {
		quick   int
		request string
	}{
		"unfinished":         {400, "GET /health" + host + manyHeaders()},
		"of streams":         {400, stream + manyHeaders() + "\r\n"},
		"of withheld bodies": {400, "POST /rnacos/mcp/echo/wrong" + host + manyHeaders() + "Content-Length: 9\r\n\r\n"},
		"one long line":      {4000, stream + "Cookie: " + filler + "\r\n\r\n"},
		"a long URL":         {4000, "GET /health?" + filler + host + "\r\n"},
	} {
		t.Run(name, func(t *testing.T) {
			server := installEcho(t).serve()
			var conns []net.Conn
			for n := range sized(c.quick, 17_000) {
				conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", strings.TrimPrefix(server.URL, "http://"))
				apptest.Check(t, err)
				conns = append(conns, conn)
				_, _ = conn.Write([]byte(c.request)) // The server may hang up.
				if n%100 == 99 {
					wantReply(t, server.postJSON(t, echoPath, echoCall), http.StatusOK, "东京")
				}
			}
			server.checkLoadPeak(t)
			peak := server.memory("VmHWM")
			// With no limit, the parsed headers alone would take 480 MB.
			if !long && peak > 420e6 {
				t.Errorf("%d connections took %s", len(conns), megabytes(peak))
			}
			for _, conn := range conns {
				_ = conn.Close()
			}
			waitUntil(t, "large headers are taken again", func() bool {
				return server.postJSON(t, echoPath, echoCall, "Cookie", filler).Status == http.StatusOK
			})
		})
	}
}
