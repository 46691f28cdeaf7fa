package registry_test

import (
	"testing"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/registry"
	"github.com/catflap/catflap/handlers/registry/apply"
)

func TestAForcedImportReplacesTheDraft(t *testing.T) {
	app := apptest.Start(t)
	apptest.Do(app, registry.CreateServer{ServerDefinition: registry.ServerDefinition{UniqueKey: "shop"}})
	apptest.Do(app, registry.SetServerTool{ServerEdit: editShop, Binding: model.Binding{Builtin: "web_*"}})
	apptest.Check(t, app.Store.Write(t.Context(), func(tx *db.Tx) error {
		service := &registry.Service{Store: app.Store, Catalog: app.Catalog}
		return apply.Adopt(service, tx, app.Admin, "r-nacos", true).Server(registry.ServerDefinition{UniqueKey: "shop"}, nil)
	}))
	if draft := apptest.Do(app, registry.GetServer{ServerRef: shop}).Draft; len(draft) != 0 {
		t.Errorf("the draft still holds %+v", draft)
	}
}
