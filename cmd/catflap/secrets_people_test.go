package main

import (
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/connect/connecttest"
)

// providerToken is how connecttest's tokens look.
var providerToken = regexp.MustCompile(`(access|refresh)-[A-Z2-7]{26}`)

// connectNotes takes alice through the provider's sign-in.
func (m *team) connectNotes() {
	begun := m.fetch(http.MethodPost, "/me/connections/public/notes/connect", "", "Cookie", m.cookie)
	wantReply(m.t, begun, http.StatusSeeOther)
	provider := &process{URL: begun.Header.Get("Location"), client: m.server.client}
	back, err := url.Parse(provider.curl(m.t, http.MethodGet, "&as=alice", "").Header.Get("Location"))
	apptest.Check(m.t, err)
	wantReply(m.t, m.fetch(http.MethodGet, back.RequestURI(), "", "Cookie", m.cookie), http.StatusSeeOther)
}

func TestPeoplesSecretsShowNowhere(t *testing.T) {
	t.Parallel()
	provider := connecttest.Start(t)
	m := startTeam(install(t, "RNACOS_INIT_ADMIN_USERNAME=admin", "RNACOS_INIT_ADMIN_PASSWORD="+marker+"-admin"))
	m.feed(marker+"-admin\n", "user", "add", "boss", "--role", "administrator", "--group", "eng")
	m.apply(fmt.Sprintf(`
sso: {issuer: "https://login.invalid", clientId: catflap, clientSecret: %[2]s-sso}
connections:
  - {name: notes, origins: [%[1]q], oauth: {}}
  - {name: unused, origins: [%[1]q], oauth: {clientId: catflap, clientSecret: %[2]s-client}}
upstreams: [{name: notes, url: "%[1]s/mcp", connection: notes}]
servers: [{uniqueKey: notes, logBodies: true, access: [{group: eng}], tools: [{upstream: notes}]}]`,
		provider.URL, marker))
	invitation := regexp.MustCompile(`[\w-]{20,}`).FindString(m.run("user", "invite"))
	m.restart()
	m.connectNotes()
	client := m.register()
	code := client.Code(m.cookie)
	first, used := client.Tokens(client.Redeem(code))
	access, refresh := client.Tokens(client.Refresh(used))
	_, session, _ := strings.Cut(m.cookie, "=")
	wantNone := func(where, text string) {
		t.Helper()
		wantNoMarker(t, where, text)
		for n, issued := range []string{invitation, code, first, used, access, refresh, session} {
			if strings.Contains(text, issued) {
				t.Errorf("%s holds issued secret %d", where, n)
			}
		}
		if providerToken.MatchString(text) {
			t.Errorf("%s holds a token of the provider", where)
		}
	}

	// The backends quote the tokens that they get.
	id := m.call(access, "report", "").Get("result_id").Str
	line := m.readOn(access, id)
	wantText(t, line, digestOf(aliceToken)+" ********")
	notesKey := strings.TrimSpace(m.run("key", "create", "notes", "laptop", "--user", "alice"))
	provider.EndAccessTokens()
	waitUntil(t, "the upstream answers with a refreshed token", func() bool {
		reply := m.server.postJSON(t, "/rnacos/mcp/notes/"+notesKey, callOf("whoami", "{}"))
		wantNone("whoami", reply.Body)
		return strings.Contains(reply.Body, "alice in alice's session")
	})

	// What is alice's own is no more for an administrator's eyes than a secret is.
	const private = "a-private-matter"
	m.call(access, "web_add_memory", `"title":"t","content":"`+private+`"`)
	m.awaitVectors()
	wantText(t, m.call(aliceKey, "web_search_memories", `"query":"`+private+`"`).Raw, private)
	boss := m.signIn("boss", marker+"-admin")
	bossAccess, _ := client.SignIn(boss)
	stolen := m.server.postJSON(t, teamPath, callOf("read_result", `{"id":"`+id+`"}`),
		"Authorization", "Bearer "+bossAccess)
	wantReply(t, stolen, http.StatusOK, "not_found")
	if m.call(bossAccess, "web_search_memories", `"query":"private matter"`).Get("results.#").Int() > 0 {
		t.Error("an administrator finds alice's memory")
	}
	for _, page := range followLinks(t, m.server, boss, "/overview", "/connections/git/people") {
		wantNone("an administrator's page", page)
		if strings.Contains(page, private) {
			t.Errorf("an administrator's page shows alice's memory: %.300s", page)
		}
	}
	for _, page := range followLinks(t, m.server, m.cookie, "/me", "/me/connections") {
		wantNone("one of alice's pages", page)
	}

	wantNone("the export", m.run("export"))
	wantNone("a backup", m.run("backup", "-"))
	for _, id := range gjson.Get(m.run("call", "registry_list_calls"), "calls.#.id").Array() {
		wantNone("a logged call", m.run("call", "registry_get_call", `{"id":`+id.Raw+`}`))
	}
	for name, content := range leftBehind(t, m.installation, m.server) {
		wantNone(name, content)
	}
}
