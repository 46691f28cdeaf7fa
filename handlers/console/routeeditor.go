package console

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/backend/httptool"
	"github.com/catflap/catflap/handlers/formats/schemaform"
	"github.com/catflap/catflap/handlers/registry"
	"github.com/catflap/catflap/web"
)

// routeInput is the stored entry, with its two maps as rows. The form is laid over the entry, so
// whatever it has no field for stays as it is.
type routeInput struct {
	registry.SetServerTool
	Headers pairRows   `json:"headers"`
	Places  []placeRow `json:"places"`
}

type placeRow struct {
	Argument string `json:"argument"`
	model.Placement
}

// toRows makes a row of each header and a spare one, and a row of each argument of these specs or of the rule.
func (in routeInput) toRows(specs ...*model.ToolSpec) routeInput {
	rule := in.RouteRule
	in.Headers = rowsOfMap(rule.AdditionHeaders)
	var arguments []string
	for _, spec := range specs {
		for _, field := range schemaform.Of(spec.InputSchema) {
			arguments = append(arguments, field.Key)
		}
	}
	for _, argument := range append(arguments, slices.Sorted(maps.Keys(rule.Arguments))...) {
		if in.placeOf(argument) < 0 {
			in.Places = append(in.Places, placeRow{argument, rule.Arguments[argument]})
		}
	}
	return in
}

func (in *routeInput) placeOf(argument string) int {
	return slices.IndexFunc(in.Places, func(row placeRow) bool { return row.Argument == argument })
}

// fromRows turns the posted rows back into the rule's maps.
func (in *routeInput) fromRows() error {
	headers, err := in.Headers.fromRows("headers")
	if err != nil {
		return err
	}
	places := map[string]model.Placement{}
	for i, row := range in.Places {
		placement := in.RouteRule.Arguments[row.Argument]
		placement.In = row.In
		placement.Name = row.Name
		placement.Style = row.Style
		placement.Explode = row.Explode && row.Style != ""
		if row.In != "" {
			places[row.Argument] = placement
		} else if row.Name != "" {
			control := fmt.Sprintf("places.%d.in", i)
			return model.Invalid(control, "console.route_needs_place", "is needed to send the argument under another name")
		}
	}
	in.RouteRule.AdditionHeaders = headers
	in.RouteRule.Arguments = places
	oauth := in.RouteRule.OAuth
	if oauth != nil && oauth.TokenURL == "" && oauth.ClientID == "" &&
		strings.TrimPrefix(oauth.ClientSecret, model.Masked) == "" {
		in.RouteRule.OAuth = nil
	}
	return nil
}

// blameRow puts an error about one header or argument beside its row.
func (in *routeInput) blameRow(f *web.Form) {
	if name, ok := strings.CutPrefix(f.Error.Field, "routeRule.additionHeaders."); ok {
		in.Headers.blame(f, "headers", name)
	} else if name, ok := strings.CutPrefix(f.Error.Field, "routeRule.arguments."); ok {
		if argument, ok := strings.CutSuffix(name, ".style"); ok && in.placeOf(argument) >= 0 {
			blameInstead(f, fmt.Sprintf("places.%d.style", in.placeOf(argument)))
		} else if in.placeOf(name) >= 0 {
			blameInstead(f, fmt.Sprintf("places.%d.in", in.placeOf(name)))
		}
	}
}

// routeInQuery is the draft's entry for the spec that the query names, or a new one. replaced is the
// entry that has that name and another group's spec.
func routeInQuery(v *visit, s shownServer) (entry model.Binding, replaced *model.Binding) {
	entry = model.Binding{
		ToolGroup: v.query("group"), ToolName: v.query("name"), RouteRule: &model.RouteRule{Method: http.MethodGet},
	}
	stored := s.Entry(entry.ToolName)
	if stored == nil || stored.RouteRule == nil {
		return entry, nil
	}
	if entry.ToolGroup != "" && entry.ToolGroup != stored.ToolGroup {
		return entry, stored
	}
	// A stored rule has its default filled in, which the form must not keep once the method changes.
	if stored.RouteRule.ConvertType == httptool.UsualConvertType(stored.RouteRule.Method) {
		stored.RouteRule.ConvertType = ""
	}
	return *stored, nil
}

func editRoute(v *visit, s shownServer) error {
	entry, replaced := routeInQuery(v, s)
	in := routeInput{SetServerTool: registry.SetServerTool{ServerEdit: s.edit(), Binding: entry}}
	versions, err := specVersions(v, &in.Binding)
	if err != nil {
		return err
	}
	if in.Binding.Spec == nil || v.query("latest") != "" {
		in.Binding.Spec = &versions[0]
		in.ToolVersion = versions[0].Version
	}
	f := s.editForm(v, in.toRows(in.Binding.Spec, &versions[0]), s.seenEntry(in.ToolName))
	if v.decode(f, &in) && v.accept(f, in.fromRows()) && !v.r.PostForm.Has("preview") {
		if _, err := do(v, in.SetServerTool); !v.accept(f, err) {
			in.blameRow(f)
		} else if v.r.PostForm.Get("then") == "try" {
			tryIt := web.WithQuery("/playground", "server", s.key(), "tool", in.ToolName, "draft", "1")
			return v.done(tryIt, "draft.saved", "Name", in.ToolName)
		} else {
			return v.done(s.path("tools"), "draft.saved", "Name", in.ToolName)
		}
	}
	chosen := slices.IndexFunc(versions, func(spec model.ToolSpec) bool { return spec.Version == in.ToolVersion })
	in.Binding.Spec = &versions[max(chosen, 0)]
	editor := web.RouteEditor{Server: s.key(), Versions: versions, Replaced: replaced}
	editor.Warnings = s.warningsOf(v, in.Binding)
	return v.render(web.RoutePage(editor, f))
}
