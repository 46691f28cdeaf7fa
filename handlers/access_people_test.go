package handlers_test

import (
	"slices"
	"testing"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/account"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/registry"
)

// An administrator's widest personal key gets what a plain key with the rule's scope gets: the role adds nothing.
func TestEveryOperationAgainstPersonalKeys(t *testing.T) {
	app := startHome(t, apptest.Options{})
	home := registry.ServerRef{Server: "home"}
	giveScope := func(scope string) {
		rules := model.AccessRules{{Group: "eng", Scopes: model.Scopes{model.Scope(scope)}}}
		apptest.Do(app, registry.SetAccess{ServerRef: home, Access: rules})
	}
	giveScope("admin")
	apptest.Do(app, account.CreateUser{
		Name: "alice", Password: "a long password", Role: model.Administrator, Groups: []string{"eng"},
	})
	apptest.Do(app, registry.CreateKey{ServerRef: home, KeyDefinition: registry.KeyDefinition{
		User: "alice", Name: "laptop", Secret: "personal", Scopes: model.Scopes{model.Admin},
	}})
	names := []string{"ping_backend"}
	for _, tool := range app.Ops.All() {
		names = append(names, tool.Info().Name)
	}
	for _, scope := range keyScopes {
		giveScope(scope)
		admitted := slices.DeleteFunc(slices.Clone(names), func(name string) bool {
			reply := app.RPC("home", "personal", "tools/call", callParams(name, strayArguments))
			return outcomeOf(reply.Body) != model.InvalidInput
		})
		wantSame(t, "what a rule with "+scope+" gives", admitted, operationsOf(groupsOfCallers[scope]...))
	}
}
