package main

import (
	"cmp"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/catflap/catflap/handlers/apptest"
)

func waitUntil(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting until " + what)
		}
	}
}

func callOf(tool, arguments string) string {
	return `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"` + tool + `","arguments":` + arguments +
		`}}`
}

// newRequest has curl's default Accept; headers are names and values in turn.
func (p *process) newRequest(t *testing.T, method, path, body string, headers []string) *http.Request {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, p.URL+path, strings.NewReader(body))
	apptest.Check(t, err)
	request.Header.Set("Accept", "*/*")
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	return request
}

func (p *process) open(t *testing.T, method, path, body string, headers ...string) *http.Response {
	t.Helper()
	response, err := cmp.Or(p.client, http.DefaultClient).Do(p.newRequest(t, method, path, body, headers))
	apptest.Check(t, err)
	return response
}

func readReply(t *testing.T, response *http.Response) apptest.Reply {
	t.Helper()
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	apptest.Check(t, err)
	return apptest.Reply{Status: response.StatusCode, Header: response.Header, Body: string(text)}
}

func (p *process) curl(t *testing.T, method, path, body string, headers ...string) apptest.Reply {
	t.Helper()
	return readReply(t, p.open(t, method, path, body, headers...)) //nolint:bodyclose // readReply closes it.
}

func (p *process) postJSON(t *testing.T, path, body string, headers ...string) apptest.Reply {
	t.Helper()
	return p.curl(t, http.MethodPost, path, body, append(headers, "Content-Type", "application/json", "Accept",
		"application/json")...)
}

func wantReply(t *testing.T, reply apptest.Reply, status int, parts ...string) {
	t.Helper()
	for _, part := range append(parts, "") {
		if reply.Status != status || !strings.Contains(reply.Body, part) {
			t.Errorf("got %d %.500s\nwant %d with %s", reply.Status, reply.Body, status, part)
		}
	}
}

func wantExactly(t *testing.T, reply apptest.Reply, status int, body string) {
	t.Helper()
	if reply.Status != status || reply.Body != body {
		t.Errorf("got %d %.200q, want %d %q", reply.Status, reply.Body, status, body)
	}
}

func wantText(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("want %q in:\n%s", part, text)
		}
	}
}

// eventuallyPost posts JSON-RPC until it is answered with 200, and returns that reply.
func eventuallyPost(t *testing.T, url, body string) string {
	t.Helper()
	var reply apptest.Reply
	waitUntil(t, "the request is served", func() bool {
		reply = (&process{URL: url}).postJSON(t, "", body)
		return reply.Status == http.StatusOK
	})
	return reply.Body
}
