package authorize

import (
	"cmp"
	"crypto/rand"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/catflap/catflap/db/model"
)

const (
	maxClientName = 80
	// maxClientID keeps an authorization request within what proxies allow a URL.
	maxClientID = 2000
)

// AuthMethods are the ways in which a client can identify itself at the token endpoint.
var AuthMethods = []string{"none", "client_secret_basic", "client_secret_post"}

// Metadata is what a client says of itself, as in RFC 7591.
type Metadata struct {
	Name         string   `json:"client_name,omitzero"`
	RedirectURIs []string `json:"redirect_uris"`
	AuthMethod   string   `json:"token_endpoint_auth_method"`
}

// Registration is the answer to a client that has registered.
type Registration struct {
	Metadata
	ID              string   `json:"client_id"`
	IssuedAt        int64    `json:"client_id_issued_at"`
	Secret          string   `json:"client_secret,omitzero"`
	SecretExpiresAt int64    `json:"client_secret_expires_at"`
	GrantTypes      []string `json:"grant_types"`
	ResponseTypes   []string `json:"response_types"`
}

// registered is what a client id holds. Nothing is stored, so strangers cannot fill the database
// or push a real client out of it.
type registered struct {
	Name         string   `json:"n,omitzero"`
	RedirectURIs []string `json:"r"`
	Confidential bool     `json:"c,omitzero"`
	// Salt keeps whoever registers the same metadata from getting another client's secret.
	Salt string `json:"s"`
}

// Register gives a client its id, and a secret unless it asks for none.
func (s *Service) Register(client Metadata) (Registration, error) {
	client.Name = displayName(client.Name)
	client.AuthMethod = cmp.Or(client.AuthMethod, "client_secret_basic")
	if !slices.Contains(AuthMethods, client.AuthMethod) {
		return Registration{}, &Error{
			"invalid_client_metadata", "token_endpoint_auth_method must be one of " + strings.Join(AuthMethods, ", "),
		}
	}
	if len(client.RedirectURIs) == 0 || slices.ContainsFunc(client.RedirectURIs, isUnsafeRedirect) {
		return Registration{}, &Error{
			"invalid_redirect_uri",
			"give redirect_uris that are https, http on loopback or an app's own scheme, without a fragment",
		}
	}
	confidential := client.AuthMethod != "none"
	id := s.clients.Sign(registered{client.Name, client.RedirectURIs, confidential, rand.Text()})
	if len(id) > maxClientID {
		return Registration{}, &Error{"invalid_client_metadata", "the redirect_uris are too many or too long"}
	}
	out := Registration{
		Metadata: client, ID: id, IssuedAt: time.Now().Unix(), GrantTypes: GrantTypes, ResponseTypes: []string{"code"},
	}
	if confidential {
		out.Secret = s.clients.MAC(id)
	}
	return out, nil
}

// Credentials are how a client identified itself.
type Credentials struct{ ID, Secret string }

func (s *Service) authenticate(given Credentials) error {
	if isDocumentURL(given.ID) {
		return nil
	}
	client, ok := s.clients.Verify(given.ID)
	if !ok || (client.Confidential && !s.clients.IsMAC(given.ID, given.Secret)) {
		return &Error{"invalid_client", "the client is unknown, or its secret is wrong"}
	}
	return nil
}

// displayName drops the invisible characters with which a name could rearrange the text around it.
func displayName(name string) string {
	visible := strings.Map(func(r rune) rune {
		if unicode.IsGraphic(r) {
			return r
		}
		return ' '
	}, name)
	return model.Head(strings.Join(strings.Fields(visible), " "), maxClientName)
}
