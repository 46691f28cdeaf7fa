package main

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
)

func TestSecretsAmongARoutesDefaultsAreSealed(t *testing.T) {
	t.Parallel()
	secrets := []string{"named-secret-1", "9fK2mQ7xLp4ZvB8wRt3N", "from-the-env-1", "in-a-fragment"}
	const tenant = "Zq81xKpw03LmVt72nRcy"
	var received atomic.Value
	api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		received.Store(string(body))
		_, _ = w.Write(body)
	}))
	t.Cleanup(api.Close)
	catflap := install(t, "USER_CODE="+secrets[2])
	file := catflap.file("catflap.yaml", fmt.Sprintf(`
upstreams: [{name: far, url: "%[1]s/mcp#access_token=%[5]s"}]
toolSpecs: [{name: notify}]
servers:
  - uniqueKey: shop
    keys: [{name: bot, secret: the-key-of-the-bot}]
    tools:
      - toolName: notify
        routeRule:
          url: %[1]s/notify
          method: POST
          defaults: {api_key: %[2]s, app: %[3]s, user: "${USER_CODE}", tenant: %[4]s, sound: bell, retries: 3}
          plain: [tenant]
`, api.URL, secrets[0], secrets[1], tenant, secrets[3]))
	shown := catflap.run("apply", file)
	catflap.run("apply", file, "--check")

	// The masks of an export keep the secrets, unless the route now leads elsewhere.
	export := catflap.run("export")
	shown += export + catflap.run("apply", catflap.file("edited.yaml", strings.Replace(export, "bell", "gong", 1)))
	moved := strings.ReplaceAll(export, api.URL+"/notify", "http://127.0.0.1:1/notify")
	catflap.fail("no value is stored", "apply", catflap.file("moved.yaml", moved))

	reply := catflap.serve().postJSON(t, "/rnacos/mcp/shop/the-key-of-the-bot", callOf("notify", "{}"))
	wantReply(t, reply, http.StatusOK, tenant, "gong")
	wantText(t, received.Load().(string), fmt.Sprintf(
		`{"api_key":%q,"app":%q,"user":%q,"tenant":%q,"sound":"gong","retries":3}`,
		secrets[0], secrets[1], secrets[2], tenant))
	shown += reply.Body + catflap.run("call", "registry_list_audit", "{}")
	for _, secret := range secrets {
		if strings.Contains(shown, secret) {
			t.Errorf("%s shows in\n%s", secret, shown)
		}
	}
}
