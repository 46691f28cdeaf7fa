package account

import (
	"bytes"
	"context"
	"net/http"
	"net/url"
	"strings"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/backend/oidc"
	"github.com/catflap/catflap/handlers/op"
	"github.com/catflap/catflap/handlers/secret"
)

var errNoProvider = model.Errorf(model.NotFound, "account.no_provider", "single sign-on is not set up")

// SSO is what the operations that call the provider run on.
type SSO struct {
	*Service
	login *oidc.Login
}

// SSOOperations lists the operations on single sign-on. client calls the provider.
func (s *Service) SSOOperations(client *http.Client) []op.Tool {
	sso := &SSO{Service: s, login: oidc.NewLogin(client)}
	return []op.Tool{
		op.Define(s.store, s, GetProvider{}), op.Define(s.store, s, SetProvider{}),
		op.Define(s.store, sso, CheckProvider{}), op.Define(s.store, s, RemoveProvider{}),
		op.Define(s.store, sso, BeginSignIn{}), op.Define(s.store, sso, FinishSignIn{}),
		op.Define(s.store, s, ListLinks{}), op.Define(s.store, s, ListOwnLinks{}),
		op.Define(s.store, s, LinkUser{}), op.Define(s.store, s, UnlinkUser{}),
	}
}

// SSOVisitor is a Visitor on the way to the provider and back.
func SSOVisitor() *op.Caller {
	visitor := Visitor()
	visitor.Rights = op.RightsOf(op.Grant{Tools: model.Globs{BeginSignIn{}.Spec().Name, FinishSignIn{}.Spec().Name}})
	return visitor
}

// Provider is nil while single sign-on is off. Its secret is masked.
func (s *Service) Provider(ctx context.Context) (*model.Provider, error) {
	return db.Get(ctx, s.store, func(tx *db.Tx) (*model.Provider, error) {
		provider, _, err := tx.Provider()
		return provider, err
	})
}

func (s *Service) revealedProvider(ctx context.Context) (*model.Provider, error) {
	return db.Get(ctx, s.store, func(tx *db.Tx) (*model.Provider, error) {
		provider, sealed, err := tx.Provider()
		if err != nil {
			return nil, err
		}
		if provider == nil {
			return nil, errNoProvider
		}
		provider.ClientSecret, err = secret.RevealValue(s.store.Vault(), sealed)
		return provider, err
	})
}

func checkIssuerURL(issuer string) error {
	if err := oidc.CheckURL(issuer); err != nil {
		return model.NewError(model.InvalidInput, "issuer", model.PhraseOf(err))
	}
	return nil
}

// tidyProvider validates a provider, and returns it in the form in which it is stored.
func tidyProvider(p model.Provider) (_ model.Provider, err error) {
	p.Issuer = strings.TrimSpace(p.Issuer)
	p.ClientID = strings.TrimSpace(p.ClientID)
	p.GroupsClaim = strings.TrimSpace(p.GroupsClaim)
	p.Scopes = strings.Fields(strings.Join(p.Scopes, " "))
	if err := checkIssuerURL(p.Issuer); err != nil {
		return p, err
	}
	p.Name = strings.TrimSpace(p.Name)
	if p.Name == "" {
		issuer, _ := url.Parse(p.Issuer)
		p.Name = model.Head(issuer.Hostname(), 59)
	}
	p.Join.Groups, err = model.CanonicalGroups("join.groups", p.Join.Groups)
	if err != nil {
		return p, err
	}
	if len(p.Join.Groups) > 0 && p.GroupsClaim == "" {
		return p, model.Invalid("groupsClaim", "account.groups_claim_needed", "is needed to let groups join")
	}
	p.Join.EmailDomains = strings.Fields(strings.ToLower(strings.Join(p.Join.EmailDomains, " ")))
	for _, domain := range p.Join.EmailDomains {
		if strings.ContainsAny(domain, "@*,/") {
			return p, model.Invalid("join.emailDomains", "account.email_domain",
				"%q should be one domain, such as example.com", domain)
		}
	}
	return p, nil
}

// StoreProvider checks and stores a provider. A masked secret is kept only for the same issuer.
func StoreProvider(tx *db.Tx, vault *db.Vault, provider model.Provider) (changed bool, err error) {
	provider, err = tidyProvider(provider)
	if err != nil {
		return false, err
	}
	stored, sealedBefore, err := tx.Provider()
	if err != nil {
		return false, err
	}
	if stored != nil && stored.Issuer != provider.Issuer {
		sealedBefore = nil
	}
	sealed, err := secret.SealValue(vault, "clientSecret", provider.ClientSecret, sealedBefore)
	if err != nil {
		return false, err
	}
	if sealed != nil {
		provider.ClientSecret = model.Masked
	}
	if op.SeenAs(stored) == op.SeenAs(&provider) && bytes.Equal(sealed, sealedBefore) {
		return false, nil
	}
	return true, tx.SaveProvider(&provider, sealed)
}

// GetProvider is account_get_sso.
type GetProvider struct{}

// ProviderSetting holds nil while single sign-on is off.
type ProviderSetting struct {
	Provider *model.Provider `json:"sso"`
}

// Spec implements op.Input.
func (GetProvider) Spec() op.Spec {
	return spec("account_get_sso", op.Reads, "Show the OpenID Connect provider through which people sign in, if any.")
}

// Run implements op.Input.
func (GetProvider) Run(ctx context.Context, s *Service, _ *op.Request) (ProviderSetting, error) {
	provider, err := s.Provider(ctx)
	return ProviderSetting{provider}, err
}

// SetProvider is account_set_sso.
type SetProvider struct {
	model.Provider
	Seen op.Seen `json:"-"`
}

// Spec implements op.Input.
func (SetProvider) Spec() op.Spec {
	return spec("account_set_sso", op.Updates,
		"Let people sign in through an OpenID Connect provider. Its redirect URL is PUBLIC_URL/sign-in/sso/callback.")
}

// Run implements op.Input.
func (in SetProvider) Run(ctx context.Context, s *Service, r *op.Request) (out ProviderSetting, err error) {
	err = r.Write(ctx, func(tx *db.Tx) (string, error) {
		stored, _, err := tx.Provider()
		if err != nil {
			return "", err
		}
		if err := in.Seen.Check("setting", op.SeenAs(stored)); err != nil {
			return "", err
		}
		changed, err := StoreProvider(tx, s.store.Vault(), in.Provider)
		if !changed {
			return op.Unchanged, err
		}
		return in.Issuer, err
	})
	if err != nil {
		return out, err
	}
	return GetProvider{}.Run(ctx, s, r)
}

// CheckProvider is account_check_sso.
type CheckProvider struct{}

// Spec implements op.Input.
func (CheckProvider) Spec() op.Spec {
	return spec("account_check_sso", op.Reads, "Fetch the provider's metadata. Fails with the reason if that does not work.")
}

// Run implements op.Input.
func (CheckProvider) Run(ctx context.Context, s *SSO, _ *op.Request) (struct{}, error) {
	provider, err := s.revealedProvider(ctx)
	if err != nil {
		return struct{}{}, err
	}
	return struct{}{}, s.login.Probe(ctx, provider.Issuer)
}

// RemoveProvider is account_remove_sso.
type RemoveProvider struct{}

// Spec implements op.Input.
func (RemoveProvider) Spec() op.Spec {
	return spec("account_remove_sso", op.Deletes, "Turn single sign-on off. Accounts and their links stay.")
}

// Run implements op.Input.
func (RemoveProvider) Run(ctx context.Context, _ *Service, r *op.Request) (struct{}, error) {
	return struct{}{}, r.Write(ctx, func(tx *db.Tx) (string, error) {
		stored, _, err := tx.Provider()
		if err != nil || stored == nil {
			return op.Unchanged, err
		}
		return stored.Issuer, tx.DeleteProvider()
	})
}
