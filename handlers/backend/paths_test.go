package backend_test

import (
	"context"
	"crypto/x509"
	"io"
	"log"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/backend"
	"github.com/catflap/catflap/handlers/backend/chatmodel"
	"github.com/catflap/catflap/handlers/backend/httptool"
	"github.com/catflap/catflap/handlers/backend/nacos"
	"github.com/catflap/catflap/handlers/backend/oidc"
	"github.com/catflap/catflap/handlers/backend/upstream"
	"github.com/catflap/catflap/handlers/op"
)

// path makes one feature call a server.
type path func(ctx context.Context, client *backend.Client, address string) error

var quiet = slog.New(slog.DiscardHandler)

var paths = map[string]path{
	"tool": func(ctx context.Context, client *backend.Client, address string) error {
		tool, err := httptool.New(client, nil, &op.Info{}, "", model.RouteRule{URL: address, Method: "POST"})
		if err == nil {
			_, err = tool.Run(ctx, &op.Call{Arguments: jsontext.Value("{}")})
		}
		return err
	},
	"document": func(ctx context.Context, client *backend.Client, address string) error {
		_, err := httptool.Fetch(ctx, client, address)
		return err
	},
	"token": func(ctx context.Context, client *backend.Client, address string) error {
		oauth := &model.OAuth{TokenURL: address, ClientID: "id", ClientSecret: "secret"}
		_, err := client.ClientCredentials(oauth).Authorize(ctx, nil)
		return err
	},
	"upstream": func(ctx context.Context, client *backend.Client, address string) error {
		pool := upstream.NewPool(upstream.Options{HTTP: client.Streaming(), Version: "test"})
		defer pool.Close()
		var config upstream.Config
		config.URL = address
		_, err := pool.Upstream(config).Survey(ctx, nil)
		return err
	},
	"chat": func(ctx context.Context, client *backend.Client, address string) error {
		endpoint := chatmodel.Endpoint{HTTP: client.Streaming(), BaseURL: address}
		_, err := endpoint.Complete(ctx, chatmodel.Request{}, func(*chatmodel.Answer) {})
		return err
	},
	"model list": func(ctx context.Context, client *backend.Client, address string) error {
		_, err := chatmodel.Endpoint{HTTP: client.Streaming(), BaseURL: address}.Models(ctx)
		return err
	},
	"nacos": func(ctx context.Context, client *backend.Client, address string) error {
		return nacos.NewDirectory(client, quiet).Probe(ctx, nacos.Access{Nacos: model.Nacos{URL: address}})
	},
	"issuer": func(ctx context.Context, client *backend.Client, address string) error {
		return oidc.New(address, client.HTTP(), quiet).Probe(ctx)
	},
}

// witness is a server that keeps the requests it gets.
type witness struct {
	*httptest.Server
	mu       sync.Mutex
	requests []*http.Request
}

func newWitness(t *testing.T, start func(*httptest.Server), answer http.HandlerFunc) *witness {
	w := new(witness)
	w.Server = httptest.NewUnstartedServer(http.HandlerFunc(func(reply http.ResponseWriter, r *http.Request) {
		w.mu.Lock()
		w.requests = append(w.requests, r.Clone(r.Context()))
		w.mu.Unlock()
		answer(reply, r)
	}))
	w.Config.ErrorLog = log.New(io.Discard, "", 0)
	start(w.Server)
	t.Cleanup(w.Close)
	return w
}

func serve(t *testing.T, answer http.HandlerFunc) *witness {
	return newWitness(t, (*httptest.Server).Start, answer)
}

func (w *witness) seen() []*http.Request {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.requests
}

func teapot(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusTeapot) }

func newClient(t *testing.T, roots *x509.CertPool) *backend.Client {
	client := backend.NewClient(backend.Options{UserAgent: "catflap/test", RootCAs: roots})
	t.Cleanup(client.Close)
	return client
}

func onEveryPath(t *testing.T, test func(t *testing.T, call path)) {
	for name, call := range paths {
		t.Run(name, func(t *testing.T) { test(t, call) })
	}
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got %v, want an error with %q", err, text)
	}
}

func TestEveryPathSaysWhoIsCalling(t *testing.T) {
	onEveryPath(t, func(t *testing.T, call path) {
		server := serve(t, teapot)
		wantError(t, call(t.Context(), newClient(t, nil), server.URL), " 418")
		for _, r := range server.seen() {
			if r.UserAgent() != "catflap/test" || r.Header.Get("Via") != "1.1 catflap" {
				t.Errorf("%s %s came with %v", r.Method, r.URL, r.Header)
			}
		}
	})
}

func TestEveryPathRefusesAForbiddenAddress(t *testing.T) {
	onEveryPath(t, func(t *testing.T, call path) {
		server := serve(t, teapot)
		client := newClient(t, nil)
		client.ForbidLoopback()
		for _, address := range []string{server.URL, strings.Replace(server.URL, "127.0.0.1", "localhost", 1)} {
			wantError(t, call(t.Context(), client, address), "link-local addresses are not allowed")
		}
		if len(server.seen()) > 0 {
			t.Error("the server was reached")
		}
	})
}

func TestEveryPathUsesTheProxy(t *testing.T) {
	onEveryPath(t, func(t *testing.T, call path) {
		server := serve(t, http.NotFound)
		proxy := serve(t, teapot)
		user := url.UserPassword("u", "p")
		client := newClient(t, nil)
		client.UseProxy(&url.URL{Scheme: "http", Host: proxy.Listener.Addr().String(), User: user})
		wantError(t, call(t.Context(), client, server.URL), " 418")
		for _, r := range proxy.seen() {
			if !strings.HasPrefix(r.RequestURI, server.URL) || r.Header.Get("Proxy-Authorization") != backend.BasicAuth(user) {
				t.Errorf("the proxy was asked for %s with %v", r.RequestURI, r.Header)
			}
		}
		if len(server.seen()) > 0 {
			t.Error("the server was reached directly")
		}
	})
}

func TestEveryPathVerifiesCertificates(t *testing.T) {
	onEveryPath(t, func(t *testing.T, call path) {
		server := newWitness(t, (*httptest.Server).StartTLS, teapot)
		roots := x509.NewCertPool()
		wantError(t, call(t.Context(), newClient(t, roots.Clone()), server.URL), "certificate")
		roots.AddCert(server.Certificate())
		wantError(t, call(t.Context(), newClient(t, roots), server.URL), " 418")
	})
}

func TestEveryPathFollowsFiveRedirectsOnItsOwnHost(t *testing.T) {
	// redirects sends a request on so many times, and then answers it.
	redirects := func(times int) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			steps := r.URL.Query().Get("steps")
			if len(steps) == times {
				teapot(w, r)
				return
			}
			http.Redirect(w, r, "/moved?steps="+steps+"x", http.StatusTemporaryRedirect)
		}
	}
	onEveryPath(t, func(t *testing.T, call path) {
		client := newClient(t, nil)
		wantError(t, call(t.Context(), client, serve(t, redirects(5)).URL), " 418")
		wantError(t, call(t.Context(), client, serve(t, redirects(6)).URL), "redirect")

		elsewhere := serve(t, teapot)
		server := serve(t, http.RedirectHandler(elsewhere.URL, http.StatusTemporaryRedirect).ServeHTTP)
		wantError(t, call(t.Context(), client, server.URL), "redirect")
		if len(elsewhere.seen()) > 0 {
			t.Error("a redirect left the host")
		}
	})
}

func TestEveryPathLimitsAReplysHeaders(t *testing.T) {
	padded := func(size int) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Padding", strings.Repeat("a", size))
			w.WriteHeader(http.StatusTeapot)
		}
	}
	onEveryPath(t, func(t *testing.T, call path) {
		client := newClient(t, nil)
		wantError(t, call(t.Context(), client, serve(t, padded(backend.MaxReplyHeaders/2)).URL), " 418")
		err := call(t.Context(), client, serve(t, padded(backend.MaxReplyHeaders)).URL)
		if err == nil || strings.Contains(err.Error(), " 418") {
			t.Errorf("the reply was read: %v", err)
		}
	})
}

func TestEveryPathStopsReadingAHugeReply(t *testing.T) {
	onEveryPath(t, func(t *testing.T, call path) {
		server := serve(t, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "application/json")
			chunk := []byte(strings.Repeat(" ", 1<<20))
			for sent := 0; sent < 4*backend.MaxReply; sent += len(chunk) {
				if _, err := w.Write(chunk); err != nil {
					return
				}
			}
			t.Error("the whole reply was read")
		})
		if call(t.Context(), newClient(t, nil), server.URL) == nil {
			t.Error("the call succeeded")
		}
	})
}
