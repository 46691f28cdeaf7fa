package connect_test

import (
	"net/http"
	"net/url"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/connect"
	"github.com/catflap/catflap/handlers/connect/connecttest"
	"github.com/catflap/catflap/handlers/registry"
)

var notes = connect.Ref{Name: "notes"}

const notesConfig = `
connections: [{name: notes, origins: [URL], oauth: {}}]
upstreams: [{name: notes, url: URL/mcp, connection: notes}]
toolSpecs: [{name: read}, {name: write}]
servers:
  - uniqueKey: team
    access: [{group: eng}]
    tools:
      - {upstream: notes}
      - {toolName: read, routeRule: {url: URL/api, connection: notes}}
      - {toolName: write, routeRule: {url: URL/api, method: POST, connection: notes}}
`

func startNotes(t *testing.T) (*connecttest.Provider, *apptest.App) {
	provider := connecttest.Start(t)
	app := apptest.Start(t)
	app.Apply(strings.ReplaceAll(notesConfig, "URL", provider.URL))
	return provider, app
}

// visit signs in at the provider, and returns the callback that it sends the browser to.
func (p person) visit(as string) connect.FinishSignIn {
	p.t.Helper()
	link := do(p, connect.BeginSignIn{Ref: notes}).URL + "&as=" + as
	request, err := http.NewRequestWithContext(p.t.Context(), http.MethodGet, link, nil)
	apptest.Check(p.t, err)
	response, err := http.DefaultTransport.RoundTrip(request)
	apptest.Check(p.t, err)
	defer response.Body.Close()
	back, err := url.Parse(response.Header.Get("Location"))
	apptest.Check(p.t, err)
	query := back.Query()
	return connect.FinishSignIn{State: query.Get("state"), Code: query.Get("code"), Issuer: query.Get("iss")}
}

func (p person) isIn(state model.GrantState) {
	p.t.Helper()
	got := do(p, connect.Get{Ref: notes}).State
	if got != state {
		p.t.Errorf("the state is %s, want %s", got, state)
	}
}

func TestAnUpstreamThatListsOnlyAfterASignInKeepsPeopleApart(t *testing.T) {
	provider, app := startNotes(t)
	get := registry.GetUpstream{UpstreamRef: registry.UpstreamRef{Name: "notes"}}
	holds(t, apptest.Do(app, get).Upstream.ListProblem.Text, "401", "once connection notes is connected")
	alice, bob := newPerson(t, app, "alice"), newPerson(t, app, "bob")

	do(alice, alice.visit("alice"))
	alice.gets("whoami", "alice in alice's session with Bearer "+model.Masked)
	bob.gets("whoami", "connection_required", app.URL+"/me")
	for _, method := range []string{"resources/list", "resources/templates/list", "tools/list"} {
		holds(t, app.RPC("team", bob.key, method, "").Body, `"result"`, "!alice")
	}
	holds(t, app.RPC("team", bob.key, "resources/read", `{"uri":"notes://alice/diary"}`).Body, "connection_required")

	do(bob, bob.visit("bob"))
	bob.gets("whoami", "bob in bob's session")
	holds(t, app.RPC("team", bob.key, "resources/list", "").Body, "notes://bob/diary", "!alice")
	holds(t, app.RPC("team", alice.key, "resources/list", "").Body, "notes://alice/diary", "!bob")
	apptest.Do(app, registry.RefreshUpstream{UpstreamRef: get.UpstreamRef})
	stored := apptest.Do(app, get)
	offer := stored.Offer
	if len(offer.Tools) != 1 || len(offer.Resources)+len(offer.Templates) > 0 || offer.Instructions != "" {
		t.Errorf("stored for everyone: %+v", offer)
	}
	if stored.Upstream.Problem != "" || provider.Count("register") != 1 {
		t.Errorf("problem %q, registrations %d", stored.Upstream.Problem, provider.Count("register"))
	}

	do(alice, alice.visit("carol"))
	alice.gets("whoami", "carol in carol's session")
	provider.EndAccessTokens()
	alice.gets("whoami", "carol in carol's session", "!access-")
	do(alice, connect.Disconnect{Ref: notes})
	alice.gets("whoami", "connection_required")
}

func TestACallbackWorksOnceForWhoeverBeganIt(t *testing.T) {
	provider, app := startNotes(t)
	alice, bob := newPerson(t, app, "alice"), newPerson(t, app, "bob")
	for _, issuer := range []string{"", "https://other.example"} {
		callback := alice.visit("alice")
		callback.Issuer = issuer
		_, err := try(alice, callback)
		apptest.WantCode(t, err, model.BackendError, "does not come from the server that was asked")
	}
	callback := alice.visit("alice")
	_, err := try(bob, callback)
	apptest.WantCode(t, err, model.PermissionDenied, "not begun by you")
	if provider.Count("authorization_code") != 0 {
		t.Error("a refused callback's code was sent")
	}
	do(alice, callback)
	_, err = try(alice, callback)
	apptest.WantCode(t, err, model.PermissionDenied, "used or too old")
	bob.isIn(model.NotConnected)
	_, err = apptest.Try(app, connect.BeginSignIn{Ref: connect.Ref{Name: "notes", User: "bob"}})
	apptest.WantCode(t, err, model.PermissionDenied, "for themselves")
}

func TestRacingCallsOnTwoNodesRefreshOnce(t *testing.T) {
	provider, app := startNotes(t)
	alice := newPerson(t, app, "alice")
	provider.SetLife(2)
	do(alice, alice.visit("alice"))
	provider.SetLife(3600)
	elsewhere := alice
	elsewhere.app = apptest.StartWith(t, apptest.Options{DataDir: app.DataDir})
	race := func(refreshes int) {
		t.Helper()
		var calls sync.WaitGroup
		for range 10 {
			for _, p := range []person{alice, elsewhere} {
				calls.Go(func() { p.gets("read", `"user":"alice"`, "!access-") })
				calls.Go(func() { p.gets("whoami", "alice in", "!access-") })
			}
		}
		calls.Wait()
		if provider.Count("refresh_token") != refreshes {
			t.Errorf("%d refreshes, want %d", provider.Count("refresh_token"), refreshes)
		}
	}
	time.Sleep(2 * time.Second)
	race(1)
	provider.EndAccessTokens()
	race(2)
}

func TestOnlyARefusedRefreshEndsASignIn(t *testing.T) {
	provider, app := startNotes(t)
	alice := newPerson(t, app, "alice")
	do(alice, alice.visit("alice"))
	provider.EndAccessTokens()
	provider.SetDown(true)
	alice.gets("read", "could not be refreshed", "503")
	alice.isIn(model.Connected)
	provider.SetDown(false)
	alice.gets("read", `"user":"alice"`)

	provider.EndAccessTokens()
	provider.EndRefreshTokens()
	alice.gets("whoami", "connection_required", "needs signing in again")
	alice.gets("read", "connection_required")
	alice.isIn(model.NeedsSignIn)
	if provider.Count("refresh_token") != 2 {
		t.Errorf("%d refreshes, want 2", provider.Count("refresh_token"))
	}
	do(alice, alice.visit("alice"))
	alice.gets("whoami", "alice in")
}

func TestStepUpAddsTheScopesThatTheAPIAsksFor(t *testing.T) {
	_, app := startNotes(t)
	alice := newPerson(t, app, "alice")
	do(alice, alice.visit("alice"))
	alice.gets("write", "connection_required", "to allow write")
	alice.isIn(model.NeedsScopes)
	alice.gets("read", `"user":"alice"`)
	holds(t, do(alice, connect.BeginSignIn{Ref: notes}).URL, "scope=read+write")
	do(alice, alice.visit("alice"))
	alice.gets("write", `"user":"alice"`)
	alice.isIn(model.Connected)
}

func TestTheTeamSignsInOnceWithAConfiguredClient(t *testing.T) {
	provider := connecttest.Start(t)
	app := apptest.Start(t)
	config := strings.Replace(notesConfig, "oauth: {}",
		"per: team, oauth: {authorizeUrl: URL/a, tokenUrl: URL/t, clientId: catflap, scopes: [read]}", 1)
	app.Apply(strings.ReplaceAll(config, "URL", provider.URL))
	alice := newPerson(t, app, "alice")
	admin := newPerson(t, app, "admin")
	admin.caller.Scopes = model.Administrator.Scopes()
	do(admin, admin.visit("bot"))
	alice.gets("whoami", "bot in bot's session")
	provider.EndAccessTokens()
	alice.gets("read", `"user":"bot"`)
	alice.gets("whoami", "bot in bot's session", "!access-")
	holds(t, app.RPC("team", alice.key, "resources/list", "").Body, "notes://bot/diary")
	if provider.Count("register") != 0 {
		t.Error("a configured client registered")
	}
}
