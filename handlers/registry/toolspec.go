package registry

import (
	"bytes"
	"cmp"
	"context"
	"reflect"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/op"
)

type ListToolSpecs struct {
	Group      string `json:"group,omitzero" doc:"Only this group."`
	NameFilter string `json:"nameFilter,omitzero" doc:"Only names that hold this text."`
	Limit      int    `json:"limit,omitzero" jsonschema:"minimum=1,maximum=1000,default=100"`
	Offset     int    `json:"offset,omitzero" jsonschema:"minimum=0"`
	// MaxBytes, unless zero, replaces the size at which a page ends early.
	MaxBytes int `json:"-"`
}

type ToolSpecList struct {
	// NextOffset is set while more remain.
	NextOffset int              `json:"next_offset,omitzero"`
	Total      int              `json:"total"`
	ToolSpecs  []model.ToolSpec `json:"toolSpecs"`
}

func (ListToolSpecs) Spec() op.Spec {
	return op.Spec{
		Name: "registry_list_tool_specs", Scope: model.RegistryRead, Effect: op.Reads,
		Description: "List tool specs, each at its latest version, by group and name.",
	}
}

func (in ListToolSpecs) Run(ctx context.Context, _ *Service, r *op.Request) (out ToolSpecList, err error) {
	window := listWindow(in.Offset, in.Limit, in.MaxBytes)
	err = r.Read(ctx, func(tx *db.Tx) error {
		out.ToolSpecs, out.Total, err = tx.ToolSpecs(r.Namespace(), in.Group, in.NameFilter, window)
		out.NextOffset = window.NextOffset(len(out.ToolSpecs), out.Total)
		return err
	})
	return out, err
}

func listWindow(offset, limit, maxBytes int) model.Window {
	return model.Window{Limit: limit, Offset: offset, MaxBytes: cmp.Or(maxBytes, model.PageBytes)}
}

// SpecRef names a tool spec.
type SpecRef struct {
	Group string `json:"group,omitzero" jsonschema:"default=DEFAULT_GROUP"`
	Name  string `json:"name" jsonschema:"required,minLength=1"`
}

type GetToolSpec struct {
	SpecRef
	Offset int `json:"offset,omitzero" jsonschema:"minimum=0" doc:"How many of the latest versions to skip."`
	// EveryVersion is for a page that lets a person pick any version.
	EveryVersion bool `json:"-"`
}

type ToolSpecDetail struct {
	// NextOffset is set while older versions remain.
	NextOffset int `json:"next_offset,omitzero"`
	// Versions holds the latest first.
	Versions []model.ToolSpec `json:"versions"`
	UsedBy   []string         `json:"usedBy"`
}

func (GetToolSpec) Spec() op.Spec {
	return op.Spec{
		Name: "registry_get_tool_spec", Scope: model.RegistryRead, Effect: op.Reads,
		Description: "Get the versions of a tool spec, the latest first, and the servers that use it.",
	}
}

func (in GetToolSpec) Run(ctx context.Context, _ *Service, r *op.Request) (out ToolSpecDetail, err error) {
	err = r.Read(ctx, func(tx *db.Tx) error {
		spec, err := tx.ToolSpec(r.Namespace(), in.Group, in.Name, 0)
		if err != nil {
			return err
		}
		window := model.PageAt(in.Offset, spec.Version)
		if in.EveryVersion {
			window.MaxBytes = 0
		}
		var total int
		out.Versions, total, err = tx.ToolSpecVersionPage(spec.ID, window)
		if err != nil {
			return err
		}
		out.NextOffset = window.NextOffset(len(out.Versions), total)
		out.UsedBy, err = tx.ToolSpecUsers(spec.ID)
		return err
	})
	return out, err
}

// SpecDefinition is a tool spec as its author writes it.
type SpecDefinition struct {
	Group       string            `json:"group,omitzero" jsonschema:"maxLength=128" doc:"DEFAULT_GROUP when empty."`
	Name        string            `json:"name,omitzero" jsonschema:"required,pattern=^[A-Za-z0-9_.-]{1\\,64}$" doc:"The name that a model calls."`
	Description string            `json:"description,omitzero" doc:"Tells a model what the tool does and when to use it."`
	InputSchema jsontext.Value    `json:"inputSchema,omitzero" doc:"JSON Schema of the arguments, of type object."`
	Annotations model.Annotations `json:"annotations,omitzero"`
}

// Check fills in what was left out and refuses a schema that clients or the validator could not use.
func (d *SpecDefinition) Check() error {
	d.Group = cmp.Or(d.Group, model.DefaultGroup)
	schema := slices.Clone(d.InputSchema)
	if len(schema) == 0 || schema.Compact() != nil || string(schema) == "{}" {
		schema = jsontext.Value(`{"type":"object","properties":{}}`)
	}
	var root struct {
		Type jsontext.Value `json:"type"`
	}
	if err := json.Unmarshal(schema, &root); err != nil || (root.Type != nil && string(root.Type) != `"object"`) {
		return model.Invalid("inputSchema", "registry.spec_not_object",
			`should have "type": "object", because a tool's arguments are an object`)
	}
	if root.Type == nil { // One schema without it makes some clients reject the whole list.
		schema = slices.Concat([]byte(`{"type":"object",`), schema[1:])
	}
	d.InputSchema = schema
	return op.NewSchema(schema).Check("inputSchema")
}

// DefinitionOf turns a stored spec back into what its author wrote.
func DefinitionOf(spec *model.ToolSpec) *SpecDefinition {
	return &SpecDefinition{spec.Group, spec.Name, spec.Description, spec.InputSchema, spec.Annotations}
}

// SameAs reports whether saving the definition would add nothing to spec.
func (d *SpecDefinition) SameAs(spec *model.ToolSpec) bool {
	return d.Description == spec.Description && bytes.Equal(d.InputSchema, spec.InputSchema) &&
		reflect.DeepEqual(d.Annotations, spec.Annotations)
}

// StoreSpec adds a checked definition as a new version, unless the latest already says the same.
func StoreSpec(tx *db.Tx, caller *op.Caller, d *SpecDefinition) (model.ToolSpec, Action, error) {
	action := Changed
	latest, err := tx.ToolSpec(caller.Namespace, d.Group, d.Name, 0)
	switch {
	case model.CodeOf(err) == model.NotFound:
		action = Created
	case err != nil || d.SameAs(&latest):
		return latest, Unchanged, err
	}
	spec := model.ToolSpec{
		Namespace: caller.Namespace, Group: d.Group, Name: d.Name, Description: d.Description,
		InputSchema: d.InputSchema, Annotations: d.Annotations, SavedAt: model.Now(), SavedBy: caller.Actor,
	}
	err = tx.AddToolSpecVersion(&spec)
	return spec, action, err
}

type SaveToolSpec struct {
	SpecDefinition
	IfVersion *int `json:"ifVersion,omitzero" doc:"Refuse unless the latest version is this one; 0 for a spec that must be new."`
}

type SavedToolSpec struct {
	ToolSpec model.ToolSpec `json:"toolSpec"`
}

func (SaveToolSpec) Spec() op.Spec {
	return op.Spec{
		Name: "registry_save_tool_spec", Scope: model.RegistryWrite, Effect: op.Updates,
		Description: "Create a tool spec, or save a new version of it. Servers keep the version that they pinned " +
			"until their draft is changed and published.",
	}
}

func (in SaveToolSpec) Run(ctx context.Context, _ *Service, r *op.Request) (out SavedToolSpec, err error) {
	if err := in.Check(); err != nil {
		return out, err
	}
	err = r.Write(ctx, func(tx *db.Tx) (string, error) {
		if err := in.checkVersion(tx, r.Namespace()); err != nil {
			return "", err
		}
		spec, action, err := StoreSpec(tx, r.Caller, &in.SpecDefinition)
		out.ToolSpec = spec
		if action == Unchanged {
			return op.Unchanged, err
		}
		return model.SpecName(spec.Group, spec.Name, spec.Version), err
	})
	return out, err
}

func (in SaveToolSpec) checkVersion(tx *db.Tx, namespace string) error {
	if in.IfVersion == nil {
		return nil
	}
	latest, err := tx.ToolSpec(namespace, in.Group, in.Name, 0)
	switch {
	case err != nil && model.CodeOf(err) != model.NotFound:
		return err
	case latest.Version == *in.IfVersion:
		return nil
	case *in.IfVersion == 0:
		return model.Within("name", model.Errorf(model.Conflict, "registry.spec_taken",
			"group %s already has a tool spec %s", in.Group, in.Name))
	default:
		return model.Errorf(model.Conflict, "registry.spec_changed",
			"tool spec %s was changed by someone else meanwhile; read it again", in.Name)
	}
}

type DeleteToolSpec struct{ SpecRef }

func (DeleteToolSpec) Spec() op.Spec {
	return op.Spec{
		Name: "registry_delete_tool_spec", Scope: model.RegistryWrite, Effect: op.Deletes,
		Description: "Delete a tool spec that no server's draft or live release uses.",
	}
}

func (in DeleteToolSpec) Run(ctx context.Context, _ *Service, r *op.Request) (Done, error) {
	return Done{}, r.Write(ctx, func(tx *db.Tx) (string, error) {
		spec, err := tx.ToolSpec(r.Namespace(), in.Group, in.Name, 0)
		if err != nil {
			return "", err
		}
		users, err := tx.ToolSpecUsers(spec.ID)
		if err != nil {
			return "", err
		}
		if len(users) > 0 {
			return "", model.Errorf(model.Conflict, "registry.spec_in_use",
				"tool spec %s is used by %s; remove it there and publish first", in.Name, strings.Join(users, ", "))
		}
		return model.SpecName(in.Group, in.Name, 0), tx.DeleteToolSpec(&spec)
	})
}
