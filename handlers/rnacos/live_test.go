package rnacos_test

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/apptest/rnacostest"
	"github.com/catflap/catflap/handlers/imports"
	"github.com/catflap/catflap/handlers/registry"
)

const (
	mcpPath         = "/rnacos/mcp/my-server/my-auth-key"
	liveBackupToken = "a-backup-token-of-more-than-32-characters"
)

// pair is a real r-nacos and a Catflap, with a backend that both call.
type pair struct {
	t       *testing.T
	rnacos  *rnacostest.RNacos
	app     *apptest.App
	backend *httptest.Server

	mu       sync.Mutex
	received []string
}

// startPair skips even under CI, because r-nacos takes many minutes to build.
func startPair(t *testing.T, env ...string) *pair {
	program := os.Getenv(rnacostest.ProgramVariable)
	if program == "" {
		t.Skip("needs r-nacos, named by " + rnacostest.ProgramVariable)
	}
	rnacos, err := rnacostest.Start(t.Context(), rnacostest.Options{
		Program: program, Dir: t.TempDir(), Log: t.Output(),
		Env: append(env, "RNACOS_BACKUP_TOKEN="+liveBackupToken),
	})
	apptest.Check(t, err)
	t.Cleanup(rnacos.Stop)
	p := &pair{t: t, rnacos: rnacos, app: apptest.StartWith(t, apptest.Options{BackupToken: liveBackupToken})}
	apptest.Do(p.app, registry.DeleteServer{ServerRef: registry.ServerRef{Server: "nekobot"}})
	p.backend = httptest.NewServer(http.HandlerFunc(p.serveBackend))
	t.Cleanup(p.backend.Close)
	return p
}

func (p *pair) serveBackend(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	line := r.Method + " " + r.RequestURI
	for _, name := range []string{"Content-Type", "X-Route", "X-Caller", "Traceparent"} {
		if r.Header[name] != nil {
			line += fmt.Sprintf(" %s=%s", name, strings.Join(r.Header[name], ","))
		}
	}
	p.mu.Lock()
	p.received = append(p.received, strings.TrimSpace(line+" "+string(body)))
	p.mu.Unlock()
	switch r.URL.Path {
	case "/created":
		w.WriteHeader(http.StatusCreated)
	case "/broken":
		w.WriteHeader(http.StatusInternalServerError)
	case "/moved":
		http.Redirect(w, r, "/here", http.StatusTemporaryRedirect)
		return
	case "/empty":
		return
	case "/gbk":
		w.Header().Set("Content-Type", "text/plain; charset=gbk")
		_, _ = io.WriteString(w, "\xc3\xa8")
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_, _ = io.WriteString(w, `{"b": "猫 <&>", "a": 9007199254740993}`)
}

// addServer makes my-server in r-nacos. Each tool gets a spec with the schema.
func (p *pair) addServer(schema string, tools ...rnacostest.Tool) (int64, rnacostest.Server) {
	for _, tool := range tools {
		spec := rnacostest.ToolSpec{Name: tool.Name, Description: "查询工具", InputSchema: []byte(schema)}
		apptest.Check(p.t, p.rnacos.SaveToolSpec(p.t.Context(), spec))
	}
	server := rnacostest.Server{
		UniqueKey: "my-server", Name: "my-mcp-server", Description: "示例: #1", AuthKeys: []string{"my-auth-key"},
		Tools: tools,
	}
	id, err := p.rnacos.AddServer(p.t.Context(), server)
	apptest.Check(p.t, err)
	return id, server
}

// migrate imports r-nacos's two exports.
func (p *pair) migrate() imports.Report {
	specs, err := p.rnacos.ExportToolSpecs(p.t.Context())
	apptest.Check(p.t, err)
	servers, err := p.rnacos.ExportServers(p.t.Context())
	apptest.Check(p.t, err)
	return apptest.Do(p.app, imports.Import{Files: []imports.Upload{
		{Name: "rnacos_toolspec_export_1.zip", Base64: specs}, {Name: "rnacos_mcserver_export_1.zip", Base64: servers},
	}})
}

// comparison is a request for both. It is a POST of JSON to my-server, unless it says otherwise.
type comparison struct {
	name, method, path, body string
	// headers are names and values in turn. An empty value leaves the header out.
	headers []string
	// both is part of an outcome that must be the same on each side.
	both string
	// theirs and ours are parts of outcomes that differ, if only in wording. docs/migrating.md lists the differences.
	theirs, ours string
}

func (c *comparison) request(t *testing.T, base string) *http.Request {
	request, err := http.NewRequestWithContext(t.Context(),
		cmp.Or(c.method, http.MethodPost), base+cmp.Or(c.path, mcpPath), strings.NewReader(c.body))
	apptest.Check(t, err)
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Accept", "application/json")
	for i := 0; i < len(c.headers); i += 2 {
		request.Header.Del(c.headers[i])
		if c.headers[i+1] != "" {
			request.Header.Set(c.headers[i], c.headers[i+1])
		}
	}
	return request
}

// outcome is the status, the reply with the members of its JSON sorted, and what the backend received.
func (p *pair) outcome(base string, c *comparison) string {
	response, err := http.DefaultClient.Do(c.request(p.t, base))
	apptest.Check(p.t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	apptest.Check(p.t, err)
	p.mu.Lock()
	defer p.mu.Unlock()
	received := strings.Join(p.received, "; ")
	p.received = nil
	return fmt.Sprintf("%d %s <- %s", response.StatusCode, sorted(string(body)), received)
}

// sorted leaves text that is not JSON as it is.
func sorted(text string) string {
	value := jsontext.Value(text)
	_ = value.Format(jsontext.ReorderRawObjects(true))
	return string(value)
}

// commonDifferences hides those that nearly every outcome has. Each has a comparison of its own.
var commonDifferences = strings.NewReplacer(
	`"code":null`, `"code":"SUCCESS"`, `"namespace":"public"`, `"namespace":""`,
	`,"isError":false`, "", ";charset=UTF-8", "",
)

func (p *pair) compare(comparisons ...comparison) {
	p.t.Helper()
	for i := range comparisons {
		c := &comparisons[i]
		theirs := p.outcome(p.rnacos.URL, c)
		ours := p.outcome(p.app.URL, c)
		holds := commonDifferences.Replace(theirs) == commonDifferences.Replace(ours) && strings.Contains(ours, c.both)
		if c.both == "" {
			holds = theirs != ours && strings.Contains(theirs, c.theirs) && strings.Contains(ours, c.ours)
		}
		if !holds {
			p.t.Errorf("%s:\nr-nacos: %.900q\nCatflap: %.900q", c.name, theirs, ours)
		}
	}
}

func (p *pair) until(what string, holds func() bool) {
	p.t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			p.t.Fatal("gave up waiting until " + what)
		}
	}
}

func rpc(method, params string) string {
	if params != "" {
		params = `,"params":` + params
	}
	return `{"jsonrpc":"2.0","method":"` + method + `"` + params + `,"id":1}`
}

func call(tool, arguments string) string {
	return rpc("tools/call", `{"name":"`+tool+`","arguments":`+arguments+`}`)
}
