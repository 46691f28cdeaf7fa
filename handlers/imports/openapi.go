package imports

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/formats/openapi"
	"github.com/catflap/catflap/handlers/op"
	"github.com/catflap/catflap/handlers/registry/apply"
	"github.com/catflap/catflap/handlers/secret"
)

// OpenAPIOptions are the choices for an OpenAPI document.
type OpenAPIOptions struct {
	openapi.Options
	Overwrite bool `json:"overwrite,omitzero" doc:"Replace tools that were made or edited by hand."`
	Rename    bool `json:"rename,omitzero" doc:"Give the tools of an earlier import this prefix, or none if it is empty."`
	Draft     bool `json:"draft,omitzero" doc:"Put the tools in the server's draft, and publish nothing."`
}

// AddHeaders reads headers that are written as Name: value. It never quotes one: it may hold a secret.
func (o *OpenAPIOptions) AddHeaders(lines []string) error {
	for _, line := range lines {
		name, value, ok := strings.Cut(line, ":")
		if !ok {
			return model.Invalid("headers", "imports.bad_header", "should each be written as Name: value")
		}
		if o.Headers == nil {
			o.Headers = map[string]string{}
		}
		o.Headers[strings.TrimSpace(name)] = strings.TrimSpace(value)
	}
	return nil
}

var openAPIFormat = Format{Name: model.Phrasef("imports.format_openapi",
	"OpenAPI documents"), Scope: model.RegistryWrite, Separable: true, Recognise: isOpenAPI, Read: readOpenAPI}

func isOpenAPI(_ *Job, file *File) bool {
	if file.Member("openapi") != nil || file.Member("swagger") != nil {
		return true
	}
	// A page of prose may quote a document, so YAML goes by its name, or by how it begins.
	text, _ := withoutBOM(file.Head())
	if file.namedAsYAML() {
		text, _ = file.Text() // The job reports a file that cannot be read.
	} else if slices.Contains([]string{".md", ".markdown", ".html", ".htm"}, file.Ext()) {
		return false
	}
	return openapi.Looks(text)
}

var (
	notInKey  = regexp.MustCompile(`[^a-z0-9]+`)
	uniqueKey = regexp.MustCompile(`^[A-Za-z0-9_][A-Za-z0-9_.-]{0,127}$`)
)

// serverFor names the server of a document for which none was chosen.
func serverFor(document *openapi.Document, file *File) string {
	for _, name := range []string{document.Title, file.Stem()} {
		name = notInKey.ReplaceAllString(strings.ToLower(name), "-")
		name = strings.Trim(name[:min(len(name), 48)], "-")
		if name != "" && name != "api" && name != "sse" {
			return name
		}
	}
	return "api"
}

func readOpenAPI(ctx context.Context, job *Job, file *File) (Write, error) {
	content, err := file.Bytes()
	if err != nil {
		return nil, err
	}
	document, err := openapi.ParseAt(content, file.location)
	if errors.Is(err, openapi.ErrNoOperations) && file.folder != "" { // It may hold what the others share.
		job.Skip(file, model.PhraseOf(err))
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	options := job.Options.OpenAPI
	options.Source = file.URL
	server := cmp.Or(job.Options.Server, serverFor(document, file))
	if !uniqueKey.MatchString(server) {
		return nil, model.Invalid("server", "imports.bad_server_key",
			"should be at most 128 letters, digits, _, - and .")
	}
	merge := apply.MergeOptions{
		Overwrite: options.Overwrite || job.Options.Force, Rename: options.Rename, Draft: options.Draft,
	}
	merge.Sample, err = db.Get(ctx, job.Store, func(tx *db.Tx) (*model.Binding, error) {
		namespace := job.Caller.Namespace
		return apply.Recall(tx, job.Store.Vault(), namespace, server, document.Title, &options.Options, merge)
	})
	if err != nil {
		return nil, err
	}
	tools, err := apply.ToolsOf(ctx, document, options.Options, server)
	if err != nil {
		return nil, err
	}
	takeParts(job, file, document)
	return func(w *Writer) error {
		merged, err := apply.Merge(w.Registry, w.Tx, w.Caller, server, tools, merge)
		w.ReportAll(merged.Changes)
		w.report.addServer(server, merged.Unpublished)
		return err
	}, nil
}

// takeParts accounts for the files of an imported folder that a document has read as its own.
func takeParts(job *Job, file *File, document *openapi.Document) {
	folder := strings.TrimSuffix(file.Name, file.location.Name)
	for _, name := range document.Parts() {
		part := job.Find(folder + name)
		if part != nil && !isOpenAPI(job, part) {
			job.Skip(part, model.Phrasef("imports.openapi_part", "it was read as a part of %s", file.Name))
		}
	}
}

// fetch makes a file of what a URL holds. Neither its name nor its URL keeps a password or query.
func (s *Service) fetch(ctx context.Context, caller *op.Caller, address string) (*File, error) {
	parsed, err := url.Parse(strings.TrimSpace(address))
	if err != nil || parsed.Host == "" {
		return nil, model.Invalid("url", "imports.bad_url",
			"should be a full URL, as in https://api.example.com/openapi.json")
	}
	content, err := s.Registry.Fetch(ctx, caller, address)
	if err != nil {
		return nil, err
	}
	name := path.Base(path.Join(parsed.Hostname(), path.Clean("/"+parsed.Path)))
	file := InMemory(secret.MaskText(name), content)
	file.URL = (&url.URL{Scheme: parsed.Scheme, Host: parsed.Host, Path: parsed.Path}).String()
	return file, nil
}

type InspectOpenAPI struct {
	URL  string `json:"url,omitzero" doc:"Where the document is."`
	Text string `json:"text,omitzero" doc:"The document itself, in place of a URL."`
	// Source is the document, for a caller that has it as a file.
	Source *File `json:"-"`
}

// OpenAPIOutline is what one needs to know of a document to choose the options of its import.
type OpenAPIOutline struct {
	Title   string           `json:"title"`
	Address string           `json:"address"`
	Server  string           `json:"server"`
	Tags    []openapi.Tag    `json:"tags"`
	Schemes []openapi.Scheme `json:"securitySchemes"`
	// File and Content are the document, so that the console imports exactly what it previewed.
	File    *File  `json:"-"`
	Content []byte `json:"-"`
}

func (InspectOpenAPI) Spec() op.Spec {
	return op.Spec{
		Name: "import_inspect_openapi", Scope: model.RegistryWrite, Effect: op.Reads, MaxText: 16 << 20, Unlogged: true,
		Description: "Get the title, address, tags and security schemes of an OpenAPI document, to choose the " +
			"options of import_files.",
	}
}

func (in InspectOpenAPI) Run(ctx context.Context, s *Service, r *op.Request) (out OpenAPIOutline, err error) {
	switch {
	case in.Source != nil:
		out.File = in.Source
	case in.Text != "":
		out.File = InMemory("openapi", []byte(in.Text))
	case in.URL == "":
		return out, model.Errorf(model.InvalidInput, "imports.no_document", "choose a file or give a URL first")
	default:
		if out.File, err = s.fetch(ctx, r.Caller, in.URL); err != nil {
			return out, err
		}
	}
	if out.Content, err = out.File.read(out.File.Size); err != nil {
		return out, err
	}
	document, err := openapi.Parse(out.Content)
	if err != nil {
		return out, blame(out.File.Name, err)
	}
	out.Title = document.Title
	out.Address = document.Address(out.File.URL)
	out.Server = serverFor(document, out.File)
	out.Tags = document.Tags()
	out.Schemes = document.Schemes
	return out, nil
}
