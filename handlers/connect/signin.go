package connect

import (
	"context"
	"crypto/rand"
	"slices"
	"time"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/backend"
	"github.com/catflap/catflap/handlers/backend/keyring"
	"github.com/catflap/catflap/handlers/backend/oauthclient"
	"github.com/catflap/catflap/handlers/op"
	"github.com/catflap/catflap/handlers/secret"
)

const signInLife = 15 * time.Minute

// pending is what is sealed while a person is away signing in.
type pending struct {
	Attempt  oauthclient.Attempt `json:"attempt"`
	Revision int64               `json:"revision"`
}

type BeginSignIn struct{ Ref }

type SignInLink struct {
	URL string `json:"url"`
}

func (BeginSignIn) Spec() op.Spec {
	return op.Spec{
		Name: "connection_begin_sign_in", Scope: model.Self, Effect: op.Adds, Unlogged: true,
		Description: "Begin an OAuth sign-in, and get the URL to open. Only whoever began it can finish it, " +
			"signed in to the console.",
	}
}

func (in BeginSignIn) Run(ctx context.Context, s *Service, r *op.Request) (SignInLink, error) {
	var t target
	var grants []model.Grant
	var upstreams []model.Upstream
	err := r.Read(ctx, func(tx *db.Tx) (err error) {
		if t, err = in.find(tx, r.Caller); err != nil {
			return err
		}
		if grants, err = tx.ConnectionGrants(t.ID); err != nil {
			return err
		}
		upstreams, err = tx.ConnectionUpstreams(&t.Connection)
		return err
	})
	switch {
	case err != nil:
		return SignInLink{}, err
	case t.OAuth == nil:
		return SignInLink{}, model.Errorf(model.InvalidInput, "connections.takes_token",
			"connection %s takes a token, and has no sign-in", t.Name)
	case r.Caller.UserID == "" || t.user.ID != t.OwnerFor(r.Caller.UserID):
		return SignInLink{}, model.Errorf(model.PermissionDenied, "connections.sign_in_yourself",
			"people sign in for themselves, in the console at /me")
	}
	state := rand.Text()
	link, attempt, err := s.begin(ctx, &t, state, grants, upstreams)
	if err != nil {
		return SignInLink{}, model.Errorf(model.BackendError, "connections.cannot_begin",
			"signing in to %s cannot begin: %s", t.Name, err)
	}
	sealed, err := keyring.Seal(s.Store.Vault(), pending{attempt, t.Revision})
	if err != nil {
		return SignInLink{}, err
	}
	return SignInLink{link}, s.Store.Write(ctx, func(tx *db.Tx) error {
		return tx.SavePendingSignIn(state, &model.PendingSignIn{
			ConnectionID: t.ID, UserID: r.Caller.UserID, Sealed: sealed, ExpiresAt: model.Now().Add(signInLife),
		})
	})
}

func (s *Service) begin(
	ctx context.Context, t *target, state string, grants []model.Grant, upstreams []model.Upstream,
) (link string, attempt oauthclient.Attempt, err error) {
	ctx, cancel := context.WithTimeout(ctx, s.Backends.Timeout())
	defer cancel()
	config := *t.OAuth
	if config.ClientSecret, err = secret.RevealValue(s.Store.Vault(), t.SealedSecret); err != nil {
		return "", attempt, err
	}
	address, isMCP := s.addressOf(t, upstreams)
	provider, err := oauthclient.Discover(ctx, s.Backends.HTTP(), &config, address, isMCP)
	if err != nil {
		return "", attempt, err
	}
	// A registration is reused while it works for someone, so one that the server has forgotten is replaced.
	var known []oauthclient.Client
	for _, grant := range grants {
		session, err := keyring.Open[oauthclient.Session](s.Store.Vault(), grant.Sealed)
		if err != nil {
			continue
		}
		if !grant.Lapsed && (session.ExpiresAt == 0 || session.ExpiresAt > model.Now()) {
			known = append(known, session.Client)
		}
		if grant.Owner == t.user.ID && session.Client.Issuer == provider.Issuer {
			provider.Scopes = oauthclient.Union(session.Scopes, provider.Scopes, grant.WantedScopes)
		}
	}
	client, err := provider.Client(ctx, s.Backends.HTTP(), &config, s.Keyring.Site(), known)
	if err != nil {
		return "", attempt, err
	}
	link, attempt = provider.Begin(client, state)
	return link, attempt, nil
}

// addressOf is the API that is asked how to sign in: an upstream within the origins, or else the first of those.
func (s *Service) addressOf(t *target, upstreams []model.Upstream) (address string, isMCP bool) {
	for _, u := range upstreams {
		origin, err := backend.OriginOfURL(u.URL)
		if err != nil || !slices.Contains(t.Origins, origin.String()) {
			continue
		}
		endpoint, err := secret.RevealEndpoint(s.Store.Vault(), &u)
		// The address goes into the person's browser, so one that holds a secret will not do.
		if err == nil && endpoint.URL == u.URL {
			return u.URL, true
		}
	}
	return t.Origins[0], false
}

// FinishSignIn holds the parameters of an OAuth callback.
type FinishSignIn struct {
	State            string `json:"state,omitzero" jsonschema:"required"`
	Code             string `json:"code,omitzero"`
	Issuer           string `json:"iss,omitzero"`
	Error            string `json:"error,omitzero"`
	ErrorDescription string `json:"error_description,omitzero"`
}

func (FinishSignIn) Spec() op.Spec {
	return op.Spec{
		Name: "connection_finish_sign_in", Scope: model.Self, Effect: op.Adds, Unlogged: true,
		Description: "Finish an OAuth sign-in that you began, with the parameters of its callback.",
	}
}

func (in FinishSignIn) Run(ctx context.Context, s *Service, r *op.Request) (Status, error) {
	var t target
	var begun *model.PendingSignIn
	err := s.Store.Write(ctx, func(tx *db.Tx) (err error) {
		if begun, err = tx.TakePendingSignIn(in.State, r.Caller.UserID); err != nil {
			return err
		}
		if begun == nil {
			return model.Errorf(model.PermissionDenied, "connections.sign_in_unknown",
				"this sign-in was not begun by you, or is used or too old; begin again from your own page")
		}
		c, err := tx.ConnectionByID(begun.ConnectionID)
		if err != nil {
			return err
		}
		t, err = Ref{Name: c.Name}.findIn(tx, r.Caller, c.Namespace)
		return err
	})
	if err != nil {
		return Status{}, err
	}
	p, err := keyring.Open[pending](s.Store.Vault(), begun.Sealed)
	if err != nil {
		return Status{}, err
	}
	t.Revision = p.Revision
	session, err := in.exchange(ctx, s, &p.Attempt)
	if err != nil {
		return Status{}, model.Errorf(model.BackendError, "connections.sign_in_failed",
			"signing in to %s failed: %s", t.Name, err)
	}
	return s.store(ctx, r, &t, session)
}

func (in FinishSignIn) exchange(
	ctx context.Context, s *Service, attempt *oauthclient.Attempt,
) (session oauthclient.Session, err error) {
	if err := attempt.CheckIssuer(in.Issuer); err != nil {
		return session, err
	}
	if in.Error != "" || in.Code == "" {
		return session, model.Problemf("connections.declined",
			"the server gave no code: %s", model.Head(in.Error+" "+in.ErrorDescription, 300))
	}
	ctx, cancel := context.WithTimeout(ctx, s.Backends.Timeout())
	defer cancel()
	return attempt.Exchange(ctx, s.Backends.TokenClient(), in.Code)
}
