package console_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/console/consoletest"
	"github.com/catflap/catflap/handlers/registry"
)

const shopDocument = `
openapi: 3.0.3
info: {title: Shop, version: "1"}
servers: [{url: "API"}]
paths:
  /orders:
    get: {operationId: listOrders, tags: [orders]}
    post: {operationId: addOrder, tags: [orders]}
    delete: {operationId: wipeShop, tags: [orders]}
  /stock:
    get: {operationId: listStock, tags: [stock]}
`

// shopImporter gives a function that imports shopDocument with the fields of the second step.
func shopImporter(t *testing.T, editor *consoletest.Client) func(...string) consoletest.Reply {
	options := editor.Post("/import/openapi", "text", strings.ReplaceAll(shopDocument, "API", echoAPI(t)))
	return func(pairs ...string) consoletest.Reply {
		return sendForm(editor, "/import/openapi/tools", formAsSent(t, options), pairs...)
	}
}

func wantTools(t *testing.T, bindings []model.Binding, want ...string) {
	t.Helper()
	var names []string
	for _, binding := range bindings {
		names = append(names, binding.ToolName)
	}
	slices.Sort(names)
	if !slices.Equal(names, want) {
		t.Errorf("the tools are %v, want %v", names, want)
	}
}

func TestAnImportInTheConsoleGoesToTheDraft(t *testing.T) {
	app := apptest.Start(t)
	editor := consoletest.As(t, app, model.Editor)
	importShop := shopImporter(t, editor)
	importShop("dryRun", "true").Want(http.StatusOK, "Import to the draft", "Import and publish")
	importShop().Want(http.StatusOK, "Clients cannot call them until it is published", "/servers/shop/changes")
	wantTools(t, serverDetail(app, "shop").Draft, "addOrder", "listOrders", "listStock", "wipeShop")
	key := apptest.Do(app, registry.CreateKey{
		ServerRef: registry.ServerRef{Server: "shop"}, KeyDefinition: registry.KeyDefinition{Name: "ci"},
	}).Secret
	listed := app.RPC("shop", key, "tools/list", "").Body
	if !strings.Contains(listed, `"tools":[]`) {
		t.Errorf("before publishing, a client is given %s", listed)
	}

	importShop("server", "eager", "publish", "true").Want(http.StatusOK, "eager is published")
	wantTools(t, serverDetail(app, "eager").Live, "addOrder", "listOrders", "listStock", "wipeShop")

	upload := "--b\r\nContent-Disposition: form-data; name=files; filename=shop.yaml\r\n\r\n" +
		strings.NewReplacer("API", app.URL, "Shop,", "Uploaded,").Replace(shopDocument) + "\r\n--b--\r\n"
	editor.Send(http.MethodPost, "/import", upload, "Content-Type", "multipart/form-data; boundary=b").
		Want(http.StatusOK, "in the draft of uploaded")
	wantTools(t, serverDetail(app, "uploaded").Live)
}

func TestImportingAgainRemembersWhatWasLeftOut(t *testing.T) {
	app := apptest.Start(t)
	editor := consoletest.As(t, app, model.Editor)
	importShop := shopImporter(t, editor)
	draft := func() []model.Binding { return serverDetail(app, "shop").Draft }
	importShop("openapi.exclude", "GET /orders", "dryRun", "true").Want(http.StatusOK)
	importShop("tags", "orders", "openapi.exclude", "DELETE /*").Want(http.StatusOK)
	importShop().Want(http.StatusOK, "it was left out before")
	importShop("tags", "orders").Want(http.StatusOK)
	wantTools(t, draft(), "addOrder", "listOrders")

	editor.Post("/servers/shop/tools/remove?entry=addOrder").Want(http.StatusSeeOther)
	importShop("openapi.include", "*").Want(http.StatusOK)
	wantTools(t, draft(), "listOrders", "listStock")

	importShop("openapi.include", "wipeShop").Want(http.StatusOK)
	importShop().Want(http.StatusOK)
	wantTools(t, draft(), "listOrders", "listStock", "wipeShop")
}
