// Package connect holds the operations by which people give Catflap their credentials for connections.
package connect

import (
	"context"
	"slices"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/backend/keyring"
	"github.com/catflap/catflap/handlers/backend/oauthclient"
	"github.com/catflap/catflap/handlers/op"
	"github.com/catflap/catflap/handlers/registry"
)

// Service is what the operations run on.
type Service struct {
	*registry.Service
	Keyring *keyring.Keyring
}

// Operations lists the operations.
func (s *Service) Operations() []op.Tool {
	return []op.Tool{
		op.Define(s.Store, s, List{}),
		op.Define(s.Store, s, Get{}),
		op.Define(s.Store, s, SetToken{}),
		op.Define(s.Store, s, BeginSignIn{}),
		op.Define(s.Store, s, FinishSignIn{}),
		op.Define(s.Store, s, Disconnect{}),
	}
}

// Ref names a connection, and whose credential for it is meant.
type Ref struct {
	Name      string `json:"name" jsonschema:"required,minLength=1" doc:"Name of the connection."`
	Namespace string `json:"namespace,omitzero" doc:"The caller's own when empty."`
	User      string `json:"user,omitzero" doc:"The caller when empty. Only an administrator can name another."`
}

// target is what a Ref names. Its user is zero for the team.
type target struct {
	model.Connection
	user model.User
}

func (ref Ref) find(tx *db.Tx, caller *op.Caller) (target, error) {
	if ref.Namespace != "" {
		return ref.findIn(tx, caller, model.CanonicalNamespace(ref.Namespace))
	}
	return ref.findIn(tx, caller, caller.Namespace)
}

func (ref Ref) findIn(tx *db.Tx, caller *op.Caller, namespace string) (t target, err error) {
	if t.Connection, err = tx.Connection(namespace, ref.Name); err != nil {
		return t, err
	}
	offered, err := isOffered(tx, caller, &t.Connection)
	if err != nil {
		return t, err
	}
	switch {
	case !offered:
		return t, model.Missing("connection", ref.Name)
	case t.Per == model.PerTeam && ref.User != "":
		return t, model.Invalid("user", "connections.team_has_no_user",
			"does not go with connection %s, which is the whole team's", t.Name)
	case t.Per == model.PerTeam:
		return t, nil
	case ref.User != "" && caller.Scopes.Allow(model.Host):
		t.user, err = tx.User(model.CanonicalName(ref.User))
		return t, model.Within("user", err)
	case caller.UserID == "":
		return t, model.Invalid("user", "connections.user_required",
			"is required, because connection %s is each person's own", t.Name)
	}
	t.user, err = tx.UserByID(caller.UserID)
	if err == nil && ref.User != "" && model.CanonicalName(ref.User) != t.user.Name {
		return t, model.Errorf(model.PermissionDenied, "connections.not_yours",
			"this is for %s, and you are signed in as %s", ref.User, t.user.Name)
	}
	return t, err
}

// isOffered reports whether a caller may see and connect a connection. The team's are for administrators.
// A member has those of the servers that they may use, and any that they have connected.
func isOffered(tx *db.Tx, caller *op.Caller, c *model.Connection) (bool, error) {
	if c.Per == model.PerTeam {
		return caller.Scopes.Allow(model.Host), nil
	}
	if caller.Scopes.Allow(model.RegistryRead) {
		return true, nil
	}
	grant, err := tx.ConnectionGrant(c.ID, caller.UserID)
	if err != nil || grant != nil {
		return grant != nil, err
	}
	user, err := tx.UserByID(caller.UserID)
	if err != nil {
		return false, err
	}
	summary, err := registry.SummarizeConnection(tx, c)
	if err != nil {
		return false, err
	}
	for _, uniqueKey := range summary.Servers {
		server, err := tx.Server(c.Namespace, uniqueKey)
		if err != nil {
			return false, err
		}
		access, err := tx.AccessSetting(server.ID)
		if err != nil || len(access.Rules.Covering(&user)) > 0 {
			return err == nil, err
		}
	}
	return false, nil
}

// subject names the credential in the audit trail.
func (t *target) subject() string {
	if t.user.ID == "" {
		return t.Name
	}
	return t.Name + ": " + t.user.Actor()
}

// store makes session the credential of t, as it was when the person agreed to it.
func (s *Service) store(ctx context.Context, r *op.Request, t *target, session oauthclient.Session) (Status, error) {
	sealed, err := keyring.Seal(s.Store.Vault(), session)
	if err != nil {
		return Status{}, err
	}
	grant := &model.Grant{
		ConnectionID: t.ID, Owner: t.user.ID, ID: model.NewID(), Sealed: sealed,
		Origins: t.Origins, ConnectedAt: model.Now(),
	}
	var upstreams []model.Upstream
	err = s.Write(ctx, r, func(tx *db.Tx) (string, error) {
		now, err := tx.ConnectionByID(t.ID)
		if err != nil {
			return "", err
		}
		if now.Revision != t.Revision {
			return "", model.Errorf(model.Conflict, "connections.changed",
				"connection %s was changed meanwhile; connect it again", t.Name)
		}
		if upstreams, err = tx.ConnectionUpstreams(&now); err != nil {
			return "", err
		}
		return t.subject(), tx.SaveConnectionGrant(grant)
	})
	if err != nil {
		return Status{}, err
	}
	return statusOf(&t.Connection, grant), s.listWaiting(ctx, t, upstreams)
}

// listWaiting fetches the lists of the upstreams that were waiting for a credential.
func (s *Service) listWaiting(ctx context.Context, t *target, upstreams []model.Upstream) error {
	owner := &op.Caller{Principal: model.PersonPrincipal(t.user.ID), UserID: t.user.ID, Namespace: t.Namespace}
	listed := func(u model.Upstream) bool {
		return t.Per == model.PerPerson && len(u.Offer.Tools) > 0 && u.Offer.ListedBy != t.user.ID
	}
	for _, u := range slices.DeleteFunc(upstreams, listed) {
		if err := s.Catalog.RefreshListsAs(ctx, owner, &u); err != nil {
			return err
		}
	}
	return nil
}
