package keyring

import (
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/backend"
	"github.com/catflap/catflap/handlers/backend/oauthclient"
	"github.com/catflap/catflap/handlers/op"
)

// maxScopes bounds what an API can make a person be asked for.
const maxScopes = 100

// Credential implements backend.Keyring.
func (k *Keyring) Credential(
	ctx context.Context, name backend.ConnectionName, caller *op.Caller,
) (*backend.Connected, error) {
	var userID string
	if caller != nil {
		userID = caller.UserID
	}
	h, err := k.usable(k.current.Load(), name, userID)
	if err != nil { // The person may have connected a moment ago, on another node.
		var fresh *snapshot
		fresh, err = k.read(ctx)
		if err == nil {
			h, err = k.usable(fresh, name, userID)
		}
	}
	if err != nil {
		return nil, err
	}
	o, err := h.open()
	if err != nil {
		return nil, k.required(h.connection, model.PhraseOf(err))
	}
	if o.session.RenewAt == 0 || model.Now() < o.session.RenewAt {
		return &o.Connected, nil
	}
	if o.session.RefreshToken == "" && model.Now() < o.session.ExpiresAt {
		return &o.Connected, nil
	}
	renewed, err := k.renewed(ctx, h)
	if model.CodeOf(err) == model.BackendError && model.Now() < o.session.ExpiresAt {
		return &o.Connected, nil
	}
	return renewed, err
}

// IsTeams implements op.Connections.
func (k *Keyring) IsTeams(ctx context.Context, namespace, name string) bool {
	s := k.current.Load()
	if s == nil {
		var err error
		s, err = k.read(ctx)
		if err != nil {
			return false
		}
	}
	c := s.connections[backend.ConnectionName{Namespace: namespace, Name: name}]
	return c != nil && c.Per == model.PerTeam
}

func (k *Keyring) usable(s *snapshot, name backend.ConnectionName, userID string) (*held, error) {
	if s == nil || s.connections[name] == nil {
		return nil, model.Missing("connection", name.Name)
	}
	c := s.connections[name]
	if c.Per == model.PerPerson && userID == "" {
		failure := model.Errorf(model.ConnectionRequired, "keyring.needs_person",
			"connection %s takes each person's own credential, and this caller is not a person; "+
				"sign in or use a personal key, and connect at %s", c.Name, k.Site()+"/me/connections")
		return nil, failure
	}
	h := c.byOwner[c.OwnerFor(userID)]
	switch {
	case h == nil:
		return nil, k.required(&c.Connection, model.Phrasef("keyring.not_connected", "it is not connected yet"))
	case h.state == model.NeedsSignIn:
		return nil, k.required(&c.Connection, model.Phrasef("keyring.lapsed", "it needs signing in again"))
	default:
		return h, nil
	}
}

// required says why a connection does not work, and who can mend that where.
func (k *Keyring) required(c *model.Connection, reason model.Phrase) error {
	link := k.Site() + "/me/connections"
	if c.Per == model.PerTeam {
		return model.Errorf(model.ConnectionRequired, "keyring.team_required",
			"this needs the team's %s connection, and %s; ask an administrator to connect it at %s", c.Name, reason, link)
	}
	failure := model.Errorf(model.ConnectionRequired, "keyring.required",
		"this needs your %s connection, and %s; connect it at %s and try again", c.Name, reason, link)
	if k.Site() != "" {
		failure.URL = link
	}
	return failure
}

// Challenged implements backend.Keyring.
func (k *Keyring) Challenged(
	ctx context.Context, refused *backend.Connected, challenge backend.Challenge,
) (*backend.Connected, error) {
	h, err := k.usable(k.current.Load(), refused.Connection, refused.Owner)
	if err != nil {
		return nil, err
	}
	o, err := h.open()
	if err != nil {
		return nil, err
	}
	parameters := oauthclient.BearerChallenge(challenge.Authenticate)
	switch {
	case h.connection.OAuth != nil && parameters["error"] == "insufficient_scope":
		return nil, k.stepUp(ctx, h, o.session.Scopes, strings.Fields(parameters["scope"]))
	case challenge.Status != http.StatusUnauthorized:
		return nil, nil
	case !challenge.SecondTry && &o.Connected != refused: // It has been replaced meanwhile.
		return &o.Connected, nil
	case !challenge.SecondTry && h.connection.OAuth != nil:
		return k.renewed(ctx, h)
	default:
		// It stays stored: a wrong route gets a 401 too, and must not disconnect everyone.
		return nil, k.required(h.connection, model.Phrasef("keyring.refused", "its token was refused with a 401"))
	}
}

// stepUp notes the scopes for the next sign-in. It is nil if they were asked for already, so that asking ends.
func (k *Keyring) stepUp(ctx context.Context, h *held, asked, needed []string) error {
	missing := slices.DeleteFunc(needed, func(scope string) bool { return slices.Contains(asked, scope) })
	wanted := oauthclient.Union(h.WantedScopes, missing)
	if len(missing) == 0 || len(wanted) > maxScopes {
		return nil
	}
	if len(wanted) > len(h.WantedScopes) {
		err := k.update(ctx, h, func(grant *model.Grant) {
			grant.WantedScopes = oauthclient.Union(grant.WantedScopes, missing)
		})
		if err != nil {
			return err
		}
	}
	return k.required(h.connection, model.Phrasef("keyring.needs_scopes",
		"it needs signing in again to allow %s", model.Head(strings.Join(missing, " "), 200)))
}
