package authorize

import (
	"cmp"
	"context"
	"net/url"
	"time"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/op"
)

const (
	codeLifetime = 2 * time.Minute
	// maxPerPerson bounds a person's signed-in clients. One more ends the one that has been idle longest.
	maxPerPerson = 100
)

// Decide is me_authorize_client.
type Decide struct {
	Review
	Allow bool `json:"allow,omitzero" doc:"Otherwise the client is told that it was refused."`
}

// Decided is where the browser goes next.
type Decided struct {
	Location string `json:"location"`
}

// Spec implements op.Input.
func (Decide) Spec() op.Spec {
	return op.Spec{
		Name: "me_authorize_client", Scope: model.Self, Effect: op.Adds, Unlogged: true,
		Description: "Let a client use a server as you, or refuse it.",
	}
}

// Run implements op.Input.
func (in Decide) Run(ctx context.Context, s *Service, r *op.Request) (Decided, error) {
	consent, err := in.Review.Run(ctx, s, r)
	if err != nil {
		return Decided{}, err
	}
	a := consent.authorization
	if !in.Allow || consent.Refusal != nil {
		refusal := url.Values{"error": {cmp.Or(consent.OAuthError, "access_denied")}}
		//nolint:nilerr // The refusal goes to the client, in the redirect.
		return Decided{s.answerAt(a.RedirectURI, consent.state, refusal)}, nil
	}
	a.ID = model.NewID()
	a.CreatedAt = model.Now()
	a.RefreshedAt = a.CreatedAt
	a.ExpiresAt = a.CreatedAt.Add(codeLifetime)
	auditAt(r, consent.server)
	err = r.Write(ctx, func(tx *db.Tx) (string, error) {
		held, err := tx.AuthorizationsOf(a.UserID)
		if err == nil && len(held) >= maxPerPerson {
			err = tx.RevokeAuthorization(held[len(held)-1].ID)
		}
		if err != nil {
			return "", err
		}
		return subjectOf(&a), tx.AddAuthorization(&a)
	})
	if err != nil {
		return Decided{}, err
	}
	code := url.Values{"code": {s.codes.Sign(ticket{Authorization: a.ID})}}
	return Decided{s.answerAt(a.RedirectURI, consent.state, code)}, nil
}
