package connect_test

import (
	"strings"
	"testing"

	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/connect/connecttest"
	"github.com/catflap/catflap/handlers/registry"
)

func TestToolsThatOnlyAPersonIsShownWaitForApproval(t *testing.T) {
	provider := connecttest.Start(t)
	app := apptest.Start(t)
	app.Apply(strings.NewReplacer("URL/mcp", provider.URL+"/mcp, review: true", "URL", provider.URL).Replace(notesConfig))
	alice := newPerson(t, app, "alice")
	do(alice, alice.visit("alice"))
	holds(t, app.RPC("team", alice.key, "tools/list", "").Body, `"result"`, "!whoami")

	upstream := registry.UpstreamRef{Name: "notes"}
	waiting := apptest.Do(app, registry.ListUpstreamChanges{UpstreamRef: upstream, Waiting: true}).Waiting
	if len(waiting) != 1 {
		t.Fatalf("these wait: %+v", waiting)
	}
	apptest.Do(app, registry.ApproveUpstream{UpstreamRef: upstream, Versions: []string{waiting[0].Version}})
	alice.gets("whoami", "alice in alice's session")
}
