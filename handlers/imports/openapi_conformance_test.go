package imports_test

import (
	"bytes"
	"cmp"
	stdjson "encoding/json"
	"errors"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi2"
	"github.com/getkin/kin-openapi/openapi2conv"
	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"
	"github.com/tidwall/gjson"

	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/formats/openapi"
	"github.com/catflap/catflap/handlers/formats/yamljson"
	"github.com/catflap/catflap/handlers/imports"
)

// TestCallsSatisfyAnIndependentValidator imports each document of a folder, calls every tool with
// invented arguments, and has kin-openapi judge the requests. CATFLAP_OPENAPI_DOCUMENTS names another folder.
func TestCallsSatisfyAnIndependentValidator(t *testing.T) {
	files, err := filepath.Glob(filepath.Join(cmp.Or(os.Getenv("CATFLAP_OPENAPI_DOCUMENTS"), "testdata/openapi"), "*"))
	if len(files) == 0 {
		t.Fatal("there are no documents:", err)
	}
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			content, err := os.ReadFile(file)
			apptest.Check(t, err)
			checkDocument(t, content)
		})
	}
}

func checkDocument(t *testing.T, content []byte) {
	app, api := apptest.Start(t), newAPI(t)
	options := openapi.Options{BaseURL: api.url + "/"}
	report := importDocument(app, string(content), imports.OpenAPIOptions{Options: options})
	tools := listTools(app, newKey(app))

	document, err := openapi.Parse(content)
	apptest.Check(t, err)
	results, _, err := document.Tools(options)
	apptest.Check(t, err)
	reference, operations := loadReference(t, content, results)
	if len(tools)+report.Skipped < operations {
		t.Errorf("%d operations gave %d tools and %d reasons", operations, len(tools), report.Skipped)
	}
	var total verdicts
	for _, result := range results {
		if tool, listed := tools[result.Name]; listed {
			v := checkTool(t, app, api, tool, reference, result.Operation)
			total.accepted, total.misread, total.rejected = total.accepted+v.accepted, total.misread+v.misread, total.rejected+v.rejected
		}
	}
	t.Logf("%d operations: %d tools, %d skipped with a reason; requests: %+v", operations, len(tools), report.Skipped, total)
}

// verdicts counts requests. A misread one is refused only for a known fault of the validator.
type verdicts struct{ accepted, misread, rejected int }

func checkTool(t *testing.T, app *apptest.App, api *api, tool gjson.Result, reference *openapi3.T, operation string) (count verdicts) {
	name, schema := tool.Get("name").Str, tool.Get("inputSchema")
	v := &inventor{Rand: rand.New(rand.NewPCG(1, 2)), root: schema}
	var refusal string
	for attempt := 0; attempt < 40 && count.accepted+count.misread+count.rejected < 4; attempt++ {
		v.optional = []float64{1, 0, 0.5, 0.2}[attempt%4]
		arguments, err := stdjson.Marshal(v.value(schema, 0))
		apptest.Check(t, err)
		if text, refused := app.CallTool(testServer, testKey, name, string(arguments)); refused {
			refusal = text
			continue
		}
		sent := <-api.requests
		faults := judge(t, reference, operation, sent)
		if len(faults) == 0 {
			count.accepted++
		} else if faults = slices.DeleteFunc(faults, func(fault error) bool { return misread(fault, sent.URL.Query()) }); len(faults) == 0 {
			count.misread++
		} else {
			count.rejected++
			t.Errorf("%s with %.600s: %.500v", name, arguments, faults)
		}
	}
	if count == (verdicts{}) {
		t.Errorf("%s took none of the invented arguments: %s", name, refusal)
	}
	return count
}

var pathParameter = regexp.MustCompile(`\\\{([^}]+)\\\}`)

func judge(t *testing.T, reference *openapi3.T, operation string, sent request) openapi3.MultiError {
	method, path, _ := strings.Cut(operation, " ")
	template, _, _ := strings.Cut(regexp.QuoteMeta(path), `\?`)
	values := regexp.MustCompile("^" + pathParameter.ReplaceAllString(template, "([^/]+)") + "$").FindStringSubmatch(sent.URL.EscapedPath())
	if sent.Method != method || values == nil {
		t.Fatalf("%s was sent as %s %s", operation, sent.Method, sent.URL)
	}
	input := &openapi3filter.RequestValidationInput{
		Request: sent.Request, PathParams: map[string]string{},
		Options: &openapi3filter.Options{AuthenticationFunc: openapi3filter.NoopAuthenticationFunc, SkipSettingDefaults: true, MultiError: true},
	}
	for i, name := range pathParameter.FindAllStringSubmatch(template, -1) {
		input.PathParams[strings.ReplaceAll(name[1], `\`, "")], _ = url.PathUnescape(values[i+1])
	}
	item := reference.Paths.Value(path)
	input.Route = &routers.Route{Spec: reference, Path: path, PathItem: item, Method: method, Operation: item.GetOperation(method)}
	sent.Body = io.NopCloser(strings.NewReader(sent.body))
	faults, _ := errors.AsType[openapi3.MultiError](openapi3filter.ValidateRequest(t.Context(), input))
	return faults
}

// kin-openapi reads as null a form's field whose schema has no type at its top. This gives it the
// text, number or boolean that was sent, which it then judges by the schema as it stands.
func init() {
	for _, mediaType := range []string{"application/x-www-form-urlencoded", "multipart/form-data"} {
		decode := openapi3filter.RegisteredBodyDecoder(mediaType)
		openapi3filter.RegisterBodyDecoder(mediaType, func(body io.Reader, header http.Header, schema *openapi3.SchemaRef, encoding openapi3filter.EncodingFn) (any, error) {
			var copied bytes.Buffer
			value, err := decode(io.TeeReader(body, &copied), header, schema, encoding)
			form := &http.Request{Method: http.MethodPost, Header: header, Body: io.NopCloser(&copied)}
			fields, _ := value.(map[string]any)
			for name := range fields {
				if fields[name] != nil {
					continue
				}
				text := form.PostFormValue(name)
				if fields[name] = text; gjson.Valid(text) && schema.Value.Properties[name].Value.VisitJSON(text) != nil {
					fields[name] = gjson.Parse(text).Value()
				}
			}
			return value, err
		})
	}
	openapi3filter.RegisterBodyDecoder("application/sdp", openapi3filter.PlainBodyDecoder)
}

// misread excuses a query parameter with a oneOf whose text does satisfy its schema: kin-openapi
// chooses among the alternatives by their types alone.
func misread(fault error, query url.Values) bool {
	refusal, ok := errors.AsType[*openapi3filter.RequestError](fault)
	if !ok || refusal.Parameter == nil || refusal.Parameter.Schema == nil {
		return false
	}
	schema, values := refusal.Parameter.Schema.Value, query[refusal.Parameter.Name]
	if len(schema.OneOf) == 0 && schema.Items != nil {
		schema = schema.Items.Value
	}
	return len(schema.OneOf) > 0 && len(values) > 0 && !slices.ContainsFunc(values, func(value string) bool { return schema.VisitJSON(value, openapi3.EnableJSONSchema2020()) != nil })
}

// loadReference reads the document with kin-openapi, less the skipped operations, for which it would refuse the whole.
func loadReference(t *testing.T, content []byte, results []openapi.Result) (reference *openapi3.T, operations int) {
	parsed, err := yamljson.Parse(content)
	apptest.Check(t, err)
	var tree map[string]any
	decoder := stdjson.NewDecoder(bytes.NewReader(parsed.JSON))
	decoder.UseNumber()
	apptest.Check(t, decoder.Decode(&tree))
	operations = len(gjson.GetBytes(parsed.JSON, "paths.@values.#.[get,put,post,delete,patch,head,options,trace]|@flatten").Array())
	for _, result := range results {
		method, path, _ := strings.Cut(result.Operation, " ")
		if item, ok := tree["paths"].(map[string]any)[path].(map[string]any); ok && result.Skipped.Text != "" {
			delete(item, strings.ToLower(method))
		}
	}
	encoded, err := stdjson.Marshal(tree)
	apptest.Check(t, err)
	if tree["swagger"] == nil {
		reference, err = openapi3.NewLoader().LoadFromData(encoded)
		apptest.Check(t, err)
		return reference, operations
	}
	var old openapi2.T
	apptest.Check(t, stdjson.Unmarshal(encoded, &old))
	reference, err = openapi2conv.ToV3(&old)
	apptest.Check(t, err)
	// The conversion forgets that Swagger's lists are separated by commas unless they say otherwise.
	for path, item := range old.Paths {
		for method, operation := range item.Operations() {
			for _, p := range operation.Parameters {
				if converted := reference.Paths.Value(path).GetOperation(method).Parameters.GetByInAndName("query", p.Name); converted != nil {
					converted.Explode = new(p.CollectionFormat == "multi")
				}
			}
		}
	}
	return reference, operations
}

type request struct {
	*http.Request
	body string
}

// api answers every request with 200, and hands it over.
type api struct {
	url      string
	requests chan request
}

func newAPI(t *testing.T) *api {
	a := &api{requests: make(chan request, 8)}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		a.requests <- request{r.Clone(t.Context()), string(body)}
		_, _ = io.WriteString(w, `{"access_token":"issued-token"}`)
	}))
	t.Cleanup(server.Close)
	a.url = server.URL
	return a
}
