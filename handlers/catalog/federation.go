package catalog

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/op"
	"github.com/catflap/catflap/handlers/wire"
)

// maxToolName is the longest name that every model's API takes.
const maxToolName = 64

// offered is an entry of an upstream's list, under the name that a server gives it.
type offered struct {
	name string
	*model.Listed
	binding *model.Binding
}

// federation is what a server's upstream bindings select, with each name given out once.
type federation struct {
	tools, prompts, resources, templates []offered
	// clashes holds a sentence for each tool or prompt that lost its name, and remarks for the rest.
	clashes, remarks []string
}

func isFederated(b model.Binding) bool { return b.Upstream != "" }

func (c *Catalog) federate(bindings []model.Binding) (f federation) {
	if !slices.ContainsFunc(bindings, isFederated) {
		return f
	}
	for i := range bindings {
		if b := &bindings[i]; b.Source != nil {
			offer := &b.Source.Offer
			f.tools, f.prompts = selectFrom(f.tools, b, offer.Tools, b.Prefix), selectFrom(f.prompts, b, offer.Prompts, b.Prefix)
			f.resources, f.templates = selectFrom(f.resources, b, offer.Resources, ""), selectFrom(f.templates, b, offer.Templates, "")
		} else if b.Upstream != "" {
			f.remarks = append(f.remarks, fmt.Sprintf("upstream %s has been deleted", b.Upstream))
		}
	}
	own := map[string]bool{}
	for _, info := range c.Infos(slices.DeleteFunc(slices.Clone(bindings), isFederated)) {
		own[info.Name] = true
	}
	f.tools, f.prompts = settle("tool", f.tools, own, &f.clashes), settle("prompt", f.prompts, nil, &f.clashes)
	// A URI takes no prefix, so two servers that offer the same one must not stop a release.
	f.resources, f.templates = settle("resource", f.resources, nil, &f.remarks), settle("template", f.templates, nil, &f.remarks)
	return f
}

func selects(b *model.Binding, entry *model.Listed) bool {
	if len(b.Include) == 0 && len(b.Exclude) == 0 {
		return true
	}
	name := wire.Text(wire.Member(entry.Listing, "name"))
	matches := func(globs model.Globs) bool { return globs.Match(name) || globs.Match(entry.Key) }
	return (len(b.Include) == 0 || matches(b.Include)) && !matches(b.Exclude)
}

func selectFrom(list []offered, b *model.Binding, entries []model.Listed, prefix string) []offered {
	for i := range entries {
		if entry := &entries[i]; selects(b, entry) {
			name := prefix + entry.Key
			if len(name) > maxToolName && prefix != "" {
				digest := sha256.Sum256([]byte(name))
				name = fmt.Sprintf("%.*s_%x", maxToolName-9, name, digest[:4])
			}
			list = append(list, offered{name, entry, b})
		}
	}
	return list
}

// settle gives each name to the entry that has had it longest. The server's own tools come first of all.
func settle(kind string, list []offered, own map[string]bool, losses *[]string) []offered {
	holders := map[string]offered{}
	for _, o := range list {
		if holder, held := holders[o.name]; !held || o.Since < holder.Since {
			holders[o.name] = o
		}
	}
	return slices.DeleteFunc(list, func(o offered) bool {
		holder := "upstream " + holders[o.name].binding.Upstream
		if own[o.name] {
			holder = "one of the server's own tools"
		} else if holders[o.name] == o {
			return false
		}
		*losses = append(*losses, fmt.Sprintf("the %s %s of upstream %s has the same name as in %s", kind, o.name, o.binding.Upstream, holder))
		return true
	})
}

// listing is the entry as the server's clients get it.
func (o offered) listing() jsontext.Value {
	if o.name == o.Key {
		return o.Listing
	}
	return wire.WithMember(o.Listing, "name", wire.Quote(o.name))
}

func (o offered) toolInfo() *op.Info {
	listing := o.listing()
	schema := wire.Member(listing, "inputSchema")
	// One schema without this type makes some clients reject the whole list.
	if wire.Text(wire.Member(schema, "type")) != "object" {
		schema = wire.WithMember(schema, "type", wire.Quote("object"))
		listing = wire.WithMember(listing, "inputSchema", schema)
	}
	info := &op.Info{
		Name: o.name, Description: cmp.Or(wire.Text(wire.Member(listing, "description")), o.name),
		Schema: op.ForeignSchema(schema), Scope: model.ToolsCall, Verbatim: listing,
	}
	_ = json.Unmarshal(wire.Member(listing, "annotations"), &info.Annotations) // They are optional, and only hints.
	return info
}

// toolsOf lists the tools that one binding was given.
func (f *federation) toolsOf(b *model.Binding) []offered {
	return slices.DeleteFunc(slices.Clone(f.tools), func(o offered) bool { return o.binding != b })
}

// warnings says what of its upstreams a server does not offer, and why.
func (f federation) warnings() []string { return slices.Concat(f.clashes, f.remarks) }

// CheckClashes keeps a release from being made in which two tools or prompts want one name.
func (c *Catalog) CheckClashes(bindings []model.Binding) error {
	clashes := c.federate(bindings).clashes
	if len(clashes) == 0 {
		return nil
	}
	more := ""
	if len(clashes) > 1 {
		more = fmt.Sprintf(", and %d more names clash", len(clashes)-1)
	}
	return model.Invalid("tools", "registry.give_upstream_prefix_exclude", "%s%s; give the upstream a prefix, or exclude the name", clashes[0], more)
}
