package console_test

import (
	"net/http"
	"testing"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/console/consoletest"
	"github.com/catflap/catflap/handlers/registry"
)

func TestNamespacesOfDotsAreRefusedButStoredOnesWork(t *testing.T) {
	app := apptest.Start(t)
	admin := consoletest.As(t, app, model.Administrator)
	for _, name := range []string{".", ".."} {
		admin.Post("/namespaces/new", "name", name).Want(http.StatusUnprocessableEntity, "cannot be . or ..")
		apptest.Check(t, app.Store.Write(t.Context(), func(tx *db.Tx) error { return tx.SaveNamespace(name, "") }))
		edit := "/namespaces/~" + name + "/edit"
		admin.Get("/@public/namespaces").Want(http.StatusOK, edit)
		sendForm(admin, edit, formAsSent(t, admin.Get(edit)), "description", "From long ago").Want(http.StatusSeeOther)
		admin.Post("/@"+name+"/servers/new", "uniqueKey", "old").Want(http.StatusSeeOther)
		apptest.Do(app.In(name), registry.DeleteServer{ServerRef: registry.ServerRef{Server: "old"}})
		admin.Post("/@public/namespaces/~" + name + "/delete").Want(http.StatusSeeOther)
	}
}

func TestAKeysNameCannotHideInSpacesButAStoredOneWorks(t *testing.T) {
	app, admin := startOrders(t)
	create := func(name string) consoletest.Reply {
		return admin.Post("/servers/orders/keys/new", "name", name, "scopes", "tools.call")
	}
	for _, name := range []string{"   ", "ci ", " ci", "\u3000", "\u200b", "ci\ufeff", "two\nlines"} {
		create(name).Want(http.StatusUnprocessableEntity, "neither starts nor ends with a space")
	}
	create("Claude Desktop").Want(http.StatusOK)

	apptest.Check(t, app.Store.Write(t.Context(), func(tx *db.Tx) error {
		server, err := tx.Server("", "orders")
		if err != nil {
			return err
		}
		key := registry.NewKey(&server, "old-key")
		key.Name = "  "
		key.Scopes = model.Scopes{model.ToolsCall}
		return tx.SaveKey(&key)
	}))
	app.Apply(`{servers: [{uniqueKey: orders, keys: [{name: "  ", secret: old-key, ratePerMinute: 50}]}]}`)
	status := app.RPC("orders", "old-key", "tools/list", "").Status
	if status != http.StatusOK {
		t.Errorf("the stored key gets %d", status)
	}
	apptest.Do(app, registry.RevokeKey{KeyRef: registry.KeyRef{Server: "orders", Key: "  "}})
}
