package registry

import (
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/backend/oidc"
	"github.com/catflap/catflap/handlers/op"
)

// IssuerOperations lists the operations on a server's OAuth. An issuer lets clients in, as a key does.
func (s *Service) IssuerOperations() []op.Tool {
	return []op.Tool{
		op.Define(s.Store, s, GetOAuth{}),
		op.Define(s.Store, s, SetOAuth{}),
		op.Define(s.Store, s, CheckOAuth{}),
		op.Define(s.Store, s, RemoveOAuth{}),
	}
}

// scopeName is RFC 6749's scope-token, which also makes it safe inside a challenge's quotes.
var scopeName = regexp.MustCompile(`^[\x21\x23-\x5B\x5D-\x7E]{1,200}$`)

// CheckIssuer validates an issuer, and returns it in the form in which it is stored.
func CheckIssuer(issuer model.Issuer) (*model.Issuer, error) {
	issuer.URL = strings.TrimSpace(issuer.URL)
	issuer.Audience = strings.TrimSpace(issuer.Audience)
	if err := oidc.CheckURL(issuer.URL); err != nil {
		return nil, model.NewError(model.InvalidInput, "issuer", model.PhraseOf(err))
	}
	if len(issuer.Scopes) == 0 {
		issuer.Scopes = map[model.Scope]string{model.ToolsCall: string(model.ToolsCall)}
	}
	for _, scope := range slices.Sorted(maps.Keys(issuer.Scopes)) {
		if !slices.Contains(model.KeyScopes, scope) {
			return nil, model.Invalid("scopes."+string(scope), "registry.oauth_scope_unknown",
				"is not one of Catflap's scopes %v; those go on the left, and the token's on the right",
				model.KeyScopes)
		}
		if !scopeName.MatchString(issuer.Scopes[scope]) {
			return nil, model.Invalid("scopes."+string(scope), "registry.oauth_scope",
				"should be one token scope, with no spaces or quotes")
		}
	}
	if len(issuer.Subjects) == 0 {
		issuer.Subjects = nil
	}
	return &issuer, nil
}

type GetOAuth struct{ ServerRef }

type OAuthSetting struct {
	// OAuth is nil while the server takes only keys.
	OAuth *model.Issuer `json:"oauth"`
}

func (GetOAuth) Spec() op.Spec {
	return op.Spec{
		Name: "registry_get_oauth", Scope: model.Admin, Effect: op.Reads,
		Description: "Get the OAuth issuer whose tokens a server accepts, if any.",
	}
}

func (in GetOAuth) Run(ctx context.Context, _ *Service, r *op.Request) (out OAuthSetting, err error) {
	err = readServer(ctx, r, in.Server, func(tx *db.Tx, server *model.Server) error {
		out.OAuth, err = IssuerOf(tx, server)
		return err
	})
	return out, err
}

// IssuerOf reads a server's OAuth issuer, which is nil if it has none.
func IssuerOf(tx *db.Tx, server *model.Server) (*model.Issuer, error) {
	setting, err := tx.IssuerSetting(server.ID)
	return setting.Issuer, err
}

type SetOAuth struct {
	ServerRef
	model.Issuer
	Seen op.Seen `json:"-"`
}

func (SetOAuth) Spec() op.Spec {
	return op.Spec{
		Name: "registry_set_oauth", Scope: model.Admin, Effect: op.Updates,
		Description: "Make a server accept an OpenID Connect issuer's access tokens at /rnacos/mcp/{server}, " +
			"beside its keys. It holds at once.",
	}
}

func (in SetOAuth) Run(ctx context.Context, s *Service, r *op.Request) (OAuthSetting, error) {
	issuer, err := CheckIssuer(in.Issuer)
	if err == nil {
		err = s.setIssuer(ctx, r, in.Server, in.Seen, issuer, "OAuth from "+issuer.URL)
	}
	return OAuthSetting{issuer}, err
}

func (s *Service) setIssuer(
	ctx context.Context, r *op.Request, uniqueKey string, seen op.Seen, issuer *model.Issuer, detail string,
) error {
	_, err := s.editServer(ctx, r, ServerEdit{Server: uniqueKey},
		func(tx *db.Tx, server *model.Server) (string, error) {
			stored, err := IssuerOf(tx, server)
			if err != nil {
				return "", err
			}
			if err := seen.Check("setting", op.SeenAs(stored)); err != nil {
				return "", err
			}
			return detail, tx.SaveIssuerSetting(server.ID, model.IssuerSetting{Issuer: issuer, ByHand: true})
		})
	return err
}

type RemoveOAuth struct{ ServerRef }

func (RemoveOAuth) Spec() op.Spec {
	return op.Spec{
		Name: "registry_remove_oauth", Scope: model.Admin, Effect: op.Deletes,
		Description: "Stop a server from accepting OAuth tokens, and end their streams. Its keys work on.",
	}
}

func (in RemoveOAuth) Run(ctx context.Context, s *Service, r *op.Request) (Done, error) {
	return Done{}, s.setIssuer(ctx, r, in.Server, "", nil, "OAuth off")
}

type CheckOAuth struct{ ServerRef }

func (CheckOAuth) Spec() op.Spec {
	return op.Spec{
		Name: "registry_check_oauth", Scope: model.Admin, Effect: op.Reads,
		Description: "Fetch the metadata and keys of a server's OAuth issuer. " +
			"Fails with the reason if that does not work.",
	}
}

func (in CheckOAuth) Run(ctx context.Context, s *Service, r *op.Request) (Done, error) {
	setting, err := GetOAuth(in).Run(ctx, s, r)
	if err != nil {
		return Done{}, err
	}
	if setting.OAuth == nil {
		return Done{}, model.Errorf(model.NotFound, "registry.no_issuer", "server %q has no OAuth issuer", in.Server)
	}
	if err := s.Catalog.ProbeIssuer(ctx, setting.OAuth); err != nil {
		return Done{}, model.NewError(model.BackendError, "", model.PhraseOf(err))
	}
	return Done{}, nil
}
