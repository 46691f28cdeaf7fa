package main

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/catflap/catflap/handlers/apptest"
)

// openStream returns once the stream's first event has come.
func (p *process) openStream(t *testing.T, path string, headers ...string) net.Conn {
	conn := p.dial(t, http.MethodGet, path, append(headers, "Accept: text/event-stream")...)
	for lines := bufio.NewScanner(conn); lines.Scan(); {
		if strings.HasPrefix(lines.Text(), "data:") {
			return conn
		}
	}
	t.Fatalf("the stream at %s ended before its first event", path)
	return nil
}

// settles waits until a server holds no more than it did before.
func (p *process) settles(t *testing.T, before holdings) {
	t.Helper()
	const slack = 4
	waitUntil(t, "descriptors and goroutines are back", func() bool {
		now := p.holdings(t)
		return now.descriptors <= before.descriptors+slack && now.goroutines <= before.goroutines+slack
	})
}

func TestReliabilityIdleStreams(t *testing.T) {
	t.Parallel()
	streams := sized(1000, 10_000)
	i := installEcho(t)
	for _, path := range []string{echoSSEPath, echoPath} {
		server := i.serve()
		idle := server.memory("VmRSS")
		before := server.holdings(t)
		conns := make([]net.Conn, streams)
		for n := range conns {
			conns[n] = server.openStream(t, path, fmt.Sprint("Mcp-Session-Id: s", n))
		}
		time.Sleep(sized(0, 35*time.Second)) // Two keep-alives, and longer than a request may stall.
		wantReply(t, server.postJSON(t, echoPath, echoCall), 200, "东京")
		open := server.holdings(t).descriptors
		if open < streams {
			t.Errorf("%d of %d streams are still open", open, streams)
		}
		each := (server.memory("VmRSS") - idle) / streams
		t.Logf("%s: idle %s; %d streams take %.1f KB each", path, megabytes(idle), streams, float64(each)/1e3)
		// With few streams, the first garbage is a large share.
		if each > sized(75_000, 50_000) {
			t.Error("that is too much")
		}
		for _, conn := range conns {
			_ = conn.Close()
		}
		server.settles(t, before)
	}
}

func TestReliabilityStalledClients(t *testing.T) {
	if !long {
		t.Skip("waits out the real time-outs; TestClientsMustKeepPace is the quick form")
	}
	t.Parallel()
	server := installAPI(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/plain")
		_, _ = io.CopyN(w, endless{}, 12*mib)
	}, "timeout: 5m").serve()
	before := server.holdings(t)
	var withheld net.Conn
	for n := range 200 {
		withheld = server.dial(t, http.MethodPost, echoPath, "Accept: */*", "Content-Length: 100")
		server.dial(t, http.MethodPost, "/rnacos/mcp/echo/wrong-key", "Content-Length: 100")
		dripping := server.dial(t, http.MethodPost, "/sign-in", "Content-Type: application/x-www-form-urlencoded",
			"Content-Length: 60000")
		go func() {
			for _, err := dripping.Write(nil); err == nil; _, err = dripping.Write([]byte("x")) {
				time.Sleep(time.Second)
			}
		}()
		if n < 4 {
			accept := []string{"application/json", "text/event-stream"}[n%2]
			fmt.Fprint(server.dial(t, http.MethodPost, echoPath, "Accept: "+accept, fmt.Sprint("Content-Length: ",
				len(echoCall))), echoCall)
		}
	}
	start := time.Now()
	wantReply(t, server.postJSON(t, echoPath, `{"jsonrpc":"2.0","id":1,"method":"tools/list"}`), 200, "echo")
	server.settles(t, before)
	t.Logf("all were dropped after %v", time.Since(start).Round(time.Second))
	reply, _ := io.ReadAll(withheld)
	wantText(t, string(reply), " 408 ", "too slowly")
}

type sample struct{ memory, descriptors, wal int }

func (p *process) sample(dir string) (s sample) {
	descriptors, _ := filepath.Glob(fmt.Sprintf("/proc/%d/fd/*", p.Process.Pid)) // The patterns are valid.
	logs, _ := filepath.Glob(filepath.Join(dir, "*-wal"))
	for _, path := range logs {
		file, err := os.Stat(path)
		if err == nil {
			s.wal += int(file.Size())
		}
	}
	s.memory = p.memory("VmRSS")
	s.descriptors = len(descriptors)
	return s
}

// soakRequests is how many requests soakOnce and soakAsPerson make.
const soakRequests = 18

// soakOnce names something new in each place where a client chooses the name.
func (p *process) soakOnce(t *testing.T, session string, n int) {
	text := fmt.Sprintf("note%d 猫 %s", n, strings.Repeat("some more words ", 20))
	for range 3 {
		wantReply(t, p.postJSON(t, echoPath, echoCall, "Mcp-Session-Id", fmt.Sprint("s", n)), 200, "东京")
	}
	wantReply(t, p.postJSON(t, statePath, `{"jsonrpc":"2.0","id":1,"method":"tools/list"}`), 200, "web_add_memory")
	wantReply(t, p.postJSON(t, echoPath, callOf(fmt.Sprint("made_up_", n), "{}")), 200, "-32602")
	wantReply(t, p.postJSON(t, fmt.Sprint("/rnacos/mcp/echo/wrong", n), echoCall), 403)
	p.wantHealth(t, 200, "success")
	p.state(t, "web_send_message", `{"confirm":true,"session_id":"`+session+`","content":"`+text+`"}`)
	p.state(t, "web_search_messages", fmt.Sprintf(`{"query":"note%d 猫"}`, n))
	memory := p.state(t, "web_add_memory", `{"confirm":true,"title":"t","content":"`+text+`"}`).Get("memory_id").Str
	p.state(t, "web_delete_memory", `{"confirm":true,"memory_id":"`+memory+`"}`)
	apptest.Check(t, p.openStream(t, echoSSEPath).Close())
}

// soakAsPerson makes a new token, stored result and vector each time. It returns the next refresh token.
func (m *team) soakAsPerson(client *apptest.OAuthClient, refresh string, n int) string {
	access, refresh := client.Tokens(client.Refresh(refresh))
	wantText(m.t, m.readOn(access, m.call(access, "report", "").Get("result_id").Str), digestOf(aliceToken))
	memory := m.call(access, "web_add_memory", fmt.Sprintf(`"title":"t","content":"own%d 猫"`, n)).Get("memory_id").Str
	wantText(m.t, m.call(access, "web_search_memories", fmt.Sprintf(`"query":"own%d"`, n)).Raw, memory)
	m.call(access, "web_delete_memory", `"memory_id":"`+memory+`"`)
	return refresh
}

func TestReliabilitySoak(t *testing.T) {
	t.Parallel()
	const periods, clients = 10, 4
	// In the long form that is 144 requests a second, for a minute in each period.
	rounds := sized(2, 120)
	interval := sized(time.Millisecond, 500*time.Millisecond)
	i := startTeam(installEcho(t))
	i.apply(stateServer)
	i.restart()
	server := i.server
	client := i.register()
	var refreshTokens [clients]string
	for n := range refreshTokens {
		_, refreshTokens[n] = client.SignIn(i.cookie)
	}
	session := server.state(t, "web_create_session", `{"confirm":true}`).Get("session_id").Str
	var peaks [periods]sample
	start := time.Now()
	ticks := time.Tick(interval)
	for period := range peaks {
		peak := &peaks[period]
		for round := 0; round < rounds && !t.Failed(); round++ {
			<-ticks
			var running sync.WaitGroup
			for n := range clients {
				running.Go(func() {
					turn := (period*rounds+round)*clients + n
					server.soakOnce(t, session, turn)
					refreshTokens[n] = i.soakAsPerson(client, refreshTokens[n], turn)
				})
			}
			running.Wait()
			now := server.sample(i.dir)
			*peak = sample{max(peak.memory, now.memory), max(peak.descriptors, now.descriptors), max(peak.wal, now.wal)}
		}
		t.Logf("%v: memory %s, %d descriptors, WAL %s", time.Since(start).Round(time.Second), megabytes(peak.memory),
			peak.descriptors, megabytes(peak.wal))
	}
	t.Logf("%d requests", periods*rounds*clients*soakRequests)

	middle := peaks[periods/2-1]
	last := peaks[periods-1]
	if last.memory > 150e6 || last.descriptors > 100 || last.wal > 32e6 {
		t.Errorf("the server ends with %+v", last)
	}
	// Caches and logs are still filling when the quick form ends.
	if long && (last.memory > middle.memory*11/10 || last.descriptors > middle.descriptors+8 ||
		last.wal > middle.wal*3/2) {
		t.Errorf("the server grew from %+v to %+v", middle, last)
	}
	checkSound(t, i.database())
}
