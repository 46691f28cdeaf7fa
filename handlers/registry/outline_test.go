package registry_test

import (
	"strings"
	"testing"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/apptest"
)

func TestReadersSeeOnlyHostsAndPrograms(t *testing.T) {
	app := apptest.Start(t)
	backend := echo(t)
	app.Apply(strings.ReplaceAll(`
toolSpecs: [{name: query}]
nacos: {url: "URL/private"}
upstreams: [{name: remote, url: "URL/private"}, {name: local, command: ["true", private]}]
servers:
  - uniqueKey: shop
    keys: [{name: reader, secret: reader, scopes: [registry.read, web.read]}, {name: boss, secret: boss, scopes: [admin]}]
    tools: [{builtin: "*"}, {toolName: query, routeRule: {url: "URL/private"}}]
`, "URL", backend))
	app.CallTool("shop", "boss", "web_save_ai_model", `{"confirm":true,"model":"m","base_url":"`+backend+`/private"}`)
	for tool, arguments := range map[string]string{
		"registry_get_server": `{"server":"shop"}`, "registry_get_release": `{"server":"shop","release":1}`,
		"registry_list_upstreams": `{}`, "registry_get_upstream": `{"name":"remote"}`, "registry_get_nacos": `{}`,
		"web_list_ai_models": `{}`,
	} {
		text, _ := app.CallTool("shop", "reader", tool, arguments)
		if strings.Contains(text, "private") || !strings.Contains(text, backend) {
			t.Errorf("%s gave a reader %s", tool, text)
		}
		wantCall(t, app, "boss", tool, arguments, "/private")
	}
}

func TestAStoredSecretCannotBeDeclaredPlain(t *testing.T) {
	app, backend := startShop(t)
	rule := model.RouteRule{
		URL: backend, AdditionHeaders: map[string]string{"X-Token": model.Masked}, Plain: []string{"X-Token"},
	}
	if model.CodeOf(setRoute(app, rule)) != model.InvalidInput {
		t.Error("a masked header was declared plain")
	}
	app.Apply(strings.Replace(shopConfig(backend), "header-secret}", "tenant-42}, plain: [X-Token]", 1))
	wantCall(t, app, "ci-key", "query", "", "tenant-42")
}
