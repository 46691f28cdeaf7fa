package authorize

import (
	"context"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
)

// Revoke ends the authorization to which an access or refresh token belongs. By RFC 7009, a token
// that does not work is no error.
func (s *Service) Revoke(ctx context.Context, client Credentials, token string) error {
	if err := s.authenticate(client); err != nil {
		return err
	}
	id := s.authorizationIn(token)
	if id == "" {
		return nil
	}
	defer s.catalog.Refresh(context.WithoutCancel(ctx))
	err := s.store.Write(ctx, func(tx *db.Tx) error {
		a, err := tx.Authorization(id)
		if err != nil || a.ClientID != client.ID {
			return err
		}
		return s.revoke(tx, &a, "oauth_token_revoked")
	})
	if model.CodeOf(err) == model.NotFound {
		return nil
	}
	return err
}

func (s *Service) authorizationIn(token string) string {
	if refresh, ok := s.refreshTokens.Verify(token); ok {
		return refresh.Authorization
	}
	access, _ := s.catalog.AccessTokens().Verify(token) // Any other token names none.
	return access.Authorization
}

// revoke is for a client's own doing. It passes no guard, so the audit row is written here.
func (s *Service) revoke(tx *db.Tx, a *model.Authorization, event string) error {
	user, err := tx.UserByID(a.UserID)
	if err != nil {
		return err
	}
	entry := &model.AuditEntry{
		At: model.Now(), Actor: user.Actor(), Door: model.DoorHTTP, Operation: event, Subject: subjectOf(a),
	}
	server := s.catalog.ServerByID(a.ServerID)
	if server != nil {
		entry.Namespace = server.Namespace
		entry.Server = server.UniqueKey
	}
	if err := tx.AddAuditEntry(entry); err != nil {
		return err
	}
	return tx.RevokeAuthorization(a.ID)
}
