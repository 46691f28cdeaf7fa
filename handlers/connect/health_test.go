package connect_test

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/backend/upstream/upstreamtest"
	"github.com/catflap/catflap/handlers/connect"
	"github.com/catflap/catflap/handlers/registry"
)

func TestAHealthCheckUsesNobodysToken(t *testing.T) {
	var checks, refusal atomic.Int32
	healthy := upstreamtest.Handlers["stateless"]()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if refusal.Load() != 0 {
			w.WriteHeader(int(refusal.Load()))
			return
		}
		body, _ := io.ReadAll(r.Body)
		if bytes.Contains(body, []byte(`"method":"ping"`)) {
			checks.Add(1)
		}
		r.Body = io.NopCloser(bytes.NewReader(body))
		healthy.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	app := apptest.Start(t)
	app.Apply(fmt.Sprintf(`
connections: [{name: git, origins: [%q], token: {query: key}}]
upstreams: [{name: git, url: %[1]q, connection: git}]
servers: [{uniqueKey: team, access: [{group: eng}], tools: [{upstream: git}]}]`, server.URL))
	alice := newPerson(t, app, "alice")
	do(alice, connect.SetToken{Ref: git, Token: aliceToken})
	alice.gets("kept", "kept: nothing")
	app.Catalog.CheckUpstreams(t.Context(), 0)
	if checks.Load() > 0 {
		t.Error("an upstream that takes people's tokens was pinged")
	}

	// What may come of her token is not the upstream's state, but an outage is.
	get := registry.GetUpstream{UpstreamRef: registry.UpstreamRef{Name: "git"}}
	refusal.Store(http.StatusBadRequest)
	alice.gets("kept", "400")
	holds(t, apptest.Do(app, get).Upstream.Problem, "!400")
	refusal.Store(http.StatusServiceUnavailable)
	alice.gets("kept", "503")
	holds(t, apptest.Do(app, get).Upstream.Problem, "503")
}
