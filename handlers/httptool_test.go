package handlers_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/catflap/catflap/handlers/apptest"
)

// serveTool publishes the tool "call" of server "s", with the key "key". {URL} in its route is the backend.
func serveTool(t *testing.T, app *apptest.App, route string, backend http.HandlerFunc) {
	server := httptest.NewServer(backend)
	t.Cleanup(server.Close)
	app.Apply(`{toolSpecs: [{name: call}], servers: [{uniqueKey: s, keys: [{name: k, secret: key}],
  tools: [{toolName: call, routeRule: ` + strings.ReplaceAll(route, "{URL}", server.URL) + `}]}]}`)
}

func redirectingSite(w http.ResponseWriter, r *http.Request) {
	switch r.URL.Path {
	case "/orders":
		status, _ := strconv.Atoi(r.URL.Query().Get("status"))
		http.Redirect(w, r, r.URL.Query().Get("to"), status)
	case "/orders/7":
		fmt.Fprintf(w, `{"id":7,"method":%q}`, r.Method)
	case "/private":
		http.Redirect(w, r, "/users/sign_in", http.StatusFound)
	case "/portal":
		_, _ = io.WriteString(w, "<html>Password, please</html>")
	case "/gone":
		http.NotFound(w, r)
	default:
		_, _ = io.WriteString(w, "Password, please")
	}
}

func TestARedirectedWriteSucceedsOnlyWithAnAnswer(t *testing.T) {
	app := apptest.Start(t)
	for _, method := range []string{"POST", "PUT", "PATCH", "DELETE"} {
		serveTool(t, app, `{method: `+method+`, url: "{URL}/orders?status={{status}}&to={{to}}"}`, redirectingSite)
		call := func(status int, to string) (string, bool) {
			return app.CallTool("s", "key", "call", fmt.Sprintf(`{"status":%d,"to":%q}`, status, to))
		}
		for _, status := range []int{301, 302, 303, 307, 308} {
			for _, to := range []string{"/login", "/Account/Login.aspx?next=x", "/portal", "/private", "/gone"} {
				text, isError := call(status, to)
				if !isError || strings.Contains(text, "Password") {
					t.Errorf("%s, %d to %s: got %s", method, status, to, text)
				}
			}
			fetchedWith := map[int]string{303: "GET", 307: method, 308: method}[status]
			text, isError := call(status, "/orders/7")
			if isError != (fetchedWith == "") || !strings.Contains(text, fetchedWith) {
				t.Errorf("%s, %d to the order: got %s", method, status, text)
			}
		}
	}
}

const oauthRoute = `{url: "{URL}/api", oauth: {tokenUrl: "{URL}/token", clientId: id, clientSecret: secret}}`

func TestALateRefusalKeepsTheFreshToken(t *testing.T) {
	var issued atomic.Int32
	arrived := make(chan bool)
	release := make(chan bool)
	app := apptest.Start(t)
	serveTool(t, app, oauthRoute, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/token" {
			fmt.Fprintf(w, `{"access_token":"token-%d"}`, issued.Add(1))
			return
		}
		if r.FormValue("slow") != "" {
			arrived <- true
			<-release
		}
		if r.Header.Get("Authorization") == "Bearer token-1" {
			w.WriteHeader(http.StatusUnauthorized)
		}
	})
	want := func(arguments string, refused bool) {
		text, isError := app.CallTool("s", "key", "call", arguments)
		if isError != refused {
			t.Errorf("%s: got %q", arguments, text)
		}
	}
	finished := make(chan bool)
	go func() {
		defer close(finished)
		want(`{"slow":1}`, true)
	}()
	<-arrived
	want("{}", true)
	want("{}", false)
	close(release)
	<-finished
	want("{}", false)
	if issued.Load() != 2 {
		t.Errorf("%d tokens were issued", issued.Load())
	}
}

func TestATokensLifetimeMayBeSpelledLoosely(t *testing.T) {
	app := apptest.Start(t)
	for _, life := range []string{`3599.5`, `"3600"`, `"3599.5"`, `3.6e3`, `""`, `"soon"`, `null`, `1e30`, `-1`} {
		var issued atomic.Int32
		serveTool(t, app, oauthRoute, func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/token" {
				fmt.Fprintf(w, `{"access_token":"token-%d","expires_in":%s}`, issued.Add(1), life)
			}
		})
		for range 2 {
			text, isError := app.CallTool("s", "key", "call", "")
			if isError || issued.Load() != 1 {
				t.Errorf("expires_in %s: %d tokens, %s", life, issued.Load(), text)
			}
		}
	}
}
