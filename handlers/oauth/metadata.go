package oauth

import (
	"net/http"
	"strings"

	"github.com/go-jose/go-jose/v4"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/authorize"
)

// metadata is RFC 8414's.
type metadata struct {
	Issuer            string       `json:"issuer"`
	Authorization     string       `json:"authorization_endpoint"`
	Token             string       `json:"token_endpoint"`
	Registration      string       `json:"registration_endpoint"`
	Revocation        string       `json:"revocation_endpoint"`
	Scopes            model.Scopes `json:"scopes_supported"`
	ResponseTypes     []string     `json:"response_types_supported"`
	ResponseModes     []string     `json:"response_modes_supported"`
	GrantTypes        []string     `json:"grant_types_supported"`
	TokenMethods      []string     `json:"token_endpoint_auth_methods_supported"`
	RevocationMethods []string     `json:"revocation_endpoint_auth_methods_supported"`
	ChallengeMethods  []string     `json:"code_challenge_methods_supported"`
	NamesIssuer       bool         `json:"authorization_response_iss_parameter_supported"`
	ClientDocuments   bool         `json:"client_id_metadata_document_supported"`

	// Under a public URL with a path, clients may reach only OpenID Connect's address, and some insist
	// on its fields there. Catflap issues no ID tokens, so there are no keys and no algorithms.
	Keys         string   `json:"jwks_uri"`
	SubjectTypes []string `json:"subject_types_supported"`
	Algorithms   []string `json:"id_token_signing_alg_values_supported"`
}

// Metadata serves a well-known address, which the public URL's path may follow.
func (d *Door) Metadata(w http.ResponseWriter, r *http.Request) {
	_, issuerPath, _ := strings.Cut(strings.TrimPrefix(r.URL.EscapedPath(), "/.well-known/"), "/")
	if issuerPath != "" && "/"+issuerPath != d.Site.BasePath() {
		http.NotFound(w, r)
		return
	}
	issuer := d.Site.URL()
	reply(w, http.StatusOK, metadata{
		Issuer: issuer, Authorization: issuer + "/oauth/authorize", Token: issuer + "/oauth/token",
		Registration: issuer + "/oauth/register", Revocation: issuer + "/oauth/revoke", Scopes: model.KeyScopes,
		ResponseTypes: []string{"code"}, ResponseModes: []string{"query"}, GrantTypes: authorize.GrantTypes,
		TokenMethods: authorize.AuthMethods, RevocationMethods: authorize.AuthMethods,
		ChallengeMethods: []string{"S256"}, NamesIssuer: true, ClientDocuments: true,
		Keys: issuer + "/oauth/keys", SubjectTypes: []string{"public"},
	})
}

// Keys serves an empty set: only Catflap checks its tokens.
func (d *Door) Keys(w http.ResponseWriter, _ *http.Request) {
	reply(w, http.StatusOK, jose.JSONWebKeySet{})
}
