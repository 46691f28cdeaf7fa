package shape_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/registry"
	"github.com/catflap/catflap/handlers/registry/apply"
	"github.com/catflap/catflap/handlers/system"
)

func TestMain(m *testing.M) { os.Exit(apptest.OnBothEngines(m)) }

const (
	budget = 2000
	token  = "tok-0123456789abcdef"
)

type issue struct {
	Number int    `json:"number"`
	Body   string `json:"body"`
}

type issueList struct {
	Issues []issue `json:"issues"`
}

func startAPI(t *testing.T) string {
	api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("Location", "/issues/66")
		w.Header().Add("Link", `</style.css>; rel=preload`)
		switch r.URL.Path {
		case "/list":
			w.Header().Add("Link", `</list?page=1>; rel="first", </list?page=2&token=`+token+`>; rel="next"`)
			w.Header().Set("X-Total-Count", "65")
			rows := make([]string, 50)
			for i := range rows {
				rows[i] = fmt.Sprintf(`{"number":%d,"body":"%s %s"}`, i, strings.Repeat("猫", 100), token)
			}
			_, _ = io.WriteString(w, "["+strings.Join(rows, ",")+"]")
		case "/create":
			w.Header().Set("Operation-Location", "/jobs/1")
			w.Header().Set("Pagination-Count", "66")
			w.WriteHeader(http.StatusCreated)
			fallthrough
		default:
			_, _ = io.WriteString(w, `{ "a": 1 }`)
		}
	}))
	t.Cleanup(api.Close)
	return api.URL
}

func startUpstream(t *testing.T) string {
	server := mcp.NewServer(&mcp.Implementation{Name: "tracker"}, nil)
	list := func(context.Context, *mcp.CallToolRequest, struct{}) (*mcp.CallToolResult, issueList, error) {
		var out issueList
		for i := range 50 {
			out.Issues = append(out.Issues, issue{i, strings.Repeat("x", 100)})
		}
		return nil, out, nil
	}
	mcp.AddTool(server, &mcp.Tool{Name: "typed"}, list)
	upstream := httptest.NewServer(mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, nil))
	t.Cleanup(upstream.Close)
	t.Cleanup(upstream.CloseClientConnections)
	return upstream.URL
}

func start(t *testing.T, dir string) *apptest.App {
	api := startAPI(t)
	upstream := startUpstream(t)
	app := apptest.StartWith(t, apptest.Options{DataDir: dir})
	app.Apply(fmt.Sprintf(`
toolSpecs: [{name: list}, {name: create}, {name: plain}]
upstreams: [{name: tracker, url: "%[2]s"}]
servers:
  - uniqueKey: team
    resultBudget: %[4]d
    keys:
      - {name: one, secret: one-key, scopes: [admin]}
      - {name: two, secret: two-key, scopes: [web.read], tools: ["web_list_*"]}
    tools:
      - {toolName: list, routeRule: {url: "%[1]s/list", method: GET, additionHeaders: {X-Api-Key: %[3]s}}}
      - {toolName: create, routeRule: {url: "%[1]s/create", method: POST}}
      - {toolName: plain, routeRule: {url: "%[1]s/plain", method: GET}}
      - {upstream: tracker}
      - {builtin: "web_*"}
`, api, upstream, token, budget))
	return app
}

// call gives the texts of a result, which must be within the budget and hold no secret.
func call(t *testing.T, app *apptest.App, key, tool, arguments string) (first gjson.Result, second string) {
	t.Helper()
	reply := app.RPC("team", key, "tools/call", fmt.Sprintf(`{"name":%q,"arguments":%s}`, tool, arguments))
	result := gjson.Get(reply.Body, "result")
	body := result.Get("content.0.text").Str
	second = result.Get("content.1.text").Str
	all := body + second + result.Get("structuredContent").Raw
	if !gjson.Valid(body) || utf8.RuneCountInString(all) > budget || strings.Contains(all, token) {
		t.Fatalf("%s gave %s", tool, reply.Body)
	}
	return gjson.Parse(body), second
}

func reading(first gjson.Result, more string) string {
	return `{"id":` + first.Get("result_id").Raw + more + `}`
}

func wantText(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestPagingIsToldOnlyWhenTheReplyHasIt(t *testing.T) {
	app := start(t, "")
	_, note := call(t, app, "one-key", "list", `{}`)
	wantText(t, note, `Link: </list?page=2&token=`+model.Masked+`>; rel="next"`+"\nX-Total-Count: 65")
	_, note = call(t, app, "one-key", "create", `{}`)
	wantText(t, note, "Location: /issues/66\nOperation-Location: /jobs/1\nPagination-Count: 66")
	body, note := call(t, app, "one-key", "plain", `{}`)
	wantText(t, body.Raw+note, `{ "a": 1 }`)
}

func TestAStoredResultIsItsOwnersOnEveryNode(t *testing.T) {
	dir := t.TempDir()
	app := start(t, dir)
	first, _ := call(t, app, "one-key", "list", `{}`)
	last := reading(first, `,"offset":48,"fields":["number"]`)

	refusal, _ := call(t, app, "two-key", "read_result", last)
	wantText(t, refusal.Get("error.code").Str, "not_found")

	other := apptest.StartWith(t, apptest.Options{DataDir: dir})
	page, _ := call(t, other, "one-key", "read_result", last)
	wantText(t, page.Get("items").Raw, `[{"number":48},{"number":49}]`)
	call(t, other, "one-key", "read_result", reading(first, ""))

	apptest.Check(t, app.Close())
	apptest.Check(t, other.Close())
	page, _ = call(t, apptest.StartWith(t, apptest.Options{DataDir: dir}), "one-key", "read_result", last)
	wantText(t, page.Get("total").Raw, "50")
}

func TestARealClientReadsAnUpstreamsTypedResult(t *testing.T) {
	app := start(t, "")
	client := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil)
	session, err := client.Connect(t.Context(),
		&mcp.StreamableClientTransport{Endpoint: app.URL + "/rnacos/mcp/team/one-key"}, nil)
	apptest.Check(t, err)
	defer session.Close()
	listed, err := session.ListTools(t.Context(), nil)
	apptest.Check(t, err)
	for _, tool := range listed.Tools {
		if tool.OutputSchema != nil {
			t.Errorf("%s promises what a first page lacks", tool.Name)
		}
	}
	wantText(t, listed.Tools[len(listed.Tools)-1].Name, "read_result")

	result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "typed"})
	apptest.Check(t, err)
	first := gjson.Parse(result.Content[0].(*mcp.TextContent).Text)
	wantText(t, fmt.Sprint(first.Get("[path,total]").Raw, result.StructuredContent), `["issues",50]<nil>`)
	page, _ := call(t, app, "one-key", "read_result", reading(first, `,"path":"issues.49.number"`))
	wantText(t, page.Get("text").Str, "49")
}

func TestBuiltinListsAndToolSearchKeepToTheBudget(t *testing.T) {
	app := start(t, "")
	for i := range 20 {
		call(t, app, "one-key", "web_add_memory",
			fmt.Sprintf(`{"title":"%d","content":"%s","confirm":true}`, i, strings.Repeat("鱼", 150+i)))
	}
	apptest.Do(app, registry.UpdateServer{ServerEdit: registry.ServerEdit{Server: "team"}, ToolSearch: new(true)})
	wantText(t, gjson.Get(app.RPC("team", "two-key", "tools/list", `{}`).Body, "result.tools.#.name").Raw,
		`["search_tools","call_tool","read_result"]`)

	// This key's rights name neither read_result nor its scope.
	first, _ := call(t, app, "two-key", "call_tool", `{"name":"web_list_memories"}`)
	titles := reading(first, `,"fields":["title"]`)
	page, _ := call(t, app, "two-key", "call_tool", `{"name":"read_result","arguments":`+titles+`}`)
	wantText(t, page.Get("items.#").Raw, "20")

	found, _ := call(t, app, "one-key", "search_tools", `{"limit":50}`)
	if found.Get("tools.#").Int() < 2 || found.Get("nextOffset").Int() != found.Get("tools.#").Int() {
		t.Errorf("the search gave %s", found)
	}
}

func TestTheBudgetIsCheckedExportedAndRemoved(t *testing.T) {
	app := start(t, "")
	wantText(t, fmt.Sprint(apptest.Do(app, apply.Export{}).Config.Servers[1].ResultBudget), "2000")
	edit := registry.UpdateServer{ServerEdit: registry.ServerEdit{Server: "team"}, ResultBudget: new(499)}
	_, err := apptest.Try(app, edit)
	apptest.WantCode(t, err, model.InvalidInput, "from 500")
	edit.ResultBudget = new(0)
	apptest.Do(app, edit)
	text, _ := app.CallTool("team", "one-key", "list", `{}`)
	wantText(t, gjson.Get(text, "#").Raw, "50")
	listed := app.RPC("team", "one-key", "tools/list", `{}`).Body
	if strings.Contains(listed, "read_result") || !strings.Contains(listed, "outputSchema") {
		t.Errorf("without a budget, the list is %s", listed)
	}
}

func TestSizesBeforeAndAfterAreTotalled(t *testing.T) {
	app := start(t, "")
	first, note := call(t, app, "one-key", "list", `{}`)
	call(t, app, "one-key", "plain", `{}`)
	stats := apptest.Do(app, system.CallStats{Server: "team"})
	list := stats.Largest[0]
	if list.Tool != "list" || list.SentBytes != int64(len(first.Raw+note)) || list.ReturnedBytes < 15_000 ||
		len(stats.MostSaved) != 1 || stats.Total.SentBytes != list.SentBytes+int64(len(`{ "a": 1 }`)) {
		t.Errorf("the largest are %+v, and the total is %+v", stats.Largest, stats.Total)
	}
}
