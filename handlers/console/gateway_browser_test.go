package console_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/account"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/console/consoletest"
	"github.com/catflap/catflap/handlers/registry"
)

func TestFromSetUpToAFirstCallInABrowser(t *testing.T) {
	app := apptest.Start(t)
	b := consoletest.NewBrowser(t, app)
	b.Open(apptest.Do(app, account.CreateSetupLink{}).Path)
	b.Submit("password", consoletest.Password, "repeat", consoletest.Password)
	b.Sees("Your first tool call")
	b.Inspect("welcome", "/welcome")
	tool := strings.TrimPrefix(strings.TrimSpace(b.Text("#first-call button")), "Call ")
	b.Click("#first-call button")
	b.Sees("Succeeded", `"ok": true`)
	b.Fill("name", consoletest.Markup)
	b.Click("#first-client button")
	b.Sees("claude mcp add", "Waiting for your client")
	text, failed := app.CallTool("nekobot", b.Text("#secret code"), tool, "")
	if failed {
		t.Errorf("the new key's call gave %s", text)
	}
	b.Sees("It works: "+consoletest.Markup+" called "+tool, "Succeeded")
	b.Screenshot("welcome-done")
	b.Inspect("playground-builtin", "/playground?tool=web_add_memory")
	b.Inspect("switches", "/servers/nekobot/switches")
}

func TestMakingAndPublishingAnHTTPToolInABrowser(t *testing.T) {
	app := apptest.Start(t)
	api := echoAPI(t)
	b := consoletest.NewBrowser(t, app)
	b.SignIn(consoletest.AddUser(app, "admin", model.Administrator))
	b.Inspect("server-new", "/servers/new")
	b.Submit("uniqueKey", "shop", "name", "Shop", "description", "Orders and stock")
	b.Inspect("empty-playground", "/playground?server=shop")
	for _, page := range []string{"tools", "changes", "switches", "keys", "tools/add"} {
		b.Inspect("empty-"+strings.ReplaceAll(page, "/", "-"), "/servers/shop/"+page)
	}

	b.Follow(".page-header .primary")
	b.Fill(
		"name",
		"add_note",
		"description",
		"Add a note to an order",
		"parameter.name",
		"id",
		"parameter.type",
		"integer",
	)
	b.Click(`[type=checkbox][name="parameter.required"]`)
	b.Do(chromedp.SendKeys(chromedp.CSS(`[name="parameter.description"]`), "The order"+kb.Enter))
	b.Do(chromedp.WaitReady(chromedp.CSS(`[name="parameter.name"]:placeholder-shown`)))
	b.Fill("parameter.name", "text")
	b.Screenshot("spec-new")
	b.Follow("main .form .primary")

	b.Do(chromedp.SendKeys(chromedp.CSS(`[name="routeRule.url"]`), api+"/orders/{{id}}/notes"))
	b.Click("[data-add-row]")
	b.Fill("routeRule.method", "POST", "headers.1.name", "Authorization", "headers.1.value", "Bearer hunter2")
	b.Click("[data-remove-row]")
	b.Follow("[name=then]")
	b.Click("#run")
	b.Sees("s required", "invalid_input")
	b.Screenshot("playground-refused")
	b.Fill("arg.id", "9007199254740993", "arg.text", consoletest.Markup)
	b.Click("#run")
	b.Sees("Succeeded", "HTTP 200", "/orders/9007199254740993/notes", "<img src=x")
	b.Screenshot("playground-result")
	b.Click(`label:has([value="playground.request"])`)
	b.Sees("POST "+api+"/orders/9007199254740993/notes", "Authorization: ********", `{"text":`)
	b.Click("#convert")
	b.Sees("Edit as a form")
	b.Screenshot("playground-json")

	b.Inspect("route", "/servers/shop/route?name=add_note")
	b.Inspect("draft", "/servers/shop/tools")
	b.Follow(".page-header .primary")
	b.Submit("note", "First tool")
	b.Sees("Release 2 is live", "First tool")
	b.Inspect("key-new", "/servers/shop/keys/new")
	b.Submit("name", "ci")
	b.Screenshot("key-created")
	text, failed := app.CallTool("shop", b.Text("#secret code"), "add_note", `{"id":7,"text":"Fragile"}`)
	if failed ||
		text != `{"request":"POST /orders/7/notes","authorized":true,"body":"{\"text\":\"Fragile\"}"}` {
		t.Errorf("the published tool answered %s", text)
	}
}

func TestPassingOnAnUpstreamInABrowser(t *testing.T) {
	app := apptest.Start(t)
	other := apptest.Start(t)
	applyShop(other, echoAPI(t))
	b := consoletest.NewBrowser(t, app)
	b.SignIn(consoletest.AddUser(app, "admin", model.Administrator))
	b.Inspect("upstream-none", "/servers/nekobot/upstream")
	b.Sees("No upstream to add")
	apptest.Do(
		app,
		registry.SaveUpstream{
			UpstreamDefinition: model.UpstreamDefinition{
				Name:     "shop",
				Endpoint: model.Endpoint{URL: other.URL + "/rnacos/mcp/shop/shop-key"},
			},
		},
	)
	b.Inspect("upstream", "/servers/nekobot/upstream")
	b.Fill("exclude", "a,b\n"+consoletest.Markup, "prefix", "shop_")
	b.Sees("shop_add_note")
	b.Submit()
	b.Screenshot("draft-upstream")

	nekobot := registry.GetServer{ServerRef: registry.ServerRef{Server: "nekobot"}}
	before := apptest.Do(app, nekobot).Server.Revision
	b.Follow(`a[href$="/upstream?name=shop"]`)
	b.Submit()
	after := apptest.Do(app, nekobot)
	if after.Server.Revision != before || len(after.Draft[1].Exclude) != 2 {
		t.Errorf("an untouched form made revision %d of %d, and %+v", after.Server.Revision, before, after.Draft[1])
	}
	b.Open("/playground?server=nekobot&tool=shop_add_note&draft=1")
	b.Fill("arg.id", "7")
	b.Click("#run")
	b.Sees("Succeeded", `"authorized": true`)
}

func TestEditingAndDeletingInABrowser(t *testing.T) {
	app := apptest.Start(t)
	applyShop(app, echoAPI(t))
	b := consoletest.NewBrowser(t, app)
	b.SignIn(consoletest.AddUser(app, "admin", model.Administrator))
	const markup = consoletest.Markup
	keyPath := "/servers/shop/keys/" + apptest.Do(app, registry.ListKeys{ServerRef: shop}).Keys[0].ID
	forms := map[string]string{
		"settings": "/servers/shop/settings", "spec-edit": "/tool-specs/edit?name=add_note",
		"route-full": "/servers/shop/route?name=add_note", "key-edit": keyPath + "/edit",
	}
	before := storedShop(app)
	for name, path := range forms {
		b.Inspect(name, path)
		b.Follow("main .form .primary")
		b.Do(chromedp.WaitVisible(chromedp.CSS(`.alert[data-tone="good"]`)))
		after := storedShop(app)
		if after != before {
			t.Fatalf("saving %s untouched changed\n%s\ninto\n%s", path, before, after)
		}
	}

	b.Open(forms["settings"])
	b.Submit("name", markup, "description", markup)
	b.Sees("Saved " + markup)
	b.Open(forms["spec-edit"] + "&server=shop")
	b.Fill(
		"description",
		markup,
		"annotations.title",
		markup,
		"parameter.name",
		markup,
		"parameter.description",
		markup,
	)
	b.Follow("main .form .primary")
	b.Submit("headers.0.value", markup, "routeRule.oauth.clientId", markup, "routeRule.timeout", markup)
	b.Sees("hould be a duration")
	b.Submit("routeRule.timeout", "5s")
	b.Inspect("builtin", "/servers/shop/builtin")
	b.Fill("builtin", "registry_list_*")
	b.Sees("registry_list_keys")
	b.Submit()
	b.Inspect("changes", "/servers/shop/changes")
	b.Sees("Secrets differ", "timeout: 5s", "<img src=x")
	b.Submit("note", markup)
	b.Inspect("releases", "/servers/shop/releases")
	b.Sees(markup)
	b.Follow("tbody a")
	b.Screenshot("release")
	b.Inspect("spec", "/tool-specs/view?name=add_note")
	b.Inspect("specs", "/tool-specs")
	b.Inspect("playground", "/playground?server=shop&tool=add_note")
	b.Sees(markup)

	b.Open("/servers/shop/switches?q=add")
	b.Click("#enabled-add_note")
	b.Do(chromedp.WaitVisible(chromedp.CSS(`#enabled-add_note[aria-checked="false"]`)))
	text, _ := app.CallTool("shop", "shop-key", "add_note", `{"id":1}`)
	if !strings.Contains(text, "tool_disabled") {
		t.Errorf("a disabled tool answered %s", text)
	}
	b.Open(forms["key-edit"])
	b.Submit("tools", markup, "ratePerMinute", "30")
	b.Inspect("keys", "/servers/shop/keys")
	b.Sees("Tools: " + markup)
	b.Inspect("connect", "/servers/shop/connect")
	b.Inspect("rollback", "/servers/shop/releases/2/rollback")
	b.Submit()
	b.Sees("Release 2 is live")

	b.Open("/tool-specs/delete?name=add_note")
	b.Sees("It is still in use")
	b.Screenshot("spec-in-use")
	for i, step := range [][2]string{
		{keyPath + "/revoke", "Revoked ci"},
		{"/servers/shop/tools/remove?entry=add_note", "Removed add_note"},
		{"/servers/shop/discard", "is the live release again"},
		{"/servers/shop/delete", "Deleted " + markup},
		{"/tool-specs/delete?name=add_note", "No tool specs yet"},
	} {
		b.Open(step[0])
		b.Screenshot(fmt.Sprint("confirm-", i))
		b.Submit()
		b.Sees(step[1])
	}
}
