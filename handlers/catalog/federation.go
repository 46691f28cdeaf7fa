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
	// as is the name that an override gives a tool in place of that one.
	as string
	*model.Listed
	binding *model.Binding
}

// federation is what a server's upstream bindings select, with each name given out once.
type federation struct {
	tools, prompts, resources, templates []offered
	// clashes are the tools and prompts that lost their names. They keep a release from being published.
	clashes []clash
	// uriClashes are those of resources and templates. A URI takes no prefix, so they only warn.
	uriClashes []clash
	// deleted names the bound upstreams that no longer exist.
	deleted []string
}

func isFederated(b model.Binding) bool { return b.Upstream != "" }

func (c *Catalog) federate(bindings []model.Binding) (f federation) {
	if !slices.ContainsFunc(bindings, isFederated) {
		return f
	}
	for i := range bindings {
		b := &bindings[i]
		if b.Source != nil {
			offer := &b.Source.Offer
			f.tools = selectFrom(f.tools, b, offer.Tools, b.Prefix)
			f.prompts = selectFrom(f.prompts, b, offer.Prompts, b.Prefix)
			f.resources = selectFrom(f.resources, b, offer.Resources, "")
			f.templates = selectFrom(f.templates, b, offer.Templates, "")
		} else if b.Upstream != "" {
			f.deleted = append(f.deleted, b.Upstream)
		}
	}
	own := map[string]bool{}
	for _, info := range c.Infos(slices.DeleteFunc(slices.Clone(bindings), isFederated)) {
		own[info.Name] = true
	}
	overridesOf(bindings).rename(f.tools)
	f.tools = dropClashes(model.Kind("tool"), f.tools, own, &f.clashes)
	f.prompts = dropClashes(model.Phrasef("catalog.prompt", "prompt"), f.prompts, nil, &f.clashes)
	f.resources = dropClashes(model.Phrasef("catalog.resource", "resource"), f.resources, nil, &f.uriClashes)
	f.templates = dropClashes(model.Phrasef("catalog.template", "template"), f.templates, nil, &f.uriClashes)
	return f
}

// selects reports whether a binding's include and exclude globs let an entry through.
func selects(b *model.Binding, entry *model.Listed) bool {
	if len(b.Include) == 0 && len(b.Exclude) == 0 {
		return true
	}
	return (len(b.Include) == 0 || includes(b.Include, entry)) && !excludes(b.Exclude, entry)
}

func includes(globs model.Globs, entry *model.Listed) bool {
	return globs.Match(entry.Key) || globs.Match(wire.Text(wire.Member(entry.Listing, "name")))
}

// excludes is wider than includes: its * also matches the slashes of a name or URI.
func excludes(globs model.Globs, entry *model.Listed) bool {
	name := wire.Text(wire.Member(entry.Listing, "name"))
	return slices.ContainsFunc(globs, func(glob string) bool {
		return model.MatchName(glob, entry.Key) || model.MatchName(glob, name)
	})
}

// selectFrom appends the entries that a binding selects.
func selectFrom(list []offered, b *model.Binding, entries []model.Listed, prefix string) []offered {
	for i := range entries {
		entry := &entries[i]
		if selects(b, entry) {
			list = append(list, offered{name: prefixed(prefix, entry.Key), Listed: entry, binding: b})
		}
	}
	return list
}

// prefixed ends a name in a hash if the prefix makes it too long.
func prefixed(prefix, original string) string {
	name := prefix + original
	if len(name) <= maxToolName || prefix == "" {
		return name
	}
	digest := sha256.Sum256([]byte(name))
	return fmt.Sprintf("%.*s_%x", maxToolName-9, name, digest[:4])
}

func (o offered) aliases() []string { return aliases(o.binding, o.Key, o.name) }

// aliases are a tool's other names under each prefix that it has had, whole and shortened.
func aliases(b *model.Binding, original, current string) (names []string) {
	for _, prefix := range append([]string{b.Prefix}, b.KnownPrefixes...) {
		for _, name := range []string{prefix + original, prefixed(prefix, original)} {
			if name != current && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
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
		Origin: op.Origin{Source: o.binding.Upstream, Name: o.Key}, Aliases: o.aliases(),
		Connection: o.binding.Source.Connection,
	}
	_ = json.Unmarshal(wire.Member(listing, "annotations"), &info.Annotations) // They are optional, and only hints.
	return info
}

// toolsOf lists the tools that one binding was given.
func (f *federation) toolsOf(b *model.Binding) []offered {
	return slices.DeleteFunc(slices.Clone(f.tools), func(o offered) bool { return o.binding != b })
}
