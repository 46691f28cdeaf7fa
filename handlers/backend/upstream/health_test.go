package upstream_test

import (
	"io"
	"net/http"
	"slices"
	"testing"

	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/backend/upstream"
	"github.com/catflap/catflap/handlers/backend/upstream/upstreamtest"
)

func answering(status int) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(status) })
}

var hanging = http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
	_, _ = io.Copy(io.Discard, r.Body)
	<-r.Context().Done()
})

// wantHealth checks the one upstream in use, in both places that report on it.
func wantHealth(t *testing.T, app *apptest.App, state upstream.State, problem string) {
	t.Helper()
	health := app.Catalog.UpstreamHealth()
	if len(health) != 1 || health[0].Name != "u" || !slices.Equal(health[0].Servers, []string{"s"}) {
		t.Fatalf("got %+v, want upstream u of server s", health)
	}
	for _, status := range []upstream.Status{health[0].Status, detail(app, "u").Upstream.Status} {
		if status.State != state || status.LastContact == 0 {
			t.Errorf("got %+v, want %s and a time", status, state)
		}
		holds(t, status.Problem, problem)
	}
}

func TestAFailingURLIsFoundByACallOrACheck(t *testing.T) {
	faults := map[string]http.Handler{
		"answered 503": answering(http.StatusServiceUnavailable),
		"answered 401": answering(http.StatusUnauthorized),
		"timed out":    hanging,
	}
	for problem, fault := range faults {
		for _, transport := range []string{"sessions", "stateless"} {
			t.Run(problem+" "+transport, func(t *testing.T) {
				t.Parallel()
				healthy := upstreamtest.Handlers[transport]()
				server := serveRemote(t, healthy)
				app := gateway(t, "timeout: 2s, url: "+server.URL)
				check := func() { app.Catalog.CheckUpstreams(t.Context(), 0) }
				call := func() { callText(app, "kept", "") }
				// The lists that a new connection fetches may yet arrive from before the server changed.
				reach := func(state upstream.State, contact func()) (status upstream.Status) {
					eventually(t, "it is "+string(state), func() bool {
						contact()
						status = detail(app, "u").Upstream.Status
						listed := app.Catalog.UpstreamHealth()[0].Status
						return status.State == state && listed.State == state &&
							status.LastContact != 0 && listed.LastContact != 0
					})
					return status
				}
				check()
				wantHealth(t, app, upstream.Running, "")
				for _, contact := range []func(){check, call} {
					reach(upstream.Running, contact)
					server.handler.Store(&fault)
					holds(t, reach(upstream.Failing, contact).Problem, problem)
					server.handler.Store(&healthy)
				}
			})
		}
	}
}

func TestACheckTellsARestartFromAStop(t *testing.T) {
	t.Parallel()
	server := serveRemote(t, upstreamtest.Handlers["sessions"]())
	app := gateway(t, "url: "+server.URL)
	app.Catalog.CheckUpstreams(t.Context(), 0)
	restarted := upstreamtest.Handlers["sessions"]()
	server.handler.Store(&restarted)
	app.Catalog.CheckUpstreams(t.Context(), 0)
	eventually(t, "it runs", func() bool { return detail(app, "u").Upstream.State == upstream.Running })

	apptest.Check(t, server.Config.Close())
	eventually(t, "it is failing", func() bool {
		app.Catalog.CheckUpstreams(t.Context(), 0)
		return detail(app, "u").Upstream.State == upstream.Failing
	})
	callText(app, "kept", "")
	wantHealth(t, app, upstream.Failing, "upstream u ")
}

func TestACheckStartsNoCommand(t *testing.T) {
	t.Parallel()
	app := gateway(t, endpoint(t, "stdio"))
	before := detail(app, "u").Upstream.Status
	app.Catalog.CheckUpstreams(t.Context(), 0)
	after := detail(app, "u").Upstream.Status
	if after.State != upstream.Idle || after.LastContact != before.LastContact {
		t.Errorf("the check turned %+v into %+v", before, after)
	}

	callText(app, "keep", `{"value":"a cart"}`)
	called := detail(app, "u").Upstream.LastContact
	eventually(t, "a check reaches the running process", func() bool {
		app.Catalog.CheckUpstreams(t.Context(), 0)
		return detail(app, "u").Upstream.LastContact > called
	})
	wantHealth(t, app, upstream.Running, "")
	holds(t, callText(app, "kept", ""), "kept: a cart")
}
