package openapi

import (
	"cmp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/db/model"
)

const maxToolText = 2000

// NotChosen is the reason given for an operation that Include or Exclude leaves out.
var NotChosen = notChosen.Text

var notChosen = model.Phrasef("openapi.not_chosen", "not chosen")

// Options say which operations become tools, and how those reach the API.
type Options struct {
	BaseURL        string                `json:"baseUrl,omitzero" doc:"Where the API is, in place of the document's own address."`
	Include        []string              `json:"include,omitempty" doc:"Only these operations: globs of names, tag:NAME, or paths such as GET /pets/*."`
	Exclude        []string              `json:"exclude,omitempty" doc:"Operations to leave out, written as for include."`
	Prefix         string                `json:"prefix,omitzero" doc:"Put before each tool's name."`
	Headers        map[string]string     `json:"headers,omitempty" doc:"Headers added to every request; stored encrypted."`
	Credentials    map[string]Credential `json:"credentials,omitempty" doc:"Credentials, by the name of the document's security scheme."`
	Connection     string                `json:"connection,omitzero" doc:"Send each caller's credential for this connection."`
	ForwardHeaders []string              `json:"forwardHeaders,omitempty" doc:"The caller's headers that are passed on."`
	TLS            *model.TLS            `json:"tls,omitzero" doc:"A client certificate to present, or a private CA to trust."`
	Timeout        model.Duration        `json:"timeout,omitzero" doc:"How long each tool waits for its reply, such as 2m."`
	Plain          []string              `json:"plain,omitempty" doc:"What is no secret, and so stays in results: names of headers or query parameters, or pieces of the URL."`
	// Source is the URL that the document came from, against which its relative addresses resolve.
	Source string `json:"-"`
	// URLSecrets are pieces of BaseURL to store encrypted.
	URLSecrets []string `json:"-"`
	// Earlier holds, by the OriginalName of each tool, the settings that stay unless others are given.
	Earlier map[string]Earlier `json:"-"`
}

// Result is what became of one operation.
type Result struct {
	// Operation is its method and path.
	Operation string
	Name      string
	// OriginalName is what Name would be with no prefix.
	OriginalName string
	Description  string
	InputSchema  jsontext.Value
	Annotations  model.Annotations
	// Rule holds its secrets in clear.
	Rule model.RouteRule
	// BaseURL is the one that was given for it, now or earlier.
	BaseURL string
	// Skipped says why the operation is not a tool.
	Skipped model.Phrase
	// Notes tell where the tool differs from the operation.
	Notes []model.Phrase
}

// Tools converts every operation, in the document's order. The notes concern the document as a whole.
func (d *Document) Tools(options Options) (results []Result, notes []model.Phrase, err error) {
	if err := d.check(&options); err != nil {
		return nil, nil, err
	}
	include := compilePatterns(options.Include)
	exclude := compilePatterns(options.Exclude)
	var missing []model.Phrase
	unauthenticated := 0
	originals := d.toolNames("")
	for i, name := range d.toolNames(options.Prefix) {
		o := d.operations[i]
		t := &tool{Document: d, operation: o, Result: Result{Operation: o.label(), Name: name}}
		t.options, t.earlier = options.forTool(originals[i])
		t.BaseURL = t.options.BaseURL
		included := anyMatches(include, o, name) || len(include) == 0
		excluded := anyMatches(exclude, o, name)
		switch {
		case !included || excluded:
			t.Skipped = notChosen
		case t.hasIncompleteAddressOfItsOwn():
			t.Skipped = model.Phrasef("openapi.own_address",
				"it has an incomplete address of its own; import it separately, with baseUrl")
		default:
			base, err := t.baseURL()
			if err != nil {
				return nil, nil, err
			}
			if err := t.build(base); err != nil {
				t.Result = Result{Operation: t.Operation, Name: name, Skipped: model.PhraseOf(err)}
			} else if len(t.missingSchemes) > 0 && options.Connection == "" {
				missing = appendNew(missing, t.missingSchemes)
				unauthenticated++
			}
		}
		t.OriginalName = originals[i]
		results = append(results, t.Result)
	}
	for _, p := range slices.Concat(include, exclude) {
		if !p.matched {
			notes = append(notes, model.Phrasef("openapi.unmatched_pattern", "%q matches no operation", p.text))
		}
	}
	notes = append(notes, d.bareTokenNotes(&options)...)
	if d.strayNullable {
		notes = append(notes, model.Phrasef("openapi.stray_nullable",
			`"nullable" is ignored, because OpenAPI has not had it since 3.1; `+
				`to allow null, add "null" to a field's type`))
	}
	if unauthenticated > 0 {
		notes = append(notes, model.Phrasef("openapi.missing_credentials",
			"credentials were not given for %d of its operations, which ask for %s", unauthenticated, oneOf(missing)))
	}
	return append(results, d.unread...), notes, nil
}

// appendNew adds the phrases that list does not have yet.
func appendNew(list, more []model.Phrase) []model.Phrase {
	for _, phrase := range more {
		if !slices.ContainsFunc(list, func(other model.Phrase) bool { return other.Text == phrase.Text }) {
			list = append(list, phrase)
		}
	}
	return list
}

func (d *Document) check(options *Options) error {
	if !safePrefix.MatchString(options.Prefix) {
		return model.Invalid("prefix", "openapi.bad_prefix", "should be at most 32 letters, digits, _, - and .")
	}
	if options.Timeout < 0 {
		return model.Invalid("timeout", "openapi.negative_timeout", "must not be negative")
	}
	options.BaseURL = strings.TrimSpace(options.BaseURL)
	if options.BaseURL != "" && !isAbsolute(options.BaseURL) {
		return model.Invalid("baseUrl", "openapi.bad_base_url",
			"should be a full URL, as in https://api.example.com/v1")
	}
	return d.checkCredentials(options)
}

// tool is an operation that is being converted into a Result.
type tool struct {
	*Document
	*operation
	Result
	options   *Options
	earlier   Earlier
	arguments []argument
	// others is the schema of arguments beyond those named, which go in the body; nil refuses them.
	others *schema
	// supplied holds the places that credentials and headers fill, so that no argument is asked for them.
	supplied map[model.Placement]bool
	query    []string
	// defaults are the members of the route's defaults, as JSON.
	defaults []string
	// missingSchemes names the schemes for which credentials are missing.
	missingSchemes []model.Phrase
}

func (t *tool) note(id model.MessageID, format string, args ...any) {
	t.Notes = append(t.Notes, model.Phrasef(id, format, args...))
}

func (t *tool) build(base string) error {
	t.Rule = model.RouteRule{
		Method: t.method, ConvertType: model.ConvertURL, Accept: t.accept(), Tags: t.tags,
		URLSecrets: slices.Clone(t.options.URLSecrets), Connection: t.options.Connection,
		ForwardHeaders: slices.Clone(t.options.ForwardHeaders), TLS: t.options.TLS.Tidy(), Timeout: t.options.Timeout,
	}
	t.authenticate(base)
	t.keepHeaders(base)
	parameters, err := t.parameters()
	if err != nil {
		return err
	}
	if err := t.addParameters(parameters, base); err != nil {
		return err
	}
	if err := t.addBody(parameters); err != nil {
		return err
	}
	t.dropRepeatedOptions()
	var cut bool
	t.InputSchema, cut, err = t.writeSchema(t.nameArguments())
	if err != nil {
		return err
	}
	if cut {
		t.note("openapi.schema_cut",
			"its schema is over %d KiB, so the deepest parts are given by their type alone", schemaBudget>>10)
	}
	if t.Rule.Defaults, err = t.defaultsObject(); err != nil {
		return err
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
	t.Description = cmp.Or(brief(t.Description, maxToolText), t.label())
	if t.fields["deprecated"].Bool() {
		t.Description = "Deprecated. " + t.Description
	}
	// A POST may add or destroy, and clients take a missing hint to mean that it destroys.
	t.Annotations.ReadOnly = new(t.reads())
	switch t.method {
	case "PUT", "DELETE":
		t.Annotations.Destructive = new(true)
		t.Annotations.Idempotent = new(true)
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
