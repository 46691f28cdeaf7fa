package secret

import (
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
)

// Address is a URL with the secrets that are sent to it. A route has one, and so has a remote upstream.
// It is either in clear, or masked with its secrets in Sealed.
type Address struct {
	// Destination says who receives the secrets, such as the URL's origin. Only Seal reads it.
	Destination string
	URL         string
	// URLSecrets are pieces of the URL to hide, besides those that are recognised.
	URLSecrets []string
	Plain      Plain
	Headers    map[string]string
	OAuth      *model.OAuth
	TLS        *model.TLS
	// Defaults are a route's default arguments. Only Seal reads them.
	Defaults jsontext.Value
	Sealed   []byte
}

// Reveal returns a stored address with its secrets in clear.
func (a Address) Reveal(vault *db.Vault) (Address, error) {
	secrets, err := openCredentials(vault, a.Sealed)
	return a.with(secrets), err
}

func (a Address) with(secrets credentials) Address {
	a.URL = unmask(a.URL, secrets.URL)
	a.URLSecrets = secrets.URL
	a.Headers = secrets.Headers
	a.TLS = withKey(a.TLS, secrets.TLSKey)
	a.OAuth = withClientSecret(a.OAuth, secrets.ClientSecret)
	if a.OAuth != nil {
		a.OAuth.TokenURL = unmask(a.OAuth.TokenURL, secrets.TokenURL)
	}
	return a
}

// Seal returns the address as it is stored and shown. A mask in it keeps the secret that previous
// (zero if there is none) has in that place, unless the destination has changed: otherwise whoever may
// edit an address could send its secrets to a host of their own. headersField names the headers in errors.
func (a Address) Seal(vault *db.Vault, previous Address, headersField string) (Address, error) {
	a.TLS = a.TLS.Tidy()
	if previous.Destination != a.Destination || previous.authority() != a.authority() {
		previous = Address{}
	}
	if err := a.Plain.check(headersField, a.Headers, a.URL, string(a.Defaults)); err != nil {
		return Address{}, err
	}
	a.Headers = maps.Clone(a.Headers)
	var stored credentials
	var err error
	if a.hasMasks() {
		stored, err = openCredentials(vault, previous.Sealed)
		if err != nil {
			return Address{}, err
		}
		if err := a.fillMasks(stored, previous.OAuth, headersField); err != nil {
			return Address{}, err
		}
	}

	secrets := credentials{Headers: maps.Clone(a.Headers)}
	a.Headers = a.Plain.masked(a.Headers)
	a.URL, secrets.URL, err = a.remaskURL(previous.URL, stored.URL)
	if err != nil {
		return Address{}, err
	}
	secrets.Defaults, err = a.sealDefaults(stored.Defaults)
	if err != nil {
		return Address{}, err
	}
	a.URLSecrets = nil
	secrets.TLSKey, err = a.sealKey(stored.TLSKey)
	if err != nil {
		return Address{}, err
	}
	if a.OAuth != nil {
		secrets.ClientSecret = a.OAuth.ClientSecret
		a.OAuth = withClientSecret(a.OAuth, model.Masked)
		a.OAuth.TokenURL, secrets.TokenURL = maskURL(newMarks(a.OAuth.TokenURL), nil, nil)
	}
	a.Sealed, err = secrets.seal(vault, previous.Sealed)
	return a, err
}

func (a Address) hasMasks() bool {
	return HasMask(a.URL) || anyValueHasMask(a.Headers) || HasMask(string(a.Defaults)) ||
		a.masksClientSecret() || a.masksTokenURL() || a.masksKey()
}

func (a Address) masksTokenURL() bool { return a.OAuth != nil && HasMask(a.OAuth.TokenURL) }

func (a Address) masksClientSecret() bool {
	return a.OAuth != nil && a.OAuth.ClientSecret == model.Masked
}

// fillMasks replaces the masks in the headers and OAuth with the stored secrets that they stand for.
func (a *Address) fillMasks(stored credentials, storedOAuth *model.OAuth, headersField string) error {
	for _, name := range slices.Sorted(maps.Keys(a.Headers)) {
		if !HasMask(a.Headers[name]) {
			continue
		}
		// Only a whole mask counts: "Bearer ********" would otherwise replace the credential with stars.
		value, ok := stored.Headers[name]
		if !ok || strings.TrimSpace(a.Headers[name]) != model.Masked {
			return nothingStored(headersField + "." + name)
		}
		a.Headers[name] = value
	}
	if a.masksTokenURL() {
		if storedOAuth == nil || storedOAuth.TokenURL != a.OAuth.TokenURL {
			return nothingStored("oauth.tokenUrl")
		}
		a.OAuth = new(*a.OAuth)
		a.OAuth.TokenURL = unmask(a.OAuth.TokenURL, stored.TokenURL)
	}
	if a.masksClientSecret() {
		// The token URL receives this secret, so it is a destination too.
		if stored.ClientSecret == "" || unmask(storedOAuth.TokenURL, stored.TokenURL) != a.OAuth.TokenURL {
			return nothingStored("oauth.clientSecret")
		}
		a.OAuth = withClientSecret(a.OAuth, stored.ClientSecret)
	}
	// Behind a shared proxy or CDN, this header decides who gets the request.
	if hostHeader(a.Headers) != hostHeader(stored.Headers) {
		return model.Invalid(headersField, "secret.new_host",
			"has a new Host, which is a new destination; where a value is masked, enter it again")
	}
	return nil
}

// withClientSecret copies oauth, which other records may share.
func withClientSecret(oauth *model.OAuth, secret string) *model.OAuth {
	if oauth == nil {
		return nil
	}
	copied := *oauth
	copied.ClientSecret = secret
	return &copied
}

func hostHeader(headers map[string]string) string {
	for name, value := range headers {
		if strings.EqualFold(name, "Host") {
			return strings.TrimSpace(value)
		}
	}
	return ""
}
