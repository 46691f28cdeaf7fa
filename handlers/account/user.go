package account

import (
	"context"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/op"
)

func (s *Service) user(ctx context.Context, name string) (model.User, error) {
	return db.Get(ctx, s.store, func(tx *db.Tx) (model.User, error) { return tx.User(model.CanonicalName(name)) })
}

// changeUser runs change on the named user in a write.
func changeUser(
	ctx context.Context, r *op.Request, name string, change func(*db.Tx, *model.User) error,
) (user model.User, err error) {
	err = r.Write(ctx, func(tx *db.Tx) (string, error) {
		user, err = tx.User(model.CanonicalName(name))
		if err != nil {
			return "", err
		}
		return user.Name, change(tx, &user)
	})
	return user, err
}

// addUser saves a new user, of whom the name, the role and the groups are given.
func addUser(tx *db.Tx, user model.User, password credential) (_ model.User, err error) {
	user.ID = model.NewID()
	user.Name = model.CanonicalName(user.Name)
	user.CreatedAt = model.Now()
	if err := checkNewName(tx, user.Name); err != nil {
		return user, err
	}
	user.Groups, err = model.CanonicalGroups("groups", user.Groups)
	if err != nil {
		return user, err
	}
	err = password.save(tx, &user)
	return user, err
}

func errNameTaken() error { return model.Invalid("name", "account.taken", "is already taken") }

func checkNewName(tx *db.Tx, name string) error {
	if err := model.CheckUserName("name", name); err != nil {
		return err
	}
	_, err := tx.User(name)
	if err == nil {
		return errNameTaken()
	}
	if model.CodeOf(err) == model.NotFound {
		return nil
	}
	return err
}

// keepAnAdministrator refuses to take the role from the only user who has it.
func keepAnAdministrator(tx *db.Tx, leaving *model.User) error {
	count, err := tx.CountAdministrators()
	if err == nil && count == 1 && leaving.Role == model.Administrator && !leaving.Disabled {
		return model.Errorf(model.Conflict, "account.last_administrator",
			"%s is the last administrator; make another one first", leaving.Name)
	}
	return err
}

// ListUsers is account_list_users.
type ListUsers struct {
	Search string `json:"search,omitzero" doc:"Part of the name, or of a group's."`
	Limit  int    `json:"limit,omitzero" jsonschema:"minimum=1,default=1000"`
	Offset int    `json:"offset,omitzero" jsonschema:"minimum=0"`
}

// Users is a page of users.
type Users struct {
	Users []model.User `json:"users"`
	Total int          `json:"total"`
}

// Spec implements op.Input.
func (ListUsers) Spec() op.Spec {
	return spec("account_list_users", op.Reads, "List the users.")
}

// Run implements op.Input.
func (in ListUsers) Run(ctx context.Context, _ *Service, r *op.Request) (out Users, err error) {
	err = r.Read(ctx, func(tx *db.Tx) error {
		out.Users, out.Total, err = tx.Users(in.Search, model.Window{Limit: in.Limit, Offset: in.Offset})
		return err
	})
	return out, err
}

// GetUser is account_get_user.
type GetUser struct {
	Name string `json:"name" jsonschema:"required"`
}

// Spec implements op.Input.
func (GetUser) Spec() op.Spec { return spec("account_get_user", op.Reads, "Show one user.") }

// Run implements op.Input.
func (in GetUser) Run(ctx context.Context, s *Service, _ *op.Request) (model.User, error) {
	return s.user(ctx, in.Name)
}

// CreateUser is account_create_user.
type CreateUser struct {
	Name     string     `json:"name" jsonschema:"required,minLength=1"`
	Password string     `json:"password" jsonschema:"required,minLength=8,maxLength=1024"`
	Role     model.Role `json:"role,omitzero" jsonschema:"enum=member,enum=viewer,enum=editor,enum=administrator,default=viewer"`
	Groups   []string   `json:"groups,omitempty" doc:"Groups, to which access rules open servers."`
}

// Spec implements op.Input.
func (CreateUser) Spec() op.Spec { return spec("account_create_user", op.Adds, "Add a user.") }

// Run implements op.Input.
func (in CreateUser) Run(ctx context.Context, s *Service, r *op.Request) (user model.User, err error) {
	password, err := s.newCredential(ctx, in.Password, in.Role)
	if err != nil {
		return user, err
	}
	err = s.write(ctx, r, func(tx *db.Tx) (string, error) {
		user, err = addUser(tx, model.User{Name: in.Name, Role: in.Role, Groups: in.Groups}, password)
		return user.Name, err
	})
	return user, err
}

// ResetPassword is account_reset_password.
type ResetPassword struct {
	Name     string `json:"name" jsonschema:"required"`
	Password string `json:"password" jsonschema:"required,minLength=8,maxLength=1024"`
}

// Spec implements op.Input.
func (ResetPassword) Spec() op.Spec {
	return spec("account_reset_password", op.Updates, "Give a user a new password, and sign them out everywhere.")
}

// Run implements op.Input.
func (in ResetPassword) Run(ctx context.Context, s *Service, r *op.Request) (model.User, error) {
	user, err := s.user(ctx, in.Name)
	if err != nil {
		return user, err
	}
	password, err := s.newCredential(ctx, in.Password, user.Role)
	if err != nil {
		return user, err
	}
	return changeUser(ctx, r, in.Name, password.save)
}

// DeleteUser is account_delete_user.
type DeleteUser struct {
	Name        string  `json:"name" jsonschema:"required"`
	PrivateData Bequest `json:"privateData,omitzero" jsonschema:"enum=delete,enum=share" doc:"What becomes of their private memories and chats; needed if they have any. share lets each namespace read them."`
}

// Spec implements op.Input.
func (DeleteUser) Spec() op.Spec {
	return spec("account_delete_user", op.Deletes,
		"Delete a user, their sign-ins and the access rules that name them, and revoke their keys. "+
			"The last administrator stays.")
}

// Run implements op.Input.
func (in DeleteUser) Run(ctx context.Context, s *Service, r *op.Request) (model.User, error) {
	defer s.Refresh(context.WithoutCancel(ctx))
	return changeUser(ctx, r, in.Name, func(tx *db.Tx, user *model.User) error {
		if err := keepAnAdministrator(tx, user); err != nil {
			return err
		}
		if err := in.PrivateData.carryOut(tx, user); err != nil {
			return err
		}
		if err := tx.DeleteKeyWrap(wrapName(user)); err != nil {
			return err
		}
		if err := tx.DeleteInvitationsBy(user); err != nil {
			return err
		}
		return tx.DeleteUser(user)
	})
}
