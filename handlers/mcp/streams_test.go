package mcp_test

import (
	"context"
	"io"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/registry"
	"github.com/catflap/catflap/handlers/wire"
)

const (
	cancel  = `{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":7}}`
	changed = `"method":"notifications/tools/list_changed"`
)

// link is an initialized client on some transport. request returns the feed that the reply comes on.
type link struct {
	request func(message string) *feed
	notify  func(message string)
	notices *feed
}

// onEveryTransport also runs HTTP and SSE with the client's later messages arriving at another node.
func onEveryTransport(t *testing.T, test func(*testing.T, *fixture, link)) {
	streamable := func(f, via *fixture) link {
		id := via.initialize()
		notices := f.open(http.MethodGet, path, "", session, id)
		notices.next("id: ")
		return link{
			func(message string) *feed { return f.open(http.MethodPost, path, message, session, id) },
			func(message string) { want(f.t, via.post(message, session, id), 202) }, notices,
		}
	}
	piped := func(stream *feed, send func(string)) link {
		send(initialize)
		stream.next(`"tools":{"listChanged":true}`)
		return link{func(message string) *feed { send(message); return stream }, send, stream}
	}
	sse := func(f, via *fixture) link {
		stream := f.open(http.MethodGet, ssePath, "")
		endpoint := stream.endpoint()
		return piped(stream, func(message string) { want(f.t, via.Fetch("POST", endpoint, message), 202, "Accepted") })
	}
	for name, connect := range map[string]func(*fixture) link{
		"http":           func(f *fixture) link { return streamable(f, f) },
		"http two nodes": func(f *fixture) link { return streamable(f, f.sibling()) },
		"sse":            func(f *fixture) link { return sse(f, f) },
		"sse two nodes":  func(f *fixture) link { return sse(f, f.sibling()) },
		"stdio":          func(f *fixture) link { return piped(f.stdio()) },
	} {
		t.Run(name, func(t *testing.T) {
			f := start(t)
			test(t, f, connect(f))
		})
	}
}

func (f *fixture) stdio() (*feed, func(string)) {
	app, err := handlers.Open(f.t.Context(), f.Config)
	apptest.Check(f.t, err)
	app.Ops.Add(testTools...)
	stdin, input := io.Pipe()
	output, stdout := io.Pipe()
	done := make(chan error)
	go func() {
		err := app.Stdio(f.t.Context(), "my-server", stdin, stdout)
		_ = stdout.Close()
		done <- err
	}()
	f.t.Cleanup(func() {
		_, _ = input.Close(), output.Close()
		apptest.Check(f.t, <-done)
		apptest.Check(f.t, app.Close())
	})
	return newFeed(f.t, func() (io.ReadCloser, error) { return output, nil }, "\n", func() { _ = input.Close() }), func(line string) {
		_, err := io.WriteString(input, line+"\r\n")
		apptest.Check(f.t, err)
	}
}

var questionID = regexp.MustCompile(`"id":"\w+"`)

func TestToolTalksToItsClient(t *testing.T) {
	onEveryTransport(t, func(_ *testing.T, _ *fixture, client link) {
		client.request(call("test_client", "{}")).next("2025-11-25{sampling:{}}")
		for answer, outcome := range map[string]string{
			`"result":{"roots":[9007199254740993]}`: "[9007199254740993]",
			`"error":{"code":-1,"message":"no"}`:    `"error":{"code":-1,"message":"no"}`,
		} {
			replies := client.request(call("test_ask", "{}"))
			replies.next("asking")
			client.notify(`{"jsonrpc":"2.0",` + questionID.FindString(replies.next("roots/list")) + `,` + answer + `}`)
			replies.next(outcome, `"id":7`)
		}
	})
}

func TestCancellationReachesTheBackend(t *testing.T) {
	onEveryTransport(t, func(t *testing.T, f *fixture, client link) {
		client.request(call("hang", "{}"))
		await(t, f.hanging)
		client.notify(cancel)
		await(t, f.abandoned)
		client.request(ping).next(`"id":1`)
	})
}

func TestListChanged(t *testing.T) {
	onEveryTransport(t, func(_ *testing.T, f *fixture, client link) {
		f.disable("hang")
		client.notices.next(changed)
		client.request(`{"jsonrpc":"2.0","method":"tools/list","id":2}`).next(`"query"`, `!"hang"`)
	})
}

func TestDisconnectCancels(t *testing.T) {
	f := start(t)
	body, headers := stateless("tools/call", `"name":"hang",`, "Mcp-Name", "hang")
	direct, sse := f.open(http.MethodPost, path, body, headers...), f.open(http.MethodGet, ssePath, "")
	f.Fetch("POST", sse.endpoint(), call("hang", "{}"))
	await(t, f.hanging)
	await(t, f.hanging)
	for _, client := range []*feed{direct, sse} {
		client.leave()
		await(t, f.abandoned)
	}
}

func TestSessionsAreKeptApart(t *testing.T) {
	f := start(t)
	replies := f.open(http.MethodPost, path, call("test_ask", "{}"), session, "same")
	replies.next("asking")
	answer := `{"jsonrpc":"2.0",` + questionID.FindString(replies.next("roots/list")) + `,"result":{"from":"%"}}`
	for _, message := range []string{cancel, strings.Replace(answer, "%", "stranger", 1)} {
		want(t, f.Fetch("POST", otherPath, message, "Accept", both, session, "same"), 202)
		want(t, f.post(message, session, "different"), 202)
	}
	want(t, f.Fetch("DELETE", otherPath, "", session, "same"), 200)
	want(t, f.post(strings.Replace(answer, "%", "owner", 1), session, "same"), 202)
	replies.next("owner")
}

func TestClientWithoutAStreamCannotBeAsked(t *testing.T) {
	want(t, start(t).post(call("test_ask", "{}"), "Accept", "application/json", session, "s"), 200, "does not accept", "!asking")
}

func TestDeleteEndsTheSessionOnEveryNode(t *testing.T) {
	f := start(t)
	other, id := f.sibling(), f.initialize()
	stream := f.open(http.MethodGet, path, "", session, id, "Last-Event-ID", "0")
	stream.next("id: ")
	stream.next(changed)
	f.open(http.MethodPost, path, call("hang", "{}"), session, id)
	await(t, f.hanging)

	want(t, other.Fetch("DELETE", path, "", session, id), 200, "ok")
	stream.ends()
	await(t, f.abandoned)
	for _, node := range []*fixture{f, other} {
		want(t, node.post(ping, session, id), 404)
		want(t, node.Fetch("GET", path, "", "Accept", wire.EventStream, session, id), 404)
	}
	want(t, f.post(initialize, session, id), 200)
}

func TestSubscriptions(t *testing.T) {
	f := start(t)
	const subscription = `"io.modelcontextprotocol/subscriptionId":7`
	body, headers := stateless("subscriptions/listen", `"notifications":{"toolsListChanged":true,"promptsListChanged":true},`)
	deaf, _ := stateless("subscriptions/listen", `"notifications":{},`)
	listening, unasked := f.open(http.MethodPost, path, body, headers...), f.open(http.MethodPost, path, deaf, headers...)
	unaffected := f.open(http.MethodPost, otherPath, body, headers...)
	stdout, send := f.stdio()
	send(body)
	for _, stream := range []*feed{listening, unaffected, stdout} {
		stream.next("subscriptions/acknowledged", subscription, `"notifications":{"toolsListChanged":true}`)
	}
	unasked.next(`"notifications":{}`)

	f.disable("hang")
	listening.next(changed, subscription)
	stdout.next(changed, subscription)
	stdout.leave()
	apptest.Do(f.App, registry.RevokeKey{KeyRef: mainKey})
	apptest.Do(f.App, registry.RevokeKey{KeyRef: registry.KeyRef{Server: "my-server", Key: "other"}})
	for _, stream := range []*feed{listening, unasked, unaffected, stdout} {
		stream.next(`"resultType":"complete"`, subscription)
		stream.ends()
	}
}

func TestStreamsEndWithTheirKey(t *testing.T) {
	for name, end := range map[string]func(*fixture){
		"revoked": func(f *fixture) { apptest.Do(f.App, registry.RevokeKey{KeyRef: mainKey}) },
		"expired": func(f *fixture) {
			apptest.Do(f.App, registry.UpdateKey{KeyRef: mainKey, ExpiresAt: new(model.Now().Add(500 * time.Millisecond))})
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := start(t)
			get, sse := f.open(http.MethodGet, path, "", session, "s"), f.open(http.MethodGet, ssePath, "")
			get.next("id: ")
			endpoint := sse.endpoint()
			end(f)
			get.ends()
			sse.ends()
			want(t, f.Fetch("POST", endpoint, ping), 404)
		})
	}
}

func TestSSEEndpoint(t *testing.T) {
	f := startWith(t, apptest.Options{PublicURL: "https://example.com/gw/"})
	stream := f.open(http.MethodGet, ssePath, "")
	endpoint := stream.endpoint()
	if !strings.HasPrefix(endpoint, "/gw/rnacos/mcp/sse/messages/1/my-server/") || strings.Contains(endpoint, "my-auth-key") {
		t.Fatal(endpoint)
	}
	for _, wrong := range []string{strings.Replace(endpoint, "/1/", "/2/", 1), strings.Replace(endpoint, "my-server", "nekobot", 1), endpoint + "AAAA"} {
		want(t, f.Fetch("POST", wrong, ping), 404)
	}
	want(t, f.Fetch("POST", endpoint, "{"), 400, "-32700")
	want(t, f.sibling().Fetch("POST", strings.TrimPrefix(endpoint, "/gw"), ping, "Catflap-Forwarded", "1"), 403, "not signed by a node")
	want(t, f.Fetch("POST", endpoint+"/", ping), 202, "Accepted")
	stream.next("event: message\ndata: " + `{"jsonrpc":"2.0","result":{},"id":1}`)
}

func TestSlowReaderHoldsUpNobodyElse(t *testing.T) {
	f := start(t)
	ctx, leave := context.WithCancel(t.Context())
	defer leave()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, f.URL+ssePath, nil)
	apptest.Check(t, err)
	stalled, err := http.DefaultClient.Do(request)
	apptest.Check(t, err)
	defer stalled.Body.Close()
	first := make([]byte, 1024)
	n, err := stalled.Body.Read(first)
	apptest.Check(t, err)
	want(t, f.Fetch("POST", strings.TrimSpace(strings.TrimPrefix(string(first[:n]), wire.EndpointEvent)), call("test_flood", "{}")), 202)

	healthy := f.open(http.MethodGet, path, "", session, "s")
	healthy.next("id: ")
	for _, tool := range []string{"hang", "test_ask", "test_fault"} {
		f.disable(tool)
		healthy.next(changed)
	}
	want(t, f.post(call("query", "{}")), 200, `"isError":false`)
}

func TestRequestsInFlightAreBounded(t *testing.T) {
	f := start(t)
	stream := f.open(http.MethodGet, ssePath, "")
	endpoint := stream.endpoint()
	for range 16 {
		want(t, f.Fetch("POST", endpoint, "["+strings.Repeat(call("test_wait", "{}")+",", 63)+call("test_wait", "{}")+"]"), 202)
	}
	want(t, f.post(ping), 429, "limit of 1024")
	want(t, f.RPC("my-server", "other-key", "ping", ""), 200)
	stream.leave()
	f.until("the calls of a client that left no longer count", func() bool { return f.post(ping).Status == http.StatusOK })
}

func TestStdioSurvivesBadLines(t *testing.T) {
	stdout, send := start(t).stdio()
	send("")
	send("{")
	stdout.next("-32700")
	send(strings.Repeat("x", wire.MaxRequest+1))
	stdout.next("16 MiB")
	send(call("query", `{"key":"last"}`))
	stdout.leave()
	stdout.next("last")
	stdout.ends()
}
