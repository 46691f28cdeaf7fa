package secret

import (
	"regexp"
	"slices"

	"github.com/catflap/catflap/db/model"
)

// omitted stands for what an outline leaves out.
const omitted = "…"

var hostAndRest = regexp.MustCompile(`^(?:([a-zA-Z]+://)(?:[^/?#]*@)?([^/?#]*))?/?((?s:.*))$`)

// SeesAddresses reports whether a caller may read whole URLs and commands. Recognising secrets can miss one, so
// those who cannot edit them get outlines.
func SeesAddresses(scopes model.Scopes) bool { return scopes.Allow(model.RegistryWrite) }

func origin(address string) string {
	parts := hostAndRest.FindStringSubmatch(address)
	return parts[1] + parts[2]
}

// OutlineURL keeps only a URL's scheme, host and port.
func OutlineURL(address string) string {
	if hostAndRest.FindStringSubmatch(address)[3] == "" {
		return origin(address)
	}
	return origin(address) + "/" + omitted
}

// OutlineEndpoint keeps only an upstream's host or program.
func OutlineEndpoint(e model.Endpoint) model.Endpoint {
	e.URL = OutlineURL(e.URL)
	if len(e.Command) > 1 {
		e.Command = []string{e.Command[0], omitted}
	}
	e.Headers = Plain(nil).masked(e.Headers)
	e.Env = Plain(nil).masked(e.Env)
	e.Dir = ""
	e.Plain = nil
	return e
}

// OutlineBindings copies a tool list, keeping only the hosts of its routes and upstreams.
func OutlineBindings(bindings []model.Binding) []model.Binding {
	bindings = slices.Clone(bindings)
	for i := range bindings {
		binding := &bindings[i]
		if binding.Source != nil {
			binding.Source = new(*binding.Source)
			binding.Source.Endpoint = OutlineEndpoint(binding.Source.Endpoint)
		}
		if binding.RouteRule != nil {
			// A comparison then still tells that something hidden differs.
			binding.Credentials = []byte(model.Digest(binding.RouteRule.URL, binding.Credentials))
			binding.RouteRule = outlineRoute(*binding.RouteRule)
		}
	}
	return bindings
}

func outlineRoute(rule model.RouteRule) *model.RouteRule {
	rule.URL = OutlineURL(rule.URL)
	rule.AdditionHeaders = Plain(nil).masked(rule.AdditionHeaders)
	rule.Plain = nil
	if rule.OAuth != nil {
		rule.OAuth = new(*rule.OAuth)
		rule.OAuth.TokenURL = OutlineURL(rule.OAuth.TokenURL)
		rule.OAuth.ClientID = omitted
	}
	return &rule
}
