package console_test

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/console/consoletest"
	"github.com/catflap/catflap/handlers/registry"
)

func TestImportingAnOpenAPIDocumentInABrowser(t *testing.T) {
	app := apptest.Start(t)
	site := httptest.NewServer(http.FileServer(http.Dir("../imports/testdata/openapi")))
	defer site.Close()
	b := consoletest.NewBrowser(t, app)
	b.SignIn(consoletest.AddUser(app, "eve", model.Editor))
	b.Inspect("openapi-choose", "/import/openapi")
	b.Open("/servers/nekobot/tools")
	b.Follow(`.toolbar a[href*="/import"]`)
	b.Submit("url", site.URL+"/depot-3.0.yaml")
	b.Until(`document.forms.openapi.server.value === "nekobot"`)
	b.Open("/import/openapi")
	b.Submit("url", site.URL+"/depot-3.0.yaml")
	b.Sees("parcels (4)", "API key (query k)")

	b.Click(`[name=tags][value=parcels]`)
	b.Fill(
		"openapi.include",
		"broken",
		"openapi.exclude",
		"DELETE /*",
		"schemes.0.token",
		"hush-key",
		"headers",
		"X-Tenant: acme",
	)
	b.Click(`[name=dryRun]`)
	b.Sees("This is a preview", "replaceParcel", "leads outside the document", "Operations not chosen: 4")
	b.Do(chromedp.ScrollIntoView(chromedp.CSS("h1")))
	b.Screenshot("openapi-preview")
	server := registry.GetServer{ServerRef: registry.ServerRef{Server: "depot"}}
	if _, err := apptest.Try(app, server); model.CodeOf(err) != model.NotFound {
		t.Fatalf("after the preview, getting the server gave %v", err)
	}

	site.Close() // What was previewed is imported, whatever the URL does now.
	b.Do(chromedp.SendKeys(chromedp.CSS(`[name="openapi.prefix"]`), "d_"))
	b.Click(`[name=dryRun]`)
	b.Sees("d_replaceParcel")
	b.Click(".import-verdict [name=publish]")
	b.Sees("Imported into", "depot is published", "Open the server")
	live := apptest.Do(app, server).Live
	if len(live) != 3 || live[0].RouteRule.URL != "https://eu.depot.example/v1/parcels?k="+model.Masked ||
		live[0].RouteRule.AdditionHeaders["X-Tenant"] != model.Masked {
		t.Errorf("the server has %d tools, the first with %+v", len(live), live[0].RouteRule)
	}
}

func TestAnOpenAPIDocumentThatCannotBeReadSaysWhy(t *testing.T) {
	editor := consoletest.As(t, apptest.Start(t), model.Editor)
	editor.Post("/import/openapi").Want(http.StatusUnprocessableEntity, "a file or give a URL")
	editor.Post("/import/openapi", "url", "file:///etc/hostname").Want(http.StatusUnprocessableEntity, "a full URL")
	editor.Send(
		http.MethodPost,
		"/import/openapi",
		"--b\r\nContent-Disposition: form-data; name=file; filename=a.json\r\n\r\n{\"a\":1}\r\n--b--\r\n",
		"Content-Type",
		"multipart/form-data; boundary=b",
	).Want(
		http.StatusUnprocessableEntity,
		"not an OpenAPI document",
	)
}
