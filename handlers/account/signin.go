package account

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"time"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/op"
)

// SignInLifetime is how long a sign-in lasts unless something ends it.
const SignInLifetime = 14 * 24 * time.Hour

var errWrongPassword = model.Errorf(model.PermissionDenied, "account.wrong_password", "wrong user name or password")

// SignedIn is a new sign-in. Only the hash of its token is stored.
type SignedIn struct {
	User  model.User `json:"user"`
	Token string     `json:"-"`
}

func (out *SignedIn) start(tx *db.Tx, user *model.User) error {
	if user.Disabled {
		return model.Errorf(model.PermissionDenied, "account.disabled",
			"this account is disabled; ask an administrator")
	}
	tx.AuditAs(user)
	user.LastSignInAt = model.Now()
	out.User = *user
	out.Token = rand.Text()
	if err := tx.SaveUser(user); err != nil {
		return err
	}
	return tx.AddSignIn(model.HashOf(out.Token), user.ID, user.LastSignInAt.Add(SignInLifetime))
}

// verify checks a password, at a throttled rate. An unknown name fails just as a wrong password does.
func (s *Service) verify(ctx context.Context, name, password, client string) (model.User, error) {
	name = model.CanonicalName(name)
	guesses := s.guessesAt(name, client)
	// A guesser who is already refused must not get to hold up writes or other sign-ins.
	if err := s.store.Read(ctx, guesses.check); err != nil {
		return model.User{}, err
	}
	user, err := s.user(ctx, name)
	if err != nil && model.CodeOf(err) != model.NotFound {
		return user, err
	}
	err = s.withHashSlot(ctx, func() error {
		if err := s.store.Write(ctx, guesses.spend); err != nil {
			return err
		}
		if !passwordMatches(password, user.PasswordHash) {
			return errWrongPassword
		}
		return s.store.Write(ctx, guesses.forgive)
	})
	if errors.Is(err, errWrongPassword) {
		return user, cmp.Or(s.recordFailure(ctx, cmp.Or(user.Name, unknownUser), client), err)
	}
	return user, err
}

// signIn runs prepare and starts a sign-in, unless the password has changed since it was verified.
func signIn(
	ctx context.Context, r *op.Request, verified *model.User, prepare func(*db.Tx, *model.User) error,
) (out SignedIn, err error) {
	_, err = changeUser(ctx, r, verified.Name, func(tx *db.Tx, user *model.User) error {
		if user.PasswordHash != verified.PasswordHash {
			return errWrongPassword
		}
		if err := prepare(tx, user); err != nil {
			return err
		}
		return out.start(tx, user)
	})
	return out, err
}

// SignIn is account_sign_in.
type SignIn struct {
	Name     string `json:"name" jsonschema:"required,minLength=1,maxLength=128"`
	Password string `json:"password" jsonschema:"required,minLength=1,maxLength=1024"`
	// Client is the address that the attempt comes from.
	Client string `json:"-"`
}

// Spec implements op.Input.
func (SignIn) Spec() op.Spec { return spec("account_sign_in", op.Adds, "Sign in to the console.") }

// Run implements op.Input.
func (in SignIn) Run(ctx context.Context, s *Service, r *op.Request) (SignedIn, error) {
	user, err := s.verify(ctx, in.Name, in.Password, in.Client)
	if err != nil {
		return SignedIn{}, err
	}
	if err := s.strengthen(ctx, &user, in.Password); err != nil {
		return SignedIn{}, err
	}
	wrap, err := s.missingWrap(ctx, &user, in.Password)
	if err != nil {
		return SignedIn{}, err
	}
	return signIn(ctx, r, &user, func(tx *db.Tx, user *model.User) error { return saveWrap(tx, user, wrap) })
}

// ChangePassword is account_change_password.
type ChangePassword struct {
	Name            string `json:"name" jsonschema:"required"`
	CurrentPassword string `json:"currentPassword" jsonschema:"required,minLength=1,maxLength=1024"`
	Password        string `json:"password" jsonschema:"required,minLength=8,maxLength=1024"`
	// Client is the address that the attempt comes from.
	Client string `json:"-"`
}

// Spec implements op.Input.
func (ChangePassword) Spec() op.Spec {
	return spec("account_change_password", op.Updates, "Change a password, given the current one. Other sign-ins end.")
}

// Run implements op.Input.
func (in ChangePassword) Run(ctx context.Context, s *Service, r *op.Request) (SignedIn, error) {
	user, err := s.verify(ctx, in.Name, in.CurrentPassword, in.Client)
	if model.CodeOf(err) == model.PermissionDenied {
		return SignedIn{}, model.Invalid("currentPassword", "account.current_password", "is not the current password")
	}
	if err != nil {
		return SignedIn{}, err
	}
	password, err := s.newCredential(ctx, in.Password, user.Role)
	if err != nil {
		return SignedIn{}, err
	}
	return signIn(ctx, r, &user, password.save)
}

// SignOut is account_sign_out.
type SignOut struct {
	Token string `json:"token" jsonschema:"required"`
}

// Spec implements op.Input.
func (SignOut) Spec() op.Spec { return spec("account_sign_out", op.Deletes, "End one sign-in.") }

// Run implements op.Input.
func (in SignOut) Run(ctx context.Context, _ *Service, r *op.Request) (struct{}, error) {
	return struct{}{}, r.Write(ctx, func(tx *db.Tx) (string, error) {
		user, err := tx.SignedInUser(model.HashOf(in.Token))
		if err != nil {
			return "", err
		}
		tx.AuditAs(&user)
		return user.Name, tx.EndSignIn(model.HashOf(in.Token))
	})
}
