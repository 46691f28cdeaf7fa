package catalog

import (
	"slices"
	"strings"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/wire"
)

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
		start, _, _ := strings.Cut(template.key, "{")
		if len(start) > longest && matchesTemplate(template.key, uri) {
			best = template.Target
			longest = len(start)
		}
	}
	var candidates []mount
	for _, mount := range m.all {
		if mount.source == nil {
			continue
		}
		offer := &mount.source.Offer
		isURI := func(l model.Listed) bool { return l.Key == uri }
		// A template must not open what the binding leaves out.
		if mount.filtered && mount.resources == best && slices.ContainsFunc(offer.Resources, isURI) {
			return nil
		}
		if !mount.filtered && wire.Member(offer.Capabilities, "resources") != nil {
			candidates = append(candidates, mount)
		}
	}
	if best == nil && len(candidates) > 1 {
		scheme, _, _ := strings.Cut(uri, ":")
		hasScheme := func(l model.Listed) bool { return strings.HasPrefix(l.Key, scheme+":") }
		candidates = slices.DeleteFunc(candidates, func(m mount) bool {
			offer := &m.source.Offer
			return !slices.ContainsFunc(offer.Resources, hasScheme) && !slices.ContainsFunc(offer.Templates, hasScheme)
		})
	}
	if best == nil && len(candidates) > 0 {
		return candidates[0].resources
	}
	return best
}

// matchesTemplate reports whether the literal parts of a URI template appear in uri, in their order.
func matchesTemplate(template, uri string) bool {
	literal, template, more := strings.Cut(template, "{")
	uri, ok := strings.CutPrefix(uri, literal)
	for ok && more {
		_, template, _ = strings.Cut(template, "}")
		literal, template, more = strings.Cut(template, "{")
		if !more {
			return strings.HasSuffix(uri, literal)
		}
		_, uri, ok = strings.Cut(uri, literal)
	}
	return ok && uri == ""
}
