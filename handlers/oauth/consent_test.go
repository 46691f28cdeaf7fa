package oauth_test

import (
	"crypto/x509"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/backend"
	"github.com/catflap/catflap/handlers/console/consoletest"
)

func TestDiscoveryUnderAPublicPath(t *testing.T) {
	const public = "https://gateway.example/tools"
	tm := startTeam(t, apptest.Options{PublicURL: public})
	reply := tm.Fetch(http.MethodPost, "/tools/rnacos/mcp/team", "{}")
	want := `Bearer resource_metadata="` + public + `/.well-known/oauth-protected-resource/rnacos/mcp/team", scope="tools.call web.read"`
	if reply.Status != http.StatusUnauthorized || reply.Header.Get("WWW-Authenticate") != want {
		t.Errorf("got %d %v", reply.Status, reply.Header)
	}
	for path, field := range map[string]string{
		"/tools/.well-known/oauth-protected-resource/rnacos/mcp/team": "authorization_servers.0",
		"/.well-known/oauth-authorization-server/tools":               "issuer",
		"/.well-known/openid-configuration/tools":                     "issuer",
		"/tools/.well-known/openid-configuration":                     "issuer",
	} {
		reply := tm.Fetch(http.MethodGet, path, "", "Origin", "https://client.example")
		if gjson.Get(reply.Body, field).Str != public || reply.Header.Get("Access-Control-Allow-Origin") != "*" {
			t.Errorf("%s gives %v %s", path, reply.Header, reply.Body)
		}
	}
	access, _ := tm.client.SignIn(tm.member.Cookie, "resource", "https://GATEWAY.example:443/tools/rnacos/mcp/team/")
	tm.wantStatus("team", access, http.StatusOK)
}

func TestARequestThatCannotBeGrantedSaysWhy(t *testing.T) {
	tm := startTeam(t, apptest.Options{})
	for _, c := range []struct{ name, value, text, code string }{
		{"client_id", "nobody", "not registered here", ""},
		{"redirect_uri", apptest.Callback + "/", "has not registered", ""},
		{"redirect_uri", apptest.Callback + "?a=b", "has not registered", ""},
		{"redirect_uri", "http://localhost/callback", "has not registered", ""},
		{"redirect_uri", "http://127.0.0.1:1@other.example/callback", "has not registered", ""},
		{"response_type", "token", "response_type=code", "unsupported_response_type"},
		{"code_challenge_method", "plain", "PKCE", "invalid_request"},
		{"code_challenge", "", "PKCE", "invalid_request"},
		{"resource", "https://other.example/rnacos/mcp/team", "not the URL of a server", "invalid_target"},
		{"resource", "", "not the URL of a server", "invalid_target"},
		{"resource", tm.URL + "/rnacos/mcp/closed", "access rule of the server closed covers member", "access_denied"},
		{"scope", "registry.read", "which you do not have", "invalid_scope"},
	} {
		path := tm.client.ConsentPath(c.name, c.value)
		if page := tm.member.Get(path); page.Status < 400 || !strings.Contains(page.Body, c.text) {
			t.Errorf("%s=%s shows %d without %q", c.name, c.value, page.Status, c.text)
		}
		want := ""
		if c.code != "" {
			want = apptest.Callback + "?" + url.Values{"error": {c.code}, "iss": {tm.URL}, "state": {"a b&c"}}.Encode()
		}
		if got := tm.member.Post(path, "decision", "allow").Header.Get("Location"); got != want {
			t.Errorf("%s=%s leads to %q, want %q", c.name, c.value, got, want)
		}
	}
	path := tm.client.ConsentPath("redirect_uri", "http://127.0.0.1:4711/callback")
	if got := tm.member.Post(path, "decision", "deny").Header.Get("Location"); !strings.Contains(got, ":4711/callback?error=access_denied") {
		t.Errorf("Deny leads to %q", got)
	}
	tm.member.Send(http.MethodPost, path, "decision=allow", "Sec-Fetch-Site", "cross-site").Want(http.StatusForbidden)
	tm.member.Get("/me/clients").Want(http.StatusOK, "No client is signed in")
}

func TestRegistration(t *testing.T) {
	tm := startTeam(t, apptest.Options{})
	register := func(uri string) apptest.Reply {
		return tm.Fetch(http.MethodPost, "/oauth/register", `{"redirect_uris":["`+uri+`"]}`)
	}
	for _, uri := range []string{
		"", "/callback", "http://app.example/", "JavaScript:alert(1)", "https://app.example/#a", "https://a@app.example/", "https://аpp.example/",
	} {
		wantError(t, register(uri), "invalid_redirect_uri")
	}
	wantError(t, register("https://app.example/"+strings.Repeat("a", 2000)), "invalid_client_metadata")

	const uri = "editor://sign-in/callback"
	registered := gjson.Parse(register(uri).Body)
	tm.client.ID = registered.Get("client_id").Str
	code := tm.client.Code(tm.member.Cookie, "redirect_uri", uri)
	twinsSecret := gjson.Get(register(uri).Body, "client_secret").Str
	for _, secret := range []string{"", twinsSecret} {
		wantError(t, tm.client.Redeem(code, "redirect_uri", uri, "client_secret", secret), "invalid_client")
	}
	tm.client.Tokens(tm.client.Redeem(code, "redirect_uri", uri, "client_secret", registered.Get("client_secret").Str))
}

func TestClientMetadataDocuments(t *testing.T) {
	tm := startTeam(t, apptest.Options{})
	var fetches atomic.Int32
	publisher := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fetches.Add(1)
		if r.URL.Path == "/moved" {
			http.Redirect(w, r, "/client.json", http.StatusFound)
		}
		_, _ = fmt.Fprintf(w, `{"client_id":"https://%s/client.json","client_name":"Published","redirect_uris":[%q]}`, r.Host, apptest.Callback)
	}))
	defer publisher.Close()
	roots := x509.NewCertPool()
	roots.AddCert(publisher.Certificate())
	tm.Authorizations.Backends = backend.NewClient(backend.Options{RootCAs: roots})
	tm.client.ID = publisher.URL + "/client.json"

	const refused = http.StatusUnprocessableEntity
	tm.member.Get(tm.client.ConsentPath()).Want(refused, "not a public one")
	if fetches.Load() != 0 {
		t.Error("a private address was reached")
	}
	tm.Authorizations.PrivateDocuments = true
	tm.member.Get(tm.client.ConsentPath()).Want(http.StatusOK, "Published", "Described by "+publisher.Listener.Addr().String())
	tm.member.Get(tm.client.ConsentPath("client_id", publisher.URL+"/copy.json")).Want(refused, "its own URL")
	tm.member.Get(tm.client.ConsentPath("client_id", publisher.URL+"/moved")).Want(refused, "status 302")
	tm.member.Get(tm.client.ConsentPath("redirect_uri", "https://other.example/")).Want(refused, "has not registered")
	access, _ := tm.client.SignIn(tm.member.Cookie)
	tm.wantStatus("team", access, http.StatusOK)
}

func TestAClientsNameStaysText(t *testing.T) {
	tm := startTeam(t, apptest.Options{})
	client := tm.Register("team", consoletest.Markup)
	client.SignIn(tm.member.Cookie)
	for _, path := range []string{client.ConsentPath(), "/me/clients"} {
		if page := tm.member.Get(path).Body; strings.Contains(page, "<img src=x") || !strings.Contains(page, "&lt;img src=x") {
			t.Errorf("%s does not show the name as text", path)
		}
	}
}
