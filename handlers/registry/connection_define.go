package registry

import (
	"cmp"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/backend"
	"github.com/catflap/catflap/handlers/backend/httptool"
	"github.com/catflap/catflap/handlers/op"
	"github.com/catflap/catflap/handlers/secret"
)

var variableName = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)

// ConnectionDigest fingerprints all of a connection that an apply overwrites.
func ConnectionDigest(c *model.Connection) string {
	return model.Digest(c.ConnectionDefinition, c.SealedSecret)
}

// DefineConnection returns the stored connection, which is zero for a new one, and what the definition makes of it.
func (s *Service) DefineConnection(
	tx *db.Tx, caller *op.Caller, d model.ConnectionDefinition,
) (previous, next model.Connection, err error) {
	previous, err = tx.Connection(caller.Namespace, d.Name)
	if err != nil && model.CodeOf(err) != model.NotFound {
		return previous, next, err
	}
	if err := checkConnection(&d); err != nil {
		return previous, next, err
	}
	next = previous
	next.ConnectionDefinition = d
	next.ID = cmp.Or(previous.ID, model.NewID())
	next.Namespace = caller.Namespace
	next.SealedSecret = nil
	if d.OAuth != nil && d.OAuth.ClientSecret != "" {
		var kept []byte
		if issuerOfGrants(&previous) == issuerOfGrants(&next) {
			kept = previous.SealedSecret
		}
		next.SealedSecret, err = secret.SealValue(s.Store.Vault(), "oauth.clientSecret", d.OAuth.ClientSecret, kept)
		if err != nil {
			return previous, next, err
		}
		next.OAuth = new(*d.OAuth)
		next.OAuth.ClientSecret = model.Masked
	}
	if ConnectionDigest(&previous) != ConnectionDigest(&next) && !caller.Scopes.Allow(model.Host) {
		return previous, next, model.Errorf(model.PermissionDenied, "connections.administrators_only",
			"a connection can be set only on the command line, or by an administrator in the console")
	}
	return previous, next, nil
}

// issuerOfGrants fingerprints what a stored credential depends on, apart from the origins that it records itself.
func issuerOfGrants(c *model.Connection) string {
	if c.OAuth == nil {
		return fmt.Sprint(c.Per, c.ForCommands())
	}
	o := c.OAuth
	return model.Digest([]string{string(c.Per), o.Issuer, o.AuthorizeURL, o.TokenURL, o.ClientID, o.Resource}, nil)
}

// StoreConnection saves what DefineConnection made. It removes the credentials that were given for something else.
func StoreConnection(tx *db.Tx, previous, next *model.Connection) error {
	if previous.ID != "" && issuerOfGrants(previous) != issuerOfGrants(next) {
		if err := tx.DeleteConnectionGrants(next.ID); err != nil {
			return err
		}
	}
	// A new revision ends the sessions and processes that have the credential, which a description should not.
	described := *previous
	described.Description = next.Description
	if ConnectionDigest(&described) != ConnectionDigest(next) {
		next.Revision++
	}
	return tx.SaveConnection(next)
}

// checkConnection fills in a definition's defaults, and spells its origins in one way.
func checkConnection(d *model.ConnectionDefinition) error {
	d.Per = cmp.Or(d.Per, model.PerPerson)
	switch {
	case (d.Token == nil) == (d.OAuth == nil):
		return model.Invalid("token", "connections.token_or_oauth", "or else oauth is required, but not both")
	case len(d.Origins) == 0 && !d.ForCommands():
		return model.Invalid("origins", "connections.origins_required",
			"is required: the places that the credential may be sent, as in https://git.example.com")
	case len(d.Origins) > 0 && d.ForCommands() && d.Token.Header+d.Token.Query == "":
		return model.Invalid("origins", "connections.origins_with_env",
			"has no effect with token.env, because a command can send its token anywhere")
	}
	d.Origins = slices.Clone(d.Origins)
	for i, address := range d.Origins {
		origin, err := backend.OriginOfURL(address)
		_, host, _ := strings.Cut(strings.TrimSuffix(strings.TrimSpace(address), "/"), "://")
		if err != nil || strings.ContainsAny(host, "/?#@*") {
			return model.Invalid(fmt.Sprintf("origins.%d", i), "connections.origin",
				"should be a scheme, a host and perhaps a port, as in https://git.example.com, with no path or star")
		}
		d.Origins[i] = origin.String()
	}
	if d.OAuth != nil {
		return model.Within("oauth", checkConnectionOAuth(d.OAuth))
	}
	return checkTokenPlace(d)
}

func checkTokenPlace(d *model.ConnectionDefinition) error {
	place := *d.Token
	d.Token = &place
	places := slices.DeleteFunc([]string{place.Header, place.Query, place.Env}, func(s string) bool { return s == "" })
	switch {
	case len(places) > 1:
		return model.Invalid("token", "connections.one_place", "takes only one of header, query and env")
	case !httpguts.ValidHeaderFieldValue(place.Prefix):
		return model.Invalid("token.prefix", "connections.prefix", "must not hold line breaks or control characters")
	case place.Env != "" && !variableName.MatchString(place.Env):
		return model.Invalid("token.env", "connections.variable", "should be a variable's name, as in GITEA_TOKEN")
	case place.Env != "" || place.Query != "":
		return nil
	case place.Header == "":
		place.Header = "Authorization"
		place.Prefix = cmp.Or(place.Prefix, "Bearer ")
	}
	return httptool.CheckHeaderName("token.header", place.Header)
}

func checkConnectionOAuth(o *model.ConnectionOAuth) error {
	for _, field := range [][2]string{
		{"issuer", o.Issuer}, {"authorizeUrl", o.AuthorizeURL}, {"tokenUrl", o.TokenURL}, {"resource", o.Resource},
	} {
		parsed, err := url.Parse(field[1])
		whole := err == nil && backend.IsHTTP(parsed.Scheme) && parsed.Host != "" && parsed.User == nil
		if field[1] != "" && !whole {
			return model.Invalid(field[0], "connections.url",
				"should be a full URL with no password in it, as in https://auth.example.com/token")
		}
	}
	switch {
	case (o.AuthorizeURL == "") != (o.TokenURL == ""):
		return model.Invalid("tokenUrl", "connections.both_urls", "and authorizeUrl go together; give both or neither")
	case o.ClientID == "" && (o.TokenURL != "" || o.ClientSecret != ""):
		return model.Invalid("clientId", "connections.client_id_required", "is required with tokenUrl or clientSecret")
	}
	return nil
}
