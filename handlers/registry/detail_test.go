package registry_test

import (
	"testing"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/registry"
)

func TestAServersDetailFollowsSavedEditsOnly(t *testing.T) {
	app, backend := startShop(t)
	read := func() *registry.ServerDetail { return new(apptest.Do(app, registry.GetServer{ServerRef: shop})) }
	before := read().Entry("query").RouteRule.URL
	read().Entry("query").RouteRule.URL = "typed, and never saved"
	if detail := read(); detail.Entry("query").RouteRule.URL != before || detail.Change("query") != nil {
		t.Errorf("editing a copy changed the draft to %+v", detail.Entry("query").RouteRule)
	}
	apptest.Check(t, setRoute(app, model.RouteRule{URL: backend + "/v2"}))
	if change := read().Change("query"); change == nil || change.After.RouteRule.URL != backend+"/v2" {
		t.Errorf("after an edit, the change is %+v", change)
	}
}
