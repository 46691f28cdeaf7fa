package upstream_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/catflap/catflap/handlers/apptest"
)

func TestEveryTransportAndEra(t *testing.T) {
	everyPairing(t, func(t *testing.T, app *apptest.App, transport, revision string) {
		checkPlainRequests(t, connect(t, app, revision, ""))
		checkIsolation(t, app, transport, revision)
		// A server without sessions can neither be told of a cancellation nor send notices to an older client.
		if transport != "stateless" || revision == newer {
			checkCancellation(t, connect(t, app, revision, ""))
			checkNotices(t, app, revision)
		}
	})
}

func checkPlainRequests(t *testing.T, c *client) {
	listed, err := c.ListTools(t.Context(), nil)
	apptest.Check(t, err)
	if len(listed.Tools) < 30 {
		t.Errorf("got %d tools, so not all pages were read", len(listed.Tools))
	}
	holds(t, c.call("echo", map[string]string{"region": " 杭州\n"}, nil), `{"region":" 杭州\n"}`)
	read, err := c.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: "test://template/7/data"})
	apptest.Check(t, err)
	holds(t, read.Contents[0].Text, "test://template/7/data")
	prompt, err := c.GetPrompt(t.Context(), &mcp.GetPromptParams{Name: "test_prompt_with_arguments", Arguments: map[string]string{"arg1": "a", "arg2": "b"}})
	apptest.Check(t, err)
	holds(t, prompt.Messages[0].Content.(*mcp.TextContent).Text, "a and b")
	holds(t, c.InitializeResult().Instructions, "with care")
}

// checkIsolation runs clients side by side whose request ids and progress tokens are the same.
func checkIsolation(t *testing.T, app *apptest.App, transport, revision string) {
	const calls, steps = 10, 5
	asks, logs := revision == older && transport != "stateless", revision == newer || transport != "stateless"
	clients := map[string]*client{
		"first": connect(t, app, revision, "first"), "second": connect(t, app, revision, "second"),
		"plain": connect(t, app, revision, ""), "other": connect(t, app, revision, ""),
	}
	var calling sync.WaitGroup
	for name, c := range clients {
		arguments, want, chatty := map[string]string{"tag": name}, name, name == "first" || name == "second"
		if chatty && asks {
			arguments["ask"], want = "yes", "answer of "+name
		}
		if chatty && revision == older {
			apptest.Check(t, c.SetLoggingLevel(t.Context(), &mcp.SetLoggingLevelParams{Level: "info"}))
		}
		calling.Go(func() {
			for range calls {
				meta := mcp.Meta{"progressToken": "same"}
				if chatty && revision == newer {
					meta["io.modelcontextprotocol/logLevel"] = "info"
				}
				if got := c.call("chatter", arguments, meta); got != want {
					t.Errorf("%s got %q", name, got)
				}
			}
		})
	}
	calling.Wait()
	for name, c := range clients {
		eventually(t, name+" has all its progress", func() bool { return c.count("progress same "+name) == calls*steps })
		if logs && (name == "first" || name == "second") {
			eventually(t, name+" has all its log", func() bool { return c.count("log "+name) == calls*steps })
		}
		for other := range clients {
			if other != name && c.count(other) > 0 {
				t.Errorf("%s heard %d messages of %s", name, c.count(other), other)
			}
		}
	}
}

func checkCancellation(t *testing.T, c *client) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	go func() { _, _ = c.CallTool(ctx, &mcp.CallToolParams{Name: "hang", Meta: mcp.Meta{"progressToken": 1}}) }()
	eventually(t, "the call runs", func() bool { return c.count("hanging") == 1 })
	cancel()
	eventually(t, "the upstream stops it", func() bool { return c.call("cancelled", nil, nil) == "1" })
}

func checkNotices(t *testing.T, app *apptest.App, revision string) {
	const uri = "test://watched-resource"
	watcher, bystander := connect(t, app, revision, ""), connect(t, app, revision, "")
	apptest.Check(t, watcher.Subscribe(t.Context(), &mcp.SubscribeParams{URI: uri}))
	eventually(t, "the update arrives", func() bool {
		bystander.call("touch", map[string]string{"uri": uri}, nil)
		return watcher.count("updated "+uri) > 0
	})

	watcher.call("annotate", map[string]string{"title": "A new title"}, nil)
	eventually(t, "the annotation shows", func() bool {
		return bystander.count("tools changed") > 0 && strings.Contains(app.RPC("s", key, "tools/list", "").Body, `"title":"A new title"`)
	})
	if bystander.count("updated") > 0 {
		t.Error("a client that did not subscribe heard of the update")
	}
}

func TestSubscriptionOutlivesItsUpstream(t *testing.T) {
	t.Parallel()
	const uri = "test://watched-resource"
	c := connect(t, gateway(t, endpoint(t, "stdio")), older, "")
	apptest.Check(t, c.Subscribe(t.Context(), &mcp.SubscribeParams{URI: uri}))
	holds(t, c.call("crash", nil, nil), "upstream u exited (exit status 3); the call may have run")
	eventually(t, "updates come from the new process", func() bool {
		c.call("touch", map[string]string{"uri": uri}, nil)
		return c.count("updated") > 0
	})
}

func TestASubscriptionReachesTheNodeThatHasTheStream(t *testing.T) {
	t.Parallel()
	const uri = "test://watched-resource"
	calls := gateway(t, endpoint(t, "sessions"))
	streams := apptest.StartWith(t, apptest.Options{DataDir: calls.DataDir})
	balancer := serveRemote(t, &httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		node := map[bool]*apptest.App{false: calls, true: streams}[r.In.Method == http.MethodGet]
		r.SetURL(&url.URL{Scheme: "http", Host: strings.TrimPrefix(node.URL, "http://")})
	}})
	c := connectAt(t, balancer.URL, older, "")
	apptest.Check(t, c.Subscribe(t.Context(), &mcp.SubscribeParams{URI: uri}))
	eventually(t, "the update arrives", func() bool {
		c.call("touch", map[string]string{"uri": uri}, nil)
		return c.count("updated") > 0
	})
}

func TestAKeysClientsShareAChildUnlessTheyCanBeAsked(t *testing.T) {
	t.Parallel()
	app := gateway(t, endpoint(t, "stdio"))
	if state := detail(app, "u").Upstream.State; state != "idle" {
		t.Errorf("before its first use the upstream is %s", state)
	}
	shared := connect(t, app, older, "").call("pid", nil, nil)
	if other := connect(t, app, older, "").call("pid", nil, nil); other != shared {
		t.Errorf("plain clients got the processes %s and %s", shared, other)
	}
	seen := map[string]bool{shared: true}
	for i := range 3 {
		seen[connect(t, app, older, fmt.Sprint(i)).call("pid", nil, nil)] = true
	}
	if running := detail(app, "u").Upstream.Connections; len(seen) != 4 || running != 4 {
		t.Errorf("got %d processes of which %d run, want the key's and 3 more", len(seen), running)
	}

	app.Apply(configOf("{name: u, shared: true, "+endpoint(t, "stdio")+"}", "{upstream: u}"))
	if a, b := connect(t, app, older, "a").call("pid", nil, nil), connect(t, app, newer, "b").call("pid", nil, nil); a != b || seen[a] {
		t.Errorf("a shared upstream ran as %s and %s, want one new process", a, b)
	}
}
