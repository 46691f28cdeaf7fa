package console_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/console/consoletest"
	"github.com/catflap/catflap/handlers/registry"
)

// typedInto finds the fields that take text, those in closed folds too.
const typedInto = `[...document.querySelectorAll("main form[method=post] :is(input, textarea):read-write")]
	.filter(field => !["number", "date", "datetime-local"].includes(field.type))`

// Each form has a field that refuses markup, so it comes back with all that was typed, passwords aside.
// The fields that store markup are followed to the pages that show it in TestEditingAndDeletingInABrowser.
func TestMarkupInEveryGatewayFieldStaysText(t *testing.T) {
	app := apptest.Start(t)
	api := echoAPI(t)
	applyShop(app, api)
	apptest.Do(app, registry.SaveUpstream{UpstreamDefinition: model.UpstreamDefinition{
		Name: "self", Endpoint: model.Endpoint{URL: app.URL + "/rnacos/mcp/shop/shop-key"},
	}})
	b := consoletest.NewBrowser(t, app)
	b.SignIn(consoletest.AddUser(app, "admin", model.Administrator))
	for _, path := range []string{
		"/servers/new", "/servers/shop/settings", "/servers/shop/route?name=add_note", "/servers/shop/builtin", "/servers/shop/upstream",
		"/servers/shop/oauth", "/tool-specs/new", "/tool-specs/edit?name=add_note", "/upstreams/new", "/upstreams/new-command",
		"/upstreams/paste", "/services/new", "/services/nacos", "/playground?server=shop&tool=add_note",
	} {
		b.Open(path)
		names := consoletest.Run(b, chromedp.Evaluate[[]string](fmt.Sprintf(`%s.flatMap(field => {
			field.value = %q;
			field.form.noValidate = true;
			field.form.dataset.typed = "";
			return field.type == "password" ? [] : field.name;
		})`, typedInto, consoletest.Markup)))
		if len(names) == 0 {
			t.Fatalf("%s has no field", path)
		}
		b.Click("form[data-typed] :is([name=dryRun], .primary)")
		b.Until(`!document.querySelector("form[data-typed]") && document.readyState == "complete"`)
		for _, fault := range consoletest.Run(b, chromedp.Evaluate[[]string](fmt.Sprintf(`[
			...[...document.querySelectorAll("img[onerror]")].map(image => "made " + image.outerHTML),
			...%q.split(",").filter(name => !%s.some(field => field.name == name && field.value == %q)).map(name => "lost " + name),
		]`, strings.Join(names, ","), typedInto, consoletest.Markup))) {
			t.Errorf("%s %s", path, fault)
		}
	}
}
