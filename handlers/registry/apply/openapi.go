package apply

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/backend/httptool"
	"github.com/catflap/catflap/handlers/formats/openapi"
	"github.com/catflap/catflap/handlers/op"
	"github.com/catflap/catflap/handlers/registry"
	"github.com/catflap/catflap/handlers/secret"
)

// Kinds of Change that concern an OpenAPI document.
const (
	kindTool     = "tool"
	kindDocument = "OpenAPI document"
)

// DocumentTool is an operation of an OpenAPI document as a checked tool spec and route.
type DocumentTool struct {
	Spec registry.SpecDefinition
	Rule model.RouteRule
	// Notes tell where the tool differs from the operation.
	Notes []model.Phrase

	prefix, originalName, baseURL string
}

// Binding is the tool's entry in a server's list.
func (t *DocumentTool) Binding() model.Binding {
	binding := model.Binding{ToolGroup: t.Spec.Group, ToolName: t.Spec.Name, RouteRule: new(t.Rule)}
	if t.prefix != "" {
		binding.Prefix = t.prefix
		binding.OriginalName = t.originalName
	}
	return binding
}

// DocumentTools is all that became of an OpenAPI document.
type DocumentTools struct {
	Title string
	Tools []DocumentTool
	// Remarks has a line for each operation that is not a tool, and each note on the whole document.
	Remarks []Change
	// described holds the name of every operation, tool or not, and operations the same without the prefix.
	described, operations map[string]bool
	// include is the filter that chose Tools, and unchosen what the filters left out.
	include  []string
	unchosen []unchosenTool
}

// ToolsOf converts a document for a server, whose unique key becomes the group of the specs.
func ToolsOf(
	ctx context.Context, document *openapi.Document, options openapi.Options, server string,
) (*DocumentTools, error) {
	if err := checkHeaders(&options); err != nil {
		return nil, err
	}
	results, notes, err := document.Tools(options)
	if err != nil {
		return nil, err
	}
	out := &DocumentTools{Title: cmp.Or(document.Title, server), described: map[string]bool{}}
	out.operations = map[string]bool{}
	out.include = options.Include
	excluded := document.Excluded(options)
	// why holds the reasons to choose from, should no operation become a tool.
	why := slices.Clone(notes)
	var plainInUse []string
	for _, result := range results {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		out.described[result.Name] = true
		out.operations[result.OriginalName] = true
		tool := DocumentTool{registry.SpecDefinition{
			Group: server, Name: result.Name, Description: result.Description, InputSchema: result.InputSchema,
			Annotations: result.Annotations,
		}, result.Rule, result.Notes, options.Prefix, result.OriginalName, result.BaseURL}
		tool.Rule.Plain = secret.Plain(options.Plain).Matching(
			tool.Rule.AdditionHeaders, tool.Rule.URL, string(tool.Rule.Defaults))
		plainInUse = append(plainInUse, tool.Rule.Plain...)
		if result.Skipped.Text == "" {
			// The converter writes only valid schemas, and compiling them to check would be most of an import's work.
			if err := httptool.CheckRoute(&tool.Rule); err != nil {
				result.Skipped = op.Coded(err).Translatable()
			}
		}
		if result.Skipped.Text == "" {
			out.Tools = append(out.Tools, tool)
			continue
		}
		name := result.Operation
		if result.Name != "" {
			name = result.Name + " (" + name + ")"
		}
		out.Remarks = append(out.Remarks, NewChange(kindTool, name, registry.Skipped, result.Skipped))
		if result.Skipped.Text == openapi.NotChosen {
			out.unchosen = append(out.unchosen, unchosenTool{result.Name, result.OriginalName, excluded[result.Name]})
		} else {
			why = append(why, model.Phrasef("apply.operation_skipped", "%s: %s", name, result.Skipped))
		}
	}
	if len(out.Tools) == 0 {
		why = append(why, model.Phrasef("apply.all_left_out", "all are left out"))
		return nil, model.Errorf(model.InvalidInput, "apply.openapi_no_tool", "no operation became a tool: %s", why[0])
	}
	for i, entry := range options.Plain {
		if !slices.Contains(plainInUse, entry) {
			return nil, secret.PlainNotFound(i)
		}
	}
	if len(notes) > 0 {
		out.Remarks = append(out.Remarks, NewChange(kindDocument, out.Title, registry.Noted, notes...))
	}
	return out, nil
}

// checkHeaders reports a bad header once, where it would otherwise make every operation be skipped.
func checkHeaders(options *openapi.Options) error {
	for _, name := range slices.Sorted(maps.Keys(options.Headers)) {
		rule := model.RouteRule{URL: "http://host", AdditionHeaders: map[string]string{name: options.Headers[name]}}
		if err := httptool.CheckRoute(&rule); err != nil {
			return model.NewError(model.InvalidInput, "headers", op.Coded(err).Reason)
		}
	}
	return nil
}
