package upstream_test

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/backend/upstream"
	"github.com/catflap/catflap/handlers/backend/upstream/upstreamtest"
	"github.com/catflap/catflap/handlers/wire"
)

// scripted is a server without an SDK. It answers a method with the text that replies has for it,
// unless onCall has dealt with a tools/call.
func scripted(replies map[string]string, onCall func(http.ResponseWriter, *http.Request, *wire.Message) bool) http.Handler {
	defaults := map[string]string{
		"initialize": `"result":{"protocolVersion":"2025-03-26","capabilities":{"tools":{}}}`,
		"tools/list": `"result":{"tools":[{"name":"t","inputSchema":{"type":"object"}}]}`,
		"tools/call": `"result":{"content":[{"type":"text","text":"fine"}]}`,
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		messages, _, _ := wire.Parse(body)
		if len(messages) == 0 || !messages[0].NeedsReply() {
			w.WriteHeader(http.StatusAccepted)
		} else if m := &messages[0]; m.Method != "tools/call" || onCall == nil || !onCall(w, r, m) {
			w.Header().Set(wire.SessionHeader, "one")
			fmt.Fprintf(w, "{\r\n\"jsonrpc\":\"2.0\",\"id\":%s,%s}", m.ID, cmp.Or(replies[m.Method], defaults[m.Method], `"error":{"code":-32601,"message":"no"}`))
		}
	})
}

func scriptedGateway(t *testing.T, settings string, replies map[string]string, onCall func(http.ResponseWriter, *http.Request, *wire.Message) bool) *apptest.App {
	t.Parallel()
	return gateway(t, fmt.Sprintf("url: %q, %s", serveRemote(t, scripted(replies, onCall)).URL, settings))
}

func TestNothingIsLostInPassing(t *testing.T) {
	const (
		tool   = `{"x-new":[1.0],"name":"t","inputSchema":{"type":"object","properties":{"z":{"$ref":"#/$defs/n","x-new":1.50},"a":{"const":9007199254740993}},"$defs":{"n":{}}}}`
		result = `"content":[{"type":"hologram","id":9007199254740993}],"x-new":1e400`
	)
	var sent atomic.Value
	app := scriptedGateway(t, "", map[string]string{
		"tools/list": `"result":{"tools":[` + tool + `,{"name":"bare"},{"nameless":true}],"nextCursor":"again"}`,
		"tools/call": "\"result\":{" + result + "\n}",
	}, func(w http.ResponseWriter, r *http.Request, m *wire.Message) bool {
		sent.Store(r.Header.Get("Cookie") + string(m.Params.Raw))
		if m.Params.Name == "bare" {
			fmt.Fprintf(w, `{"jsonrpc":"2.0","id":%s,"error":{"code":-32042,"message":"theirs","data":{"n":9007199254740993}}}`, m.ID)
		}
		return m.Params.Name == "bare"
	})
	holds(t, app.RPC("s", key, "tools/list", "").Body, `[`+tool+`,{"name":"bare","inputSchema":{"type":"object"}}]`)
	reply := app.Fetch(http.MethodPost, "/rnacos/mcp/s/"+key,
		`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"t","arguments":{"z":1.50,"a":9007199254740993},"x-more":true,"_meta":{"trace":"on"}}}`,
		"Accept", wire.EventStream, "Cookie", "the caller's")
	holds(t, reply.Body, `data: {"jsonrpc":"2.0","result":{`+result+` },"id":1}`)
	if want := `{"name":"t","arguments":{"z":1.50,"a":9007199254740993},"x-more":true,"_meta":{"trace":"on"}}`; sent.Load() != want {
		t.Errorf("the upstream got %s", sent.Load())
	}
	holds(t, app.RPC("s", key, "tools/call", `{"name":"bare"}`).Body, `"error":{"code":-32042,"message":"theirs","data":{"n":9007199254740993}}`)
}

func TestAnOlderClientCallsAServerOfTheNewEraAlone(t *testing.T) {
	app := scriptedGateway(t, "", map[string]string{
		"initialize":      `"error":{"code":-32601,"message":"there is no handshake"}`,
		"server/discover": `"result":{"supportedVersions":["2026-07-28"],"capabilities":{"tools":{}}}`,
		"tools/list":      `"result":{"tools":[{"name":"t","inputSchema":{"type":"object"},"outputSchema":{"type":"array"}}]}`,
	}, func(w http.ResponseWriter, r *http.Request, m *wire.Message) bool {
		result := fmt.Sprintf(`"complete","structuredContent":[1],"content":[{"type":"text","text":"%s %s"}]`, m.Params.Revision, r.Header.Get(wire.NameHeader))
		if len(m.Params.Arguments) > 2 {
			result = `"input_required","requestState":"x"`
		}
		fmt.Fprintf(w, `{"jsonrpc":"2.0","id":%s,"result":{"resultType":%s}}`, m.ID, result)
		return true
	})
	holds(t, app.RPC("s", key, "tools/call", `{"name":"t"}`).Body, "2026-07-28 t", "!structuredContent")
	holds(t, app.RPC("s", key, "tools/list", "").Body, `"name":"t"`, "!outputSchema")
	if listed, err := connect(t, app, newer, "").ListTools(t.Context(), nil); err != nil || listed.Tools[0].OutputSchema == nil {
		t.Errorf("a newer client lost the output schema: %v", err)
	}
	holds(t, callText(app, "t", `{"ask":1}`), "takes a client of revision 2026-07-28")
}

func TestAFailedCallIsNotRepeated(t *testing.T) {
	var attempts atomic.Int32
	app := scriptedGateway(t, `timeout: 2s, headers: {Authorization: Bearer very-secret}`, nil, func(w http.ResponseWriter, r *http.Request, m *wire.Message) bool {
		attempts.Add(1)
		switch wire.Text(wire.Member(m.Params.Arguments, "do")) {
		case "hang":
			<-r.Context().Done()
		case "drop":
			panic(http.ErrAbortHandler)
		case "refuse":
			http.Error(w, r.Header.Get("Authorization")+" has expired", http.StatusUnauthorized)
		case "flood":
			fmt.Fprint(w, strings.Repeat(" ", wire.MaxRequest), "{}")
		case "babble":
			fmt.Fprint(w, "<html>")
		}
		return true
	})
	for _, test := range []struct {
		do, want string
		attempts int32
	}{
		{"hang", "timed out (the limit is 2s); the call may have run", 1},
		{"drop", "the call may have run", 1},
		{"refuse", "answered 401 Unauthorized\n******** has expired", 1},
		{"flood", "larger than the limit of 16 MiB", 1},
		{"babble", "cannot be read", 1},
	} {
		attempts.Store(0)
		if holds(t, callText(app, "t", `{"do":"`+test.do+`"}`), test.want); attempts.Load() != test.attempts {
			t.Errorf("%s: the call arrived %d times, want %d", test.do, attempts.Load(), test.attempts)
		}
	}
}

func TestAnUnreachableServerIsNamedWithoutItsURL(t *testing.T) {
	t.Parallel()
	server := serveRemote(t, scripted(nil, nil))
	app := gateway(t, fmt.Sprintf("url: %q", server.URL+"/hidden-path"))
	holds(t, callText(app, "t", ""), "fine")
	server.Close()
	eventually(t, "the call fails unsent", func() bool { return strings.Contains(callText(app, "t", ""), "the call was not sent") })
	holds(t, callText(app, "t", ""), "upstream u could not be reached", "!hidden-path")
}

func TestARestartedServerIsGreetedAgain(t *testing.T) {
	for _, transport := range []string{"sessions", "sse"} {
		t.Run(transport, func(t *testing.T) {
			t.Parallel()
			server := serveRemote(t, upstreamtest.Handlers[transport]())
			app := gateway(t, fmt.Sprintf("url: %q", server.URL))
			callText(app, "add_tool", `{"name":"short_lived"}`)
			listed := func() bool { return strings.Contains(app.RPC("s", key, "tools/list", "").Body, "short_lived") }
			eventually(t, "the new tool is listed", listed)
			server.handler.Store(new(upstreamtest.Handlers[transport]()))
			holds(t, callText(app, "echo", `{"count":2}`), `{"count":2}`)
			eventually(t, "the lists are fetched on connecting", func() bool { return !listed() })
		})
	}
}

func TestAStuckUpstreamDelaysNothingElse(t *testing.T) {
	t.Parallel()
	stuck, arrived := serveRemote(t, scripted(nil, nil)), make(chan struct{}, 16)
	app := apptest.Start(t)
	app.Apply(configOf(fmt.Sprintf("{name: stuck, url: %q, timeout: 1h}, {name: u, %s}", stuck.URL, endpoint(t, "sessions")), "{upstream: stuck}, {upstream: u}"))
	stuck.handler.Store(new(http.Handler(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
		arrived <- struct{}{}
		<-t.Context().Done()
	}))))
	c := connect(t, app, older, "")
	go c.call("t", nil, nil)
	<-arrived
	holds(t, app.RPC("s", key, "tools/list", "").Body, `"name":"t"`, `"name":"echo"`)
	holds(t, c.call("echo", map[string]string{"a": "b"}, nil), `{"a":"b"}`)
}

func TestAFailingCommandBacksOffAndRecovers(t *testing.T) {
	t.Parallel()
	_, err := exec.LookPath("sh")
	apptest.Need(t, "a shell", err)
	mended, fixture := filepath.Join(t.TempDir(), "mended"), upstreamtest.Command()
	script := `echo a banner; test -e "$0" && exec "$1" "$2"; echo "cannot log in with $TOKEN" >&2; exit 7`
	app := apptest.Start(t)
	applied := app.Apply(configOf(fmt.Sprintf("{name: u, command: [sh, -c, %q, %q, %q, %q], env: {TOKEN: very-secret}}", script, mended, fixture[0], fixture[1]), "{upstream: u}"))
	holds(t, applied.Changes[0].Reason, "upstream u exited (exit status 7)", "cannot log in with ********")
	eventually(t, "the state and stderr show", func() bool {
		got := detail(app, "u")
		return got.Upstream.State == upstream.Failing && strings.Contains(strings.Join(got.Stderr, "\n"), "cannot log in with ********")
	})
	apptest.Check(t, os.WriteFile(mended, nil, 0o600))
	eventually(t, "it is listed unasked", func() bool { return detail(app, "u").Upstream.ToolCount > 0 })
	eventually(t, "the server has its tools", func() bool { return strings.Contains(app.RPC("s", key, "tools/list", "").Body, `"name":"crash"`) })

	apptest.Check(t, os.Remove(mended))
	eventually(t, "calls fail at once", func() bool { return strings.Contains(callText(app, "crash", ""), "the next attempt is in") })
	holds(t, app.RPC("s", key, "tools/list", "").Body, `"name":"echo"`)
}

func TestAReplyTooLargeForAPipeFailsOnlyItsCall(t *testing.T) {
	t.Parallel()
	app := gateway(t, endpoint(t, "stdio"))
	pid := callText(app, "pid", "")
	// Each quote doubles in length on its way back.
	holds(t, callText(app, "echo", `{"a":"`+strings.Repeat(`\"`, wire.MaxRequest/4+1)+`"}`), "larger than the limit of 16 MiB")
	holds(t, callText(app, "pid", ""), pid)
}
