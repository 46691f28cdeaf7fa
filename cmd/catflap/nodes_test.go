package main

import (
	"bufio"
	"cmp"
	"io"
	"net/http"
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/catflap/catflap/handlers/apptest"
)

const echoCall = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"echo","arguments":` + echoArguments +
	`}}`

// openSSE returns a function that gives the data of each event in turn, and "" at the end of the stream.
func openSSE(t *testing.T, server *process) func() string {
	request, err := http.NewRequestWithContext(clientContext(t), http.MethodGet, server.URL+echoSSEPath, nil)
	apptest.Check(t, err)
	response, err := cmp.Or(server.client, http.DefaultClient).Do(request) //nolint:bodyclose // Closed in the clean-up.
	apptest.Check(t, err)
	t.Cleanup(func() { _ = response.Body.Close() })
	lines := bufio.NewScanner(response.Body)
	return func() string {
		for lines.Scan() {
			if data, ok := strings.CutPrefix(lines.Text(), "data: "); ok {
				return data
			}
		}
		apptest.Check(t, lines.Err())
		return ""
	}
}

func postEcho(t *testing.T, url string, want int) {
	t.Helper()
	request, err := http.NewRequestWithContext(clientContext(t), http.MethodPost, url, strings.NewReader(echoCall))
	apptest.Check(t, err)
	response, err := http.DefaultClient.Do(request)
	apptest.Check(t, err)
	defer response.Body.Close()
	body, _ := io.ReadAll(response.Body)
	if response.StatusCode != want {
		t.Fatalf("got %d %s, want %d", response.StatusCode, body, want)
	}
}

func TestNodesForwardSSEMessages(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs an interrupt signal")
	}
	t.Parallel()
	i := installEcho(t)
	first := i.serve()
	second := i.serve()
	i.fail("node id 2 belongs to the server at "+second.URL, "serve", "--listen", "127.0.0.1:0", "--node-id", "2")
	session := func(server *process, node string) (endpoint string, next func() string) {
		t.Helper()
		next = openSSE(t, server)
		endpoint = next()
		if !strings.HasPrefix(endpoint, "/rnacos/mcp/sse/messages/"+node+"/echo/") {
			t.Fatalf("got endpoint %s, want one on node %s", endpoint, node)
		}
		return endpoint, next
	}

	endpoint, next := session(first, "1")
	postEcho(t, second.URL+endpoint, http.StatusAccepted)
	reply := next()
	if !strings.Contains(reply, "东京") {
		t.Errorf("got %s", reply)
	}

	// A shutdown ends the stream in good order, and frees the id.
	first.stop(os.Interrupt)
	rest := next()
	if rest != "" || !first.ProcessState.Success() {
		t.Errorf("after an interrupt: %q, %v\n%s", rest, first.ProcessState, first.log())
	}
	postEcho(t, second.URL+endpoint, http.StatusNotFound)
	session(i.serve(), "1")
	session(i.serve("--node-id", "9"), "9")

	// After a crash, the same address has its id back at once.
	second.stop(os.Kill)
	session(i.serve("--listen", strings.TrimPrefix(second.URL, "http://")), "2")
	logs := first.log() + second.log()
	if strings.Contains(logs, "echo-key") {
		t.Errorf("a key was logged:\n%s", logs)
	}
}

func TestStdioAnswersPipedInput(t *testing.T) {
	t.Parallel()
	i := installEcho(t)
	stdout, stderr, err := i.try(echoCall, "stdio", "echo")
	if err != nil || strings.Count(stdout, "\n") != 1 || !strings.Contains(stdout, "东京") {
		t.Errorf("got %v, %q and %q", err, stdout, stderr)
	}
	stdout, _, _ = i.try(echoCall, "stdio")
	if !strings.Contains(stdout, "Unknown tool") {
		t.Errorf("the default server gave %q", stdout)
	}
	i.fail(`server "absent" was not found`, "stdio", "absent")
}
