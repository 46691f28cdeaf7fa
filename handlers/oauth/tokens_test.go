package oauth_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/account"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/console/consoletest"
	"github.com/catflap/catflap/handlers/registry"
)

func TestMain(m *testing.M) { os.Exit(apptest.OnBothEngines(m)) }

// team is a Catflap with a member, who may use the servers team and other, but not closed.
type team struct {
	*apptest.App
	t      *testing.T
	member *consoletest.Client
	client *apptest.OAuthClient
}

func startTeam(t *testing.T, options apptest.Options) team {
	api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.WriteString(w, "hello"+r.Header.Get("Authorization"))
	}))
	t.Cleanup(api.Close)
	app := apptest.StartWith(t, options)
	app.Apply(`
toolSpecs: [{name: greet}]
servers:
  - uniqueKey: team
    access: [{everyone: true, scopes: [tools.call, web.read]}]
    tools: [{builtin: web_list_memories}, {toolName: greet, routeRule: {url: "` + api.URL + `", method: GET}}]
  - {uniqueKey: other, access: [{everyone: true}], tools: [{builtin: web_list_memories}]}
  - {uniqueKey: closed, access: [{group: finance}], tools: [{builtin: web_list_memories}]}`)
	return team{app, t, consoletest.As(t, app, model.Member), app.Register("team", "Editor")}
}

func (tm team) wantStatus(server, token string, want int) {
	tm.t.Helper()
	if reply := tm.RPCWithToken(server, token, "ping", "{}"); reply.Status != want {
		tm.t.Errorf("%s answers %d %s, want %d", server, reply.Status, reply.Body, want)
	}
}

func wantError(t *testing.T, reply apptest.Reply, code string) {
	t.Helper()
	if reply.Status < 400 || gjson.Get(reply.Body, "error").Str != code {
		t.Errorf("got %d %s, want %s", reply.Status, reply.Body, code)
	}
}

func TestACodeWorksOnceAndOnlyAsItWasAskedFor(t *testing.T) {
	tm := startTeam(t, apptest.Options{})
	code := tm.client.Code(tm.member.Cookie)
	wantError(t, tm.client.Redeem(code, "code_verifier", strings.Repeat("a", 43)), "invalid_grant")
	wantError(t, tm.client.Redeem(code, "code_verifier", ""), "invalid_grant")
	wantError(t, tm.client.Redeem(code, "redirect_uri", "http://127.0.0.1:9/callback"), "invalid_grant")
	wantError(t, tm.client.Redeem(code, "client_id", tm.Register("team", "Editor").ID), "invalid_grant")
	wantError(t, tm.client.Redeem(code, "client_id", "nobody"), "invalid_client")
	wantError(t, tm.client.Redeem(code, "resource", tm.URL+"/rnacos/mcp/other"), "invalid_target")
	wantError(t, tm.client.Refresh(code), "invalid_grant")

	access, refresh := tm.client.Tokens(tm.client.Redeem(code))
	tm.wantStatus("team", access, http.StatusOK)
	tm.wantStatus("other", access, http.StatusUnauthorized)
	for _, wrong := range []string{code, refresh, tm.client.ID, access + "A", strings.Replace(access, "e", "f", 1)} {
		tm.wantStatus("team", wrong, http.StatusUnauthorized)
	}

	wantError(t, tm.client.Redeem(code), "invalid_grant")
	tm.wantStatus("team", access, http.StatusUnauthorized)
	wantError(t, tm.client.Refresh(refresh), "invalid_grant")
}

func TestAReusedRefreshTokenEndsItsSuccessors(t *testing.T) {
	tm := startTeam(t, apptest.Options{})
	_, first := tm.client.SignIn(tm.member.Cookie)
	access, second := tm.client.Tokens(tm.client.Refresh(first))
	tm.wantStatus("team", access, http.StatusOK)
	wantError(t, tm.client.Refresh(first), "invalid_grant")
	wantError(t, tm.client.Refresh(second), "invalid_grant")
	tm.wantStatus("team", access, http.StatusUnauthorized)
	consoletest.As(t, tm.App, model.Administrator).Get("/audit").Want(http.StatusOK, "oauth_token_reused")
}

func TestAnExpiredTokenIsRefused(t *testing.T) {
	tm := startTeam(t, apptest.Options{})
	access, _ := tm.client.SignIn(tm.member.Cookie)
	claims, _ := tm.Catalog.AccessTokens().Verify(access)
	claims.ExpiresAt = model.Now()
	tm.wantStatus("team", tm.Catalog.AccessTokens().Sign(claims), http.StatusUnauthorized)
}

func TestANarrowTokenIsToldWhatToAskFor(t *testing.T) {
	tm := startTeam(t, apptest.Options{})
	access, refresh := tm.client.SignIn(tm.member.Cookie, "scope", "web.read offline_access")
	reply := tm.RPCWithToken("team", access, "tools/call", `{"name":"greet"}`)
	if reply.Status != http.StatusForbidden || !strings.Contains(reply.Header.Get("WWW-Authenticate"), `scope="web.read tools.call"`) {
		t.Errorf("got %d %v", reply.Status, reply.Header)
	}
	wantError(t, tm.client.Refresh(refresh, "scope", "tools.call"), "invalid_scope")
	if wider := tm.client.Refresh(refresh, "scope", "admin"); gjson.Get(wider.Body, "scope").Str != "web.read" {
		t.Errorf("a refresh gives %s", wider.Body)
	}
}

func TestEveryRevocationEndsStreamsOnAnotherNode(t *testing.T) {
	dir := t.TempDir()
	tm := startTeam(t, apptest.Options{DataDir: dir})
	node := team{App: apptest.StartWith(t, apptest.Options{DataDir: dir}), t: t}
	bystander := consoletest.As(t, tm.App, model.Administrator)
	kept, _ := tm.client.SignIn(bystander.Cookie)
	for _, way := range []struct {
		name   string
		revoke func(id, access, refresh string)
	}{
		{"the access token", func(_, access, _ string) { tm.client.Post("/oauth/revoke", "token", access) }},
		{"the refresh token", func(_, _, refresh string) { tm.client.Post("/oauth/revoke", "token", refresh) }},
		{"the person's page", func(id, _, _ string) {
			tm.member.Get("/me/clients").Want(http.StatusOK, id)
			bystander.Post("/me/clients/" + id + "/revoke").Want(http.StatusNotFound)
			tm.member.Post("/me/clients/" + id + "/revoke").LeadsTo("/me/clients")
			tm.member.Get("/me/clients").Lacks(id)
		}},
		{"a new password", func(_, _, _ string) {
			_, err := tm.Ops.Call(t.Context(), tm.Admin, account.ResetPassword{}.Spec().Name,
				[]byte(`{"name":"member","password":"another long password"}`))
			apptest.Check(t, err)
		}},
	} {
		access, refresh := tm.client.SignIn(tm.member.Cookie)
		claims, _ := tm.Catalog.AccessTokens().Verify(access)
		stream := node.openStream(access)
		way.revoke(claims.Authorization, access, refresh)
		began := time.Now()
		if _, err := io.Copy(io.Discard, stream); err != nil {
			t.Errorf("revoked by %s, the stream stays open: %v", way.name, err)
		}
		t.Logf("revoked by %s, the stream ended after %v", way.name, time.Since(began))
		node.wantStatus("team", access, http.StatusUnauthorized)
		wantError(t, tm.client.Refresh(refresh), "invalid_grant")
	}
	node.wantStatus("team", kept, http.StatusOK)
}

// openStream's stream fails well before a keep-alive would check the token again.
func (tm team) openStream(token string) io.Reader {
	session := tm.RPCWithToken("team", token, "ping", "{}").Header.Get("Mcp-Session-Id")
	request, err := http.NewRequestWithContext(tm.t.Context(), http.MethodGet, tm.URL+"/rnacos/mcp/team", nil)
	apptest.Check(tm.t, err)
	request.Header = http.Header{"Authorization": {"Bearer " + token}, "Accept": {"text/event-stream"}, "Mcp-Session-Id": {session}}
	response, err := (&http.Client{Timeout: 8 * time.Second}).Do(request)
	apptest.Check(tm.t, err)
	tm.t.Cleanup(func() { _ = response.Body.Close() })
	if response.StatusCode != http.StatusOK {
		tm.t.Fatalf("the stream answers %d", response.StatusCode)
	}
	return response.Body
}

func TestATokenFollowsItsPersonsAccess(t *testing.T) {
	tm := startTeam(t, apptest.Options{})
	access, refresh := tm.client.SignIn(tm.member.Cookie)
	setRules := func(rule model.AccessRule) {
		apptest.Do(tm.App, registry.SetAccess{ServerRef: registry.ServerRef{Server: "team"}, Access: model.AccessRules{rule}})
	}
	setRules(model.AccessRule{Group: "finance"})
	tm.wantStatus("team", access, http.StatusForbidden)
	wantError(t, tm.client.Refresh(refresh), "invalid_grant")
	tm.member.Get("/me/clients").Want(http.StatusOK, "No access now")
	setRules(model.AccessRule{Everyone: true})
	tm.wantStatus("team", access, http.StatusOK)
	_, err := tm.Ops.Call(t.Context(), tm.Admin, "account_delete_user", []byte(`{"name":"member","confirm":true}`))
	apptest.Check(t, err)
	tm.wantStatus("team", access, http.StatusUnauthorized)
}
