package rnacos_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/rnacos"
)

func TestARemoteApplyKeepsToTheRulesOfItsKeysServer(t *testing.T) {
	const (
		offered = `tools: [{builtin: "registry_*"}]`
		renamed = offered + `, overrides: [{tool: registry_apply, as: deploy}]`
	)
	app := apptest.Start(t)
	for i, c := range []struct{ server, keyTools, want string }{
		{renamed, "", `"ok":true`},
		{renamed, `"!deploy"`, "permission_denied"},
		{renamed + `, switches: [{tool: deploy, enabled: false}]`, "", "tool_disabled"},
		{renamed + `, switches: [{tool: registry_apply, enabled: false}]`, "", "tool_disabled"},
		{`tools: [{builtin: "web_*"}], switches: [{tool: "registry_*", enabled: false}]`, "", "tool_disabled"},
		{offered + `, switches: [{tool: "*", enabled: false}, {tool: registry_apply, enabled: true}]`, "", `"ok":true`},
		{offered + `, overrides: [{tool: registry_apply, pin: {dryRun: true}}]`, "", "pins arguments"},
	} {
		key := fmt.Sprint("the-key-of-server-", i)
		app.Apply(fmt.Sprintf(`servers: [{uniqueKey: s%d, %s, keys: [{name: ci, secret: %s, scopes: [admin], tools: [%s]}]}]`,
			i, c.server, key, c.keyTools))
		reply := app.Fetch(http.MethodPost, rnacos.ApplyPath, "{}", "Authorization", "Bearer "+key)
		if !strings.Contains(reply.Body, c.want) {
			t.Errorf("%v: got %s", c, reply.Body)
		}
	}
}
