package registry_test

import (
	"slices"
	"testing"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/registry"
)

func TestANamespaceIsCountedAndThenListedAsDeleted(t *testing.T) {
	app := apptest.Start(t)
	team := app.In("team")
	team.Apply(`
toolSpecs: [{name: find}]
servers: [{uniqueKey: orders, tools: [{toolName: find, imported: "0a0a0a0a-0b", routeRule: {url: "http://h.test/"}}]}]`)
	apptest.Do(team, registry.RemoveServerTool{ServerEdit: registry.ServerEdit{Server: "orders"}, Tool: "find"})
	held := apptest.Do(app, registry.CountNamespace{Name: "team"}).Held
	if !slices.Equal(held, []model.KindCount{{Kind: "servers", Count: 1}, {Kind: "toolSpecs", Count: 1}}) {
		t.Errorf("it holds %v", held)
	}
	apptest.Do(team, registry.DeleteServer{ServerRef: registry.ServerRef{Server: "orders"}})
	apptest.Do(team, registry.DeleteToolSpec{SpecRef: registry.SpecRef{Name: "find"}})
	apptest.Do(app, registry.DeleteNamespace{Name: "team"})
	deleted := apptest.Do(app, registry.ListNamespaces{WithDeleted: true}).Deleted
	if !slices.Equal(deleted, []string{"team"}) {
		t.Errorf("the deleted namespaces are %q", deleted)
	}
}
