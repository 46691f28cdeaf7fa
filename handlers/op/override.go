package op

import (
	"cmp"
	"context"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/handlers/shape"
	"github.com/catflap/catflap/handlers/wire"
)

// Override is what a server changes of one tool.
type Override struct {
	Name string
	// OtherNames are those that overrides give the tool or once gave it.
	OtherNames  []string
	Description string
	Pins        []Pin
	Fields      *shape.Fields
}

// Describe gives a tool's Info as the override leaves it.
func (o *Override) Describe(source *Info) *Info {
	info := *source
	info.Name = o.Name
	info.Description = cmp.Or(o.Description, source.Description)
	info.Fields = o.Fields
	info.Aliases = slices.Concat(source.Aliases, []string{source.Name}, o.OtherNames)
	info.Aliases = slices.DeleteFunc(info.Aliases, func(name string) bool { return name == info.Name })
	// The call log tells by a tool's name that only administrators may read its arguments.
	info.Unlogged = source.Unlogged || (source.LoggedForAdministrators() && info.Name != source.Name)
	if len(o.Pins) > 0 {
		info.Schema = source.Schema.without(o.Pins)
	}
	if info.Verbatim == nil {
		return &info
	}
	info.Verbatim = wire.WithMember(info.Verbatim, "name", wire.Quote(info.Name))
	info.Verbatim = wire.WithMember(info.Verbatim, "inputSchema", info.Schema.JSON())
	if o.Description != "" {
		info.Verbatim = wire.WithMember(info.Verbatim, "description", wire.Quote(o.Description))
	}
	info.Verbatim = o.Fields.Listing(info.Verbatim)
	return &info
}

// Apply gives the tool as the override leaves it.
func (o *Override) Apply(tool Tool) Tool {
	overridden := &overriddenTool{source: tool, info: o.Describe(tool.Info())}
	if len(o.Pins) > 0 {
		overridden.pins = newPins(o.Pins, tool.Info().Schema.JSON())
	}
	return overridden
}

// Source is a tool without its override.
func Source(tool Tool) Tool {
	if overridden, ok := tool.(*overriddenTool); ok {
		return overridden.source
	}
	return tool
}

// Uncut is a tool whose results keep all their fields, whatever their size.
func Uncut(tool Bound) Bound {
	info := *tool.Info()
	info.Fields = nil
	tool.Budget = nil
	tool.Tool = &overriddenTool{source: tool.Tool, info: &info}
	return tool
}

type overriddenTool struct {
	source Tool
	info   *Info
	// pins is nil when no argument is pinned.
	pins *pins
}

func (t *overriddenTool) Info() *Info { return t.info }

// Run validates the arguments with the pinned ones among them, since a schema may relate the two.
func (t *overriddenTool) Run(ctx context.Context, call *Call) (_ Result, err error) {
	if t.pins == nil {
		return t.source.Run(ctx, call)
	}
	schema := t.source.Info().Schema
	// The log keeps what the caller sent, which can be replayed.
	pinned := *call
	if pinned.Arguments, err = t.pins.apply(schema.listed().Restore(call.Arguments)); err != nil {
		return nil, err
	}
	if err := schema.check(ctx, &pinned); err != nil {
		return nil, err
	}
	return t.source.Run(ctx, &pinned)
}

// Pinnable reports whether a pin of an argument applies to the tool. It does not where the schema rules
// the argument out, and never confirms a built-in write: that is for an administrator's switch.
func (i *Info) Pinnable(argument string) bool {
	if i.Confirm && argument == confirmField {
		return false
	}
	schema := i.Schema.JSON()
	closed := wire.Member(schema, "additionalProperties").Kind() == 'f'
	return !closed || declaredArguments(schema, schema)[argument] != nil
}

// ListingUnconfirmed is the Listing of a built-in write on a server that lets it run without confirm.
func (i *Info) ListingUnconfirmed() (jsontext.Value, error) {
	info := *i
	info.Schema = i.Schema.without([]Pin{{Name: confirmField}})
	return info.Listing()
}
