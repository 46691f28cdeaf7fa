package backend

import (
	"context"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/op"
	"github.com/catflap/catflap/handlers/secret"
)

// Keyring holds the credentials that people have given for connections.
type Keyring interface {
	// Credential is the caller's own, or the team's. caller is nil for Catflap's own requests.
	Credential(ctx context.Context, name ConnectionName, caller *op.Caller) (*Connected, error)
	// Challenged is told of a 401 or 403. It returns a credential to try once more with, unless this was the
	// second try, or else an error that says where to connect. With neither, the reply stands as it is.
	Challenged(ctx context.Context, refused *Connected, challenge Challenge) (*Connected, error)
	// Refresh makes committed changes take effect in this process.
	Refresh(ctx context.Context)
}

// ConnectionName names a connection.
type ConnectionName struct{ Namespace, Name string }

// Challenge is a reply that turns a credential away.
type Challenge struct {
	Status int
	// Authenticate holds the WWW-Authenticate headers.
	Authenticate []string
	SecondTry    bool
}

// IsChallenge reports whether a status may be about the credential.
func IsChallenge(status int) bool {
	return status == http.StatusUnauthorized || status == http.StatusForbidden
}

// Connected is a connection's credential, ready to be sent. It never changes.
type Connected struct {
	Connection ConnectionName
	// Owner is a user's id, or empty for the team.
	Owner string
	// Place says which of a header, a query parameter and a variable carries Value.
	Place    model.TokenPlace
	Value    string
	Origins  []Origin
	Scrubber secret.Scrubber
	// Life ends when the owner disconnects or connects anew, or the connection is redefined. A refresh keeps it.
	Life context.Context
}

// Admit refuses a request that the credential must not go with. A redirect never leaves the host that
// passes here. virtualHost is the request's own Host header, by which a proxy could take it elsewhere.
func (c *Connected) Admit(to Origin, virtualHost string) error {
	if virtualHost != "" {
		to.Address = virtualHost
	} else if slices.Contains(c.Origins, to) {
		return nil
	}
	return model.Errorf(model.BackendError, "backend.outside_origins",
		"%s is not among the origins of connection %s", to, c.Connection.Name)
}

// InQuery returns a query that has the credential, in place of any parameter of its name.
func (c *Connected) InQuery(query string) string {
	pairs := slices.DeleteFunc(strings.Split(query, "&"), func(pair string) bool {
		escaped, _, _ := strings.Cut(pair, "=")
		name, _ := url.QueryUnescape(escaped)
		return pair == "" || name == c.Place.Query
	})
	return strings.Join(append(pairs, url.QueryEscape(c.Place.Query)+"="+url.QueryEscape(c.Value)), "&")
}

// AddTo puts the credential in a request, if it may go there.
func (c *Connected) AddTo(request *http.Request, virtualHost string) error {
	to, _, err := ParseOrigin(request.URL.Scheme, request.URL.Host)
	if err != nil {
		return err
	}
	if err := c.Admit(to, virtualHost); err != nil {
		return err
	}
	if c.Place.Query != "" {
		request.URL.RawQuery = c.InQuery(request.URL.RawQuery)
	} else {
		setStandardHeader(request.Header, c.Place.Header, c.Value)
	}
	return nil
}

// OriginOfURL is where a whole http or https URL leads.
func OriginOfURL(address string) (Origin, error) {
	scheme, rest, _ := strings.Cut(strings.TrimSpace(address), "://")
	scheme = strings.ToLower(scheme)
	end := strings.IndexAny(rest+"/", "/?#")
	if !IsHTTP(scheme) {
		end = 0
	}
	origin, _, err := ParseOrigin(scheme, rest[:end])
	return origin, err
}

// TokenClient is HTTP for requests to an OAuth token URL.
func (c *Client) TokenClient() *http.Client {
	client := *c.standard
	client.Transport = jsonTokens{client.Transport}
	return &client
}
