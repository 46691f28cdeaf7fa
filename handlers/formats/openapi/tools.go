package openapi

import (
	"cmp"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/db/model"
)

const maxToolText = 2000

// NotChosen is the reason given for an operation that Include or Exclude leaves out.
const NotChosen = "not chosen"

// Options say which operations become tools, and how those reach the API.
type Options struct {
	BaseURL     string                `json:"baseUrl,omitzero" doc:"Where the API is, in place of the document's own address."`
	Include     []string              `json:"include,omitempty" doc:"Only these operations: globs of names, tag:NAME, or paths such as GET /pets/*."`
	Exclude     []string              `json:"exclude,omitempty" doc:"Operations to leave out, written as for include."`
	Prefix      string                `json:"prefix,omitzero" doc:"Put before each tool's name."`
	Headers     map[string]string     `json:"headers,omitempty" doc:"Headers added to every request; stored encrypted."`
	Credentials map[string]Credential `json:"credentials,omitempty" doc:"Credentials, by the name of the document's security scheme."`
	// Source is the URL that the document came from, against which its relative addresses resolve.
	Source string `json:"-"`
	// URLSecrets are pieces of BaseURL to store encrypted.
	URLSecrets []string `json:"-"`
}

// Result is what became of one operation.
type Result struct {
	// Operation is its method and path.
	Operation   string
	Name        string
	Description string
	InputSchema jsontext.Value
	Annotations model.Annotations
	// Rule holds its secrets in clear.
	Rule model.RouteRule
	// Skipped says why the operation is not a tool.
	Skipped string
	// Notes tell where the tool differs from the operation.
	Notes []string
}

// Tools converts every operation, in the document's order. The notes concern the document as a whole.
func (d *Document) Tools(options Options) (results []Result, notes []string, err error) {
	if err := d.check(&options); err != nil {
		return nil, nil, err
	}
	include, exclude := compilePatterns(options.Include), compilePatterns(options.Exclude)
	var lacking []string
	unsigned := 0
	for i, name := range d.toolNames(options.Prefix) {
		o := d.operations[i]
		t := &tool{Document: d, operation: o, options: &options, Result: Result{Operation: o.label(), Name: name}}
		included := anyMatches(include, o, name) || len(include) == 0
		switch excluded := anyMatches(exclude, o, name); {
		case !included || excluded:
			t.Skipped = NotChosen
		default:
			base, err := t.baseURL()
			if err != nil {
				return nil, nil, err
			}
			if err := t.build(base); err != nil {
				t.Result = Result{Operation: t.Operation, Name: name, Skipped: err.Error()}
			} else if len(t.lacks) > 0 {
				lacking, unsigned = union(lacking, t.lacks), unsigned+1
			}
		}
		results = append(results, t.Result)
	}
	for _, p := range slices.Concat(include, exclude) {
		if !p.matched {
			notes = append(notes, fmt.Sprintf("%q matches no operation", p.text))
		}
	}
	if unsigned > 0 {
		notes = append(notes, fmt.Sprintf("credentials were not given for %d of its operations, which ask for %s", unsigned, strings.Join(lacking, " or ")))
	}
	return append(results, d.unread...), notes, nil
}

func (d *Document) check(options *Options) error {
	if !safePrefix.MatchString(options.Prefix) {
		return model.Invalid("prefix", "should be at most 32 letters, digits, _, - and .")
	}
	if options.BaseURL = strings.TrimSpace(options.BaseURL); options.BaseURL != "" && !isAbsolute(options.BaseURL) {
		return model.Invalid("baseUrl", "should be a full URL, as in https://api.example.com/v1")
	}
	return d.checkCredentials(options)
}

func isAbsolute(address string) bool {
	parsed, err := url.Parse(address)
	return err == nil && parsed.Hostname() != "" && (parsed.Scheme == "http" || parsed.Scheme == "https")
}

// tool is an operation on its way to being a Result.
type tool struct {
	*Document
	*operation
	Result
	options   *Options
	arguments []argument
	// others is the schema of arguments beyond those named, which go in the body; nil refuses them.
	others *schema
	// supplied holds the places that credentials and headers fill, so that no argument is asked for them.
	supplied map[model.Placement]bool
	query    []string
	// lacks names the schemes for which credentials are missing.
	lacks []string
}

func (t *tool) note(format string, args ...any) {
	t.Notes = append(t.Notes, fmt.Sprintf(format, args...))
}

func (t *tool) build(base string) error {
	t.Rule = model.RouteRule{Method: t.method, ConvertType: model.ConvertURL, Accept: t.accept(), URLSecrets: slices.Clone(t.options.URLSecrets)}
	t.authenticate(base)
	parameters, err := t.parameters()
	if err != nil {
		return err
	}
	if err := t.addParameters(parameters); err != nil {
		return err
	}
	if err := t.addBody(parameters); err != nil {
		return err
	}
	var cut bool
	if t.InputSchema, cut, err = t.writeSchema(t.nameArguments()); err != nil {
		return err
	}
	if cut {
		t.note("its schema is over %d KiB, so the deepest parts are given by their type alone", schemaBudget>>10)
	}
	t.Rule.URL = t.address(base)
	t.describe()
	return nil
}

func (t *tool) describe() {
	summary := strings.TrimSpace(cmp.Or(t.fields["summary"].String(), t.item["summary"].String()))
	t.Description = strings.TrimSpace(t.fields["description"].String())
	if !strings.Contains(letters(t.Description), letters(summary)) {
		t.Description = summary + "\n" + t.Description
	}
	if t.Description = cmp.Or(brief(t.Description, maxToolText), t.label()); t.fields["deprecated"].Bool() {
		t.Description = "Deprecated. " + t.Description
	}
	// A POST may add or destroy, and clients take a missing hint to mean that it destroys.
	t.Annotations.ReadOnly = new(false)
	switch t.method {
	case "GET", "HEAD", "OPTIONS", "QUERY":
		t.Annotations.ReadOnly = new(true)
	case "PUT", "DELETE":
		t.Annotations.Destructive, t.Annotations.Idempotent = new(true), new(true)
	case "PATCH":
		t.Annotations.Destructive = new(true)
	}
}

// accept asks for JSON where the API could answer in something else too.
func (t *tool) accept() string {
	offered := texts(t.inherited("produces"))
	for status, response := range members(t.fields["responses"]) {
		if response, err := t.follow(response); err == nil && strings.HasPrefix(status, "2") {
			for mediaType := range members(response.Get("content")) {
				offered = append(offered, mediaType)
			}
		}
	}
	isPlainJSON := func(mediaType string) bool { return mediaType == "application/json" }
	if slices.ContainsFunc(offered, isPlainJSON) && len(slices.DeleteFunc(offered, isPlainJSON)) > 0 {
		return "application/json, */*;q=0.5"
	}
	return ""
}

var placeholder = regexp.MustCompile(`\{([^{}]+)\}`)

// Address is where the document says that its API is. It may be relative, or empty.
func (d *Document) Address(source string) string {
	return resolve(source, (&tool{Document: d, operation: &operation{}}).declaredAddress(source))
}

func (t *tool) declaredAddress(source string) string {
	if !t.swagger {
		server := t.inherited("servers").Get("0")
		variables := objectOf(server.Get("variables"))
		return placeholder.ReplaceAllStringFunc(server.Get("url").String(), func(name string) string {
			return cmp.Or(variables[name[1:len(name)-1]].Get("default").String(), name)
		})
	}
	host, path := t.root["host"].String(), "/"+strings.TrimPrefix(t.root["basePath"].String(), "/")
	switch schemes := texts(t.inherited("schemes")); {
	case host == "":
		return path
	case slices.Contains(schemes, "https"):
		return "https://" + host + path
	case slices.Contains(schemes, "http"), strings.HasPrefix(source, "http:"):
		return "http://" + host + path
	default:
		return "https://" + host + path
	}
}

// resolve makes an address absolute, where it can. It leaves behind the password that base may have.
func resolve(base, address string) string {
	if from, err := url.Parse(base); err == nil && base != "" {
		from.User = nil
		if resolved, err := from.Parse(cmp.Or(address, "/")); err == nil {
			return resolved.String()
		}
	}
	return address
}

func (t *tool) baseURL() (string, error) {
	declared, given := t.declaredAddress(t.options.Source), t.options.BaseURL
	if given == "" {
		address := resolve(t.options.Source, declared)
		if !isAbsolute(address) || strings.Contains(address, "{") {
			return "", model.Invalid("baseUrl", "is required, because the document does not give the API's full address")
		}
		return address, nil
	}
	// A bare host stands for the host alone where the document gives the path apart from it.
	if t.swagger {
		declared = "/" + strings.TrimPrefix(t.root["basePath"].String(), "/")
	}
	if parsed, _ := url.Parse(given); parsed.Path == "" && parsed.RawQuery == "" && strings.HasPrefix(declared, "/") && !strings.HasPrefix(declared, "//") {
		return given + declared, nil
	}
	return given, nil
}

// address joins the base, the path with its arguments, and the queries that any of them has.
func (t *tool) address(base string) string {
	path := placeholder.ReplaceAllStringFunc(t.path, func(name string) string {
		at := slices.IndexFunc(t.arguments, func(a argument) bool { return a.In == model.InPath && "{"+a.Name+"}" == name })
		return "{{" + t.arguments[at].name + "}}"
	})
	path, _, _ = strings.Cut(path, "#")
	path, pathQuery, _ := strings.Cut(path, "?")
	base, baseQuery, _ := strings.Cut(base, "?")
	query := slices.DeleteFunc(append([]string{baseQuery, pathQuery}, t.query...), func(pair string) bool { return pair == "" })
	address := strings.TrimRight(base, "/") + "/" + strings.TrimPrefix(path, "/")
	if len(query) > 0 {
		address += "?" + strings.Join(query, "&")
	}
	return address
}
