package registry

import (
	"bytes"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/backend"
)

// credentials are the secrets of an address and its headers, which are stored sealed.
type credentials struct {
	Headers map[string]string `json:"headers,omitempty"`
	Env     map[string]string `json:"env,omitempty"`
	// URL holds what each mask in the URL, or in a command, stands for, in order.
	URL          []string `json:"url,omitempty"`
	ClientSecret string   `json:"clientSecret,omitzero"`
}

func openCredentials(store *db.Store, sealed []byte) (c credentials, err error) {
	if len(sealed) == 0 {
		return c, nil
	}
	plain, err := store.Vault().Open(sealed)
	if err != nil {
		return c, err
	}
	return c, json.Unmarshal(plain, &c)
}

// seal reuses the previous sealed bytes when they say the same, so that equal routes compare equal.
func (c credentials) seal(store *db.Store, previous []byte) ([]byte, error) {
	if len(c.Headers) == 0 && len(c.Env) == 0 && len(c.URL) == 0 && c.ClientSecret == "" {
		return nil, nil
	}
	plain, err := json.Marshal(c, json.Deterministic(true))
	if err != nil {
		return nil, err
	}
	if len(previous) > 0 {
		if before, err := store.Vault().Open(previous); err == nil && bytes.Equal(before, plain) {
			return previous, nil
		}
	}
	return store.Vault().Seal(plain)
}

// revealRoute returns a stored route with its secrets in clear.
func revealRoute(store *db.Store, binding *model.Binding) (model.RouteRule, error) {
	rule := *binding.RouteRule
	secrets, err := openCredentials(store, binding.Credentials)
	rule.URL, rule.URLSecrets, rule.AdditionHeaders = unmaskURL(rule.URL, secrets.URL), secrets.URL, secrets.Headers
	rule.OAuth = withClientSecret(rule.OAuth, secrets.ClientSecret)
	return rule, err
}

// sealRoute checks a binding's route and moves its secrets into Credentials. A mask keeps the
// secret that previous (which may be nil) has in that place, unless the destination has changed:
// otherwise whoever may edit a route could send its secrets to a host of their own.
func sealRoute(store *db.Store, binding, previous *model.Binding) error {
	rule := *binding.RouteRule
	rule.AdditionHeaders = maps.Clone(rule.AdditionHeaders)
	if err := backend.CheckRoute(&rule); err != nil {
		return err
	}
	var sealedBefore []byte
	if previous != nil && backend.Destination(previous.RouteRule) == backend.Destination(&rule) {
		sealedBefore = previous.Credentials
	}
	var kept credentials
	var urlBefore string
	var err error
	if hasMasks(&rule) {
		if kept, err = openCredentials(store, sealedBefore); err != nil {
			return err
		}
		if err := kept.fill(&rule, previous); err != nil {
			return err
		}
		if previous != nil {
			urlBefore = previous.RouteRule.URL
		}
	}

	secrets := credentials{Headers: maps.Clone(rule.AdditionHeaders)}
	for name := range rule.AdditionHeaders {
		rule.AdditionHeaders[name] = model.Masked
	}
	if rule.URL, secrets.URL, err = keepURLSecrets(rule.URL, rule.URLSecrets, urlBefore, kept.URL); err != nil {
		return err
	}
	rule.URLSecrets = nil
	if rule.OAuth != nil {
		secrets.ClientSecret, rule.OAuth = rule.OAuth.ClientSecret, withClientSecret(rule.OAuth, model.Masked)
	}
	sealed, err := secrets.seal(store, sealedBefore)
	binding.RouteRule, binding.Credentials = &rule, sealed
	return err
}

// withClientSecret copies oauth, which other bindings may share.
func withClientSecret(oauth *model.OAuth, secret string) *model.OAuth {
	if oauth != nil {
		oauth = new(*oauth)
		oauth.ClientSecret = secret
	}
	return oauth
}

func holdsMask(text string) bool { return strings.Contains(text, model.Masked) }

func hasMasks(rule *model.RouteRule) bool {
	return holdsMask(rule.URL) || (rule.OAuth != nil && rule.OAuth.ClientSecret == model.Masked) ||
		slices.ContainsFunc(slices.Collect(maps.Values(rule.AdditionHeaders)), holdsMask)
}

const nothingToKeep = "is masked, but no value is stored for this place and destination; enter it again"

// fill replaces the masks in a rule's headers and OAuth with the secrets that they stand for.
func (c credentials) fill(rule *model.RouteRule, previous *model.Binding) error {
	for _, name := range slices.Sorted(maps.Keys(rule.AdditionHeaders)) {
		if !holdsMask(rule.AdditionHeaders[name]) {
			continue
		}
		// "Bearer ********" would otherwise replace the credential with stars.
		value, ok := c.Headers[name]
		if !ok || strings.TrimSpace(rule.AdditionHeaders[name]) != model.Masked {
			return model.Invalid("additionHeaders."+name, "registry.nothing_keep", nothingToKeep)
		}
		rule.AdditionHeaders[name] = value
	}
	if rule.OAuth != nil && rule.OAuth.ClientSecret == model.Masked {
		// The token URL receives this secret, so it is a destination too.
		if c.ClientSecret == "" || previous.RouteRule.OAuth.TokenURL != rule.OAuth.TokenURL {
			return model.Invalid("oauth.clientSecret", "registry.nothing_keep", nothingToKeep)
		}
		rule.OAuth = withClientSecret(rule.OAuth, c.ClientSecret)
	}
	// Behind a shared proxy or CDN, this header decides who gets the request.
	if virtualHost(rule.AdditionHeaders) != virtualHost(c.Headers) {
		return model.Invalid("additionHeaders", "registry.route_new_host", "has a new Host, which is a new destination; where a value is masked, enter it again")
	}
	return nil
}

func virtualHost(headers map[string]string) string {
	for name, value := range headers {
		if strings.EqualFold(name, "Host") {
			return strings.TrimSpace(value)
		}
	}
	return ""
}
