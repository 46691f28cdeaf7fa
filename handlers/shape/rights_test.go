package shape_test

import (
	"fmt"
	"testing"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/account"
	"github.com/catflap/catflap/handlers/apptest"
)

func TestAStoredResultNeedsTheRightToItsTool(t *testing.T) {
	api := startAPI(t)
	app := apptest.Start(t)
	apptest.Do(app, account.CreateUser{Name: "alice", Password: "correct horse", Role: model.Member})
	configure := func(rule, more string) {
		app.Apply(fmt.Sprintf(`
toolSpecs: [{name: list}, {name: plain}]
servers:
  - uniqueKey: team
    resultBudget: 2000
    access: [{user: alice, %[2]s}]
    keys:
      - {name: wide, user: alice, secret: wide-key}
      - {name: narrow, user: alice, secret: narrow-key, tools: [plain]}
    tools:
      - {toolName: list, routeRule: {url: "%[1]s/list", additionHeaders: {X-Api-Key: %[4]s}}}
      - {toolName: plain, routeRule: {url: "%[1]s/plain"}}
    %[3]s
`, api, rule, more, token))
	}
	configure("", "")
	first, _ := call(t, app, "wide-key", "list", `{}`)
	wantRead := func(key, code string) {
		t.Helper()
		page, _ := call(t, app, key, "read_result", reading(first, ""))
		wantText(t, page.Get("error.code").Str, code)
	}
	wantRead("wide-key", "")
	wantRead("narrow-key", "not_found")

	for _, closed := range [][2]string{
		{`tools: ["!list"]`, ""}, {"readOnly: true", ""}, {"", "switches: [{tool: list, enabled: false}]"},
	} {
		configure(closed[0], closed[1])
		wantRead("wide-key", "not_found")
	}
	configure("", "switches: []\n    overrides: [{tool: list, as: issues}]")
	wantRead("wide-key", "")
}
