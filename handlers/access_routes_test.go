package handlers_test

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/console/consoletest"
)

// routeRule is who gets which status. All other callers get one of refusals.
type routeRule struct {
	callers  string
	status   int
	refusals []int
}

const (
	everyKey   = "tools.call web.read web.write registry.read registry.write admin"
	everyone   = everyKey + " local proxied wrong foreign token member viewer editor administrator"
	listReader = "local registry.read registry.write admin"
)

var (
	byKey     = routeRule{everyKey, http.StatusOK, []int{http.StatusForbidden}}
	keyButNot = routeRule{everyKey, http.StatusMethodNotAllowed, byKey.refusals}
	preflight = routeRule{everyone, http.StatusNoContent, nil}
	byReader  = routeRule{listReader, http.StatusOK, []int{http.StatusUnauthorized, http.StatusForbidden}}

	// routeRules is written by hand, like operationGroups. The console has its own.
	routeRules = map[string]routeRule{
		"POST /rnacos/mcp/{serverKey}/{authKey}":       byKey,
		"POST /rnacos/mcp/{serverKey}":                 byKey,
		"DELETE /rnacos/mcp/{serverKey}/{authKey}":     byKey,
		"DELETE /rnacos/mcp/{serverKey}":               byKey,
		"GET /rnacos/mcp/{serverKey}/{authKey}":        keyButNot,
		"GET /rnacos/mcp/{serverKey}":                  keyButNot,
		"GET /rnacos/mcp/sse/{serverKey}/{authKey}":    byKey,
		"GET /rnacos/mcp/sse/{serverKey}":              byKey,
		"POST /rnacos/mcp/sse/{serverKey}/{authKey}":   {everyone, http.StatusMethodNotAllowed, nil},
		"POST /rnacos/mcp/sse/{serverKey}":             {everyone, http.StatusMethodNotAllowed, nil},
		"POST /rnacos/mcp/{serverKey}/{authKey}/mcp":   byKey,
		"GET /rnacos/mcp/{serverKey}/{authKey}/mcp":    keyButNot,
		"DELETE /rnacos/mcp/{serverKey}/{authKey}/mcp": byKey,
		// No key stands in for the id of a live session.
		"POST /rnacos/mcp/sse/messages/{nodeId}/{serverKey}/{sessionId}": {everyone, http.StatusNotFound, nil},
		// The server has no issuer.
		"GET /.well-known/oauth-protected-resource/{resource:.*}":     {everyone, http.StatusNotFound, nil},
		"OPTIONS /.well-known/oauth-protected-resource/{resource:.*}": preflight,

		// No key or cookie counts for anything here.
		"GET /.well-known/oauth-authorization-server{issuer:(?:/.*)?}":     {everyone, http.StatusOK, nil},
		"OPTIONS /.well-known/oauth-authorization-server{issuer:(?:/.*)?}": preflight,
		"GET /.well-known/openid-configuration{issuer:(?:/.*)?}":           {everyone, http.StatusOK, nil},
		"OPTIONS /.well-known/openid-configuration{issuer:(?:/.*)?}":       preflight,
		"GET /oauth/keys":         {everyone, http.StatusOK, nil},
		"OPTIONS /oauth/keys":     preflight,
		"POST /oauth/register":    {everyone, http.StatusBadRequest, nil},
		"OPTIONS /oauth/register": preflight,
		"POST /oauth/token":       {everyone, http.StatusBadRequest, nil},
		"OPTIONS /oauth/token":    preflight,
		"POST /oauth/revoke":      {everyone, http.StatusBadRequest, nil},
		"OPTIONS /oauth/revoke":   preflight,

		"GET /rnacos/v1/mcp/server/list":   byReader,
		"GET /rnacos/v1/mcp/toolspec/list": byReader,
		// The body is no configuration, which only an administrator gets far enough to hear.
		"POST /rnacos/v1/registry/apply": {"admin", http.StatusBadRequest, byKey.refusals},
		"GET /rnacos/v1/registry/export": {"admin", http.StatusOK, byKey.refusals},

		"GET /rnacos/metrics": {listReader + " foreign", http.StatusOK, byReader.refusals},
		"GET /rnacos/health":  {everyone, http.StatusOK, nil},
		"HEAD /rnacos/health": {everyone, http.StatusOK, nil},
		"GET /health":         {everyone, http.StatusOK, nil},
		"GET /metrics":        {listReader + " foreign", http.StatusOK, byReader.refusals},
		"GET /rnacos/backup":  {"token", http.StatusOK, []int{http.StatusInternalServerError, http.StatusTooManyRequests}},
	}
)

// httpCaller offers its secret in every place where a route may look for one.
type httpCaller struct {
	name, secret string
	headers      []string
}

func (c httpCaller) status(t *testing.T, app *apptest.App, method, template string) int {
	secret := cmp.Or(c.secret, "none")
	path := strings.NewReplacer("{serverKey}", "home", "{authKey}", secret, "{nodeId}", "1", "{sessionId}", secret,
		"{issuer:(?:/.*)?}", "", "{resource:.*}", "rnacos/mcp/home").Replace(template)
	request, err := http.NewRequestWithContext(t.Context(), method, app.URL+path+"?namespaceId=public&token="+secret,
		strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"ping"}`))
	apptest.Check(t, err)
	request.Close = true
	request.Header.Set("Accept", "application/json")
	if c.secret != "" && !strings.Contains(template, "{authKey}") {
		request.Header.Set("Authorization", "Bearer "+c.secret)
	}
	for pair := range slices.Chunk(c.headers, 2) {
		request.Header.Set(pair[0], pair[1])
	}
	response, err := http.DefaultTransport.RoundTrip(request)
	apptest.Check(t, err)
	defer response.Body.Close() // A stream would never end.
	return response.StatusCode
}

func TestEveryRouteAgainstEveryCaller(t *testing.T) {
	app := startHome(t, apptest.Options{BackupToken: "token"})
	proxied := []string{"X-Forwarded-For", "192.0.2.1"}
	// The backup token comes before the wrong guesses that would throttle it.
	callers := []httpCaller{{name: "token", secret: "token"}, {name: "local"}, {name: "proxied", headers: proxied}}
	for _, key := range append([]string{"wrong", "foreign"}, keyScopes...) {
		callers = append(callers, httpCaller{name: key, secret: key})
	}
	for _, role := range model.Roles {
		callers = append(callers, httpCaller{name: string(role), headers: append([]string{"Cookie", consoletest.As(t, app, role).Cookie}, proxied...)})
	}

	var routes []string
	for _, route := range app.Routes {
		name := route.Method + " " + route.Path
		routes = append(routes, name)
		for _, caller := range callers {
			rule, want := routeRules[name], routeRules[name].refusals
			if slices.Contains(strings.Fields(rule.callers), caller.name) {
				want = []int{rule.status}
			}
			if got := caller.status(t, app, route.Method, route.Path); !slices.Contains(want, got) {
				t.Errorf("%s gives %s a %d, want %v", name, caller.name, got, want)
			}
		}
	}
	wantSame(t, "the table", slices.Collect(maps.Keys(routeRules)), routes)

	for _, caller := range callers {
		want := http.StatusSeeOther
		if slices.Contains(model.Roles, model.Role(caller.name)) {
			want = http.StatusOK
		}
		if caller.name == string(model.Member) {
			want = http.StatusForbidden
		}
		if got := caller.status(t, app, http.MethodGet, "/servers"); got != want {
			t.Errorf("the console gives %s a %d, want %d", caller.name, got, want)
		}
	}
}
