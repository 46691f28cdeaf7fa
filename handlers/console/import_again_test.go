package console_test

import (
	"bytes"
	"io"
	"mime/multipart"
	"net/http"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/console/consoletest"
	"github.com/catflap/catflap/handlers/secret"
)

const tenantDocument = `
openapi: 3.0.3
info: {title: Shop, version: "1"}
servers: [{url: "http://documented.invalid"}]
components: {securitySchemes: {key: {type: apiKey, in: query, name: k}}}
paths:
  /orders:
    get: {operationId: orders, parameters: [{name: X-Tenant, in: header, required: true, schema: {type: string}}]}
`

func importText(t *testing.T, editor *consoletest.Client, document string, pairs ...string) consoletest.Reply {
	t.Helper()
	form := formAsSent(t, editor.Post("/import/openapi", "text", document))
	return sendForm(editor, "/import/openapi/tools", form, pairs...).Want(http.StatusOK)
}

func TestImportingAgainKeepsEverySettingThatIsNotChanged(t *testing.T) {
	app := apptest.Start(t)
	editor := consoletest.As(t, app, model.Editor)
	importText(t, editor, tenantDocument, "openapi.baseUrl", "http://chosen.invalid/v2?region=eu", "openapi.prefix", "s_",
		"openapi.forwardHeaders", "X-Trace", "openapi.timeout", "2m", "headers", "X-Tenant: acme\nX-Zone: north",
		"openapi.plain", "X-Zone\nX-Tenant", "schemes.0.token", "hush-key")
	before := serverDetail(app, "shop").Draft
	importText(t, editor, tenantDocument).Want(http.StatusOK, "There is nothing new")
	after := serverDetail(app, "shop").Draft
	if !reflect.DeepEqual(after, before) {
		t.Fatalf("the tools became %+v", after)
	}

	importText(t, editor, tenantDocument+"  /stock: {get: {operationId: stock}}", "openapi.forwardHeaders", "X-User")
	draft := serverDetail(app, "shop").Draft
	wantTools(t, draft, "s_orders", "s_stock")
	for _, tool := range draft {
		rule, err := secret.RevealRoute(app.Store.Vault(), &tool)
		apptest.Check(t, err)
		if rule.URL != "http://chosen.invalid/v2/"+tool.OriginalName+"?region=eu&k=hush-key" ||
			rule.Timeout != before[0].RouteRule.Timeout || rule.AdditionHeaders["X-Tenant"] != "acme" ||
			!slices.Equal(rule.ForwardHeaders, []string{"X-User"}) {
			t.Errorf("%s has %+v", tool.ToolName, rule)
		}
	}

	importText(t, editor, tenantDocument, "openapi.overwrite", "true")
	rule := serverDetail(app, "shop").Draft[0].RouteRule
	if rule.Timeout != 0 || len(rule.ForwardHeaders) > 0 || rule.URL != before[0].RouteRule.URL {
		t.Errorf("overwriting left %+v", rule)
	}
}

func TestImportingAgainChangesOrRemovesThePrefix(t *testing.T) {
	app := apptest.Start(t)
	editor := consoletest.As(t, app, model.Editor)
	document := tenantDocument + "  /stock: {get: {operationId: stock}, delete: {operationId: wipe}}"
	importText(t, editor, document, "openapi.prefix", "s_", "openapi.timeout", "2m", "schemes.0.token", "hush-key",
		"openapi.exclude", "wipe")
	consoletest.As(t, app, model.Administrator).
		Post("/servers/shop/switches/new", "tool", "s_stock", "enabled", "false").Want(http.StatusSeeOther)

	importText(t, editor, document, "openapi.rename", "true", "openapi.prefix", "t_", "openapi.include", "/orders").
		Want(http.StatusOK, "it was named s_orders").Lacks("no tool of this name")
	wantTools(t, serverDetail(app, "shop").Draft, "s_stock", "t_orders")
	importText(t, editor, document, "openapi.rename", "true")
	importText(t, editor, document).Want(http.StatusOK, "There is nothing new")
	draft := serverDetail(app, "shop").Draft
	wantTools(t, draft, "orders", "stock")
	for _, tool := range draft {
		rule, err := secret.RevealRoute(app.Store.Vault(), &tool)
		apptest.Check(t, err)
		if rule.URL != "http://documented.invalid/"+tool.ToolName+"?k=hush-key" || rule.Timeout != model.Duration(2*time.Minute) {
			t.Errorf("%s has %+v", tool.ToolName, rule)
		}
	}

	// The switch outlives the name that it was written for, and later changes of the route too.
	importText(t, editor, document, "openapi.baseUrl", "http://moved.invalid")
	const route = "/servers/shop/route?group=shop&name=stock"
	sendForm(editor, route, formAsSent(t, editor.Get(route)), "routeRule.url", "http://edited.invalid/stock").
		Want(http.StatusSeeOther)
	editor.Post("/servers/shop/publish").Want(http.StatusSeeOther)
	detail := serverDetail(app, "shop")
	if !detail.SwitchedOff("stock") || detail.SwitchedOff("orders") {
		t.Error("the switch no longer covers just its tool")
	}

	importText(t, editor, document, "openapi.rename", "true", "openapi.prefix", "u_").Want(http.StatusOK, "edited by hand")
	wantTools(t, serverDetail(app, "shop").Draft, "stock", "u_orders")
}

func TestWithoutABaseURLToolsFollowTheirDocumentAndLeaveHeadersBehind(t *testing.T) {
	app := apptest.Start(t)
	editor := consoletest.As(t, app, model.Editor)
	importText(t, editor, tenantDocument, "openapi.forwardHeaders", "X-Trace", "headers", "X-Tenant: acme")
	importText(t, editor, strings.Replace(tenantDocument, "documented", "moved", 1))
	rule := serverDetail(app, "shop").Draft[0].RouteRule
	if rule.URL != "http://moved.invalid/orders" || len(rule.ForwardHeaders)+len(rule.AdditionHeaders) > 0 {
		t.Errorf("the route is %+v", rule)
	}
}

func TestImportedToolsAndSpecsAreLinked(t *testing.T) {
	editor := consoletest.As(t, apptest.Start(t), model.Editor)
	spec, err := os.ReadFile("../imports/testdata/rnacos/shop_find_orders.yaml")
	apptest.Check(t, err)
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	for name, text := range map[string]string{"a.yaml": tenantDocument, "b.yaml": string(spec), "c.yaml": "openapi: 3.0.3\n["} {
		part, err := form.CreateFormFile("files", name)
		apptest.Check(t, err)
		_, err = io.WriteString(part, text)
		apptest.Check(t, err)
	}
	apptest.Check(t, form.Close())
	result := editor.Send(http.MethodPost, "/import", body.String(), "Content-Type", form.FormDataContentType())
	for _, path := range []string{"/servers/shop/route?group=shop&name=orders", "/tool-specs/view?group=shop&name=find_orders"} {
		result.Want(http.StatusOK, strings.ReplaceAll(path, "&", "&amp;"), "it cannot be read")
		editor.Get(path).Want(http.StatusOK)
	}
}
