// Package authorize is Catflap's OAuth authorization server: clients, a person's consent, and tokens.
package authorize

import (
	"net/url"
	"strings"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/handlers/backend"
	"github.com/catflap/catflap/handlers/catalog"
	"github.com/catflap/catflap/handlers/op"
	"github.com/catflap/catflap/handlers/signed"
)

// Service issues tokens for the servers that have access rules and no issuer of their own.
type Service struct {
	// Issuer is the site's URL. It is set when the process begins to serve HTTP.
	Issuer string
	// Backends fetches clients' metadata documents, and PrivateDocuments lets it reach private addresses.
	Backends         *backend.Client
	PrivateDocuments bool

	store         *db.Store
	catalog       *catalog.Catalog
	clients       signed.Codec[registered]
	codes         signed.Codec[ticket]
	refreshTokens signed.Codec[ticket]
}

// New makes the service.
func New(store *db.Store, servers *catalog.Catalog, backends *backend.Client) *Service {
	derive := store.Vault().Derive
	return &Service{
		Backends: backends, store: store, catalog: servers, clients: signed.New[registered]("cfid_", derive),
		codes: signed.New[ticket]("cfac_", derive), refreshTokens: signed.New[ticket]("cfrt_", derive),
	}
}

// Operations are what a person does with their own clients.
func (s *Service) Operations() []op.Tool {
	return []op.Tool{
		op.Define(s.store, s, Review{}), op.Define(s.store, s, Decide{}),
		op.Define(s.store, s, ListClients{}), op.Define(s.store, s, RevokeClient{}),
	}
}

// serverAt finds the server that a resource indicator names, or nil if Catflap issues no tokens for it.
func (s *Service) serverAt(resource string) *catalog.LiveServer {
	at := strings.LastIndex(resource, catalog.ServersPath)
	if at < 0 || canonical(resource[:at]) != canonical(s.Issuer) {
		return nil
	}
	name := strings.TrimSuffix(resource[at+len(catalog.ServersPath):], "/")
	server := s.catalog.Server(strings.TrimSuffix(name, catalog.Suffix))
	if server == nil || !server.IssuesTokens() {
		return nil
	}
	return server
}

// canonical spells a URL as clients do: with the host in lower case, and no default port.
func canonical(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return address
	}
	defaultPort := map[string]string{"http": ":80", "https": ":443"}[parsed.Scheme]
	parsed.Host = strings.TrimSuffix(strings.ToLower(parsed.Host), defaultPort)
	return parsed.String()
}

// Error is a refusal in OAuth's terms, for a client's program to read.
type Error struct {
	Code        string `json:"error"`
	Description string `json:"error_description"`
}

func (e *Error) Error() string { return e.Code + ": " + e.Description }
