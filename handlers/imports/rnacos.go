package imports

import (
	"context"
	"path"
	"strings"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/formats/rnacos"
	"github.com/catflap/catflap/handlers/registry"
	"github.com/catflap/catflap/handlers/registry/apply"
)

const rnacosName = "r-nacos"

// Two formats, so that every spec is stored before any server that binds it. Servers bring keys.
var (
	rnacosSpecs = Format{
		Name: model.Phrasef("imports.format_rnacos",
			"r-nacos exports"), Scope: model.RegistryWrite, Read: readRNacosSpec,
		Recognise: inRNacosExport("rnacos_toolspec_export", rnacos.IsToolSpec), Separable: true,
	}
	rnacosServers = Format{
		Name: model.Phrasef("imports.format_rnacos", "r-nacos exports"), Scope: model.Admin, Read: readRNacosServer,
		Recognise: inRNacosExport("rnacos_mcserver_export", rnacos.IsServer), Separable: true,
	}
)

// inRNacosExport also goes by the zip's name, so that a damaged file in it is refused, not passed over.
func inRNacosExport(zipName string, looksRight func([]byte) bool) func(*Job, *File) bool {
	return func(_ *Job, file *File) bool {
		if !file.namedAsYAML() {
			return false
		}
		if strings.HasPrefix(strings.ToLower(path.Base(file.Dir())), zipName) {
			return true
		}
		if file.Size > rnacos.MaxFile {
			return false
		}
		text, err := file.Text()
		return err == nil && looksRight(text)
	}
}

func readRNacosSpec(_ context.Context, _ *Job, file *File) (Write, error) {
	content, err := file.Bytes()
	if err != nil {
		return nil, err
	}
	spec, err := rnacos.ReadToolSpec(content)
	if err != nil {
		return nil, err
	}
	definition := registry.SpecDefinition{
		Group: spec.Group, Name: rnacos.ToolName(spec.Name), Description: spec.Description,
		InputSchema: spec.InputSchema,
	}
	var note model.Phrase
	if definition.Name != spec.Name {
		note = model.Phrasef("imports.renamed_tool", "renamed from %q, which MCP clients may refuse", spec.Name)
	}
	return adopting(func(a *apply.Adoption) error { return a.Spec(&definition, note) }), definition.Check()
}

func readRNacosServer(_ context.Context, _ *Job, file *File) (Write, error) {
	content, err := file.Bytes()
	if err != nil {
		return nil, err
	}
	server, err := rnacos.ReadServer(content)
	definition := registry.ServerDefinition{
		UniqueKey: server.UniqueKey, Name: server.Name, Description: server.Description,
	}
	for _, tool := range server.Tools {
		definition.Tools = append(definition.Tools,
			model.Binding{
				ToolGroup: tool.ToolGroup, ToolName: rnacos.ToolName(tool.ToolName), RouteRule: tool.RouteRule.Route(),
			})
	}
	return adopting(func(a *apply.Adoption) error { return a.Server(definition, server.AuthKeys) }), err
}

func adopting(adopt func(*apply.Adoption) error) Write {
	return func(w *Writer) error {
		adoption := apply.Adopt(w.Registry, w.Tx, w.Caller, rnacosName, w.Options.Force)
		err := adopt(adoption)
		w.ReportAll(adoption.Changes())
		return err
	}
}
