package main

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/catflap/catflap/handlers/apptest"
)

// crowd sends a body many times at once, and counts the replies that hold a text. The others may be refused.
func (p *process) crowd(t *testing.T, paths []string, calls int, body, want string) int {
	var running sync.WaitGroup
	var answered atomic.Int32
	for n := range calls {
		running.Go(func() {
			reply, _ := p.send(t.Context(), http.MethodPost, paths[n%len(paths)], strings.NewReader(body))
			if strings.Contains(reply, want) {
				answered.Add(1)
			}
		})
	}
	running.Wait()
	return int(answered.Load())
}

func TestReliabilityHugeArguments(t *testing.T) {
	objects := func(count int) string { return `{"list":[` + strings.Repeat(`{"a":0},`, count) + `{}]}` }
	for name, c := range map[string]struct {
		calls           int
		arguments, want string
	}{
		"past the limit":   {sized(4, 16), objects(15 * mib / 8), "limit of 200000"},
		"within the limit": {sized(4, 100), objects(99_000), "answered"},
	} {
		t.Run(name, func(t *testing.T) {
			i := installAPI(t, func(w http.ResponseWriter, r *http.Request) {
				_, _ = io.Copy(io.Discard, r.Body)
				_, _ = io.WriteString(w, "answered")
			}, "timeout: 5m, method: POST")
			paths := i.keysFor("echo", sized(2, 16))
			server := i.serve()
			if server.crowd(t, paths, c.calls, callOf("echo", c.arguments), c.want) == 0 {
				t.Errorf("no reply held %q", c.want)
			}
			server.checkLoadPeak(t)
		})
	}
}

func TestReliabilityManySlowCalls(t *testing.T) {
	if !long {
		t.Skip("fills the server's memory")
	}
	i := installAPI(t, func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		<-r.Context().Done()
	}, "timeout: 20s, method: POST")
	paths := i.keysFor("echo", 16)
	server := i.serve()
	body := callOf("echo", `{"text":"`+hugeText[:120<<10]+`"}`)
	t.Logf("%d calls were let in", server.crowd(t, paths, 7000, body, "isError"))
	server.checkLoadPeak(t)
}

func TestReliabilityStreamsAndLargeReplies(t *testing.T) {
	if !long {
		t.Skip("fills the server's memory")
	}
	i := installAPI(t, answerWith(hugeText), "timeout: 5m")
	paths := i.keysFor("echo", 20)
	server := i.serve()
	open := 0
	for n := range 17_000 {
		conn := server.dial(t, http.MethodGet, paths[n%len(paths)], "Accept: text/event-stream",
			fmt.Sprint("Mcp-Session-Id: s", n))
		status, err := bufio.NewReader(conn).ReadString('\n')
		apptest.Check(t, err)
		if strings.Contains(status, " 200 ") {
			open++
		} else {
			_ = conn.Close()
		}
	}
	t.Logf("%d streams are open, in %s", open, megabytes(server.memory("VmHWM")))
	server.flood(t, paths, 100, callOf("echo", "{}"), len(hugeText))
	server.checkLoadPeak(t)
}

func TestReliabilityModelStreams(t *testing.T) {
	if !long {
		t.Skip("writes hundreds of long replies")
	}
	const chats = 200
	piece := `data: {"choices":[{"delta":{"content":"` + hugeText[:100_000] + `"}}]}` + "\n\n"
	var answered sync.WaitGroup
	answered.Add(chats)
	endpoint := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		defer answered.Done()
		_, _ = io.Copy(io.Discard, r.Body)
		_, _ = io.WriteString(w, strings.Repeat(piece, 10)+": ")
		_, _ = io.WriteString(w, hugeText)
		time.Sleep(300 * time.Millisecond) // The line is still open, as are those of the other replies.
		_, _ = io.WriteString(w, "\n\ndata: [DONE]\n\n")
	}))
	defer endpoint.Close()
	i := install(t, "RNACOS_INIT_ADMIN_USERNAME=admin", "RNACOS_INIT_ADMIN_PASSWORD=correct-horse-battery")
	i.apply(stateServer)
	i.run("call", "web_save_ai_model", fmt.Sprintf(`{"confirm":true,"model":"m","base_url":%q}`, endpoint.URL))
	server := i.serve()
	const form = "application/x-www-form-urlencoded"
	_, header := server.text(t, http.MethodPost, "/sign-in", "name=admin&password=correct-horse-battery",
		"Content-Type", form)
	cookie, _, _ := strings.Cut(header.Get("Set-Cookie"), ";")
	var sessions []gjson.Result
	for range chats {
		sessions = append(sessions, server.state(t, "web_create_session", `{"confirm":true}`))
	}
	var asking sync.WaitGroup
	for _, session := range sessions {
		asking.Go(func() {
			server.text(t, http.MethodPost, "/chats/"+session.Get("session_id").Str+"/reply",
				url.Values{"content": {"Hello"}}.Encode(), "Content-Type", form, "Cookie", cookie)
		})
	}
	asking.Wait()
	answered.Wait()
	server.checkLoadPeak(t)
}
