package main

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/catflap/catflap/handlers/apptest"
)

// loadCap is the most that a process may hold under any load.
const loadCap = 768e6

var hugeText = strings.Repeat("0123456789abcdef", 15*mib/16)

func (p *process) checkLoadPeak(t *testing.T) {
	t.Helper()
	peak := p.memory("VmHWM")
	t.Logf("peak memory %s", megabytes(peak))
	if peak > loadCap {
		t.Errorf("that is over the cap of %s", megabytes(loadCap))
	}
}

// keysFor returns the URL paths of some new keys of a server.
func (i *installation) keysFor(server string, count int) (paths []string) {
	for n := range count {
		made := i.run("call", "registry_create_key", fmt.Sprintf(`{"server":%q,"name":"key-%d"}`, server, n))
		paths = append(paths, "/rnacos/mcp/"+server+"/"+gjson.Get(made, "secret").Str)
	}
	return paths
}

// wantLarge reads a reply without keeping it, so that the test needs less memory than the server.
func (p *process) wantLarge(t *testing.T, path, body string, size int) {
	response, err := http.DefaultClient.Do(p.newRequest(t, http.MethodPost, path, body, nil))
	if err != nil {
		t.Error(err)
		return
	}
	defer response.Body.Close()
	start, _ := io.ReadAll(io.LimitReader(response.Body, 400))
	rest, err := io.Copy(io.Discard, response.Body)
	if err != nil || len(start)+int(rest) < size {
		t.Errorf("got %d bytes, want %d (%v): %s", len(start)+int(rest), size, err, start)
	}
}

func (p *process) flood(t *testing.T, paths []string, calls int, body string, size int) {
	var running sync.WaitGroup
	for n := range calls {
		running.Go(func() { p.wantLarge(t, paths[n%len(paths)], body, size) })
	}
	running.Wait()
}

func batchOf(calls int, call string) string {
	var numbered []string
	for n := range calls {
		numbered = append(numbered, strings.Replace(call, `"id":1`, `"id":`+strconv.Itoa(n), 1))
	}
	return "[" + strings.Join(numbered, ",") + "]"
}

func answerWith(text string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Length", strconv.Itoa(len(text)))
		_, _ = io.WriteString(w, text)
	}
}

func TestReliabilityBatchOfLargeReplies(t *testing.T) {
	server := installAPI(t, answerWith(hugeText), "timeout: 5m").serve()
	server.wantLarge(t, echoPath, batchOf(30, callOf("echo", "{}")), 30*len(hugeText))
	server.checkLoadPeak(t)
}

func TestABatchThatLeavesInPartsIsOneArray(t *testing.T) {
	t.Parallel()
	text := hugeText[:mib]
	server := installAPI(t, answerWith(text), "timeout: 5m").serve()
	reply := server.postJSON(t, echoPath, batchOf(8, callOf("echo", "{}")))
	answered := map[int64]bool{}
	for _, one := range gjson.Parse(reply.Body).Array() {
		answered[one.Get("id").Int()] = one.Get("result.content.0.text").Str == text
	}
	if !gjson.Valid(reply.Body) || reply.Header.Get("Content-Type") != "application/json" {
		t.Errorf("got %s: %.200s", reply.Header.Get("Content-Type"), reply.Body)
	}
	for id := range int64(8) {
		if !answered[id] {
			t.Errorf("call %d has no reply", id)
		}
	}
}

func TestReliabilityParallelLargeReplies(t *testing.T) {
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	_, _ = io.WriteString(packer, hugeText)
	apptest.Check(t, packer.Close())
	for name, api := range map[string]http.HandlerFunc{
		"sized":   answerWith(hugeText),
		"chunked": func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, hugeText) },
		"gzip": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Encoding", "gzip")
			w.Header().Set("Content-Type", "text/plain")
			_, _ = w.Write(packed.Bytes())
		},
	} {
		t.Run(name, func(t *testing.T) {
			i := installAPI(t, api, "timeout: 5m")
			paths := i.keysFor("echo", sized(4, 20))
			server := i.serve()
			server.flood(t, paths, sized(24, 100), callOf("echo", "{}"), len(hugeText))
			server.checkLoadPeak(t)
		})
	}
}

func TestAClientThatDoesNotReadHoldsOnlyItsShare(t *testing.T) {
	const calls = 40
	var arrived sync.WaitGroup
	arrived.Add(calls)
	i := installAPI(t, func(w http.ResponseWriter, r *http.Request) {
		arguments, _ := io.ReadAll(r.Body)
		if bytes.Contains(arguments, []byte("unread")) {
			arrived.Done()
		}
		answerWith(hugeText)(w, r)
	}, "timeout: 5m, method: POST")
	other := i.keysFor("echo", 1)[0]
	server := i.serve()
	for range calls {
		server.postUnread(t, echoPath, callOf("echo", `{"unread":true}`))
	}
	arrived.Wait()
	for range 3 {
		server.wantLarge(t, other, callOf("echo", "{}"), len(hugeText))
	}
	server.checkLoadPeak(t)
}

// postUnread sends a request, and never reads its reply.
func (p *process) postUnread(t *testing.T, path, body string) io.Reader {
	conn := p.dial(t, http.MethodPost, path, "Accept: application/json, text/event-stream", "Connection: close",
		"Content-Length: "+strconv.Itoa(len(body)))
	_, err := io.WriteString(conn, body)
	apptest.Check(t, err)
	return conn
}

func TestReliabilityListsOfLargeMemories(t *testing.T) {
	i := install(t)
	i.apply(stateServer)
	server := i.serve()
	content := strings.Repeat("x", mib)
	for range sized(20, 200) {
		server.state(t, "web_add_memory", `{"confirm":true,"title":"t","content":"`+content+`"}`)
	}
	server.flood(t, []string{statePath}, sized(20, 200), callOf("web_list_memories", "{}"), mib)
	server.checkLoadPeak(t)
}

func TestSlowCallsLeaveRoomForAnotherKey(t *testing.T) {
	const calls = 1024
	var arrived sync.WaitGroup
	arrived.Add(calls)
	release := make(chan struct{})
	i := installAPI(t, func(w http.ResponseWriter, r *http.Request) {
		arguments, _ := io.ReadAll(r.Body)
		if bytes.Contains(arguments, []byte("slow")) {
			arrived.Done()
			<-release
		}
		_, _ = io.WriteString(w, "answered")
	}, "timeout: 1m, method: POST")
	defer close(release)
	other := i.keysFor("echo", 1)[0]
	server := i.serve()
	for range calls / 64 {
		server.postUnread(t, echoPath, batchOf(64, callOf("echo", `{"slow":true}`)))
	}
	arrived.Wait()
	wantReply(t, server.postJSON(t, other, callOf("echo", "{}")), 200, `"answered"`, `"isError":false`)
	wantReply(t, server.postJSON(t, echoPath, callOf("echo", "{}")), 429, "limit of 1024")
}

func TestReliabilityLargeRequestsAndReplies(t *testing.T) {
	i := installAPI(t, func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		answerWith(hugeText)(w, r)
	}, "timeout: 5m, method: POST")
	paths := i.keysFor("echo", 20)
	server := i.serve()
	body := callOf("echo", `{"text":"`+hugeText+`"}`)
	var running sync.WaitGroup
	var answered atomic.Int32
	for _, path := range paths {
		running.Go(func() {
			for range sized(2, 5) { // Past the budget a request is refused, perhaps while it is being sent.
				reply, _ := server.send(t.Context(), http.MethodPost, path, strings.NewReader(body))
				if len(reply) > len(hugeText) {
					answered.Add(1)
				}
			}
		})
	}
	running.Wait()
	if answered.Load() == 0 {
		t.Error("no call was answered")
	}
	server.checkLoadPeak(t)
}
