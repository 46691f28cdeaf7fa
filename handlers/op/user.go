package op

import (
	"context"

	"github.com/google/uuid"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
)

// User is the person who is calling, for an operation on their own things. It refuses any other caller.
func (r *Request) User(ctx context.Context) (model.User, error) {
	if r.Caller.UserID == "" {
		return model.User{}, r.errNeedsPerson()
	}
	return db.Get(ctx, r.store, func(tx *db.Tx) (model.User, error) { return tx.UserByID(r.Caller.UserID) })
}

func (r *Request) errNeedsPerson() error {
	return model.Errorf(model.PermissionDenied, "op.needs_person", "%s is for a person who has signed in",
		r.operation.Name)
}

// FindUserID resolves a filter's user field. A name means whoever has it now, and an id may be that of a
// deleted user. Empty stays empty.
func (r *Request) FindUserID(ctx context.Context, nameOrID string) (string, error) {
	if nameOrID == "" {
		return "", nil
	}
	user, err := Get(ctx, r, func(tx *db.Tx) (model.User, error) { return tx.User(model.CanonicalName(nameOrID)) })
	switch {
	case model.CodeOf(err) != model.NotFound:
		return user.ID, err
	case uuid.Validate(nameOrID) == nil:
		return nameOrID, nil
	default:
		return "", model.Invalid("user", "op.unknown_user", "is neither the name of a user nor the id of one")
	}
}
