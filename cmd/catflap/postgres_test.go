package main

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/catflap/catflap/db/pgtest"
	"github.com/catflap/catflap/handlers/apptest"
)

const (
	sharedKey    = "CATFLAP_SECRET_KEY=00112233445566778899aabbccddeeff00112233445566778899aabbccddeeff"
	memoryServer = `servers: [{uniqueKey: mem, name: mem, keys: [{name: w, secret: memory-key, scopes: ` +
		`[web.write]}], tools: [{builtin: "web_*"}]}]`
	memoryPath = "/rnacos/mcp/mem/memory-key"
)

func addMemory(title string) string {
	return callOf("web_add_memory", `{"title":"`+title+`","content":"kept","confirm":true}`)
}

func TestThreeNodesBehindALoadBalancer(t *testing.T) {
	t.Parallel()
	env := []string{sharedKey, "CATFLAP_DATABASE=" + pgtest.Start(t).NewDatabase(t)}
	admin := installEcho(t, env...)
	admin.apply(memoryServer)
	nodes := []*process{install(t, env...).serve(), install(t, env...).serve(), install(t, env...).serve()}
	front := roundRobin(t, nodes)
	balancer := &process{URL: front}
	wantText(t, admin.run("call", "system_list_nodes"), nodes[0].URL, nodes[1].URL, nodes[2].URL)

	ctx := clientContext(t)
	for _, revision := range []string{"2025-06-18", "2026-07-28"} {
		for _, transport := range []mcp.Transport{
			&mcp.StreamableClientTransport{
				Endpoint: front + echoPath,
			}, &mcp.SSEClientTransport{Endpoint: front + echoSSEPath},
		} {
			session, err := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, nil).
				Connect(ctx, transport, &mcp.ClientSessionOptions{ProtocolVersion: revision})
			apptest.Check(t, err)
			_, err = session.ListTools(ctx, nil)
			apptest.Check(t, err)
			for range 2 * len(nodes) {
				result, err := session.CallTool(ctx, &mcp.CallToolParams{
					Name: "echo", Arguments: map[string]string{"region": "东京"},
				})
				apptest.Check(t, err)
				wantText(t, result.Content[0].(*mcp.TextContent).Text, echoArguments)
			}
			_ = session.Close()
		}
	}
	waitUntil(t, "one log holds the calls of all nodes", func() bool {
		return strings.Count(admin.run("call", "registry_list_calls", `{"tool":"echo"}`), `"tool": "echo"`) == 24
	})
	claimed := balancer.postJSON(t, echoPath, echoCall, "Catflap-Forwarded", "1")
	wantReply(t, claimed, http.StatusForbidden, "not signed by a node")

	var acknowledged sync.Map
	var sent, saved atomic.Int64
	var writers sync.WaitGroup
	for range 8 {
		writers.Go(func() {
			for saved.Load() < 600 && ctx.Err() == nil {
				title := fmt.Sprint("note-", sent.Add(1))
				reply := balancer.postJSON(t, memoryPath, addMemory(title))
				if strings.Contains(reply.Body, `"isError":false`) {
					acknowledged.Store(title, nil)
					if saved.Add(1) == 200 {
						nodes[1].stop(os.Kill)
					}
				}
			}
		})
	}
	writers.Wait()
	apptest.Check(t, ctx.Err())
	stored := admin.run("call", "web_list_memories")
	for title := range acknowledged.Range {
		if !strings.Contains(stored, fmt.Sprintf("%q", title)) {
			t.Fatalf("%s was acknowledged and is lost", title)
		}
	}

	admin.run("key", "revoke", "echo", "test")
	for _, node := range []*process{nodes[0], nodes[2]} {
		waitUntil(t, "the key is refused", func() bool {
			return node.postJSON(t, echoPath, echoCall).Status == http.StatusForbidden
		})
	}
}

func TestServingWhilePostgreSQLIsAway(t *testing.T) {
	t.Parallel()
	database := pgtest.Start(t)
	catflap := installEcho(t, "CATFLAP_DATABASE="+database.NewDatabase(t))
	catflap.apply(memoryServer)
	node := catflap.serve()
	wantReply(t, node.postJSON(t, memoryPath, addMemory("before")), 200, `"isError":false`)

	database.Stop()
	wantReply(t, node.postJSON(t, echoPath, echoCall), 200, "东京")
	wantReply(t, node.postJSON(t, memoryPath, addMemory("meanwhile")), 200, "save_failed",
		"nothing was saved: PostgreSQL cannot be reached")
	wantReply(t, node.curl(t, http.MethodGet, "/rnacos/health", ""), 503, "PostgreSQL cannot be reached")
	catflap.fail("cannot reach PostgreSQL", "export")

	apptest.Check(t, database.Start())
	wantReply(t, node.curl(t, http.MethodGet, "/rnacos/health", ""), 200)
	wantReply(t, node.postJSON(t, memoryPath, addMemory("after")), 200, `"isError":false`)
	// More reads than there are connections, each of which is stale.
	for range 20 {
		reply := node.postJSON(t, memoryPath,
			`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"web_list_memories"}}`)
		wantReply(t, reply, 200, "before", "after")
		if strings.Contains(reply.Body, "meanwhile") {
			t.Fatal("a write that was refused is there")
		}
	}
	catflap.run("key", "revoke", "echo", "test")
	waitUntil(t, "the key is refused", func() bool {
		return node.postJSON(t, echoPath, echoCall).Status == http.StatusForbidden
	})
}

func TestMovingToPostgreSQLAndBack(t *testing.T) {
	t.Parallel()
	small := install(t, tokenVariable)
	small.apply(exampleServer(t))
	small.run("call", "web_add_memory", `{"title":"on SQLite","content":"第一条"}`)
	up := small.file("up.db", small.serve().curl(t, http.MethodGet, "/rnacos/backup?token=a-backup-token", "").Body)

	large := install(t, tokenVariable, "CATFLAP_DATABASE="+pgtest.Start(t).NewDatabase(t))
	wantText(t, large.run("restore", up), "into PostgreSQL", "the secret key came from the backup token")
	node := large.serve()
	wantReply(t, node.postJSON(t, exampleURL, exampleCall), 200, exampleResult)
	large.run("call", "web_add_memory", `{"title":"on PostgreSQL","content":"第二条"}`)
	down := large.file("down.db", node.curl(t, http.MethodGet, "/rnacos/backup?token=a-backup-token", "").Body)
	install(t, large.env...).fail("is in use", "restore", up)

	back := install(t, tokenVariable)
	back.run("restore", down)
	wantReply(t, back.serve().postJSON(t, exampleURL, exampleCall), 200, exampleResult)
	wantText(t, back.run("call", "web_search_memories", `{"query":"条"}`), "on SQLite", "on PostgreSQL")

	// Restoring over PostgreSQL keeps what it replaces, and revives no key.
	node.stop(os.Interrupt)
	large.run("key", "revoke", "my-server", "example")
	wantText(t, large.run("restore", up), "stay revoked: 1", "is kept in "+large.dir)
	kept, _ := filepath.Glob(filepath.Join(large.dir, "replaced-*", "catflap.db"))
	if len(kept) != 1 || strings.Contains(large.run("call", "web_list_memories"), "on PostgreSQL") {
		t.Fatalf("the restore kept %q, or did not replace the rows", kept)
	}
	large.run("restore", kept[0])
	wantText(t, large.run("call", "web_list_memories"), "on PostgreSQL")
}
