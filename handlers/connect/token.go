package connect

import (
	"context"
	"strings"
	"unicode"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/backend/oauthclient"
	"github.com/catflap/catflap/handlers/op"
)

type SetToken struct {
	Ref
	Token string `json:"token" jsonschema:"required,minLength=1,maxLength=16384" doc:"Stored encrypted, and never shown."`
}

func (SetToken) Spec() op.Spec {
	return op.Spec{
		Name: "connection_set_token", Scope: model.Self, Effect: op.Updates, Unlogged: true,
		Description: "Give a person's or the team's token for a connection, in place of any earlier one.",
	}
}

func (in SetToken) Run(ctx context.Context, s *Service, r *op.Request) (Status, error) {
	t, err := op.Get(ctx, r, func(tx *db.Tx) (target, error) { return in.find(tx, r.Caller) })
	if err != nil {
		return Status{}, err
	}
	if t.Token == nil {
		return Status{}, model.Invalid("token", "connections.takes_no_token",
			"does not go with connection %s, which is connected by signing in", t.Name)
	}
	token := strings.TrimSpace(in.Token)
	// People paste a whole header's value as often as the token alone.
	if strings.HasSuffix(t.Token.Prefix, " ") {
		token = strings.TrimPrefix(token, t.Token.Prefix)
	}
	if token == "" || token == model.Masked || strings.ContainsFunc(token, unicode.IsControl) {
		return Status{}, model.Invalid("token", "connections.token_text", "should be the token itself, on one line")
	}
	return s.store(ctx, r, &t, oauthclient.Session{AccessToken: token})
}
