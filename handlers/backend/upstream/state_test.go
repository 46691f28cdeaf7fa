package upstream_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/registry"
)

func TestSettingALogLevelKeepsASessionsState(t *testing.T) {
	for _, transport := range []string{"stdio", "sessions", "sse"} {
		t.Run(transport, func(t *testing.T) {
			t.Parallel()
			app := gateway(t, endpoint(t, transport))
			// The first session has the key's connection to itself, and the second shares it.
			for _, name := range []string{"first", "second"} {
				c := connect(t, app, older, "")
				c.call("keep", map[string]string{"value": name}, nil)
				for _, level := range []mcp.LoggingLevel{"notice", "info"} {
					apptest.Check(t, c.SetLoggingLevel(t.Context(), &mcp.SetLoggingLevelParams{Level: level}))
					holds(t, c.call("kept", nil, nil), "kept: "+name)
				}
				c.call("chatter", map[string]string{"tag": name}, nil)
				eventually(t, name+" gets its log", func() bool { return c.count("log "+name) > 0 })
			}
		})
	}
}

func TestAnExpiredKeysConnectionEnds(t *testing.T) {
	t.Parallel()
	app := team(t, endpoint(t, "stdio"))
	brief := apptest.Do(app, registry.CreateKey{
		ServerRef:     registry.ServerRef{Server: "s"},
		KeyDefinition: registry.KeyDefinition{Name: "brief", ExpiresAt: model.TimeOf(time.Now().Add(5 * time.Second))},
	})
	holds(t, callAs(app, brief.Secret, "kept", ""), "kept: nothing")
	callAs(app, key, "keep", `{"value":"a's cart"}`)
	eventually(t, "only the lasting key's is open", func() bool { return detail(app, "u").Upstream.Connections == 1 })
	holds(t, callAs(app, key, "kept", ""), "kept: a's cart")
}

func TestAnUpstreamsPlainValuesStayInItsResults(t *testing.T) {
	t.Parallel()
	const tenant = "9fK2mQ7xLp4ZvB8wRt3N"
	app := gateway(t, "env: {TOKEN: very-secret, TENANT: "+tenant+"}, plain: [TENANT], "+endpoint(t, "stdio"))
	holds(t, callText(app, "environment", ""), "TOKEN=********", "TENANT="+tenant)
	holds(t, fmt.Sprintf("%+v", detail(app, "u")), tenant, "!very-secret")
}
