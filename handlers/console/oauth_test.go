package console_test

import (
	"net/http"
	"testing"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/console/consoletest"
)

func TestOAuthInABrowser(t *testing.T) {
	app := apptest.Start(t)
	issuer := apptest.StartIssuer(t)
	token := issuer.Token(apptest.Claims{"aud": app.URL + "/rnacos/mcp/nekobot", "scope": "notes"})
	wantStatus := func(want int) {
		t.Helper()
		reply := app.Fetch(http.MethodPost, "/rnacos/mcp/nekobot", `{"jsonrpc":"2.0","id":1,"method":"ping"}`,
			"Accept", "application/json", "Authorization", "Bearer "+token)
		if reply.Status != want {
			t.Errorf("the token gets %d, want %d: %s", reply.Status, want, reply.Body)
		}
	}
	b := consoletest.NewBrowser(t, app)
	b.SignIn(consoletest.AddUser(app, "admin", model.Administrator))
	b.Open("/servers/nekobot/keys")
	b.Follow(`.tabs a[href$="/oauth"]`)
	b.Submit("issuer", issuer.URL+"/", "scopes.web.read", "two words")
	b.Sees("one token scope")
	b.Submit("scopes.web.read", "notes")
	b.Sees("the issuer calls itself")
	b.Submit("issuer", issuer.URL, "subjects", "alice\nbob")
	b.Sees("its tokens are accepted")
	wantStatus(http.StatusOK)

	b.Inspect("server-oauth", "/servers/nekobot/oauth")
	b.Submit()
	b.Sees("its tokens are accepted")
	wantStatus(http.StatusOK)
	b.Follow(`form[action$="/oauth/remove"] button`)
	b.Sees("OAuth is off")
	wantStatus(http.StatusForbidden)
}
