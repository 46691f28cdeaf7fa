package console

import (
	"slices"
	"strconv"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/formats/schemaform"
	"github.com/catflap/catflap/handlers/registry"
	"github.com/catflap/catflap/web"
)

func specsOnPage(v *visit) (registry.ToolSpecList, error) {
	window := v.window()
	return do(
		v,
		registry.ListToolSpecs{
			Group:      v.query("group"),
			NameFilter: v.searchText(),
			Limit:      window.Limit,
			Offset:     window.Offset,
		},
	)
}

func listSpecs(v *visit) error {
	list, err := specsOnPage(v)
	if err != nil {
		return err
	}
	return v.render(web.SpecsPage(list.ToolSpecs, v.pagingUpTo(list.NextOffset, list.Total)))
}

// onSpec gives a handler the spec that the query names, and the index of the version that it asks for.
func onSpec(handle func(v *visit, detail registry.ToolSpecDetail, at int) error) func(*visit) error {
	return func(v *visit) error {
		detail, err := do(
			v,
			registry.GetToolSpec{
				SpecRef: registry.SpecRef{Group: v.query("group"), Name: v.query("name")}, EveryVersion: true,
			},
		)
		if err != nil {
			return err
		}
		version := v.query("version")
		at := slices.IndexFunc(
			detail.Versions,
			func(spec model.ToolSpec) bool { return version == "" || version == strconv.Itoa(spec.Version) },
		)
		if at < 0 {
			return model.Missing("version", version)
		}
		return handle(v, detail, at)
	}
}

func showSpec(v *visit, detail registry.ToolSpecDetail, at int) error {
	history, paging := pageOf(v, detail.Versions)
	return v.render(web.SpecPage(detail, at, history, paging))
}

func createSpec(v *visit) error {
	heading := web.Heading{
		Title: web.T(v.ctx, "specs.new"),
		Lead:  web.T(v.ctx, "specs.new_lead"),
		Back:  web.Link{Label: "nav.tool_specs", Path: "/tool-specs"},
	}
	return specForm(v, heading, model.ToolSpec{InputSchema: []byte(`{"type":"object","properties":{}}`)}, 0)
}

func editSpec(v *visit, detail registry.ToolSpecDetail, at int) error {
	spec := detail.Versions[at]
	heading := web.Heading{
		Title: spec.Name,
		Lead:  web.T(v.ctx, "specs.edit_lead"),
		Back:  web.Link{Label: "specs.versions", Path: web.SpecPath("view", spec.Group, spec.Name)},
	}
	return specForm(v, heading, spec, detail.Versions[0].Version)
}

// specInput is the form of a tool spec, with a row that adds a parameter to its schema.
type specInput struct {
	registry.SaveToolSpec
	Parameter    schemaform.Property `json:"parameter"`
	AddParameter bool                `json:"addParameter"`
}

// takeParameter moves the row into the schema. Saving does so too, so that a filled row is not lost.
func (in *specInput) takeParameter(v *visit, f *web.Form) bool {
	if !in.AddParameter && in.Parameter.Name == "" && in.Parameter.Description == "" {
		return true
	}
	schema, err := in.Parameter.AddTo(in.InputSchema)
	if !v.accept(f, model.Within("parameter", err)) {
		return false
	}
	in.InputSchema = schema
	f.Values.Set("inputSchema", web.IndentJSON(schema))
	for _, name := range []string{"name", "type", "description", "required"} {
		f.Values.Del("parameter." + name)
	}
	return !in.AddParameter
}

// specForm saves the version after latest. With ?server=KEY it goes on to that server's route editor.
func specForm(v *visit, heading web.Heading, spec model.ToolSpec, latest int) error {
	f := web.FormOf(
		registry.SaveToolSpec{
			IfVersion:      &latest,
			SpecDefinition: registry.SpecDefinition{Description: spec.Description, Annotations: spec.Annotations},
		},
	)
	f.Values.Set("inputSchema", web.IndentJSON(spec.InputSchema)) // FormOf would respell its escapes.
	server := v.query("server")
	if server != "" {
		heading.Back = web.Link{Label: "servers.tab.tools", Path: web.ServerPath(server, "tools")}
		heading.Within = server
	}
	var in specInput
	in.Group = spec.Group
	in.Name = spec.Name
	in.IfVersion = new(latest)
	if v.decode(f, &in) && in.takeParameter(v, f) {
		out, err := do(v, in.SaveToolSpec)
		saved := out.ToolSpec
		if v.accept(f, err) {
			next := web.SpecPath("view", saved.Group, saved.Name)
			if server != "" {
				next = web.RoutePath(server, saved.Group, saved.Name) + "&latest=1"
			}
			return v.done(next, "specs.saved", "Name", saved.Name, "Version", saved.Version)
		}
	}
	return v.render(web.SpecFormPage(heading, f, latest == 0))
}

func deleteSpec(v *visit, detail registry.ToolSpecDetail, at int) error {
	spec := detail.Versions[at]
	f := web.FormOf(nil)
	_, ok := submit(v, f, registry.DeleteToolSpec{SpecRef: registry.SpecRef{Group: spec.Group, Name: spec.Name}})
	if ok {
		return v.done("/tool-specs", "common.deleted", "Name", spec.Name)
	}
	return v.render(web.DeleteSpecPage(detail, f))
}
