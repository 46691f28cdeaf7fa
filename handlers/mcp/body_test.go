package mcp_test

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/registry"
	"github.com/catflap/catflap/handlers/wire"
)

var padding = strings.Repeat(" ", 200<<10)

// announce starts a request of the largest size and sends none of its body. The status is 100 once the server reads it.
func (f *fixture) announce(path string) (status int, leave func() error) {
	conn, err := new(net.Dialer).DialContext(f.t.Context(), "tcp", strings.TrimPrefix(f.URL, "http://"))
	apptest.Check(f.t, err)
	f.t.Cleanup(func() { _ = conn.Close() })
	fmt.Fprintf(conn, "POST %s HTTP/1.1\r\nHost: localhost\r\nAccept: */*\r\nExpect: 100-continue\r\nContent-Length: %d\r\n\r\n", path, wire.MaxRequest)
	response, err := http.ReadResponse(bufio.NewReader(conn), nil)
	apptest.Check(f.t, err)
	defer response.Body.Close()
	return response.StatusCode, conn.Close
}

func (f *fixture) wantAnnounced(path string, count, want int) (leave func() error) {
	f.t.Helper()
	for range count {
		var status int
		if status, leave = f.announce(path); status != want {
			f.t.Fatalf("%s got %d, want %d", path, status, want)
		}
	}
	return leave
}

// postChunked sends a body without stating its length.
func (f *fixture) postChunked(body string) (status int) {
	request, err := http.NewRequestWithContext(f.t.Context(), http.MethodPost, f.URL+path, io.MultiReader(strings.NewReader(body)))
	apptest.Check(f.t, err)
	request.Header.Set("Accept", both)
	response, err := http.DefaultClient.Do(request)
	apptest.Check(f.t, err)
	defer response.Body.Close()
	return response.StatusCode
}

func (f *fixture) until(what string, holds func() bool) {
	f.t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			f.t.Fatal("gave up waiting until " + what)
		}
	}
}

func TestNoBodyIsReadForAStranger(t *testing.T) {
	f := start(t)
	f.wantAnnounced("/rnacos/mcp/my-server/wrong-key", 1, http.StatusForbidden)
	stream := f.open(http.MethodGet, ssePath, "")
	endpoint := stream.endpoint()
	apptest.Do(f.App, registry.RevokeKey{KeyRef: mainKey})
	stream.ends()
	f.wantAnnounced(endpoint, 1, http.StatusNotFound)
}

func TestLargeBodiesAreBoundedTogether(t *testing.T) {
	f := start(t)
	leave := f.wantAnnounced(path, 8, http.StatusContinue)
	want(t, f.post(ping+padding), 429, "this key is at its limit of 128 MiB")
	want(t, f.post(ping), 200)
	if small, large := f.postChunked(ping), f.postChunked(ping+padding); small != 200 || large != 429 {
		t.Errorf("without a length, a small body got %d and a large one %d", small, large)
	}

	apptest.Check(t, leave())
	f.until("a client that left no longer counts", func() bool { return f.postChunked(ping+padding) == 200 })
	f.until("a request that was answered no longer counts", func() bool { return f.postChunked(ping+padding) == 200 })
	f.until("too large a body is refused as such", func() bool { return f.postChunked(strings.Repeat(" ", wire.MaxRequest+1)) == 413 })

	f.until("the first key is at its limit again", func() bool {
		status, _ := f.announce(path)
		return status == http.StatusContinue
	})
	f.wantAnnounced(otherPath, 4, http.StatusContinue)
	third := apptest.Do(f.App, registry.CreateKey{ServerRef: registry.ServerRef{Server: "my-server"}, KeyDefinition: registry.KeyDefinition{Name: "third"}})
	want(t, f.Fetch("POST", otherPath, ping+padding, "Accept", both), 429, "near its limit of 256 MiB of large requests, and this key has its share")
	want(t, f.RPC("my-server", third.Secret, "ping", "{}"+padding), 200)
}

func TestAnSSEMessageCountsUntilItsReply(t *testing.T) {
	f := start(t)
	f.wantAnnounced(path, 7, http.StatusContinue)
	stream := f.open(http.MethodGet, ssePath, "")
	endpoint := stream.endpoint()
	want(t, f.Fetch("POST", endpoint, "{"+padding), 400)
	want(t, f.Fetch("POST", endpoint, call("test_wait", "{}")+padding), 202)
	f.wantAnnounced(path, 1, http.StatusTooManyRequests)
	want(t, f.Fetch("POST", endpoint, `{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":7}}`+padding), 202)
	f.until("the cancelled call no longer counts", func() bool { return f.postChunked(ping+padding) == 200 })
}
