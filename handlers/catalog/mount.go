package catalog

import (
	"bytes"
	"slices"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/backend/upstream"
	"github.com/catflap/catflap/handlers/op"
	"github.com/catflap/catflap/handlers/wire"
)

var anyArguments = op.NewSchema(jsontext.Value(`{"type":"object"}`))

// Target is a prompt or resource of an upstream.
type Target struct {
	// Info names it to the guard, as prompt:NAME or resource:UPSTREAM.
	Info     *op.Info
	Upstream *upstream.Upstream
	// Name is the upstream's own name for a prompt.
	Name string
}

// mount is one upstream binding of a live release.
type mount struct {
	name string
	// source and resources are nil when the upstream has been deleted.
	source    *model.Upstream
	resources *Target
	// filtered is set when the binding leaves resources out, so that unlisted ones are closed too.
	filtered bool
}

// needsLists reports whether the lists have never been fetched, or the last attempt failed.
func (m *mount) needsLists() bool { return m.source.ListedAt == 0 || m.source.ListProblem.Text != "" }

// mountedItem is a prompt, resource or template, with the upstream that serves it.
type mountedItem struct {
	*Target
	key     string
	listing jsontext.Value
}

// mounts is what a release offers of its upstreams, beside their tools.
type mounts struct {
	all                           []mount
	prompts, resources, templates []mountedItem
	// tooNew holds the listings of tools whose outputSchema makes older clients reject the whole list.
	tooNew          []jsontext.Value
	byPrompt, byURI map[string]*Target
}

func (c *Catalog) mount(bindings []model.Binding, f *federation) mounts {
	m := mounts{byPrompt: map[string]*Target{}, byURI: map[string]*Target{}}
	target := func(info *op.Info, b *model.Binding) *Target {
		info.Connection = b.Source.Connection
		return &Target{Info: info, Upstream: c.Client(b.Source)}
	}
	resourcesOf := map[*model.Binding]*Target{}
	for i := range bindings {
		b := &bindings[i]
		if b.Source != nil {
			resourcesOf[b] = target(resourcesInfo(b.Upstream), b)
			listed := slices.Concat(b.Source.Offer.Resources, b.Source.Offer.Templates)
			leftOut := func(entry model.Listed) bool { return !selects(b, &entry) }
			filtered := len(b.Include) > 0 || slices.ContainsFunc(listed, leftOut)
			m.all = append(m.all, mount{b.Upstream, b.Source, resourcesOf[b], filtered})
		} else if b.Upstream != "" {
			m.all = append(m.all, mount{name: b.Upstream})
		}
	}
	for _, o := range f.prompts {
		t := target(o.promptInfo(), o.binding)
		t.Name = o.Key
		m.byPrompt[o.name] = t
		m.prompts = append(m.prompts, mountedItem{t, o.name, o.listing()})
	}
	for _, o := range f.resources {
		m.byURI[o.Key] = resourcesOf[o.binding]
		m.resources = append(m.resources, mountedItem{resourcesOf[o.binding], o.Key, o.Listing})
	}
	for _, o := range f.templates {
		m.byURI[o.Key] = resourcesOf[o.binding]
		m.templates = append(m.templates, mountedItem{resourcesOf[o.binding], o.Key, o.Listing})
	}
	return m
}

// targetInfo describes a prompt or resource, which a read-only caller may use.
func targetInfo(name string, origin op.Origin) *op.Info {
	return &op.Info{
		Name: name, Origin: origin, Schema: anyArguments, Scope: model.ToolsCall,
		Annotations: model.Annotations{ReadOnly: new(true)},
	}
}

func resourcesInfo(upstream string) *op.Info {
	name := "resource:" + upstream
	return targetInfo(name, op.Origin{Source: upstream, Name: name})
}

func (o offered) promptInfo() *op.Info {
	info := targetInfo("prompt:"+o.name, op.Origin{Source: o.binding.Upstream, Name: "prompt:" + o.Key})
	for _, alias := range o.aliases() {
		info.Aliases = append(info.Aliases, "prompt:"+alias)
	}
	return info
}

// Prompt finds a prompt, or returns nil.
func (s *LiveServer) Prompt(name string) *Target { return s.tools.byPrompt[name] }

// Offers reports whether any of the server's upstreams has the capability at a path.
func (s *LiveServer) Offers(capability ...string) bool {
	return slices.ContainsFunc(s.tools.all, func(m mount) bool {
		if m.source == nil {
			return false
		}
		kind := wire.Member(m.source.Offer.Capabilities, capability...).Kind()
		return kind == '{' || kind == 't'
	})
}

// Federates reports whether the server has upstreams.
func (s *LiveServer) Federates() bool { return len(s.tools.all) > 0 }

// Freshen has the lists of the server's upstreams fetched in the background, where they may be out of date.
func (s *LiveServer) Freshen() {
	for _, m := range s.tools.all {
		if m.source != nil {
			m.resources.Upstream.Freshen(m.needsLists())
		}
	}
}

// ForOlderClients rewrites a list of the server's tools for the revisions before 2026-07-28.
func (s *LiveServer) ForOlderClients(tools jsontext.Value) jsontext.Value {
	for _, listing := range s.tooNew {
		tools = bytes.Replace(tools, listing, wire.WithMember(listing, "outputSchema", nil), 1)
	}
	return tools
}

// Offerings are the JSON arrays for a key's lists other than tools/list. They must not be changed.
type Offerings struct{ Prompts, Resources, Templates jsontext.Value }

// Offerings is encoded once for the keys that have the same rights.
func (k *LiveKey) Offerings() Offerings { return k.offerings() }

func (m *mounts) offerings(caller *op.Caller) func() Offerings {
	list := func(items []mountedItem) jsontext.Value {
		array := jsontext.Value("[")
		for _, item := range items {
			if caller.May(item.Info) {
				array = appendItem(array, item.listing)
			}
		}
		return append(array, ']')
	}
	return sync.OnceValue(func() Offerings { return Offerings{list(m.prompts), list(m.resources), list(m.templates)} })
}

func appendItem(array, item jsontext.Value) jsontext.Value {
	if len(array) > 1 {
		array = append(array, ',')
	}
	return append(array, item...)
}
