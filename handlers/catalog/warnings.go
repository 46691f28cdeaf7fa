package catalog

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/wire"
)

var urlArgument = regexp.MustCompile(`\{\{\s*(.*?)\s*\}\}`)

// Warnings says what in a tool list is allowed, but will not do what its author meant.
func (c *Catalog) Warnings(bindings []model.Binding) []string {
	warnings := c.federate(bindings).warnings()
	for i := range bindings {
		for _, name := range undeclaredArguments(&bindings[i]) {
			warnings = append(warnings, fmt.Sprintf("the URL of %s has {{%s}}, which is not among its arguments", bindings[i].ToolName, name))
		}
	}
	return warnings
}

// undeclaredArguments are not refused, because a schema may allow more than the properties that it lists.
func undeclaredArguments(b *model.Binding) (names []string) {
	if b.Spec == nil || !strings.Contains(b.RouteRule.URL, "{{") {
		return nil
	}
	declared := map[string]bool{}
	for name := range wire.Members(wire.Member(b.Spec.InputSchema, "properties")) {
		declared[name], declared[b.RouteRule.Arguments[name].Name] = true, true
	}
	for _, match := range urlArgument.FindAllStringSubmatch(b.RouteRule.URL, -1) {
		if len(declared) > 0 && !declared[match[1]] {
			names = append(names, match[1])
		}
	}
	return names
}

// UpstreamWarnings says what of its upstreams a tool list does not offer, and why.
func (c *Catalog) UpstreamWarnings(bindings []model.Binding) []string {
	return c.federate(bindings).warnings()
}
