package secret

import (
	"maps"
	"slices"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
)

// RevealRoute returns a binding's route with its secrets in clear.
func RevealRoute(vault *db.Vault, binding *model.Binding) (model.RouteRule, error) {
	rule := *binding.RouteRule
	secrets, err := openCredentials(vault, binding.Credentials)
	RouteAddress(&rule, binding.Credentials).with(secrets).AssignToRoute(&rule)
	rule.Defaults = revealDefaults(rule.Defaults, secrets.Defaults)
	rule.URLSecrets = slices.AppendSeq(rule.URLSecrets, maps.Values(secrets.Defaults))
	return rule, err
}

// RevealEndpoint returns an upstream's endpoint with its secrets in clear.
func RevealEndpoint(vault *db.Vault, u *model.Upstream) (model.Endpoint, error) {
	endpoint := u.Endpoint
	if len(u.Command) > 0 {
		command, err := UpstreamCommand(u).Reveal(vault)
		command.AssignToEndpoint(&endpoint)
		return endpoint, err
	}
	address, err := UpstreamAddress(u).Reveal(vault)
	address.AssignToEndpoint(&endpoint)
	return endpoint, err
}

// RouteAddress is the part of a route that may hold secrets.
func RouteAddress(rule *model.RouteRule, sealed []byte) Address {
	return Address{
		URL: rule.URL, URLSecrets: rule.URLSecrets, Headers: rule.AdditionHeaders, OAuth: rule.OAuth, Sealed: sealed,
		Plain: rule.Plain, TLS: rule.TLS,
	}
}

// AssignToRoute is the reverse of RouteAddress.
func (a Address) AssignToRoute(rule *model.RouteRule) {
	rule.URL = a.URL
	rule.URLSecrets = a.URLSecrets
	rule.AdditionHeaders = a.Headers
	rule.OAuth = a.OAuth
	rule.TLS = a.TLS
}

// UpstreamAddress is the part of a remote upstream that may hold secrets.
func UpstreamAddress(u *model.Upstream) Address {
	return Address{
		URL: u.URL, URLSecrets: u.URLSecrets, Plain: u.Plain, Headers: u.Headers, TLS: u.TLS, Sealed: u.Credentials,
	}
}

// AssignToEndpoint is the reverse of UpstreamAddress.
func (a Address) AssignToEndpoint(endpoint *model.Endpoint) {
	endpoint.URL = a.URL
	endpoint.URLSecrets = a.URLSecrets
	endpoint.Headers = a.Headers
	endpoint.TLS = a.TLS
}

// UpstreamCommand is the part of a local upstream that may hold secrets.
func UpstreamCommand(u *model.Upstream) Command {
	return Command{Words: u.Command, Pieces: u.URLSecrets, Plain: u.Plain, Env: u.Env, Dir: u.Dir, Sealed: u.Credentials}
}

// AssignToEndpoint is the reverse of UpstreamCommand.
func (c Command) AssignToEndpoint(endpoint *model.Endpoint) {
	endpoint.Command = c.Words
	endpoint.URLSecrets = c.Pieces
	endpoint.Env = c.Env
}
