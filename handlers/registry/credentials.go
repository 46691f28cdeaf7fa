package registry

import (
	"bytes"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/backend"
	"github.com/catflap/catflap/handlers/op"
)

// credentials are the secrets of an address and its headers, which are stored sealed.
type credentials struct {
	Headers map[string]string `json:"headers,omitempty"`
	Env     map[string]string `json:"env,omitempty"`
	// URL holds what each mask in the URL stands for, in order.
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
	if hasMasks(&rule) {
		kept, err := openCredentials(store, sealedBefore)
		if err != nil {
			return err
		}
		if err := kept.fill(&rule, previous); err != nil {
			return err
		}
	}

	secrets := credentials{Headers: maps.Clone(rule.AdditionHeaders)}
	for name := range rule.AdditionHeaders {
		rule.AdditionHeaders[name] = model.Masked
	}
	rule.URL, secrets.URL = maskURL(rule.URL, rule.URLSecrets)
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

func hasMasks(rule *model.RouteRule) bool {
	return strings.Contains(rule.URL, model.Masked) || (rule.OAuth != nil && rule.OAuth.ClientSecret == model.Masked) ||
		slices.Contains(slices.Collect(maps.Values(rule.AdditionHeaders)), model.Masked)
}

const nothingToKeep = "is masked, but no value is stored for this place and destination; enter it again"

// fill replaces the masks in rule with the secrets that they stand for.
func (c credentials) fill(rule *model.RouteRule, previous *model.Binding) error {
	for _, name := range slices.Sorted(maps.Keys(rule.AdditionHeaders)) {
		if rule.AdditionHeaders[name] != model.Masked {
			continue
		}
		value, ok := c.Headers[name]
		if !ok {
			return model.Invalid("additionHeaders."+name, nothingToKeep)
		}
		rule.AdditionHeaders[name] = value
	}
	if rule.OAuth != nil && rule.OAuth.ClientSecret == model.Masked {
		// The token URL receives this secret, so it is a destination too.
		if c.ClientSecret == "" || previous.RouteRule.OAuth.TokenURL != rule.OAuth.TokenURL {
			return model.Invalid("oauth.clientSecret", nothingToKeep)
		}
		rule.OAuth = withClientSecret(rule.OAuth, c.ClientSecret)
	}
	if !strings.Contains(rule.URL, model.Masked) {
		return nil
	}
	if len(c.URL) == 0 || !slices.Equal(maskPlaces(rule.URL), maskPlaces(previous.RouteRule.URL)) {
		return model.Invalid("url", nothingToKeep)
	}
	rule.URL, rule.URLSecrets = unmaskURL(rule.URL, c.URL), slices.Concat(rule.URLSecrets, c.URL)
	return nil
}

var (
	// urlParts splits off the password or lone token, and the path and query, without parsing:
	// a route's URL holds {{templates}}.
	urlParts   = regexp.MustCompile(`^(?:[a-zA-Z]+://(?:(?:[^/?#@:]*:)?([^/?#]*)@)?[^/?#]*)?((?s:.*))$`)
	queryParam = regexp.MustCompile(`[?&]([^=&#]+)=([^&#]+)`)
	maskPlace  = regexp.MustCompile(`([^?&/:*]*=)?` + regexp.QuoteMeta(model.Masked))
)

// maskPlaces names the query parameter of each mask, so that reordering cannot swap two secrets.
func maskPlaces(address string) []string { return maskPlace.FindAllString(address, -1) }

// maskURL hides a URL's password, the values of parameters that are named like secrets, and the
// listed pieces. The scheme, host and port always stay readable.
func maskURL(address string, pieces []string) (masked string, hidden []string) {
	secret := make([]bool, len(address))
	mark := func(from, to int) {
		for i := from; i < to; i++ {
			secret[i] = true
		}
	}
	parts := urlParts.FindStringSubmatchIndex(address)
	mark(parts[2], parts[3])
	start := parts[4]
	rest := address[start:]
	for _, at := range queryParam.FindAllStringSubmatchIndex(rest, -1) {
		name, value := rest[at[2]:at[3]], rest[at[4]:at[5]]
		if (op.LooksSecret(name) || strings.EqualFold(name, "key")) && !strings.Contains(value, "{{") {
			mark(start+at[4], start+at[5])
		}
	}
	for _, piece := range pieces {
		for from := 0; piece != ""; {
			at := strings.Index(address[from:], piece)
			if at < 0 {
				break
			}
			// A piece may begin in the host, as a whole webhook URL from the environment does.
			first := max(from+at, start)
			if from+at < start && strings.HasPrefix(rest, "/") {
				first++
			}
			from += at + len(piece)
			mark(first, from)
		}
	}

	var text strings.Builder
	for i := 0; i < len(address); {
		end := i
		for end < len(address) && secret[end] == secret[i] {
			end++
		}
		if secret[i] {
			text.WriteString(model.Masked)
			hidden = append(hidden, address[i:end])
		} else {
			text.WriteString(address[i:end])
		}
		i = end
	}
	return text.String(), hidden
}

func unmaskURL(masked string, hidden []string) string {
	var address strings.Builder
	for _, secret := range hidden {
		before, after, _ := strings.Cut(masked, model.Masked)
		address.WriteString(before + secret)
		masked = after
	}
	return address.String() + masked
}
