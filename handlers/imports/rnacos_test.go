package imports_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/imports"
	"github.com/catflap/catflap/handlers/op"
	"github.com/catflap/catflap/handlers/registry"
	"github.com/catflap/catflap/handlers/registry/apply"
)

const exportedServer = "1756000000000_1"

// rnacosFile is a fixture, with pairs of texts replaced.
func rnacosFile(t *testing.T, name string, replace ...string) string {
	content, err := os.ReadFile("testdata/rnacos/" + name)
	apptest.Check(t, err)
	return strings.NewReplacer(replace...).Replace(strings.ReplaceAll(string(content), "\r", ""))
}

// rnacosZip stores its files uncompressed and executable, as r-nacos does.
func rnacosZip(t *testing.T, kind string, files ...string) imports.Upload {
	var content bytes.Buffer
	archive := zip.NewWriter(&content)
	for i, text := range files {
		header := &zip.FileHeader{Name: fmt.Sprintf("%d.yaml", i), Method: zip.Store}
		header.SetMode(0o755)
		entry, err := archive.CreateHeader(header)
		apptest.Check(t, err)
		_, err = io.WriteString(entry, text)
		apptest.Check(t, err)
	}
	apptest.Check(t, archive.Close())
	return imports.Upload{Name: "rnacos_" + kind + "_export_1756000000000.zip", Base64: content.Bytes()}
}

func rnacosExport(t *testing.T, replace ...string) imports.Import {
	return imports.Import{Files: []imports.Upload{
		rnacosZip(t, "mcserver", rnacosFile(t, "shop.yaml", replace...)),
		rnacosZip(t, "toolspec", rnacosFile(t, "shop_find_orders.yaml", replace...)),
	}}
}

func wantRNacosReport(t *testing.T, report imports.Report, want ...string) {
	t.Helper()
	var lines string
	for _, change := range report.Changes {
		lines += fmt.Sprintf("%s %s %s: %s\n", change.Action, change.Kind, change.Name, change.Reason)
	}
	for _, line := range want {
		if !strings.Contains(lines, line) {
			t.Errorf("the report lacks %q:\n%s", line, lines)
		}
	}
	if strings.Contains(lines, "secret") || strings.Contains(lines, "backend-token") {
		t.Errorf("the report shows a secret:\n%s", lines)
	}
}

func TestRNacosClientsKeepTheirURLs(t *testing.T) {
	app, nacos := apptest.Start(t), apptest.StartNacos(t, false)
	api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		fmt.Fprintf(w, "%s %s %s %s", r.Method, r.URL, strings.ToUpper(r.Header.Get("X-Token")), body) // As it is, it would be masked.
	}))
	defer api.Close()

	preview := rnacosExport(t)
	preview.DryRun = true
	wantRNacosReport(t, apptest.Do(app, preview), "created tool spec shop/find_orders", "created key "+exportedServer+"/r-nacos-2",
		"created server "+exportedServer+": connect a registry under Services, so that it can reach DEFAULT_GROUP/orders")
	if reply := app.RPC(exportedServer, "first-secret", "tools/list", ""); reply.Status != http.StatusForbidden {
		t.Fatalf("after a preview the server answers %d", reply.Status)
	}

	apptest.Do(app, rnacosExport(t))
	nacos.Set("public/DEFAULT_GROUP/orders", apptest.NacosInstance(api.Listener.Addr().String(), 1, true, true))
	apptest.Do(app, registry.SaveNacos{Nacos: model.Nacos{URL: nacos.URL, Username: apptest.NacosUser, Password: apptest.NacosPassword}})
	for _, key := range []string{"first-secret", "123456"} {
		if text, _ := app.CallTool(exportedServer, key, "find_orders", `{"customer":"c1"}`); text != `POST /customers/c1/orders BACKEND-TOKEN {"customer":"c1"}` {
			t.Errorf("the call gave %s", text)
		}
	}
	const schema = `{"type":"object","properties":{"customer":{"type":"string"},` +
		`"min_items":{"type":"integer","description":"Only orders with this many lines"},` +
		`"tags":{"type":"array","items":{"type":"string"},"maxItems":2,"minItems":1}},"required":["customer"]}`
	if list := app.RPC(exportedServer, "123456", "tools/list", "").Body; !strings.Contains(list, schema) || !strings.Contains(list, `查询订单。\nNewest first.`) {
		t.Errorf("the list is %s", list)
	}

	const customer = "    customer:\n      type: string\n"
	for name, again := range map[string]imports.Import{
		"the same":      rnacosExport(t),
		"another order": rnacosExport(t, customer, "", "  properties:\n", "  properties:\n"+customer),
		"other line ends, own files": {Files: []imports.Upload{
			{Name: "A.YAML", Text: "\uFEFF" + rnacosFile(t, "shop.yaml", "\n", "\r\n")},
			{Name: "b.yml", Text: rnacosFile(t, "shop_find_orders.yaml", "\n", "\r")},
		}},
	} {
		if report := apptest.Do(app, again); report.Unchanged != 4 || len(report.Changes) != 4 {
			t.Errorf("%s gave %+v", name, report)
		}
	}
}

func TestALaterRNacosExportKeepsWhatWasDoneHere(t *testing.T) {
	app := apptest.Start(t)
	apptest.Do(app, rnacosExport(t))
	apptest.Do(app, registry.RevokeKey{KeyRef: registry.KeyRef{Server: exportedServer, Key: "r-nacos-1"}})
	wantRNacosReport(t, apptest.Do(app, rnacosExport(t, "Newest", "Oldest", "'123456'", "third-secret")),
		"changed tool spec", "changed server", "r-nacos-1: it was revoked", "r-nacos-2: the export no longer has it", "created key "+exportedServer+"/r-nacos-3")
	if list := app.RPC(exportedServer, "third-secret", "tools/list", "").Body; !strings.Contains(list, "Oldest") {
		t.Errorf("the list is %s", list)
	}

	_, err := apptest.Try(app, apply.Apply{Config: apptest.Config(t, "servers: [{uniqueKey: '"+exportedServer+"'}]")})
	apptest.WantCode(t, err, model.Conflict, "--force")
	apptest.Do(app, registry.UpdateServer{ServerEdit: registry.ServerEdit{Server: exportedServer}, Name: new("Mine")})
	for _, server := range []string{exportedServer, "nekobot"} {
		wantRNacosReport(t, apptest.Do(app, rnacosExport(t, exportedServer, server, "'123456'", "new-secret")), "skipped server "+server+": it was made or edited")
		if reply := app.RPC(server, "new-secret", "tools/list", ""); reply.Status != http.StatusForbidden {
			t.Errorf("%s took the export's key", server)
		}
	}
	forced := rnacosExport(t)
	forced.Force = true
	wantRNacosReport(t, apptest.Do(app, forced), "changed server")
}

func TestWhatRNacosAllowsAndCatflapDoesNotIsReported(t *testing.T) {
	_, tool, _ := strings.Cut(rnacosFile(t, "shop.yaml"), "tools:\n")
	for want, replace := range map[string][]string{
		`renamed from "查询 orders"`:                  {"find_orders", "查询 orders"},
		"/find_orders: routeRule.url → has no host": {"serviceName: orders", "serviceName: ''"},
		"not in its host or port":                   {"url: /", "url: http://{{host}}/"},
		"an earlier tool of the server":             {"tools:\n", "tools:\n" + tool},
		"/#1: it is empty or holds a space":         {"first-secret", "first secret"},
		"skipped server sse: a unique key":          {exportedServer, "sse"},
	} {
		wantRNacosReport(t, apptest.Do(apptest.Start(t), rnacosExport(t, replace...)), want)
	}
}

func TestABadRNacosExportChangesNothing(t *testing.T) {
	app := apptest.Start(t)
	server, specs := rnacosFile(t, "shop.yaml"), rnacosExport(t).Files[1]
	withServer := func(text string) imports.Import {
		return imports.Import{Files: []imports.Upload{specs, rnacosZip(t, "mcserver", server, text)}}
	}
	for want, input := range map[string]imports.Import{
		"shop/find_orders is missing; import the export of tool specs": {Files: rnacosExport(t).Files[:1]},
		"1.yaml: authKeys is missing":                                  withServer(strings.Split(server, "authKeys")[0]),
		"tools.0.routeRule.convertType is missing":                     withServer(strings.Split(server, "    convertType")[0]),
		"1.yaml: line 2":      withServer(strings.Replace(server, "name:", "title:", 1)),
		"0.yaml: inputSchema": rnacosExport(t, "type: object", "type: array"),
	} {
		if _, err := apptest.Try(app, input); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	_, err := op.Do(t.Context(), app.Ops, &op.Caller{Scopes: model.Editor.Scopes(), Confirmed: true}, rnacosExport(t))
	apptest.WantCode(t, err, model.PermissionDenied, "admin")
	if left := apptest.Do(app, registry.ListToolSpecs{}); left.Total != 0 {
		t.Errorf("refused imports left %+v", left)
	}

	apptest.Do(app.In("team"), rnacosExport(t))
	_, err = apptest.Try(app, rnacosExport(t))
	apptest.WantCode(t, err, model.Conflict, "another server already has the key")
}
