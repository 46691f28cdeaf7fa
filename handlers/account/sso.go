package account

import (
	"context"
	"crypto/aes"
	"crypto/cipher"
	"crypto/subtle"
	"encoding/base64"
	"net/url"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/backend/oidc"
	"github.com/catflap/catflap/handlers/op"
)

// TicketLifetime is how long someone may take at the provider.
const TicketLifetime = 15 * time.Minute

// maxTicket keeps a ticket within what browsers store in a cookie.
const maxTicket = 4000

var errTicket = model.Errorf(model.PermissionDenied, "account.sso_ticket",
	"this sign-in has expired, or was begun in another browser or at another address; start again")

// ticket is a sign-in that is under way. The browser keeps it, encrypted, so that any node can finish it.
type ticket struct {
	oidc.Attempt
	Issuer    string
	ExpiresAt model.Time
	Next      string
	// LinkTo is the id of the user who is linking their account, if that is the purpose.
	LinkTo string
}

func (s *Service) ticketCipher() cipher.AEAD {
	// Neither call can fail with a key of 32 bytes.
	block, _ := aes.NewCipher(s.store.Vault().Derive("single sign-on ticket"))
	aead, _ := cipher.NewGCMWithRandomNonce(block)
	return aead
}

func (s *Service) openTicket(sealed, state string) (t ticket, err error) {
	raw, _ := base64.RawURLEncoding.DecodeString(sealed) // Damage shows in the next step.
	plain, err := s.ticketCipher().Open(nil, nil, raw, nil)
	if err != nil || json.Unmarshal(plain, &t) != nil || t.ExpiresAt <= model.Now() ||
		subtle.ConstantTimeCompare([]byte(state), []byte(t.State)) != 1 {
		return ticket{}, errTicket
	}
	return t, nil
}

// WayBack is where a sign-in that failed was to lead, or "" if its ticket is not valid.
func (s *Service) WayBack(sealed, state string) string {
	t, _ := s.openTicket(sealed, state)
	return t.Next
}

// BeginSignIn is account_begin_sso.
type BeginSignIn struct {
	// RedirectURL is where the provider sends the browser back to, and Next where it then goes on to.
	RedirectURL string `json:"-"`
	Next        string `json:"-"`
	// Link, when set, is the user whose account is to be linked. That takes their password, because
	// a link outlives any sign-in.
	Link *SignIn `json:"-"`
}

// Departure sends a browser to the provider. The browser must bring Ticket back.
type Departure struct {
	URL    string `json:"-"`
	Ticket string `json:"-"`
}

// Spec implements op.Input.
func (BeginSignIn) Spec() op.Spec {
	return spec("account_begin_sso", op.Reads, "Begin a single sign-on. It is of use only to the console.")
}

// Run implements op.Input.
func (in BeginSignIn) Run(ctx context.Context, s *SSO, _ *op.Request) (Departure, error) {
	t := ticket{Attempt: oidc.NewAttempt(in.RedirectURL), Next: in.Next}
	if in.Link != nil {
		user, err := s.verify(ctx, in.Link.Name, in.Link.Password, in.Link.Client)
		if model.CodeOf(err) == model.PermissionDenied {
			return Departure{}, model.Invalid("currentPassword", "account.current_password", "is not the current password")
		}
		if err != nil {
			return Departure{}, err
		}
		t.LinkTo = user.ID
	}
	return s.depart(ctx, t)
}

func (s *SSO) depart(ctx context.Context, t ticket) (out Departure, err error) {
	provider, err := s.revealedProvider(ctx)
	if err != nil {
		return out, err
	}
	t.Issuer = provider.Issuer
	t.ExpiresAt = model.Now().Add(TicketLifetime)
	plain, err := json.Marshal(t)
	out.Ticket = base64.RawURLEncoding.EncodeToString(s.ticketCipher().Seal(nil, nil, plain, nil))
	if err != nil || len(out.Ticket) > maxTicket {
		return out, model.Errorf(model.InvalidInput, "account.sso_next",
			"the address to return to is too long or malformed; sign in first, then open it again")
	}
	out.URL, err = s.login.Begin(ctx, provider, &t.Attempt)
	return out, err
}

// FinishSignIn is account_finish_sso.
type FinishSignIn struct {
	Ticket string `json:"-"`
	// Answer is the query with which the provider sent the browser back.
	Answer url.Values `json:"-"`
	// SignedInAs is the id of the browser's user, if it has one.
	SignedInAs string `json:"-"`
}

// Arrival is a finished sign-in, or a new link, which has no token.
type Arrival struct {
	SignedIn
	Next string `json:"-"`
}

// Spec implements op.Input.
func (FinishSignIn) Spec() op.Spec {
	return spec("account_finish_sso", op.Adds, "Finish a single sign-on. Only the console can, for the browser that began it.")
}

// Run implements op.Input.
func (in FinishSignIn) Run(ctx context.Context, s *SSO, r *op.Request) (out Arrival, err error) {
	t, err := s.openTicket(in.Ticket, in.Answer.Get("state"))
	if err != nil {
		return out, err
	}
	out.Next = t.Next
	provider, err := s.revealedProvider(ctx)
	if err != nil {
		return out, err
	}
	otherIssuer := t.Issuer != provider.Issuer || (in.Answer.Has("iss") && in.Answer.Get("iss") != t.Issuer)
	if otherIssuer || (t.LinkTo != "" && t.LinkTo != in.SignedInAs) {
		return out, errTicket
	}
	if in.Answer.Has("error") {
		return out, model.Errorf(model.PermissionDenied, "account.sso_declined",
			"%s did not sign you in (%s)", provider.Name, model.Head(in.Answer.Get("error"), 100))
	}
	profile, err := s.login.Finish(ctx, provider, &t.Attempt, in.Answer.Get("code"))
	if err != nil {
		return out, err
	}
	err = s.write(ctx, r, func(tx *db.Tx) (string, error) {
		user, link, err := userFor(tx, provider, profile, t.LinkTo)
		if err != nil {
			return "", err
		}
		if err := followGroups(tx, &user, link, profile.Groups); err != nil {
			return "", err
		}
		if t.LinkTo != "" {
			out.User = user
			return user.Name, nil
		}
		return user.Name, out.start(tx, &user)
	})
	return out, err
}
