package main

import (
	"net/http"
	"strings"
	"testing"

	"github.com/catflap/catflap/db/pgtest"
	"github.com/catflap/catflap/handlers/apptest"
)

func TestANodeFollowsThePrimary(t *testing.T) {
	t.Parallel()
	primary := pgtest.Start(t)
	url := primary.NewDatabase(t)
	installEcho(t, sharedKey, "CATFLAP_DATABASE="+url).apply(memoryServer)
	standby := primary.StartStandby(t)
	catflap := install(t, sharedKey, "CATFLAP_DATABASE="+standby.AddTo(url))
	node := catflap.serve()

	primary.Stop()
	wantReply(t, node.curl(t, http.MethodGet, "/rnacos/health", ""), 503, "bring the primary back")
	wantReply(t, node.postJSON(t, memoryPath, addMemory("meanwhile")), 200,
		"nothing was saved: PostgreSQL is read-only")
	wantReply(t, node.postJSON(t, echoPath, echoCall), 200, "东京")
	catflap.fail("read only connection", "export")

	apptest.Check(t, primary.Start())
	wantReply(t, node.postJSON(t, memoryPath, addMemory("after the restart")), 200, `"isError":false`)
	wantReply(t, node.curl(t, http.MethodGet, "/rnacos/health", ""), 200)

	// A switch-over that closes no connection.
	apptest.Check(t, standby.Promote())
	apptest.Check(t, primary.MakeReadOnly())
	waitUntil(t, "a key that was revoked on the new primary is refused", func() bool {
		_, _, _ = catflap.try("", "key", "revoke", "echo", "test") // Only the first time works.
		wantReply(t, node.curl(t, http.MethodGet, "/rnacos/health", ""), 200)
		return !strings.Contains(node.postJSON(t, echoPath, echoCall).Body, "东京")
	})
	wantReply(t, node.postJSON(t, memoryPath, addMemory("after the switch")), 200, `"isError":false`)
	wantText(t, catflap.run("call", "web_list_memories"), "after the switch")
}

func TestARateLimitHoldsForAllNodes(t *testing.T) {
	t.Parallel()
	database := pgtest.Start(t)
	catflap := installEcho(t, "CATFLAP_DATABASE="+database.NewDatabase(t))
	catflap.run("call", "registry_update_key", `{"server":"echo","key":"test","ratePerMinute":20}`)
	first := catflap.serve()
	second := catflap.serve()
	for range 20 {
		wantReply(t, first.postJSON(t, echoPath, echoCall), 200, "东京")
	}
	wantFewAdmitted := func() {
		t.Helper()
		calls := 0
		waitUntil(t, "the second node refuses", func() bool {
			calls++
			return strings.Contains(second.postJSON(t, echoPath, echoCall).Body, "over its rate limit")
		})
		if calls > 20 {
			t.Errorf("the second node admitted %d calls, an allowance of its own", calls-1)
		}
	}
	wantFewAdmitted()
	database.Stop()
	wantFewAdmitted()
}
