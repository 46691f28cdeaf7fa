package apply

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/backend"
	"github.com/catflap/catflap/handlers/formats/openapi"
	"github.com/catflap/catflap/handlers/op"
	"github.com/catflap/catflap/handlers/registry"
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
	Notes []string
}

// DocumentTools is all that became of an OpenAPI document.
type DocumentTools struct {
	Title string
	Tools []DocumentTool
	// Remarks has a line for each operation that is not a tool, and each note on the whole document.
	Remarks []Change
	// described holds the name of every operation, tool or not.
	described map[string]bool
}

// ToolsOf converts a document for a server, whose unique key becomes the group of the specs.
func ToolsOf(ctx context.Context, document *openapi.Document, options openapi.Options, server string) (*DocumentTools, error) {
	if err := checkShared(&options); err != nil {
		return nil, err
	}
	results, phrases, err := document.Tools(options)
	if err != nil {
		return nil, err
	}
	out := &DocumentTools{Title: cmp.Or(document.Title, server), described: map[string]bool{}}
	notes := english(phrases)
	why := slices.Clone(notes)
	for _, result := range results {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		out.described[result.Name] = true
		tool := DocumentTool{registry.SpecDefinition{
			Group: server, Name: result.Name, Description: result.Description, InputSchema: result.InputSchema, Annotations: result.Annotations,
		}, result.Rule, english(result.Notes)}
		if result.Skipped.Text == "" {
			// The converter writes only valid schemas, and compiling them to check would be most of an import's work.
			if err := backend.CheckRoute(&tool.Rule); err != nil {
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
		if out.Remarks = append(out.Remarks, Change{kindTool, name, registry.Skipped, result.Skipped.Text}); result.Skipped.Text != openapi.NotChosen {
			why = append(why, name+": "+result.Skipped.Text)
		}
	}
	if len(out.Tools) == 0 {
		return nil, model.Errorf(model.InvalidInput, "registry.openapi_no_tool", "no operation became a tool: %s", append(why, "all are left out")[0])
	}
	if len(notes) > 0 {
		out.Remarks = append(out.Remarks, Change{kindDocument, out.Title, registry.Noted, strings.Join(notes, "; ")})
	}
	return out, nil
}

func english(phrases []model.Phrase) (texts []string) {
	for _, phrase := range phrases {
		texts = append(texts, phrase.Text)
	}
	return texts
}

// checkShared refuses, once and under its own name, what would otherwise spoil every operation.
func checkShared(options *openapi.Options) error {
	for _, name := range slices.Sorted(maps.Keys(options.Headers)) {
		rule := model.RouteRule{URL: "http://host", AdditionHeaders: map[string]string{name: options.Headers[name]}}
		if err := backend.CheckRoute(&rule); err != nil {
			_, problem, _ := strings.Cut(err.Error(), " → ")
			return model.Invalid("headers", "registry.quoted_too", "%s", problem)
		}
	}
	return nil
}
