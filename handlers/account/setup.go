package account

import (
	"context"
	"crypto/rand"
	"time"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/op"
)

// SetupLinkLifetime is how long a set-up link works.
const SetupLinkLifetime = 30 * time.Minute

// NeedsSetup reports whether there is no administrator yet.
func (s *Service) NeedsSetup(ctx context.Context) (bool, error) {
	count, err := db.Get(ctx, s.store, (*db.Tx).CountAdministrators)
	return count == 0, err
}

// CheckSetupLink refuses a token that SetUp would refuse.
func (s *Service) CheckSetupLink(ctx context.Context, token string) error {
	return s.store.Read(ctx, func(tx *db.Tx) error { return checkSetupLink(tx, token) })
}

func checkSetupLink(tx *db.Tx, token string) error {
	live, err := tx.SetupLinkIsLive(model.HashOf(token))
	if err == nil && !live {
		return model.Errorf(model.PermissionDenied, "account.setup_link",
			"this set-up link was used or has expired; restart Catflap to get a new one")
	}
	return err
}

// CreateSetupLink is account_create_setup_link.
type CreateSetupLink struct{}

// SetupLink leads to the page that creates the first administrator.
type SetupLink struct {
	// Path follows the console's URL.
	Path      string     `json:"path"`
	ExpiresAt model.Time `json:"expiresAt"`
}

// Spec implements op.Input.
func (CreateSetupLink) Spec() op.Spec {
	return spec("account_create_setup_link", op.Adds, "Make a one-time link for creating the first administrator.")
}

// Run implements op.Input.
func (CreateSetupLink) Run(ctx context.Context, _ *Service, r *op.Request) (SetupLink, error) {
	token := rand.Text()
	link := SetupLink{Path: "/setup?token=" + token, ExpiresAt: model.Now().Add(SetupLinkLifetime)}
	return link, r.Write(ctx, func(tx *db.Tx) (string, error) {
		count, err := tx.CountAdministrators()
		if err != nil {
			return "", err
		}
		if count > 0 {
			return "", model.Errorf(model.Conflict, "account.administrator_exists",
				"an administrator exists; use catflap user reset-password to get back in")
		}
		return "set-up link", tx.AddSetupLink(model.HashOf(token), link.ExpiresAt)
	})
}

// SetUp is account_set_up.
type SetUp struct {
	Token    string `json:"token" jsonschema:"required"`
	Name     string `json:"name" jsonschema:"required,minLength=1"`
	Password string `json:"password" jsonschema:"required,minLength=8,maxLength=1024"`
}

// Spec implements op.Input.
func (SetUp) Spec() op.Spec {
	return spec("account_set_up", op.Adds, "Use a set-up link to create the first administrator, and sign in.")
}

// Run implements op.Input.
func (in SetUp) Run(ctx context.Context, s *Service, r *op.Request) (out SignedIn, err error) {
	// Checked before the write too, so that a stranger cannot make us hash.
	if err := s.CheckSetupLink(ctx, in.Token); err != nil {
		return out, err
	}
	password, err := s.newCredential(ctx, in.Password, model.Administrator)
	if err != nil {
		return out, err
	}
	err = s.write(ctx, r, func(tx *db.Tx) (string, error) {
		if err := checkSetupLink(tx, in.Token); err != nil {
			return "", err
		}
		user, err := addUser(tx, model.User{Name: in.Name, Role: model.Administrator}, password)
		if err != nil {
			return "", err
		}
		return user.Name, out.start(tx, &user)
	})
	return out, err
}
