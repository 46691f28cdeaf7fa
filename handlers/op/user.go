package op

import (
	"context"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
)

// User is the person who is calling, for an operation on their own things. It refuses any other caller.
func (r *Request) User(ctx context.Context) (model.User, error) {
	if r.Caller.UserID == "" {
		return model.User{}, model.Errorf(model.PermissionDenied, "op.needs_person",
			"%s is for a person who has signed in", r.operation)
	}
	return db.Get(ctx, r.store, func(tx *db.Tx) (model.User, error) { return tx.UserByID(r.Caller.UserID) })
}
