package connect_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/connect"
	"github.com/catflap/catflap/handlers/registry"
)

func TestABadTokenHoldsUpOnlyItsOwner(t *testing.T) {
	app := apptest.Start(t)
	app.Apply(fmt.Sprintf(`
connections: [{name: git, token: {env: SERVICE_TOKEN}}]
upstreams: [{name: git, command: [%q], env: {BE_UPSTREAM: "1"}, connection: git}]
servers: [{uniqueKey: team, access: [{group: eng}], tools: [{upstream: git}]}]`, os.Args[0]))
	alice := newPerson(t, app, "alice")
	bob := newPerson(t, app, "bob")
	do(alice, connect.SetToken{Ref: git, Token: aliceToken})
	do(bob, connect.SetToken{Ref: git, Token: "bad-" + bobToken})
	eventually(t, "bob is told to wait", func() bool {
		return strings.Contains(bob.gets("whoami"), "the next attempt is in")
	})
	get := registry.GetUpstream{UpstreamRef: registry.UpstreamRef{Name: "git"}}
	holds(t, apptest.Do(app, get).Upstream.Problem, "!exit")
	alice.gets("whoami", "alice has")
	do(bob, connect.SetToken{Ref: git, Token: bobToken})
	bob.gets("whoami", "bobby has")
}
