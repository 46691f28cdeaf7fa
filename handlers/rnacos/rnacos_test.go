package rnacos_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/op"
)

const (
	servers = "/rnacos/v1/mcp/server/list"
	specs   = "/rnacos/v1/mcp/toolspec/list"
	metrics = "/rnacos/metrics"

	readerKey = "reader-key-0123456789"
	callerKey = "caller-key-0123456789"
)

const team = `
namespace: team
toolSpecs:
  - {group: a, name: get_order, description: 查订单, inputSchema: {type: object, properties: {z: {type: integer, maximum: 9007199254740993}, a: {}}}}
  - {group: b, name: get-order, description: Other, inputSchema: {type: object}}
servers:
  - uniqueKey: shop
    name: 100% shop
    keys:
      - {name: reader, secret: ` + readerKey + `, scopes: [registry.read]}
      - {name: caller, secret: ` + callerKey + `}
    tools: [{toolGroup: a, toolName: get_order, routeRule: {url: "http://orders.invalid/", method: GET}}]
  - {uniqueKey: empty, name: 100 shops}
`

type exchange struct {
	path    string
	headers []string
	status  int
	has     string
	lacks   string
}

func check(t *testing.T, app *apptest.App, exchanges ...exchange) {
	t.Helper()
	for _, e := range exchanges {
		reply := app.Fetch(http.MethodGet, e.path, "", e.headers...)
		if reply.Status != e.status || !strings.Contains(reply.Body, e.has) || (e.lacks != "" && strings.Contains(reply.Body, e.lacks)) {
			t.Errorf("%+v\ngot %d %.600s", e, reply.Status, reply.Body)
		}
	}
}

func bearer(key string) []string { return []string{"Authorization", "Bearer " + key} }

func TestLists(t *testing.T) {
	app := apptest.Start(t)
	app.Apply(team)
	const inTeam = "?namespaceId=team&"
	check(t, app,
		exchange{servers + inTeam + "nameFilter=100%25", nil, 200, `{"code":"SUCCESS","message":null,"data":{"totalCount":1,"list":[{"name":"100% shop","description":"","namespace":"team","uniqueKey":"shop","tools":[{"name":"get_order","description":"查订单","inputSchema":{"type":"object","properties":{"z":{"type":"integer","maximum":9007199254740993},"a":{}}}}]}]},"success":true}`, ""},
		exchange{servers + inTeam + "pageNo=2&pageSize=1", nil, 200, `"totalCount":2,"list":[{"name":"100 shops","description":"","namespace":"team","uniqueKey":"empty","tools":[]}]`, ""},
		exchange{servers + inTeam + "pageNo=9", nil, 200, `"totalCount":2,"list":[]`, ""},
		exchange{servers + "/?namespaceId=public&pageNo=&pageSize=1000", nil, 200, `"uniqueKey":"nekobot"`, "shop"},
		exchange{servers + "?namespaceId=nowhere", nil, 200, `"totalCount":0,"list":[]`, ""},
		exchange{specs + inTeam + "toolNameFilter=T_O", nil, 200, `"totalCount":1,"list":[{"namespace":"team","group":"a","tool":{"name":"get_order"`, ""},
		exchange{specs + inTeam + "groupFilter=b", nil, 200, `"totalCount":1`, "get_order"},
	)
	for _, bad := range []string{"pageNo=0", "pageNo=-1", "pageNo=x", "pageNo=99999999999999999999", "pageSize=0", "pageSize=1001", "nameFilter=100%", "nameFilter=%ff&toolNameFilter=%ff"} {
		for _, list := range []string{servers, specs} {
			check(t, app, exchange{list + "?" + bad, nil, 400, `"code":"INVALID_PARAM"`, `"success":true`})
		}
	}
}

func TestOnlyLocalRequestsNeedNoKey(t *testing.T) {
	local := apptest.Start(t)
	local.Apply(team)
	public := apptest.StartWith(t, apptest.Options{DataDir: local.DataDir, PublicURL: "https://example.com"})
	for _, path := range []string{servers, specs, metrics} {
		check(t, local,
			exchange{path, nil, 200, "", ""},
			exchange{path, []string{"X-Forwarded-For", "192.0.2.1"}, 401, "registry.read", ""},
			exchange{path, []string{"Host", "rebound.example"}, 401, "registry.read", ""},
			exchange{path, bearer("wrong"), 401, "registry.read", "wrong"})
		check(t, public,
			exchange{path, nil, 401, `"success":false`, ""},
			exchange{path, bearer(callerKey), 403, "lacks the registry.read scope", ""},
			exchange{path, bearer(readerKey), 200, "", "nekobot"})
	}
	check(t, public,
		exchange{servers, bearer(readerKey), 200, `"uniqueKey":"shop"`, ""},
		exchange{servers + "?namespaceId=", bearer(readerKey), 403, "another namespace", "nekobot"},
		exchange{"/rnacos/health", nil, 200, "success", ""})
}

func TestMetrics(t *testing.T) {
	app := apptest.Start(t)
	app.Apply(team)
	refuse := func(namespace, tool string, code model.Code) {
		_ = app.Ops.Guard.Refuse(&op.Caller{Namespace: namespace, Server: "s"}, tool, model.Errorf(code, "test.refused", "no"))
	}
	refuse("", "private", model.ToolDisabled)
	refuse("team", "bad\xff", model.ToolDisabled)
	refuse("team", "made-up", model.UnknownTool)
	refuse("team", "made-up-too", model.UnknownTool)
	const unknown = `namespace="team",server="s",tool="(unknown)"`
	check(t, app,
		exchange{metrics, nil, 200, `catflap_calls_total{` + unknown + "} 2\n", "made-up"},
		exchange{metrics, nil, 200, `catflap_call_duration_seconds_count{` + unknown + "} 2\n", ""},
		exchange{metrics, nil, 200, `catflap_call_errors_total{namespace="",outcome="tool_disabled",server="s",tool="private"} 1`, ""},
		exchange{metrics, nil, 200, "catflap_call_log_dropped_total 0\n", ""},
		exchange{metrics, nil, 200, "catflap_write_queue ", ""},
		exchange{metrics, bearer(readerKey), 200, unknown, "private"},
		exchange{metrics, bearer(readerKey), 200, "go_goroutines ", readerKey})

	for i := range 2100 {
		refuse("team", fmt.Sprint("tool-", i), model.ToolDisabled)
	}
	check(t, app, exchange{metrics, nil, 200, `server="(other)",tool="(other)"`, "tool-2099"})
}

func TestHealthNoticesALostOrDamagedDatabase(t *testing.T) {
	if apptest.Location(t).URL != "" {
		t.Skip("damages the SQLite file")
	}
	for says, harm := range map[string]func(path string) error{
		"error: the database file was removed": os.Remove,
		"error: the database is damaged": func(path string) error {
			return os.WriteFile(path, []byte(strings.Repeat("damage", 100_000)), 0o600)
		},
	} {
		// Opened once before, so that the tables are in the file itself and not in its log.
		first := apptest.Start(t)
		apptest.Check(t, first.Close())
		app := apptest.StartWith(t, apptest.Options{DataDir: first.DataDir})
		check(t, app, exchange{"/rnacos/health", nil, 200, "success", ""})
		if err := harm(filepath.Join(app.DataDir, db.FileName)); err != nil {
			t.Skip("this system protects open files:", err)
		}
		check(t, app, exchange{"/rnacos/health", nil, 503, says, app.DataDir})
	}
}

func TestBackup(t *testing.T) {
	const backup = "/rnacos/backup?token="
	closed := apptest.Start(t)
	check(t, closed, exchange{backup, nil, 500, "backup api is not open", ""})

	app := apptest.StartWith(t, apptest.Options{BackupToken: "a b&c"})
	// More often than wrong tokens are allowed, because right ones do not count.
	for range 12 {
		reply := app.Fetch(http.MethodGet, backup+"a+b%26c", "")
		if !strings.HasPrefix(reply.Body, "SQLite format 3") || reply.Header.Get("Content-Length") != strconv.Itoa(len(reply.Body)) {
			t.Fatalf("%d %v %.40q", reply.Status, reply.Header, reply.Body)
		}
	}
	if left, _ := filepath.Glob(filepath.Join(app.DataDir, ".*")); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}

	for i := range 10 {
		check(t, app, exchange{backup + strings.Repeat("x", i), nil, 500, "backup token is not matched", ""})
	}
	check(t, app, exchange{backup + "a+b%26c", nil, 429, "too many wrong backup tokens", "SQLite"})
}
