package imports_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/tidwall/gjson"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/formats/openapi"
	"github.com/catflap/catflap/handlers/imports"
	"github.com/catflap/catflap/handlers/registry"
	"github.com/catflap/catflap/handlers/registry/apply"
)

const (
	testServer = "api"
	testKey    = "a-key-to-the-imported-server"
)

func documentImport(document string, options imports.OpenAPIOptions) imports.Import {
	return imports.Import{
		Sources: []*imports.File{imports.InMemory("API.YAML", []byte(document))}, Options: imports.Options{Server: testServer, OpenAPI: options},
	}
}

func importDocument(app *apptest.App, document string, options imports.OpenAPIOptions) imports.Report {
	return apptest.Do(app, documentImport(document, options))
}

func newKey(app *apptest.App) string {
	apptest.Do(app, registry.CreateKey{ServerRef: registry.ServerRef{Server: testServer}, KeyDefinition: registry.KeyDefinition{Name: "test", Secret: testKey}})
	return testKey
}

func listTools(app *apptest.App, key string) map[string]gjson.Result {
	tools := map[string]gjson.Result{}
	for _, tool := range gjson.Get(app.RPC(testServer, key, "tools/list", "").Body, "result.tools").Array() {
		tools[tool.Get("name").Str] = tool
	}
	return tools
}

func fixture(t *testing.T, name string) string {
	content, err := os.ReadFile("testdata/openapi/" + name)
	apptest.Check(t, err)
	return string(content)
}

func wantLine(t *testing.T, report imports.Report, name string, action imports.Action, reason string) {
	t.Helper()
	for _, change := range report.Changes {
		if change.Name == name && change.Action == action && strings.Contains(change.Reason, reason) {
			return
		}
	}
	t.Errorf("no line says that %s was %s (%s) in %+v", name, action, reason, report.Changes)
}

func (a *api) call(t *testing.T, app *apptest.App, tool, arguments string) request {
	t.Helper()
	if text, failed := app.CallTool(testServer, testKey, tool, arguments); failed {
		t.Fatalf("%s failed: %s", tool, text)
	}
	return <-a.requests
}

func TestOperationsAreSentAsTheirDocumentSays(t *testing.T) {
	app, api := apptest.Start(t), newAPI(t)
	options := imports.OpenAPIOptions{Options: openapi.Options{BaseURL: api.url}}
	importDocument(app, strings.Replace(fixture(t, "depot-3.0.yaml"), "sent, null]", "sent]", 1), options)
	importDocument(app, fixture(t, "garden-2.0.yaml"), options)
	newKey(app)
	const nested = `{"id":1,"code":"AA-111","inside":[{"id":2,"code":"AA-222","inside":[{"id":9007199254740993,"code":"AA-333"}]}]}`
	for name, c := range map[string]struct{ tool, arguments, target, body string }{
		"three levels of a recursive allOf": {"createParcel", nested, "/parcels", nested},
		"null in a nullable enum":           {"createParcel", `{"id":1,"code":"AA-111","state":null}`, "/parcels", `{"id":1,"code":"AA-111","state":null}`},
		"id in the path and the body":       {"replaceParcel", `{"path_id":7,"id":8,"code":"AA-111"}`, "/parcels/7", `{"id":8,"code":"AA-111"}`},
		"an array for a body":               {"deleteParcels", `{"body":[1,2]}`, "/parcels", `[1,2]`},
		"basePath and a body parameter":     {"addBed", `{"name":"north","rows":[1,2],"crops":["a","b"]}`, "/v2/beds?rows=1,2&crops=a&crops=b", `{"name":"north"}`},
		"bytes for a body":                  {"uploadLabel", `{"id":3,"body":"AAH/"}`, "/labels/.3", "\x00\x01\xff"},
		"a form":                            {"post_shifts", `{"who":"a b","days":[1,2]}`, "/shifts", "who=a%20b&days=1,2"},
		"a name that no model may use":      {"listParcels", `{"shift":"day","page_limit":5,"size":{"width":2}}`, "/parcels?page%5Blimit%5D=5&size%5Bwidth%5D=2", ""},
	} {
		if sent := api.call(t, app, c.tool, c.arguments); sent.RequestURI != c.target || sent.body != c.body {
			t.Errorf("%s: sent %s with %q", name, sent.RequestURI, sent.body)
		}
	}
	for arguments, want := range map[string]string{
		`{"code":"AA-111"}`: "id → is required", `{"id":1}`: "code → is required", `{"id":1,"code":"AA-111","cdoe":1}`: "cdoe → is not a known field",
		`{"id":1,"code":"AA-111","inside":[{"id":2,"code":"AA-222","inside":[{"id":3}]}]}`: "inside.0.inside.0.code → is required",
	} {
		if text, failed := app.CallTool(testServer, testKey, "createParcel", arguments); !failed || !strings.Contains(text, want) {
			t.Errorf("%s gave %q, want %q", arguments, text, want)
		}
	}
}

func TestImportingAgainKeepsWorkDoneByHand(t *testing.T) {
	app, depot, none := apptest.Start(t), fixture(t, "depot-3.0.yaml"), imports.OpenAPIOptions{}
	first := importDocument(app, depot, none)
	wantLine(t, first, "broken (GET /broken)", imports.Skipped, "leads outside the document")
	if again := importDocument(app, depot, none); again.Created+again.Changed != 0 {
		t.Errorf("the second import changed something: %+v", again)
	}

	edit := registry.ServerEdit{Server: testServer}
	for _, name := range []string{"createParcel", "mine"} {
		apptest.Do(app, registry.SaveToolSpec{SpecDefinition: registry.SpecDefinition{Group: testServer, Name: name, Description: "By hand"}})
	}
	apptest.Do(app, registry.SetServerTool{ServerEdit: edit, Binding: model.Binding{ToolGroup: testServer, ToolName: "mine", RouteRule: &model.RouteRule{URL: "https://a.example"}}})
	slower := apptest.Do(app, registry.GetServer{ServerRef: registry.ServerRef{Server: testServer}}).Draft[2]
	slower.RouteRule.Timeout = 1e9
	apptest.Do(app, registry.SetServerTool{ServerEdit: edit, Binding: slower})

	newer := strings.NewReplacer("List parcels", "Find parcels", "scanLabel", "readLabel").Replace(depot)
	preview := documentImport(newer, none)
	preview.DryRun = true
	for _, report := range []imports.Report{apptest.Do(app, preview), importDocument(app, newer, none)} {
		wantLine(t, report, "listParcels", imports.Changed, "new description")
		wantLine(t, report, "readLabel", imports.Created, "")
		wantLine(t, report, "scanLabel", imports.Skipped, "it is kept")
		wantLine(t, report, "createParcel", imports.Skipped, "edited by hand")
		wantLine(t, report, slower.ToolName, imports.Skipped, "edited by hand")
		wantLine(t, report, testServer, imports.Changed, "not published")
	}
	if tools := listTools(app, newKey(app)); tools["mine"].Exists() || tools["readLabel"].Exists() {
		t.Error("the import published someone's draft")
	}
	apptest.Do(app, registry.PublishServer{ServerEdit: edit})
	if tools := listTools(app, testKey); len(tools) != 9 || tools["listParcels"].Get("description").Str != "Find parcels" {
		t.Errorf("the tools are %v", tools)
	}
	wantLine(t, importDocument(app, strings.Replace(newer, "title: Depot", "title: Other", 1), none), "listParcels", imports.Skipped, "another title")
	wantLine(t, importDocument(app, newer, imports.OpenAPIOptions{Overwrite: true}), slower.ToolName, imports.Changed, "new route")
}

func TestCredentialsAreSealedAndOutliveAnImport(t *testing.T) {
	app, api, depot := apptest.Start(t), newAPI(t), fixture(t, "depot-3.0.yaml")
	options := openapi.Options{BaseURL: api.url, Headers: map[string]string{"x-tenant": "hush-tenant"}, Credentials: map[string]openapi.Credential{
		"key": {Token: "hush key"}, "robot": {ClientID: "r2", ClientSecret: "hush-client"},
	}}
	importDocument(app, depot, imports.OpenAPIOptions{Options: options})
	newKey(app)
	if again := importDocument(app, depot, imports.OpenAPIOptions{Options: openapi.Options{BaseURL: api.url}}); again.Changed != 0 {
		t.Errorf("an import without credentials changed %+v", again.Changes)
	}
	if sent := api.call(t, app, "deleteParcels", `{"body":[]}`); sent.URL.Query().Get("k") != "hush key" || sent.Header.Get("X-Tenant") != "hush-tenant" {
		t.Errorf("sent %s with %v", sent.URL, sent.Header)
	}
	asked := api.call(t, app, "post_shifts", `{"who":"me"}`)
	if _, secret, _ := asked.BasicAuth(); asked.URL.Path != "/token" || secret != "hush-client" || asked.body != "grant_type=client_credentials&scope=shifts" {
		t.Errorf("asked %s for a token with %q", asked.URL, asked.body)
	}
	if sent := <-api.requests; sent.Header.Get("Authorization") != "Bearer issued-token" || sent.URL.RawQuery != "" {
		t.Errorf("sent %s with %v", sent.URL, sent.Header)
	}
	config := apptest.Do(app, apply.Export{}).Config
	if exported, _ := json.Marshal(config); strings.Contains(string(exported), "hush") {
		t.Errorf("the export holds a secret: %s", exported)
	}
	apptest.Do(app, apply.Apply{Config: config, DryRun: true})
	config.Servers[1].Tools[6].RouteRule.OAuth.TokenURL = "https://elsewhere.example/token"
	_, err := apptest.Try(app, apply.Apply{Config: config, Force: true})
	apptest.WantCode(t, err, model.InvalidInput, "oauth.clientSecret → is masked")

	other := newAPI(t)
	moved := importDocument(app, depot, imports.OpenAPIOptions{Options: openapi.Options{BaseURL: other.url}})
	wantLine(t, moved, "deleteParcels", imports.Changed, "none of the credentials")
	if sent := other.call(t, app, "deleteParcels", `{"body":[]}`); sent.URL.RawQuery != "" || sent.Header.Get("X-Tenant") != "" {
		t.Errorf("another host was sent %s with %v", sent.URL, sent.Header)
	}
}

func TestADocumentIsFetchedAndItsAddressResolved(t *testing.T) {
	app := apptest.Start(t)
	site := httptest.NewServer(http.FileServer(http.Dir("testdata")))
	defer site.Close()
	input := imports.Import{URLs: []string{site.URL + "/openapi/choir-3.1.json?token=hush"}}
	wantLine(t, apptest.Do(app, input), "choir-3-1", imports.Created, "")
	if rule := apptest.Do(app, registry.GetServer{ServerRef: registry.ServerRef{Server: "choir-3-1"}}).Live[1].RouteRule; rule.URL != site.URL+"/api/songs" {
		t.Errorf("the route is %s", rule.URL)
	}
	app.Admin.Scopes = model.Scopes{model.WebWrite, model.RegistryWrite}
	_, err := apptest.Try(app, input)
	apptest.WantCode(t, err, model.PermissionDenied, "reading a URL")
}

func TestABadDocumentOrOptionChangesNothing(t *testing.T) {
	app, choir := apptest.Start(t), fixture(t, "choir-3.1.json")
	base := "https://a.example"
	for want, c := range map[string]struct {
		document string
		options  openapi.Options
	}{
		"baseUrl → is required":                {choir, openapi.Options{}},
		"not valid JSON or YAML":               {choir[:900], openapi.Options{BaseURL: base}},
		`"tag:typo" matches no operation`:      {choir, openapi.Options{BaseURL: base, Include: []string{"tag:typo"}}},
		"headers → has a line break":           {choir, openapi.Options{BaseURL: base, Headers: map[string]string{"A": "b\nc"}}},
		"credentials.key → is not a security ": {choir, openapi.Options{BaseURL: base, Credentials: map[string]openapi.Credential{"key": {Token: "t"}}}},
	} {
		input := documentImport(c.document, imports.OpenAPIOptions{Options: c.options})
		_, err := apptest.Try(app, input)
		apptest.WantCode(t, err, model.InvalidInput, want)
	}
	if specs := apptest.Do(app, registry.ListToolSpecs{}); specs.Total != 0 {
		t.Errorf("%d tool specs were left behind", specs.Total)
	}
}

const uploads = `openapi: 3.1.0
paths:
  /a:
    post:
      operationId: upload
      requestBody:
        content:
          multipart/form-data:
            schema:
              properties:
                scan: {}
                photo: {type: string, contentMediaType: image/png}
                pages: {oneOf: [{type: string, format: binary}, {type: array, items: {type: string, format: binary}}]}
                offer: {type: string}
                sizes: {type: array, items: {type: object}}
                order: {type: object}
                count: {type: integer}
            encoding:
              scan: {contentType: "image/png, image/gif"}
              photo: {contentType: image/*}
              offer: {contentType: application/sdp}
              order: {contentType: application/xml}
              count: {contentType: application/json}
`

func TestEachPartHasTheTypeThatItsDocumentGives(t *testing.T) {
	app, api := apptest.Start(t), newAPI(t)
	wantLine(t, importDocument(app, uploads, imports.OpenAPIOptions{Options: openapi.Options{BaseURL: api.url}}), "upload", imports.Created, `"order" is application/xml`)
	newKey(app)
	for arguments, want := range map[string]string{
		`{"scan":"R0lGODlh"}`:                     "image/gif GIF89a;",
		`{"scan":"YQ=="}`:                         "image/png a;",
		`{"photo":"data:image/avif;base64,YQ=="}`: "image/avif a;",
		`{"pages":["AAE=","AAI="]}`:               "application/octet-stream \x00\x01;application/octet-stream \x00\x02;",
		`{"offer":"v=0","count":7}`:               "application/sdp v=0;application/json 7;",
		`{"sizes":[{"a":1},{"a":2}]}`:             `application/json {"a":1};application/json {"a":2};`,
		`{"order":"<a/>"}`:                        "application/xml <a/>;",
	} {
		sent := api.call(t, app, "upload", arguments)
		sent.Body = io.NopCloser(strings.NewReader(sent.body))
		parts, err := sent.MultipartReader()
		apptest.Check(t, err)
		got := ""
		for part, err := parts.NextPart(); err == nil; part, err = parts.NextPart() {
			content, _ := io.ReadAll(part)
			got += part.Header.Get("Content-Type") + " " + string(content) + ";"
		}
		equal(t, arguments, got, want)
	}
	if text, failed := app.CallTool(testServer, testKey, "upload", `{"photo":"YQ=="}`); !failed || !strings.Contains(text, "photo → should be a file of type image/*") {
		t.Errorf("a text for a picture gave %q", text)
	}
}

func TestARequiredObjectIsNeverSentAsNothing(t *testing.T) {
	app, api := apptest.Start(t), newAPI(t)
	importDocument(app, `openapi: 3.0.3
paths: {/a: {post: {operationId: find,
  parameters: [{name: by, in: query, required: true, schema: {type: object}}, {name: near, in: query, style: deepObject, schema: {type: object}}],
  requestBody: {content: {application/x-www-form-urlencoded: {
    schema: {required: [tags], properties: {tags: {type: object}}}, encoding: {tags: {style: deepObject}}}}}}}}`,
		imports.OpenAPIOptions{Options: openapi.Options{BaseURL: api.url}})
	newKey(app)
	for arguments, blamed := range map[string]string{
		`{"by":{},"tags":{"a":1}}`: "by →", `{"by":{"a":{}},"tags":{"a":1}}`: "by → is required", `{"by":{"a":{"b":null},"c":[]},"tags":{"a":1}}`: "by → is required",
		`{"by":{"a":1},"tags":{}}`: "tags →", `{"by":{"a":1},"tags":{"a":[]}}`: "tags → is required",
	} {
		if text, failed := app.CallTool(testServer, testKey, "find", arguments); !failed || !strings.Contains(text, blamed) {
			t.Errorf("%s gave %q", arguments, text)
		}
	}
	equal(t, "the target", api.call(t, app, "find", `{"by":{"a":{},"b":""},"near":{"a":{}},"tags":{"a":1}}`).RequestURI, "/a?b=")
}

func TestADocumentsSlipsCostNoTool(t *testing.T) {
	app := apptest.Start(t)
	document := `openapi: 3.1.0
servers: [{url: "https://a.example"}]
components: {securitySchemes: {key: {type: apiKey, in: path, name: token}}}
paths: {"/{token}": {post: {operationId: send, requestBody: {content: {application/json: {schema: {properties: {
  a: {type: string, nullable: true, maxLength: -1, minLength: 1.5}, b: {dependentRequired: {x: y}}}}}}}}}}`
	wantLine(t, importDocument(app, document, imports.OpenAPIOptions{}), testServer, imports.Created, "")
	equal(t, "the properties", listTools(app, newKey(app))["send"].Get("inputSchema.properties").Raw, `{"token":{"type":"string"},"a":{"type":"string"},"b":{}}`)
	_, err := apptest.Try(app, documentImport(document, imports.OpenAPIOptions{Options: openapi.Options{Credentials: map[string]openapi.Credential{"key": {Token: "t"}}}}))
	apptest.WantCode(t, err, model.InvalidInput, "cannot sign in with")
}

func TestANoteOnTheDocumentIsNotCounted(t *testing.T) {
	report := importDocument(apptest.Start(t), `{"openapi":"3.0.3","info":{"title":"Shop","version":"1"},"servers":[{"url":"http://127.0.0.1:9"}],
		"security":[{"token":[]}],"components":{"securitySchemes":{"token":{"type":"http","scheme":"bearer"}}},
		"paths":{"/orders":{"get":{"operationId":"list","responses":{}}}}}`, imports.OpenAPIOptions{})
	noted := slices.ContainsFunc(report.Changes, func(c imports.Change) bool { return c.Action == imports.Noted })
	if !noted || report.Created != 2 || report.Changed+report.Unchanged+report.Skipped != 0 {
		t.Errorf("got %+v", report)
	}
}
