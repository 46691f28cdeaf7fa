package handlers_test

import (
	"net/http"
	"slices"
	"testing"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/console/consoletest"
	"github.com/catflap/catflap/handlers/registry"
)

// An administrator's token gets what a plain key gets with the rule's scope, or with the one that the client asked for.
func TestEveryOperationAgainstAccessTokens(t *testing.T) {
	app := startHome(t, apptest.Options{})
	giveScope := func(scope string) {
		rules := model.AccessRules{{Everyone: true, Scopes: model.Scopes{model.Scope(scope)}}}
		apptest.Do(app, registry.SetAccess{ServerRef: registry.ServerRef{Server: "home"}, Access: rules})
	}
	admitted := func(token string) []string {
		names := []string{"ping_backend"}
		for _, tool := range app.Ops.All() {
			names = append(names, tool.Info().Name)
		}
		return slices.DeleteFunc(names, func(name string) bool {
			reply := app.RPCWithToken("home", token, "tools/call", callParams(name, strayArguments))
			return outcomeOf(reply.Body) != model.InvalidInput
		})
	}
	giveScope("admin")
	cookie := consoletest.As(t, app, model.Administrator).Cookie
	client := app.Register("home", "Editor")
	whole, _ := client.SignIn(cookie)
	for _, scope := range keyScopes {
		want := operationsOf(groupsOfCallers[scope]...)
		giveScope(scope)
		wantSame(t, "what a rule with "+scope+" gives a token", admitted(whole), want)
		giveScope("admin")
		narrow, _ := client.SignIn(cookie, "scope", scope)
		wantSame(t, "what a token for "+scope+" gives", admitted(narrow), want)
	}

	// A token opens its server's Streamable HTTP, and nothing else.
	bearer := httpCaller{secret: whole}
	for _, route := range app.Routes {
		name := route.Method + " " + route.Path
		rule := routeRules[name]
		want := rule.refusals
		if route.Path == "/rnacos/mcp/{serverKey}" || rule.callers == everyone {
			want = []int{rule.status, http.StatusOK}
		}
		if got := bearer.status(t, app, route.Method, route.Path); !slices.Contains(want, got) {
			t.Errorf("%s gives an access token a %d, want %v", name, got, want)
		}
	}
}
