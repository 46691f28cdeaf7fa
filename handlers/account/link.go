package account

import (
	"context"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/op"
)

// Links are the identities that stand for one user.
type Links struct {
	Links []model.Link `json:"links"`
}

func (s *Service) linksOf(ctx context.Context, userID string) (Links, error) {
	links, err := db.Get(ctx, s.store, func(tx *db.Tx) ([]model.Link, error) { return tx.LinksOf(userID) })
	return Links{links}, err
}

// ListLinks is account_list_links.
type ListLinks struct {
	Name string `json:"name" jsonschema:"required"`
}

// Spec implements op.Input.
func (ListLinks) Spec() op.Spec {
	return spec("account_list_links", op.Reads, "List the issuers and subjects that stand for a user.")
}

// Run implements op.Input.
func (in ListLinks) Run(ctx context.Context, s *Service, _ *op.Request) (Links, error) {
	user, err := s.user(ctx, in.Name)
	if err != nil {
		return Links{}, err
	}
	return s.linksOf(ctx, user.ID)
}

// LinkUser is account_link_user.
type LinkUser struct {
	Name string `json:"name" jsonschema:"required"`
	model.Identity
}

// Spec implements op.Input.
func (LinkUser) Spec() op.Spec {
	return spec("account_link_user", op.Adds,
		"Make an issuer's subject stand for a user: in single sign-on, and in the tokens of a server's own OAuth issuer.")
}

// Run implements op.Input.
func (in LinkUser) Run(ctx context.Context, s *Service, r *op.Request) (model.User, error) {
	if err := checkIssuerURL(in.Issuer); err != nil {
		return model.User{}, err
	}
	defer s.Refresh(context.WithoutCancel(ctx))
	return changeUser(ctx, r, in.Name, func(tx *db.Tx, user *model.User) error {
		_, err := addLink(tx, in.Identity, user.ID)
		return err
	})
}

// UnlinkUser is account_unlink_user.
type UnlinkUser LinkUser

// Spec implements op.Input.
func (UnlinkUser) Spec() op.Spec {
	return spec("account_unlink_user", op.Deletes,
		"Remove a user's link with the groups that came from it, and sign them out of the console.")
}

// Run implements op.Input.
func (in UnlinkUser) Run(ctx context.Context, s *Service, r *op.Request) (model.User, error) {
	defer s.Refresh(context.WithoutCancel(ctx))
	return changeUser(ctx, r, in.Name, func(tx *db.Tx, user *model.User) error {
		if err := removeLink(tx, user, in.Identity); err != nil {
			return err
		}
		return tx.EndSignInsOf(user.ID)
	})
}

func removeLink(tx *db.Tx, user *model.User, identity model.Identity) error {
	link, err := tx.Link(identity)
	if err != nil {
		return err
	}
	if link == nil || link.UserID != user.ID {
		return model.Errorf(model.NotFound, "account.no_link", "%s has no such link", user.Name)
	}
	if err := followGroups(tx, user, link, nil); err != nil {
		return err
	}
	return tx.DeleteLink(identity)
}

// ListOwnLinks is me_list_links.
type ListOwnLinks struct{}

// Spec implements op.Input.
func (ListOwnLinks) Spec() op.Spec {
	return op.Spec{
		Name: "me_list_links", Scope: model.Self, Effect: op.Reads,
		Description: "List the accounts at identity providers that stand for you.",
	}
}

// Run implements op.Input.
func (ListOwnLinks) Run(ctx context.Context, s *Service, r *op.Request) (Links, error) {
	return s.linksOf(ctx, r.Caller.UserID)
}
