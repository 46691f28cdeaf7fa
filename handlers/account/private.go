package account

import (
	"context"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/op"
)

// Bequest is what becomes of a deleted user's private memories and chats.
type Bequest string

const (
	DeleteAll Bequest = "delete"
	ShareAll  Bequest = "share"
)

// carryOut has no default: either choice cannot be undone.
func (b Bequest) carryOut(tx *db.Tx, user *model.User) error {
	switch b {
	case DeleteAll:
		return tx.DeletePrivate(user.ID)
	case ShareAll:
		return tx.SharePrivate(user.ID)
	}
	held, err := tx.PrivateHoldings(user.ID)
	if err != nil || len(held) == 0 {
		return err
	}
	memories, sessions := model.PrivateData{Namespaces: held}.Total()
	return model.Invalid("privateData", "account.private_data",
		"should be delete or share, because %s has private data (memories: %d, chats: %d)",
		user.Name, memories, sessions)
}

// CountPrivate is account_count_private.
type CountPrivate struct {
	Name string `json:"name" jsonschema:"required"`
}

// Spec implements op.Input.
func (CountPrivate) Spec() op.Spec {
	return spec("account_count_private", op.Reads, "Count a user's private memories and chats in each namespace.")
}

// Run implements op.Input.
func (in CountPrivate) Run(ctx context.Context, _ *Service, r *op.Request) (out model.PrivateData, err error) {
	err = r.Read(ctx, func(tx *db.Tx) error {
		user, err := tx.User(model.CanonicalName(in.Name))
		if err == nil {
			out.Namespaces, err = tx.PrivateHoldings(user.ID)
		}
		return err
	})
	return out, err
}

// DeletePrivate is account_delete_private.
type DeletePrivate struct {
	Name string `json:"name" jsonschema:"required"`
}

// Spec implements op.Input.
func (DeletePrivate) Spec() op.Spec {
	return spec("account_delete_private", op.Deletes,
		"Delete all of a user's private memories and chats, unread, and return how many there were.")
}

// Run implements op.Input.
func (in DeletePrivate) Run(ctx context.Context, _ *Service, r *op.Request) (out model.PrivateData, err error) {
	_, err = changeUser(ctx, r, in.Name, func(tx *db.Tx, user *model.User) (err error) {
		out.Namespaces, err = tx.PrivateHoldings(user.ID)
		if err != nil {
			return err
		}
		return tx.DeletePrivate(user.ID)
	})
	return out, err
}
