package console

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"io"
	"strings"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/formats/openapi"
	"github.com/catflap/catflap/handlers/imports"
	"github.com/catflap/catflap/web"
)

// openAPIForm is the second step's form. It carries the document, so that the one imported is the
// one previewed, whatever its URL serves by then, and no node has to remember it.
type openAPIForm struct {
	imports.Options
	DryRun   bool                 `json:"dryRun"`
	Name     string               `json:"name"`
	Source   string               `json:"source"`
	Document string               `json:"document"`
	Tags     []string             `json:"tags"`
	Headers  []string             `json:"headers"`
	Schemes  []openapi.Credential `json:"schemes"`
}

func chooseOpenAPI(v *visit) error {
	f := web.FormOf(nil)
	input := imports.InspectOpenAPI{}
	if !v.decode(f, &input) {
		return v.render(web.ChooseOpenAPIPage(f))
	}
	file, header, err := v.r.FormFile("file")
	if err == nil {
		defer file.Close()
		content, err := io.ReadAll(file)
		if err != nil {
			return err
		}
		input.Source = imports.InMemory(header.Filename, content)
	}
	outline, err := do(v, input)
	if !v.accept(f, err) {
		return v.render(web.ChooseOpenAPIPage(f))
	}
	next := openAPIForm{Name: outline.File.Name, Source: outline.File.URL, Document: pack(outline.Content)}
	next.Server = v.query("server")
	if next.Server == "" {
		next.Server = outline.Server
	}
	return v.render(web.OpenAPIOptionsPage(web.FormOf(next), &outline, nil))
}

func importOpenAPI(v *visit) error {
	f := web.FormOf(nil)
	posted := openAPIForm{}
	decoded := v.decode(f, &posted)
	content, err := unpack(posted.Document)
	if err != nil {
		return model.Errorf(
			model.InvalidInput,
			"console.document_lost",
			"the form has lost its document; choose it again",
		)
	}
	file := imports.InMemory(posted.Name, content)
	file.URL = posted.Source
	outline, err := do(v, imports.InspectOpenAPI{Source: file})
	if err != nil {
		return err
	}
	posted.OpenAPI.Draft = !v.r.PostForm.Has("publish")
	var report *imports.Report
	if decoded && v.accept(f, posted.complete(outline.Schemes)) {
		result, err := do(
			v,
			imports.Import{Sources: []*imports.File{file}, DryRun: posted.DryRun, Options: posted.Options},
		)
		if v.accept(f, err) {
			report = &result
		}
	}
	if v.fromScript() {
		return v.render(web.OpenAPIResult(f, report))
	}
	return v.render(web.OpenAPIOptionsPage(f, &outline, report))
}

// complete turns the controls that are not shaped like the options into them.
func (posted *openAPIForm) complete(schemes []openapi.Scheme) error {
	options := &posted.OpenAPI
	for _, tag := range posted.Tags {
		options.Include = append(options.Include, "tag:"+tag)
	}
	options.Credentials = map[string]openapi.Credential{}
	for i := range min(len(schemes), len(posted.Schemes)) {
		options.Credentials[schemes[i].Name] = posted.Schemes[i]
	}
	return options.AddHeaders(posted.Headers)
}

func pack(content []byte) string {
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	_, _ = writer.Write(content) // Writes to a buffer cannot fail.
	_ = writer.Close()
	return base64.RawURLEncoding.EncodeToString(packed.Bytes())
}

func unpack(packed string) ([]byte, error) {
	reader, err := gzip.NewReader(base64.NewDecoder(base64.RawURLEncoding, strings.NewReader(packed)))
	if err != nil {
		return nil, err
	}
	return io.ReadAll(io.LimitReader(reader, openapi.MaxSize+1)) // The reader refuses what is over its limit.
}
