package httptool

import (
	"context"
	"crypto/x509"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/backend"
	"github.com/catflap/catflap/handlers/op"
)

const brief = model.Duration(100 * time.Millisecond)

func hello(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "hello") }

// serveTLS returns a server, and a client that trusts it.
func serveTLS(t *testing.T) (*httptest.Server, *backend.Client) {
	server := httptest.NewUnstartedServer(http.HandlerFunc(hello))
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	t.Cleanup(server.Close)
	roots := x509.NewCertPool()
	roots.AddCert(server.Certificate())
	client := backend.NewClient(backend.Options{RootCAs: roots})
	t.Cleanup(client.Close)
	return server, client
}

func TestCancellingAndTimingOutCloseTheRequest(t *testing.T) {
	arrived, closed := make(chan bool, 1), make(chan bool, 1)
	server := serve(t, func(w http.ResponseWriter, r *http.Request) {
		hello(w, r)
		_ = http.NewResponseController(w).Flush()
		arrived <- true
		<-r.Context().Done()
		closed <- true
	})
	ctx, cancel := context.WithCancel(t.Context())
	go func() { <-arrived; cancel() }()
	_, err := run(ctx, newTool(t, newClient(t), model.RouteRule{URL: server.URL}), op.Call{})
	wantFailure(t, err, model.Cancelled, "cancelled")
	<-closed

	_, err = run(t.Context(), newTool(t, newClient(t), model.RouteRule{URL: server.URL, Timeout: 5 * brief}), op.Call{})
	wantFailure(t, err, model.Timeout, "the limit is 500ms")
	<-closed
}

func TestAStalledHandshakeEnds(t *testing.T) {
	silent := httptest.NewUnstartedServer(nil) // It listens, but never accepts.
	defer silent.Close()
	rule := model.RouteRule{URL: "https://" + silent.Listener.Addr().String()}
	ctx, cancel := context.WithCancel(t.Context())
	time.AfterFunc(time.Duration(brief), cancel)
	_, err := run(ctx, newTool(t, newClient(t), rule), op.Call{})
	wantFailure(t, err, model.Cancelled, "cancelled")

	rule.Timeout = brief
	_, err = run(t.Context(), newTool(t, newClient(t), rule), op.Call{})
	wantFailure(t, err, model.Timeout, "was not sent")
}

func TestTLSIsVerified(t *testing.T) {
	server, trusting := serveTLS(t)
	_, err := get(t, server.URL)
	wantFailure(t, err, model.BackendError, "certificate")
	if got, err := run(t.Context(), newTool(t, trusting, model.RouteRule{URL: server.URL}), op.Call{}); got != textResult(`"hello"`) {
		t.Error(got, err)
	}
}

func TestConnectionsAreReusedAndDroppedOnesReplaced(t *testing.T) {
	var peers sync.Map
	server := serve(t, func(_ http.ResponseWriter, r *http.Request) { peers.Store(r.RemoteAddr, true) })
	tool := newTool(t, newClient(t), model.RouteRule{URL: server.URL, Method: "POST"})
	for i := range 9 {
		if i%3 == 0 {
			server.CloseClientConnections()
			time.Sleep(20 * time.Millisecond) // The close has to cross the socket.
		}
		if _, err := run(t.Context(), tool, op.Call{}); err != nil {
			t.Fatal(i, err)
		}
	}
	connections := 0
	for range peers.Range {
		connections++
	}
	if connections != 3 {
		t.Errorf("9 calls with 2 drops used %d connections", connections)
	}
}

func TestACallThatMayHaveRunIsNotRepeated(t *testing.T) {
	var calls atomic.Int32
	server := serve(t, func(http.ResponseWriter, *http.Request) {
		if calls.Add(1) > 1 {
			panic(http.ErrAbortHandler)
		}
	})
	tool := newTool(t, newClient(t), model.RouteRule{URL: server.URL})
	if _, err := run(t.Context(), tool, op.Call{}); err != nil {
		t.Fatal(err)
	}
	_, err := run(t.Context(), tool, op.Call{})
	if wantFailure(t, err, model.BackendError, "may have run"); calls.Load() != 2 {
		t.Errorf("the backend ran %d times for 2 calls", calls.Load())
	}
}

func TestAFullBackendHoldsUpNoOther(t *testing.T) {
	var arrived, finished sync.WaitGroup
	arrived.Add(backend.MaxInFlight)
	release := make(chan bool)
	slow := serve(t, func(w http.ResponseWriter, r *http.Request) {
		arrived.Done()
		<-release
		hello(w, r)
	})
	client := newClient(t)
	tool := newTool(t, client, model.RouteRule{URL: slow.URL})
	for range backend.MaxInFlight {
		finished.Go(func() {
			if got, err := run(t.Context(), tool, op.Call{}); got != textResult(`"hello"`) {
				t.Error(got, err)
				arrived.Done()
			}
		})
	}
	arrived.Wait()
	_, err := run(t.Context(), newTool(t, client, model.RouteRule{URL: slow.URL, Timeout: brief}), op.Call{})
	wantFailure(t, err, model.Timeout, "calls in flight")
	if _, err := run(t.Context(), newTool(t, client, model.RouteRule{URL: serve(t, hello).URL}), op.Call{}); err != nil {
		t.Error(err)
	}
	close(release)
	finished.Wait()
}

func TestRedirects(t *testing.T) {
	elsewhere, strayed := recorder(t)
	server := serve(t, func(w http.ResponseWriter, r *http.Request) {
		status, err := strconv.Atoi(r.URL.Path[1:])
		if err != nil {
			body, _ := io.ReadAll(r.Body)
			_, _ = fmt.Fprintf(w, "%s %s %d", r.Method, r.RequestURI, len(body))
			return
		}
		w.Header().Set("Location", r.FormValue("to"))
		w.WriteHeader(status)
	})
	for route, want := range map[string]string{
		"GET /301?to=next":          "GET /next 0",
		"POST /303?to=/done":        "GET /done 0",
		"POST /307?to=/moved":       "POST /moved 2",
		"POST /301?to=/moved":       "correct the route's URL",
		"GET /302?to=%23again":      "more than 5 times",
		"GET /302?to=" + elsewhere:  "must stay on the same host",
		"POST /308?to=" + elsewhere: "must stay on the same host",
	} {
		method, target, _ := strings.Cut(route, " ")
		got, err := run(t.Context(), newTool(t, newClient(t), model.RouteRule{URL: server.URL + target, Method: method}), op.Call{})
		if !strings.Contains(fmt.Sprint(got, err), want) || len(strayed) > 0 {
			t.Errorf("%s: got %s, %v; want %s", route, got, err, want)
		}
	}
}

func TestARefusalOfAnUnreadBodyIsReported(t *testing.T) {
	server := serve(t, canned{413, "text/plain", "", "too big"}.ServeHTTP)
	tool := newTool(t, newClient(t), model.RouteRule{URL: server.URL, Method: "POST"})
	_, err := run(t.Context(), tool, op.Call{Arguments: jsontext.Value(`{"a":"` + strings.Repeat("a", 1<<20) + `"}`)})
	wantFailure(t, err, model.BackendError, "413")
}

func TestProxyFromTheEnvironment(t *testing.T) {
	var secure *httptest.Server
	proxy := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Proxy-Authorization") != backend.BasicAuth(url.UserPassword("u", "p")) {
			w.WriteHeader(http.StatusProxyAuthRequired)
			return
		}
		if r.Method != http.MethodConnect {
			_, _ = io.WriteString(w, r.RequestURI)
			return
		}
		far, err := net.Dial("tcp", secure.Listener.Addr().String())
		if err != nil {
			t.Error(err)
			return
		}
		near, _, _ := http.NewResponseController(w).Hijack()
		_, _ = io.WriteString(near, "HTTP/1.1 200 OK\r\n\r\n")
		go func() { _, _ = io.Copy(far, near); _ = far.Close() }()
		go func() { _, _ = io.Copy(near, far); _ = near.Close() }()
	})
	for name, value := range map[string]string{"HTTP_PROXY": proxy.URL, "HTTPS_PROXY": proxy.URL, "NO_PROXY": ""} {
		value = strings.Replace(value, "//", "//u:p@", 1)
		t.Setenv(name, value)
		t.Setenv(strings.ToLower(name), value)
	}
	secure, client := serveTLS(t)
	// The test certificate names api.test nowhere, so its failure shows that the tunnel is verified too.
	for target, want := range map[string]string{"http://api.test/a?b=1": "http://api.test/a?b=1", "https://api.test": "not api.test"} {
		got, err := run(t.Context(), newTool(t, client, model.RouteRule{URL: target}), op.Call{})
		if !strings.Contains(fmt.Sprint(got, err), want) {
			t.Errorf("%s: got %s, %v; want %s", target, got, err, want)
		}
	}
}
