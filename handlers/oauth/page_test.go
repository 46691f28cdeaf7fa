package oauth_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/console/consoletest"
)

const pageServer = `
servers:
  - uniqueKey: page
    keys: [{name: plain, secret: page-key}]
    access: [{user: ann, scopes: [web.read]}]
    tools: [{builtin: "web_list_*"}]
`

func TestAPageOnAnotherOriginSignsIn(t *testing.T) {
	app := apptest.Start(t)
	user := consoletest.AddUser(app, "ann", model.Administrator)
	app.Apply(pageServer)
	page := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		http.ServeFile(w, r, "testdata/page.html")
	}))
	t.Cleanup(page.Close)
	b := consoletest.NewBrowser(t, app)
	b.SignIn(user)
	b.Do(chromedp.Navigate(page.URL + "/?url=" + app.URL + "/rnacos/mcp/page/mcp"))
	b.Sees("A page")
	b.Follow(`[name=decision][value=allow]`)
	b.Sees("session true, tools true, stream 200, end 200")
}

func TestOnlyAllowedPagesMayReadReplies(t *testing.T) {
	app := apptest.Start(t)
	for _, test := range []struct {
		method, path, origin string
		status               int
		readable             bool
	}{
		{http.MethodOptions, "/rnacos/mcp/any", "http://localhost:6274", http.StatusNoContent, true},
		{http.MethodOptions, "/rnacos/mcp/sse/messages/1/any/id", "http://localhost:6274", http.StatusNoContent, true},
		{http.MethodPost, "/rnacos/mcp/sse/any", "http://localhost:6274", http.StatusMethodNotAllowed, true},
		{http.MethodOptions, "/rnacos/mcp/any", "https://page.invalid", http.StatusForbidden, false},
		{http.MethodOptions, "/rnacos/mcp/any", "null", http.StatusForbidden, false},
		{http.MethodPost, "/rnacos/mcp/any", "https://page.invalid", http.StatusForbidden, false},
		{http.MethodGet, "/rnacos/v1/mcp/server/list", "http://localhost:6274", http.StatusOK, false},
	} {
		reply := app.Fetch(test.method, test.path, "", "Origin", test.origin)
		readable := reply.Header.Get("Access-Control-Allow-Origin") != ""
		if reply.Status != test.status || readable != test.readable {
			t.Errorf("%+v gave %d, readable %t", test, reply.Status, readable)
		}
	}
}

func TestAServersURLMayEndInMCP(t *testing.T) {
	app := apptest.Start(t)
	issuer := apptest.StartIssuer(t)
	app.Apply(`
servers:
  - {uniqueKey: mcp, keys: [{name: k, secret: long-key}], tools: [{builtin: "web_list_*"}]}
  - {uniqueKey: short, keys: [{name: k, secret: mcp}], tools: [{builtin: "web_list_*"}]}
  - {uniqueKey: other, oauth: {issuer: "` + issuer.URL + `"}, tools: [{builtin: "web_list_*"}]}
`)
	tokenFor := func(path string) string {
		return issuer.Token(apptest.Claims{"aud": app.URL + "/rnacos/mcp/" + path, "scope": "tools.call"})
	}
	for _, test := range []struct {
		path, bearer string
		served       bool
	}{
		{"mcp", "long-key", true}, {"mcp/mcp", "long-key", true}, {"mcp/long-key/mcp/", "", true},
		{"mcp/mcp", "", false}, {"mcp/wrong/mcp", "", false},
		{"short/mcp", "", true}, {"short/mcp/mcp", "", true},
		{"other/mcp", tokenFor("other/mcp"), true}, {"other/mcp", tokenFor("other"), true},
		{"other/mcp", tokenFor("mcp"), false},
	} {
		reply := app.RPCWithToken(test.path, test.bearer, "ping", "{}")
		if strings.Contains(reply.Body, `"result"`) != test.served {
			t.Errorf("%s gave %d %s", test.path, reply.Status, reply.Body)
		}
	}
}
