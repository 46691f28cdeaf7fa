package console_test

import (
	"net/http"
	"slices"
	"testing"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/registry"
)

func TestRollingBackPastDeletionsLeavesNoDeadEnd(t *testing.T) {
	app, admin := startOrders(t)
	post := func(path string, pairs ...string) { admin.Post(path, pairs...).Want(http.StatusSeeOther) }
	apptest.Do(app, registry.SaveUpstream{UpstreamDefinition: model.UpstreamDefinition{
		Name: "files", Endpoint: model.Endpoint{URL: mockUpstream(t)},
	}})
	post("/upstreams/files/refresh")
	const unmatched = "matches nothing that upstream files offers"
	admin.Post("/servers/orders/upstream", "include", "nothing_*", "preview", "true").Want(http.StatusOK, unmatched)
	post("/servers/orders/upstream", "include", "nothing_*")
	admin.Get("/servers/orders/changes").Want(http.StatusOK, unmatched)
	post("/servers/orders/publish")
	post("/servers/orders/tools/remove?entry=find")
	post("/servers/orders/tools/remove?entry=upstream:files")
	post("/servers/orders/publish")
	post("/tool-specs/delete?group=imported&name=find")
	post("/upstreams/files/delete")

	admin.Get("/servers/orders/releases/2/rollback").Want(http.StatusOK, "upstream files has been deleted")
	post("/servers/orders/releases/2/rollback")
	admin.Get("/tool-specs/view?group=imported&name=find").Want(http.StatusOK)
	total := apptest.Do(app, registry.ListToolSpecs{}).Total
	if total != 1 {
		t.Errorf("%d specs are counted, want 1", total)
	}
	post("/servers/orders/discard")
	sendForm(admin, findRoute, formAsSent(t, admin.Get(findRoute)), "routeRule.timeout", "9s").Want(http.StatusSeeOther)
	admin.Get("/servers/orders/upstream?name=files").Want(http.StatusOK, "This upstream has been deleted")
	admin.Get("/servers/orders/tools").Want(http.StatusOK, "This upstream has been deleted").Lacks("/upstreams/files")
	admin.Get("/audit").Want(http.StatusOK).Lacks("/upstreams/files")
	const missing = "Upstream files has been deleted, so its tools are missing"
	admin.Get("/overview").Want(http.StatusOK, missing)
	admin.Get("/servers").Want(http.StatusOK, missing)
	again := apptest.Do(app, registry.RollbackServer{ServerEdit: registry.ServerEdit{Server: "orders"}, Release: 2})
	if !slices.Equal(again.Warnings, []string{"upstream files has been deleted"}) {
		t.Errorf("a rollback warns of %q", again.Warnings)
	}

	post("/upstreams/new", "name", "files", "url", mockUpstream(t))
	admin.Get("/overview").Want(http.StatusOK).Lacks(missing)
	admin.Get("/servers/orders/tools").Want(http.StatusOK).Lacks("has been deleted")
	admin.Get("/audit").Want(http.StatusOK, "/upstreams/files/changes")
}

func TestAReleaseIsComparedWithTheOneItReplaced(t *testing.T) {
	_, admin := startOrders(t)
	post := func(path string, pairs ...string) {
		admin.Post("/servers/orders/"+path, pairs...).Want(http.StatusSeeOther)
	}
	post("builtin", "builtin", "web_*")
	post("publish")
	post("releases/1/rollback")
	post("discard")
	post("builtin", "builtin", "registry_list_*")
	post("publish")
	admin.Get("/servers/orders/releases/3").Want(http.StatusOK, "Release 1", "registry_list_*").Lacks("Release 2", "web_*")
}
