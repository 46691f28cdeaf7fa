package mcp_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/account"
	"github.com/catflap/catflap/handlers/apptest"
)

func TestAccessRulesHoldForAnIssuersSubjects(t *testing.T) {
	app := apptest.Start(t)
	issuer := apptest.StartIssuer(t)
	apptest.Do(app, account.CreateUser{Name: "carol", Password: "open the flap", Role: model.Member})
	app.Apply(fmt.Sprintf(`
servers:
  - uniqueKey: team
    oauth:
      issuer: %q
      audience: app
      groupsClaim: "https://example.com/groups"
      scopes: {web.read: "api://app/read", web.write: "api://app/write"}
    access:
      - {group: eng, scopes: [web.read], ratePerMinute: 3}
      - {user: carol, scopes: [web.write]}
    tools: [{builtin: "web_*"}]`, issuer.URL))
	want := func(subject, group, scopes, tool string, status int, text string) {
		t.Helper()
		token := issuer.Token(apptest.Claims{"sub": subject, "aud": "app", "scp": scopes, "https://example.com/groups": group})
		reply := app.Fetch(http.MethodPost, "/rnacos/mcp/team",
			`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"`+tool+`","arguments":{}}}`,
			"Content-Type", "application/json", "Accept", "application/json", "Authorization", "Bearer "+token)
		if reply.Status != status || !strings.Contains(reply.Body, text) {
			t.Errorf("%s in %s calling %s got %d %s", subject, group, tool, reply.Status, reply.Body)
		}
	}
	const read, write = "web_list_characters", "web_create_character"

	want("dan", "sales", "read", read, http.StatusForbidden, "subject")
	want("carol", "sales", "write", read, http.StatusForbidden, "subject") // A name is no link.
	want("eve", "eng", "read write", write, http.StatusOK, "permission_denied")
	for range 3 {
		want("dan", "eng", "read", read, http.StatusOK, "characters")
	}
	apptest.Do(app, account.LinkUser{Name: "carol", Identity: model.Identity{Issuer: issuer.URL, Subject: "c-1"}})
	want("dan", "eng", "read", read, http.StatusOK, "rate_limited")
	want("eve", "eng", "read", read, http.StatusOK, "characters")

	want("c-1", "", "write", write, http.StatusOK, "confirmation_required")
	want("c-1", "", "read", write, http.StatusForbidden, "api://app/write")
	apptest.Do(app, account.UpdateUser{Name: "carol", Disabled: new(true)})
	want("c-1", "eng", "read", read, http.StatusForbidden, "subject")
}
