package upstream_test

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/catflap/catflap/handlers/wire"
)

func TestWordsInAnErrorRepeatNothing(t *testing.T) {
	var runs, status atomic.Int32
	app := scriptedGateway(t, "", nil, func(w http.ResponseWriter, _ *http.Request, m *wire.Message) bool {
		runs.Add(1)
		w.WriteHeader(int(status.Load()))
		const words = "card charged, but the yoga session is full"
		if len(m.Params.Arguments) > 2 {
			fmt.Fprint(w, words)
		} else {
			fmt.Fprintf(w, `{"jsonrpc":"2.0","id":%s,"error":{"code":-32000,"message":%q}}`, m.ID, words)
		}
		return true
	})
	for _, code := range []int32{400, 404, 503} {
		for _, arguments := range []string{`{}`, `{"plain":true}`} {
			status.Store(code)
			runs.Store(0)
			reply := app.RPC("s", key, "tools/call", `{"name":"t","arguments":`+arguments+`}`)
			holds(t, reply.Body, "yoga session is full", "!not sent", "!did not run")
			if runs.Load() != 1 {
				t.Errorf("%d %s: the call ran %d times", code, arguments, runs.Load())
			}
		}
	}
}

// forgetful is a server that knows only the sessions begun since its last restart, and none while it is down.
type forgetful struct {
	status int
	// refusal is the body for an unknown session, in which ID stands for the request's id.
	refusal        string
	restarts, sent atomic.Int32
	down           atomic.Bool
}

func (f *forgetful) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	r.Body = io.NopCloser(bytes.NewReader(body))
	if bytes.Contains(body, []byte("tools/call")) {
		f.sent.Add(1)
	}
	current := fmt.Sprint("run-", f.restarts.Load())
	session := r.Header.Get(wire.SessionHeader)
	switch {
	case r.Method != http.MethodPost:
		w.WriteHeader(http.StatusMethodNotAllowed)
	case f.down.Load():
		w.WriteHeader(http.StatusServiceUnavailable)
	case session == "":
		w.Header().Set(wire.SessionHeader, current)
		fmt.Fprint(w, `{"jsonrpc":"2.0","id":1,"result":{"protocolVersion":"2025-03-26","capabilities":{}}}`)
	case session != current:
		if strings.HasPrefix(f.refusal, "data:") {
			w.Header().Set("Content-Type", wire.EventStream)
		}
		w.WriteHeader(f.status)
		fmt.Fprint(w, strings.Replace(f.refusal, "ID", string(wire.Member(body, "id")), 1))
	default:
		scripted(nil, nil).ServeHTTP(w, r)
	}
}

func TestAForgottenSessionIsFoundByAProbe(t *testing.T) {
	const withID = `{"jsonrpc":"2.0","id":ID,"error":{"code":-32000,"message":"who?"}}`
	withoutID := strings.Replace(withID, "ID", "null", 1)
	for _, test := range []struct {
		status  int
		refusal string
	}{
		{200, withoutID}, {200, withID}, {200, "data: " + withID + "\n\n"},
		{400, withoutID}, {404, withoutID},
		{503, withoutID}, {503, withID}, {503, "who?"},
	} {
		t.Run(fmt.Sprint(test.status), func(t *testing.T) {
			t.Parallel()
			server := &forgetful{status: test.status, refusal: test.refusal}
			app := gateway(t, fmt.Sprintf("url: %q", serveRemote(t, server).URL))
			call := func() string { return app.RPC("s", key, "tools/call", `{"name":"t"}`).Body }
			holds(t, call(), "fine")

			server.down.Store(true)
			holds(t, call(), "503")
			if detail(app, "u").Upstream.Connections == 0 {
				t.Error("an outage ended the session")
			}
			server.down.Store(false)
			holds(t, call(), "fine")

			server.restarts.Add(1)
			server.sent.Store(0)
			reply := call()
			if test.status == http.StatusNotFound {
				holds(t, reply, "fine")
				return
			}
			holds(t, reply, "who?", "!not sent")
			if server.sent.Load() != 1 {
				t.Errorf("the failed call was sent %d times", server.sent.Load())
			}
			holds(t, call(), "fine")
		})
	}
}
