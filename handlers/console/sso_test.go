package console_test

import (
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/account"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/console/consoletest"
	"github.com/catflap/catflap/handlers/op"
	"github.com/catflap/catflap/handlers/registry/apply"
)

const ssoFile = `sso: {issuer: %q, clientId: catflap, clientSecret: s3cret-of-ours, groupsClaim: realm.groups, join: %s}`

// traveller is a browser's cookies, on the way to a provider and back.
type traveller struct {
	t      *testing.T
	app    *apptest.App
	issuer *apptest.Issuer
	client *http.Client
}

func startSSO(t *testing.T, join string) traveller {
	app := apptest.Start(t)
	issuer := apptest.StartIssuer(t)
	app.Apply(fmt.Sprintf(ssoFile, issuer.URL, join))
	return traveller{t: t, app: app, issuer: issuer}.another()
}

func (b traveller) another() traveller {
	jar, _ := cookiejar.New(nil)
	b.client = &http.Client{Jar: jar, CheckRedirect: func(*http.Request, []*http.Request) error {
		return http.ErrUseLastResponse
	}}
	return b
}

func (b traveller) get(path string) (location, page string) {
	request, err := http.NewRequestWithContext(b.t.Context(), http.MethodGet, b.app.URL+path, nil)
	apptest.Check(b.t, err)
	response, err := b.client.Do(request)
	apptest.Check(b.t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	apptest.Check(b.t, err)
	return response.Header.Get("Location"), string(body)
}

// depart returns the callback with which the provider would answer for someone with these claims.
func (b traveller) depart(changes apptest.Claims) string {
	location, _ := b.get("/sign-in/sso?next=/me/keys")
	address, err := url.Parse(location)
	apptest.Check(b.t, err)
	asked := address.Query()
	if asked.Get("code_challenge_method") != "S256" {
		b.t.Fatalf("the sign-in leads to %q", location)
	}
	claims := apptest.Claims{"aud": "catflap", "nonce": asked.Get("nonce"), "preferred_username": "Alice"}
	maps.Copy(claims, changes)
	return "/sign-in/sso/callback?" + url.Values{"state": {asked.Get("state")}, "code": {b.issuer.Token(claims)}}.Encode()
}

func (b traveller) signsIn(claims apptest.Claims) {
	b.t.Helper()
	b = b.another()
	location, page := b.get(b.depart(claims))
	if location != "/me/keys" {
		b.t.Fatalf("%v is refused: %s", claims, page)
	}
}

func (b traveller) isRefused(callback, reason string) {
	b.t.Helper()
	_, page := b.get(callback)
	location, _ := b.get("/me")
	if !strings.Contains(page, reason) || !strings.HasPrefix(location, "/sign-in") {
		b.t.Errorf("want a refusal with %q, got %s", reason, page)
	}
}

func inGroups(groups ...string) apptest.Claims {
	return apptest.Claims{"realm": apptest.Claims{"groups": groups}}
}

func TestSSOIsClosedUntilAnAccountIsLinked(t *testing.T) {
	b := startSSO(t, "{}")
	consoletest.AddUser(b.app, "alice", model.Editor)
	b.isRefused(b.depart(nil), "is linked to yours")
	link := account.LinkUser{Name: "alice", Identity: model.Identity{Issuer: b.issuer.URL, Subject: "alice"}}
	apptest.Do(b.app, link)
	b.signsIn(nil)
	_, err := apptest.Try(b.app, account.LinkUser{Name: consoletest.AddUser(b.app, "bob", model.Member), Identity: link.Identity})
	apptest.WantCode(t, err, model.Conflict, "another user")

	apptest.Do(b.app, account.UpdateUser{Name: "alice", Disabled: new(true)})
	b.isRefused(b.depart(nil), "disabled")
	apptest.Do(b.app, account.UnlinkUser(link))
	b.isRefused(b.depart(nil), "is linked to yours")
}

func TestSSORefusesAnswersThatAreNotThisBrowsers(t *testing.T) {
	b := startSSO(t, "{everyone: true}")
	b.isRefused(b.depart(apptest.Claims{"nonce": "old"}), "nonce")
	b.isRefused(b.depart(apptest.Claims{"aud": "other"}), "audience")
	b.isRefused(b.depart(apptest.Claims{"exp": 1000}), "expired")
	b.isRefused(b.depart(apptest.Claims{"iss": b.issuer.URL + "2"}), "different provider")
	b.isRefused(b.depart(nil)+"&iss=other", "start again")
	b.isRefused(b.depart(nil)+"&error=access_denied", "access_denied")
	other := b.another()
	other.depart(nil)
	other.isRefused(b.depart(nil), "start again")
	callback := b.depart(nil)
	b.issuer.Down.Store(true)
	b.isRefused(callback, "503")
	if apptest.Do(b.app, account.ListUsers{}).Total != 0 {
		t.Error("a refused sign-in made an account")
	}
}

func TestSSOJoinsByRuleAndFollowsGroups(t *testing.T) {
	b := startSSO(t, "{groups: [Eng], emailDomains: [example.com]}")
	consoletest.AddUser(b.app, "alice", model.Administrator)
	b.isRefused(b.depart(inGroups("sales")), "is linked to yours")
	b.isRefused(b.depart(apptest.Claims{"email": "a@example.com"}), "is linked to yours")
	b.isRefused(b.depart(apptest.Claims{"email": "a@notexample.com", "email_verified": true}), "is linked to yours")

	b.signsIn(inGroups("ENG", "web", "a,b"))
	apptest.Do(b.app, account.UpdateUser{Name: "alice-2", Join: []string{"oncall"}})
	b.signsIn(inGroups("web"))
	user := apptest.Do(b.app, account.GetUser{Name: "alice-2"})
	if user.Role != model.Member || !slices.Equal(user.Groups, []string{"oncall", "web"}) {
		t.Errorf("the newcomer is %+v", user)
	}
	b.signsIn(apptest.Claims{"sub": "other", "email": "a@Example.com", "email_verified": true})
	apptest.Do(b.app, account.GetUser{Name: "alice-3"})
}

func TestSSOInTheFile(t *testing.T) {
	b := startSSO(t, "{}")
	config := apptest.Do(b.app, apply.Export{}).Config
	changes := apptest.Do(b.app, apply.Apply{Config: config}).Changes
	unchanged := func(c apply.Change) bool { return c.Kind == "sso" && c.Action == "unchanged" }
	if config.SSO.ClientSecret != model.Masked || !slices.ContainsFunc(changes, unchanged) {
		t.Errorf("the export has %+v, and applying it gives %+v", config.SSO, changes)
	}
	key := *b.app.Admin
	key.Scopes = model.Scopes{model.Admin}
	_, err := op.Do(t.Context(), b.app.Ops, &key, apply.Apply{Config: config})
	apptest.WantCode(t, err, model.PermissionDenied, "single sign-on")
	config.SSO.Issuer += "2"
	_, err = apptest.Try(b.app, apply.Apply{Config: config})
	apptest.WantCode(t, err, model.InvalidInput, "enter it again")
}
