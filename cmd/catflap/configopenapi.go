package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/backend"
	"github.com/catflap/catflap/handlers/backend/httptool"
	"github.com/catflap/catflap/handlers/formats/openapi"
	"github.com/catflap/catflap/handlers/registry"
	"github.com/catflap/catflap/handlers/registry/apply"
	"github.com/catflap/catflap/handlers/secret"
)

// openAPIEntry is an entry whose document can be read from here.
type openAPIEntry struct{ apply.DocumentEntry }

// entryTool is one of the tools that an entry stands for.
type entryTool struct {
	spec    apply.ConfigSpec
	binding model.Binding
	notes   []model.Phrase
}

// position is a server's index in the file, and a tool's in that server.
type position struct{ server, tool int }

func (p position) String() string { return fmt.Sprintf("servers.%d.tools.%d", p.server, p.tool) }

// divertOpenAPI decodes the entries that name a document into f.entries, and leaves empty bindings in their places.
func (f *configFile) divertOpenAPI() *json.Unmarshalers {
	var positions []position
	f.entries = map[position]*openAPIEntry{}
	for i, server := range gjson.GetBytes(f.document.JSON, "servers").Array() {
		for j, tool := range server.Get("tools").Array() {
			positions = append(positions, position{i, j})
			if tool.Get("openapi").Exists() {
				f.entries[position{i, j}] = new(openAPIEntry)
			}
		}
	}
	return json.UnmarshalFromFunc(func(decoder *jsontext.Decoder, _ *model.Binding) error {
		entry := f.entries[positions[0]]
		positions = positions[1:]
		if entry == nil {
			return errors.ErrUnsupported
		}
		return json.UnmarshalDecode(decoder, entry)
	})
}

// expandOpenAPI replaces each entry with the tool specs and bindings of its document.
func (f *configFile) expandOpenAPI(ctx context.Context) error {
	f.origins = map[position]position{}
	for i := range f.Servers {
		server := &f.Servers[i]
		byHand := map[string]bool{}
		for _, tool := range server.Tools {
			byHand[tool.ToolName] = true
		}
		var tools []model.Binding
		from := map[string]position{}
		for j, binding := range server.Tools {
			at := position{i, j}
			first := len(tools)
			if f.entries[at] == nil {
				tools = append(tools, binding)
			} else {
				expanded, err := f.expandEntry(ctx, at, byHand, from)
				if err != nil {
					return model.Within(at.String(), err)
				}
				tools = append(tools, expanded...)
			}
			for k := first; k < len(tools); k++ {
				f.origins[position{i, k}] = at
			}
		}
		server.Tools = tools
	}
	return nil
}

func (f *configFile) expandEntry(
	ctx context.Context, at position, byHand map[string]bool, from map[string]position,
) (tools []model.Binding, err error) {
	entry := f.entries[at]
	server := f.Servers[at.server].UniqueKey
	written := entry.Masked()
	if !isURL(written.OpenAPI) && !strings.HasPrefix(written.OpenAPI, "${") && !filepath.IsAbs(written.OpenAPI) {
		// An export may be kept in any folder.
		if written.OpenAPI, err = filepath.Abs(filepath.Join(filepath.Dir(f.path), written.OpenAPI)); err != nil {
			return nil, err
		}
	}
	found := f.pinnedTools(server, entry)
	if found != nil {
		f.remarks = append(f.remarks, apply.NewChange("tools", entry.OpenAPI, registry.Noted,
			model.Phrasef("cli.entry_pinned", "kept as exported; remove pinned to read the document again")))
	} else if found, err = f.convert(ctx, server, entry); err != nil {
		return nil, err
	}
	document := apply.Document{Server: server, Entry: written}
	for _, tool := range found {
		name := tool.spec.Name
		other, repeated := from[name]
		if repeated {
			return nil, model.Invalid("prefix", "cli.needed_because_document_line",
				"is needed, because the document on line %d also has a tool %s", f.document.Line(other.String()), name)
		}
		remark := apply.NewChange("tool", name, registry.Noted, tool.notes...)
		if byHand[name] {
			remark.Action = registry.Skipped
			remark.Reason = "the file has a tool of this name of its own"
		} else {
			from[name] = at
			f.ToolSpecs = append(f.ToolSpecs, tool.spec)
			tools = append(tools, tool.binding)
			document.Tools = append(document.Tools, name)
		}
		if remark.Reason != "" {
			f.remarks = append(f.remarks, remark)
		}
	}
	if len(tools) > 0 {
		f.documents = append(f.documents, document)
	}
	return tools, nil
}

// convert reads an entry's document.
func (f *configFile) convert(ctx context.Context, server string, entry *openAPIEntry) (tools []entryTool, err error) {
	if err := entry.checkUnmasked(); err != nil {
		return nil, err
	}
	e := f.variables
	written := entry.OpenAPI
	e.expandURL(&entry.OpenAPI, "openapi")
	e.expandOpenAPI(&entry.Options)
	if e.err != nil {
		return nil, e.err
	}
	if e.standIns && (isURL(entry.OpenAPI) || entry.OpenAPI != written || entry.Pinned != "") {
		note("The document %s was not read, so its tools are not checked.", printable(secret.MaskText(written)))
		return nil, nil
	}
	document, err := entry.read(ctx, filepath.Dir(f.path), f.httpTimeout)
	if err != nil {
		return nil, model.Invalid("openapi", "cli.unreadable", "cannot be read: %v", err)
	}
	converted, err := apply.ToolsOf(ctx, document, entry.Options, server)
	if err != nil {
		return nil, err
	}
	for _, tool := range converted.Tools {
		tools = append(tools, entryTool{apply.ConfigSpec{SpecDefinition: tool.Spec}, tool.Binding(), tool.Notes})
	}
	f.remarks = append(f.remarks, countUnchosen(converted)...)
	return tools, nil
}

// countUnchosen gives a document's remarks with one line for all that the file leaves out, which may be hundreds.
func countUnchosen(document *apply.DocumentTools) []apply.Change {
	remarks := slices.DeleteFunc(slices.Clone(document.Remarks), func(remark apply.Change) bool {
		return remark.Reason == openapi.NotChosen
	})
	unchosen := len(document.Remarks) - len(remarks)
	if unchosen == 0 {
		return remarks
	}
	reason := model.Phrasef("cli.operations_not_chosen", "operations not chosen: %d", unchosen)
	return append(remarks, apply.NewChange("tools", document.Title, registry.Skipped, reason))
}

func (entry *openAPIEntry) read(ctx context.Context, folder string, timeout time.Duration) (*openapi.Document, error) {
	path := entry.OpenAPI
	if isURL(path) {
		return entry.fetch(ctx, timeout)
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(folder, path)
	}
	info, err := os.Stat(path)
	if err == nil && (info.Size() > openapi.MaxSize || !info.Mode().IsRegular()) {
		return nil, fmt.Errorf("%s should be a file of at most %d MiB", path, openapi.MaxSize>>20)
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return openapi.ParseAt(content, openapi.Location{Folder: filepath.Dir(path), Name: filepath.Base(path)})
}

func (entry *openAPIEntry) fetch(ctx context.Context, timeout time.Duration) (*openapi.Document, error) {
	client := backend.NewClient(backend.Options{Timeout: timeout})
	defer client.Close()
	entry.Source, _, _ = strings.Cut(entry.OpenAPI, "?")
	rule := model.RouteRule{URL: entry.OpenAPI}
	// An API that serves its own document may guard it like the rest. No other host gets the API's secrets.
	if httptool.DestinationOfURL(entry.OpenAPI) == httptool.DestinationOfURL(entry.BaseURL) {
		rule.AdditionHeaders = entry.Headers
		rule.TLS = entry.TLS.Tidy()
	}
	content, err := httptool.FetchRoute(ctx, client, rule)
	if err != nil {
		return nil, err
	}
	return openapi.Parse(content)
}

var toolField = regexp.MustCompile(`^servers\.(\d+)\.tools\.(\d+)`)

// asWritten renumbers the tool that an error blames, which expansion may have moved.
func (f *configFile) asWritten(err error) error {
	coded, ok := errors.AsType[*model.Error](err)
	if !ok {
		return err
	}
	match := toolField.FindStringSubmatch(coded.Field)
	if match == nil {
		return err
	}
	var at position
	at.server, _ = strconv.Atoi(match[1])
	at.tool, _ = strconv.Atoi(match[2])
	written := strings.NewReplacer(match[0], f.origins[at].String())
	return model.NewError(coded.Code, written.Replace(coded.Field), coded.Reason.Rewrite(written.Replace))
}
