package account

import (
	"context"
	"slices"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/op"
)

// UpdateUser is account_update_user.
type UpdateUser struct {
	Name     string     `json:"name" jsonschema:"required"`
	Role     model.Role `json:"role,omitzero" jsonschema:"enum=member,enum=viewer,enum=editor,enum=administrator"`
	Groups   []string   `json:"groups,omitzero" doc:"Replaces the user's groups; an empty list leaves none."`
	Join     []string   `json:"join,omitempty" doc:"Groups to add."`
	Leave    []string   `json:"leave,omitempty" doc:"Groups to remove."`
	Disabled *bool      `json:"disabled,omitzero" doc:"A disabled user cannot sign in, and their keys and tokens are refused."`
	Seen     op.Seen    `json:"-"`
}

// SeenOf is the state of a user that an UpdateUser starts from.
func SeenOf(user *model.User) op.Seen {
	return op.SeenAs(model.User{Role: user.Role, Groups: user.Groups, Disabled: user.Disabled})
}

// Spec implements op.Input.
func (UpdateUser) Spec() op.Spec {
	return spec("account_update_user", op.Updates,
		"Change a user's role or groups, or disable them. A new role, or disabling, signs them out of the console.")
}

// Run implements op.Input.
func (in UpdateUser) Run(ctx context.Context, s *Service, r *op.Request) (user model.User, err error) {
	err = s.write(ctx, r, func(tx *db.Tx) (string, error) {
		before, err := tx.User(model.CanonicalName(in.Name))
		if err != nil {
			return "", err
		}
		user, err = in.applyTo(before)
		if err != nil || SeenOf(&user) == SeenOf(&before) {
			return op.Unchanged, err
		}
		if err := in.Seen.Check("user", SeenOf(&before)); err != nil {
			return "", err
		}
		if user.Role == before.Role && user.Disabled == before.Disabled {
			return user.Name, tx.SaveUser(&user)
		}
		if err := keepAnAdministrator(tx, &before); err != nil {
			return "", err
		}
		if err := tx.DeleteInvitationsBy(&user); err != nil {
			return "", err
		}
		return user.Name, saveAndSignOut(tx, &user)
	})
	return user, err
}

func (in UpdateUser) applyTo(user model.User) (model.User, error) {
	if in.Role != "" {
		user.Role = in.Role
	}
	op.Assign(&user.Disabled, in.Disabled)
	if in.Groups != nil {
		user.Groups = in.Groups
	}
	groups, err := model.CanonicalGroups("groups", slices.Concat(user.Groups, in.Join))
	if err != nil {
		return user, err
	}
	for _, leaving := range in.Leave {
		at := slices.Index(groups, model.CanonicalName(leaving))
		if at < 0 { // A mistyped name must not look like a right taken away.
			return user, model.Invalid("leave", "account.not_in_group", "%s is not in the group %q", user.Name, leaving)
		}
		groups = slices.Delete(groups, at, at+1)
	}
	user.Groups = groups
	return user, nil
}

// SetRole is account_set_role.
type SetRole struct {
	Name string     `json:"name" jsonschema:"required"`
	Role model.Role `json:"role" jsonschema:"required,enum=member,enum=viewer,enum=editor,enum=administrator"`
}

// Spec implements op.Input.
func (SetRole) Spec() op.Spec {
	return spec("account_set_role", op.Updates, "Change a user's role, and sign them out everywhere.")
}

// Run implements op.Input.
func (in SetRole) Run(ctx context.Context, s *Service, r *op.Request) (model.User, error) {
	return UpdateUser{Name: in.Name, Role: in.Role}.Run(ctx, s, r)
}
