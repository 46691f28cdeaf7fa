package account

import (
	"context"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
)

// unknownUser stands for a name that nobody has, which is often a password typed in the wrong field.
const unknownUser = "(unknown)"

// recordFailure puts a wrong password in the audit trail, with the address that it came from.
func (s *Service) recordFailure(ctx context.Context, name, client string) error {
	// The trail is never pruned, so one address must not be able to fill it.
	if !s.failures.allow(client) {
		return nil
	}
	return s.store.Write(context.WithoutCancel(ctx), func(tx *db.Tx) error {
		return tx.AddAuditEntry(&model.AuditEntry{
			At: model.Now(), Namespace: model.HostNamespace, Actor: Visitor().Actor + ":" + client,
			Door: model.DoorConsole, Operation: "account_sign_in_failed", Kind: model.AuditUser, Subject: name,
		})
	})
}
