package main

import (
	"bytes"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/catflap/catflap/handlers/apptest"
)

// stat is the state and parent of a process, and empty once it is gone.
func stat(pid string) (state, parent string) {
	text, err := os.ReadFile("/proc/" + pid + "/stat")
	if err != nil {
		return "", ""
	}
	fields := strings.Fields(string(text[bytes.LastIndexByte(text, ')')+1:]))
	return fields[0], fields[1]
}

// ended allows a zombie: an orphan is for process 1 to reap.
func ended(pid string) bool {
	state, _ := stat(pid)
	return state == "" || state == "Z"
}

var direct = &http.Transport{DisableKeepAlives: true}

// request leaves no idle connection, which would count among the server's descriptors.
func (p *process) request(t *testing.T, method, path, body string, headers ...string) *http.Response {
	t.Helper()
	response, err := direct.RoundTrip(p.newRequest(t, method, path, body, append([]string{
		"Accept", "application/json, text/event-stream",
	}, headers...)))
	apptest.Check(t, err)
	return response
}

func (p *process) text(t *testing.T, method, path, body string, headers ...string) (string, http.Header) {
	t.Helper()
	reply := readReply(t, p.request(t, method, path, body, headers...)) //nolint:bodyclose // readReply closes it.
	return reply.Body, reply.Header
}

func toolCall(name string) string {
	return `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"` + name + `","_meta":{"progressToken":1}}}`
}

// number calls a tool that answers with a process id.
func (p *process) number(t *testing.T, tool string) string {
	t.Helper()
	reply, _ := p.text(t, http.MethodPost, federatedPath, toolCall(tool))
	found := regexp.MustCompile(`"text":"(\d+)"`).FindStringSubmatch(reply)
	if found == nil {
		t.Fatalf("%s answered %s", tool, reply)
	}
	return found[1]
}

func TestChildrenEndWithCatflap(t *testing.T) {
	t.Parallel()
	i := installFixture(t, `env: {STUBBORN: "1"}`, "CATFLAP_PRIVATE=not for children")
	for _, signal := range []os.Signal{syscall.SIGKILL, syscall.SIGTERM} {
		server := i.serve()
		reply, _ := server.text(t, http.MethodPost, federatedPath, toolCall("environment"))
		if !strings.Contains(reply, "STUBBORN=1") || strings.Contains(reply, "CATFLAP_") {
			t.Errorf("the child's environment is %s", reply)
		}
		child := server.number(t, "pid")
		grandchild := server.number(t, "fork")
		server.stop(signal)
		state, _ := stat(child)
		if signal == syscall.SIGTERM && state != "" {
			t.Errorf("a shutdown left the child in state %s", state)
		}
		waitUntil(t, fmt.Sprint("the group ends after ", signal), func() bool {
			return ended(child) && ended(grandchild)
		})
	}
}

func TestRemovingAnUpstreamEndsItsGroup(t *testing.T) {
	t.Parallel()
	i := installFixture(t, `env: {STUBBORN: "1"}`)
	server := i.serve()
	child := server.number(t, "pid")
	grandchild := server.number(t, "fork")
	i.apply(fmt.Sprintf(federatedServer, ""))
	waitUntil(t, "the group ends and is reaped", func() bool {
		return ended(child) && ended(grandchild) && server.holdings(t).children == 0
	})
}

// holdings leaves out the database's files, whose connections open as they are first needed.
type holdings struct{ children, descriptors, goroutines int }

func (p *process) holdings(t *testing.T) (h holdings) {
	self := strconv.Itoa(p.Process.Pid)
	processes, _ := filepath.Glob("/proc/[0-9]*") // The pattern is valid.
	for _, path := range processes {
		if _, parent := stat(filepath.Base(path)); parent == self {
			h.children++
		}
	}
	descriptors, _ := filepath.Glob("/proc/" + self + "/fd/*")
	for _, path := range descriptors {
		target, err := os.Readlink(path)
		if err == nil && !strings.Contains(target, ".db") {
			h.descriptors++
		}
	}
	metrics, _ := p.text(t, http.MethodGet, "/rnacos/metrics", "")
	_, count, _ := strings.Cut(metrics, "\ngo_goroutines ")
	_, err := fmt.Sscan(count, &h.goroutines)
	apptest.Check(t, err)
	return h
}

func TestNothingLeaksFromDropsAndKills(t *testing.T) {
	t.Parallel()
	i := installFixture(t, "")
	server := i.serve()
	server.number(t, "pid")
	before := server.holdings(t)
	for range 20 { // The first listing may still be under way.
		now := server.holdings(t)
		before = holdings{
			now.children, min(before.descriptors, now.descriptors), min(before.goroutines, now.goroutines),
		}
	}

	const initialize = `{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-11-25",` +
		`"capabilities":{%s}}}`
	for cycle := range 1000 {
		capabilities := ""
		if cycle%50 == 0 {
			capabilities = `"sampling":{}` // Such a client gets a child of its own.
		}
		_, header := server.text(t, http.MethodPost, federatedPath, fmt.Sprintf(initialize, capabilities))
		session := []string{"Mcp-Session-Id", header.Get("Mcp-Session-Id")}
		// Both streams are open, and the call is running upstream, when the client drops them.
		notices := server.request(t, http.MethodGet, federatedPath, "", session...)
		call := server.request(t, http.MethodPost, federatedPath, toolCall("hang"), session...)
		_, _ = notices.Body.Close(), call.Body.Close()
		if capabilities != "" {
			server.text(t, http.MethodDelete, federatedPath, "", session...)
		}
		if cycle%20 == 0 {
			child := server.number(t, "pid")
			pid, _ := strconv.Atoi(child) // It is digits.
			apptest.Check(t, syscall.Kill(pid, syscall.SIGKILL))
			waitUntil(t, "the killed child is reaped", func() bool {
				state, _ := stat(child)
				return state == ""
			})
		}
	}

	server.number(t, "pid")
	var after holdings
	defer func() { t.Logf("before %+v, after %+v", before, after) }()
	waitUntil(t, "the counts are back", func() bool {
		after = server.holdings(t)
		return after.children == before.children && after.descriptors <= before.descriptors &&
			after.goroutines <= before.goroutines
	})
}
