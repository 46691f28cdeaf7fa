package catalog

import (
	"bytes"
	"slices"
	"strings"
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
	// withholds is set when the binding leaves resources out, so that unlisted ones are closed too.
	withholds bool
}

// inDoubt reports whether the lists have never been fetched, or the last attempt failed.
func (m *mount) inDoubt() bool { return m.source.ListedAt == 0 || m.source.ListProblem != "" }

type routed struct {
	*Target
	key     string
	listing jsontext.Value
}

// mounts is what a release offers of its upstreams, beside their tools.
type mounts struct {
	all                           []mount
	prompts, resources, templates []routed
	// tooNew holds the listings of tools whose outputSchema makes older clients reject the whole list.
	tooNew          []jsontext.Value
	byPrompt, byURI map[string]*Target
}

func (c *Catalog) mount(bindings []model.Binding, f *federation) mounts {
	m := mounts{byPrompt: map[string]*Target{}, byURI: map[string]*Target{}}
	target := func(name string, b *model.Binding) *Target {
		return &Target{Info: &op.Info{Name: name, Schema: anyArguments, Scope: model.ToolsCall}, Upstream: c.Client(b.Source)}
	}
	resourcesOf := map[*model.Binding]*Target{}
	for i := range bindings {
		if b := &bindings[i]; b.Source != nil {
			resourcesOf[b] = target("resource:"+b.Upstream, b)
			withholds := len(b.Include) > 0 || slices.ContainsFunc(slices.Concat(b.Source.Offer.Resources, b.Source.Offer.Templates),
				func(entry model.Listed) bool { return !selects(b, &entry) })
			m.all = append(m.all, mount{b.Upstream, b.Source, resourcesOf[b], withholds})
		} else if b.Upstream != "" {
			m.all = append(m.all, mount{name: b.Upstream})
		}
	}
	for _, o := range f.tools {
		if schema := wire.Member(o.Listing, "outputSchema"); schema != nil && wire.Text(wire.Member(schema, "type")) != "object" {
			m.tooNew = append(m.tooNew, o.toolInfo().Verbatim)
		}
	}
	for _, o := range f.prompts {
		t := target("prompt:"+o.name, o.binding)
		t.Name, m.byPrompt[o.name], m.prompts = o.Key, t, append(m.prompts, routed{t, o.name, o.listing()})
	}
	for _, o := range f.resources {
		m.byURI[o.Key], m.resources = resourcesOf[o.binding], append(m.resources, routed{resourcesOf[o.binding], o.Key, o.Listing})
	}
	for _, o := range f.templates {
		m.byURI[o.Key], m.templates = resourcesOf[o.binding], append(m.templates, routed{resourcesOf[o.binding], o.Key, o.Listing})
	}
	return m
}

// Prompt finds a prompt, or returns nil.
func (s *LiveServer) Prompt(name string) *Target { return s.tools.byPrompt[name] }

// Resource finds the upstream for a URI or a URI template, or returns nil. A tool's result may link
// to a resource that no list has: that goes to the one upstream which could have it.
func (s *LiveServer) Resource(uri string) *Target {
	m := &s.tools.mounts
	if listed := m.byURI[uri]; listed != nil || uri == "" {
		return listed
	}
	var best *Target
	longest := -1
	for _, template := range m.templates {
		if start, _, _ := strings.Cut(template.key, "{"); len(start) > longest && fits(template.key, uri) {
			best, longest = template.Target, len(start)
		}
	}
	var able []mount
	for _, mount := range m.all {
		if mount.source == nil {
			continue
		}
		offer := &mount.source.Offer
		// A template must not open what the binding leaves out.
		if mount.withholds && mount.resources == best && slices.ContainsFunc(offer.Resources, func(l model.Listed) bool { return l.Key == uri }) {
			return nil
		}
		if !mount.withholds && wire.Member(offer.Capabilities, "resources") != nil {
			able = append(able, mount)
		}
	}
	if best == nil && len(able) > 1 {
		scheme, _, _ := strings.Cut(uri, ":")
		alike := func(l model.Listed) bool { return strings.HasPrefix(l.Key, scheme+":") }
		able = slices.DeleteFunc(able, func(m mount) bool {
			return !slices.ContainsFunc(m.source.Offer.Resources, alike) && !slices.ContainsFunc(m.source.Offer.Templates, alike)
		})
	}
	if best == nil && len(able) > 0 {
		return able[0].resources
	}
	return best
}

// fits reports whether the literal parts of a URI template appear in uri, in their order.
func fits(template, uri string) bool {
	literal, template, more := strings.Cut(template, "{")
	uri, ok := strings.CutPrefix(uri, literal)
	for ok && more {
		_, template, _ = strings.Cut(template, "}")
		if literal, template, more = strings.Cut(template, "{"); !more {
			return strings.HasSuffix(uri, literal)
		}
		_, uri, ok = strings.Cut(uri, literal)
	}
	return ok && uri == ""
}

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
			m.resources.Upstream.Freshen(m.inDoubt())
		}
	}
}

// Instructions joins those of the upstreams, for a key that may use all that they speak of.
func (k *LiveKey) Instructions() string {
	var parts []string
	for _, m := range k.Server.tools.all {
		if m.source != nil && m.source.Offer.Instructions != "" && k.caller.May(m.resources.Info) {
			parts = append(parts, m.source.Offer.Instructions)
		}
	}
	return strings.Join(slices.Compact(parts), "\n\n")
}

// ForOlderClients rewrites a list of the server's tools for the revisions before 2026-07-28.
func (s *LiveServer) ForOlderClients(tools jsontext.Value) jsontext.Value {
	for _, listing := range s.tools.tooNew {
		tools = bytes.Replace(tools, listing, wire.WithMember(listing, "outputSchema", nil), 1)
	}
	return tools
}

// Offerings are the JSON arrays for a key's lists other than tools/list. They must not be changed.
type Offerings struct{ Prompts, Resources, Templates jsontext.Value }

// Offerings is encoded once for the keys that have the same rights.
func (k *LiveKey) Offerings() Offerings { return k.offerings() }

func (m *mounts) offerings(caller *op.Caller) func() Offerings {
	list := func(items []routed) jsontext.Value {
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
