package main

import (
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

// storeATeam adds what came with people, and returns the operations that read it back.
func storeATeam(catflap *installation) [][2]string {
	m := startTeam(catflap)
	m.run("user", "invite")
	m.run("call", "account_set_sso", `{"issuer":"https://login.invalid","clientId":"catflap","clientSecret":"sso-secret"}`)
	m.run("call", "account_link_user", `{"name":"alice","issuer":"https://login.invalid","subject":"17"}`)
	document := m.file("pets.json", `{"openapi":"3.0.0","info":{"title":"Pets","version":"1"},
		"servers":[{"url":"https://pets.invalid"}],"paths":{"/pets":{"get":{"operationId":"list_pets"},
		"delete":{"operationId":"delete_pets"}}}}`)
	m.run("import", document, "--server", "pets", "--exclude", "delete_*")
	m.apply(fmt.Sprintf(`{servers: [{uniqueKey: zoo, tools: [{openapi: %q}]}]}`, document))
	m.apply(`{upstreams: [{name: changing, url: "http://changing.invalid/mcp"}]}`)
	for range 2 {
		m.run("call", "registry_refresh_upstream", `{"name":"changing"}`)
	}
	m.run("call", "web_add_memory", `{"title":"Lease","content":"Ends one day.","mem_type":"short","expire_days":36500}`)
	m.run("call", "--namespace", "other", "web_add_memory", `{"title":"Other","content":"Has no vector."}`)
	m.restart()
	access, _ := m.register().SignIn(m.cookie)
	m.call(access, "web_add_memory", `"title":"Own","content":"Alice keeps a lantern."`)
	m.call(access, "web_record_token_usage", `"model_name":"embedder","input_tokens":5,"confirm":true`)
	m.awaitVectors()
	m.server.stop(os.Interrupt)
	return [][2]string{
		{"registry_get_search", `{}`}, {"account_count_private", `{"name":"alice"}`}, {"account_get_sso", `{}`},
		{"account_list_links", `{"name":"alice"}`}, {"connection_get", `{"name":"git","user":"alice"}`},
		{"registry_get_access", `{"server":"team"}`}, {"registry_list_upstream_changes", `{"name":"changing"}`},
	}
}

// useTheTeam checks what no operation shows: alice's password, key, token and memory, and the override at work.
func useTheTeam(t *testing.T, m *team) {
	m.restart()
	wantReply(t, m.fetch(http.MethodGet, "/me", "", "Cookie", m.cookie), http.StatusOK, "alice")
	report := m.call(aliceKey, "report", "")
	wantText(t, m.readOn(aliceKey, report.Get("result_id").Str), digestOf(aliceToken))
	if strings.Contains(report.Raw, "dropped") {
		t.Errorf("the override's fields are lost: %.300s", report.Raw)
	}
	wantText(t, m.call(aliceKey, "web_search_memories", `"query":"lantern"`).Raw, "Alice keeps", `"private":true`)
	if gjson.Get(m.run("call", "web_search_memories", `{"query":"lantern"}`), "results.#").Int() > 0 {
		t.Error("a private memory has become shared")
	}
}
