package catalog

import (
	"regexp"
	"strings"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/wire"
)

var (
	urlArgument = regexp.MustCompile(`\{\{\s*(.*?)\s*\}\}`)
	inBraces    = regexp.MustCompile(`\{([^{}]+)\}`)
)

// UpstreamDeleted is the warning for an entry whose upstream is gone.
func UpstreamDeleted(name string) model.Phrase {
	return model.Phrasef("catalog.upstream_deleted", "upstream %s has been deleted", name)
}

// Warnings says what in a tool list is allowed, but will not do what its author meant.
func (c *Catalog) Warnings(server *model.Server, bindings []model.Binding) []model.Phrase {
	warnings := c.overrideWarnings(bindings)
	f := c.federate(bindings)
	for _, clash := range f.clashes {
		warnings = append(warnings, clash.phrase())
	}
	for _, name := range f.deleted {
		warnings = append(warnings, UpstreamDeleted(name))
	}
	for _, clash := range f.uriClashes {
		warnings = append(warnings, clash.phrase())
	}
	for i := range bindings {
		source := bindings[i].Source
		if source != nil && source.Withheld > 0 {
			warnings = append(warnings, model.Phrasef("review.withheld",
				"upstream %s has changes that are withheld until they are approved: %d", source.Name, source.Withheld))
		}
		if source != nil {
			warnings = append(warnings, source.Offer.Warnings()...)
		}
		warnings = append(warnings, unmatchedFilters(&bindings[i])...)
		for _, name := range undeclaredArguments(&bindings[i]) {
			warnings = append(warnings, model.Phrasef("catalog.url_argument_undeclared",
				"the URL of %s has {{%s}}, which is not among its arguments", bindings[i].ToolName, name))
		}
		for _, name := range singleBraced(&bindings[i]) {
			warnings = append(warnings, model.Phrasef("catalog.url_single_braces",
				"the URL of %s has {%s}, which is sent as it is; an argument needs double braces",
				bindings[i].ToolName, name))
		}
	}
	if server.ToolSearch { // Its clients are not given the tools' names.
		return warnings
	}
	return append(warnings, nameWarnings(server.UniqueKey, c.Infos(bindings))...)
}

// undeclaredArguments lists the placeholders of a route's URL that the tool's schema does not name.
// They are not refused, because a schema may allow more than the properties that it lists.
func undeclaredArguments(b *model.Binding) (names []string) {
	if b.Spec == nil || !strings.Contains(b.RouteRule.URL, "{{") {
		return nil
	}
	properties := wire.Member(b.Spec.InputSchema, "properties")
	declared := map[string]bool{}
	for name := range wire.Members(properties) {
		declared[name] = true
		declared[b.RouteRule.Arguments[name].Name] = true
	}
	for _, match := range urlArgument.FindAllStringSubmatch(b.RouteRule.URL, -1) {
		if len(properties) > 0 && !declared[match[1]] {
			names = append(names, match[1])
		}
	}
	return names
}

// singleBraced lists the arguments that a route's query writes in single braces, which fill nothing.
// Those are refused only in a path, since a query may hold JSON.
func singleBraced(b *model.Binding) (names []string) {
	if b.Spec == nil {
		return nil
	}
	rest := urlArgument.ReplaceAllString(b.RouteRule.URL, "")
	for _, match := range inBraces.FindAllStringSubmatch(rest, -1) {
		if wire.Member(b.Spec.InputSchema, "properties", match[1]) != nil {
			names = append(names, match[1])
		}
	}
	return names
}
