// Package account holds the operations on console users and their sign-ins. All need the host
// scope, which no key can hold, so no MCP client reaches them.
package account

import (
	"context"
	"time"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/op"
)

// Service is what the account operations run on.
type Service struct {
	// Refresh makes a committed change to a user take effect in this process.
	Refresh func(context.Context)

	store *db.Store
	// hashing holds a token for each Argon2id run, which takes tens of megabytes.
	hashing chan struct{}
	// failures bounds what one address adds to the audit trail.
	failures *throttle
}

// New makes the service.
func New(store *db.Store) *Service {
	return &Service{
		Refresh: func(context.Context) {}, store: store, hashing: make(chan struct{}, maxHashing),
		failures: newThrottle(50, 10*time.Minute),
	}
}

// Operations lists the account operations.
func (s *Service) Operations() []op.Tool {
	return []op.Tool{
		op.Define(s.store, s, ListUsers{}), op.Define(s.store, s, GetUser{}), op.Define(s.store, s, CreateUser{}),
		op.Define(s.store, s, SetRole{}), op.Define(s.store, s, ResetPassword{}), op.Define(s.store, s, DeleteUser{}),
		op.Define(s.store, s, CountPrivate{}), op.Define(s.store, s, DeletePrivate{}),
		op.Define(s.store, s, UpdateUser{}), op.Define(s.store, s, Invite{}), op.Define(s.store, s, ListInvitations{}),
		op.Define(s.store, s, RevokeInvitation{}), op.Define(s.store, s, Join{}),
		op.Define(s.store, s, CreateSetupLink{}), op.Define(s.store, s, SetUp{}),
		op.Define(s.store, s, SignIn{}), op.Define(s.store, s, SignOut{}), op.Define(s.store, s, ChangePassword{}),
	}
}

// write commits a change to users, and makes it take effect in this process before the caller hears of it.
func (s *Service) write(ctx context.Context, r *op.Request, fn func(*db.Tx) (string, error)) error {
	defer s.Refresh(context.WithoutCancel(ctx))
	return r.Write(ctx, fn)
}

// Identify returns the user whose live sign-in has the token, or nil.
func (s *Service) Identify(ctx context.Context, token string) (*model.User, error) {
	user, err := db.Get(ctx, s.store, func(tx *db.Tx) (model.User, error) {
		return tx.SignedInUser(model.HashOf(token))
	})
	if model.CodeOf(err) == model.NotFound {
		return nil, nil
	}
	return &user, err
}

// CallerOf is a signed-in user at work in a namespace.
func CallerOf(user *model.User, namespace string) *op.Caller {
	return &op.Caller{
		Principal: model.PersonPrincipal(user.ID),
		Actor:     user.Actor(), Door: model.DoorConsole, UserID: user.ID, Scopes: user.Role.Scopes(),
		Namespace: model.CanonicalNamespace(namespace), Roaming: true, Confirmed: true,
	}
}

// Visitor is a caller who has not signed in. It can call only the operations whose input is its
// own proof: a password, a sign-in's token, a set-up link or an invitation.
func Visitor() *op.Caller {
	return &op.Caller{
		Actor: "visitor", Door: model.DoorConsole, Scopes: model.Scopes{model.Host}, Confirmed: true,
		Rights: op.RightsOf(op.Grant{Tools: model.Globs{
			SetUp{}.Spec().Name, SignIn{}.Spec().Name, SignOut{}.Spec().Name, ChangePassword{}.Spec().Name,
			Join{}.Spec().Name,
		}}),
	}
}

func spec(name string, effect op.Effect, description string) op.Spec {
	return op.Spec{Name: name, Description: description, Scope: model.Host, Effect: effect}
}
