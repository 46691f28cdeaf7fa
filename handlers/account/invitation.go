package account

import (
	"cmp"
	"context"
	"crypto/rand"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/op"
)

// Invite is account_invite.
type Invite struct {
	Name   string     `json:"name,omitzero" doc:"The user name that they get; they choose one when this is empty."`
	Role   model.Role `json:"role,omitzero" jsonschema:"enum=member,enum=viewer,enum=editor,enum=administrator,default=member"`
	Groups []string   `json:"groups,omitempty"`
	Days   int        `json:"days,omitzero" jsonschema:"minimum=1,maximum=90,default=7" doc:"How long the link works."`
}

// Invited is a new invitation, with the only copy of its link.
type Invited struct {
	Invitation model.Invitation `json:"invitation"`
	// Path follows the console's address.
	Path string `json:"path"`
}

// Spec implements op.Input.
func (Invite) Spec() op.Spec {
	return spec("account_invite", op.Adds,
		"Make a link with which one person creates an account, in a role and groups.")
}

// Run implements op.Input.
func (in Invite) Run(ctx context.Context, _ *Service, r *op.Request) (Invited, error) {
	groups, err := model.CanonicalGroups("groups", in.Groups)
	if err != nil {
		return Invited{}, err
	}
	token := rand.Text()
	invitation := model.Invitation{
		ID: model.NewID(), Name: model.CanonicalName(in.Name), Role: in.Role, Groups: groups,
		CreatedBy: r.Caller.Actor, CreatedAt: model.Now(), ExpiresAt: model.Now().AddDays(in.Days),
	}
	err = r.Write(ctx, func(tx *db.Tx) (string, error) {
		if invitation.Name != "" {
			if err := checkNewName(tx, invitation.Name); err != nil {
				return "", err
			}
		}
		return cmp.Or(invitation.Name, invitation.ID), tx.AddInvitation(model.HashOf(token), &invitation)
	})
	return Invited{Invitation: invitation, Path: "/join?token=" + token}, err
}

// ListInvitations is account_list_invitations.
type ListInvitations struct{}

// Invitations are those that can still be used.
type Invitations struct {
	Invitations []model.Invitation `json:"invitations"`
}

// Spec implements op.Input.
func (ListInvitations) Spec() op.Spec {
	return spec("account_list_invitations", op.Reads,
		"List the invitations that can still be used, without their links.")
}

// Run implements op.Input.
func (ListInvitations) Run(ctx context.Context, s *Service, _ *op.Request) (Invitations, error) {
	invitations, err := db.Get(ctx, s.store, (*db.Tx).Invitations)
	return Invitations{invitations}, err
}

// RevokeInvitation is account_revoke_invitation.
type RevokeInvitation struct {
	ID string `json:"id" jsonschema:"required"`
}

// Spec implements op.Input.
func (RevokeInvitation) Spec() op.Spec {
	return spec("account_revoke_invitation", op.Deletes, "Stop an invitation's link from working.")
}

// Run implements op.Input.
func (in RevokeInvitation) Run(ctx context.Context, _ *Service, r *op.Request) (struct{}, error) {
	return struct{}{}, r.Write(ctx, func(tx *db.Tx) (string, error) { return in.ID, tx.DeleteInvitation(in.ID) })
}

// Invitation finds the invitation of a link, or refuses the link as Join would.
func (s *Service) Invitation(ctx context.Context, token string) (model.Invitation, error) {
	return db.Get(ctx, s.store, func(tx *db.Tx) (model.Invitation, error) { return invitationOf(tx, token) })
}

func invitationOf(tx *db.Tx, token string) (model.Invitation, error) {
	invitation, err := tx.Invitation(model.HashOf(token))
	if model.CodeOf(err) == model.NotFound {
		return invitation, model.Errorf(model.PermissionDenied, "account.invitation_ended",
			"this invitation has been used, was revoked or has expired; ask for a new one")
	}
	return invitation, err
}

// Join is account_join.
type Join struct {
	Token    string `json:"token" jsonschema:"required"`
	Name     string `json:"name,omitzero" doc:"Ignored when the invitation gives the name."`
	Password string `json:"password" jsonschema:"required,minLength=8,maxLength=1024"`
}

// Spec implements op.Input.
func (Join) Spec() op.Spec {
	return spec("account_join", op.Adds, "Use an invitation to create an account, and sign in.")
}

// Run implements op.Input.
func (in Join) Run(ctx context.Context, s *Service, r *op.Request) (out SignedIn, err error) {
	// Checked before the write too, so that a stranger cannot make us hash.
	invitation, err := s.Invitation(ctx, in.Token)
	if err != nil {
		return out, err
	}
	password, err := s.newCredential(ctx, in.Password, invitation.Role)
	if err != nil {
		return out, err
	}
	name := cmp.Or(invitation.Name, model.CanonicalName(in.Name))
	err = s.write(ctx, r, func(tx *db.Tx) (string, error) {
		if _, err := invitationOf(tx, in.Token); err != nil {
			return "", err
		}
		if invitation.Name == "" {
			if err := checkUnreserved(tx, name); err != nil {
				return "", err
			}
		}
		user, err := addUser(tx, model.User{Name: name, Role: invitation.Role, Groups: invitation.Groups}, password)
		if err != nil {
			return "", err
		}
		if err := tx.DeleteInvitation(invitation.ID); err != nil {
			return "", err
		}
		return user.Name, out.start(tx, &user)
	})
	return out, err
}

// checkUnreserved keeps someone who chooses their own name from taking one that an access rule or
// another invitation holds for somebody else.
func checkUnreserved(tx *db.Tx, name string) error {
	if err := checkNewName(tx, name); err != nil {
		return err
	}
	invitations, err := tx.Invitations()
	if err != nil {
		return err
	}
	reserved, err := tx.AccessRulesName(name)
	for _, invitation := range invitations {
		reserved = reserved || invitation.Name == name
	}
	if reserved {
		return errNameTaken()
	}
	return err
}
